"""What an entry of the catalogue is made of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from tdref.homework.recording import Step
from tdref.homework.updates import Key, Move, Update


@dataclass(frozen=True)
class Change:
    """The one thing that a mistake changes in a learner. Most set a single field."""

    # The number that is written, given the book's move.
    writes: Callable[[Move], float] | None = None
    # What the learner is shown instead; any one of several may be it.
    sees: Callable[[Update], Iterable[Update]] | None = None
    # The steps of an episode, as the code takes them to be.
    steps: Callable[[list[Step]], list[Step]] | None = None
    # Monte Carlo: the returns for these rewards and this γ; the times whose returns are used.
    returns: Callable[[Sequence[float], float], list[float]] | None = None
    visits: Callable[[list[Key], list[int]], Iterable[int]] | None = None
    # Off-policy Monte Carlo: each (time, weight), given each b(A|S) and a test for greed.
    weights: Callable[[list[float], Callable[[int], bool]], Iterator[tuple[int, float]]] | None = (
        None
    )
    # A rate for which some constant of the code is used.
    ignores: str | None = None
    both_tables: bool = False

    def and_also(self, other: "Change") -> "Change | None":
        """Give both changes at once, unless they replace the same part."""
        own, added = ({k: v for k, v in vars(one).items() if v} for one in (self, other))
        if own.keys() & added.keys() - {"sees"}:
            return None
        if (first := self.sees) and (second := other.sees):
            added["sees"] = lambda update: (two for one in first(update) for two in second(one))
        return Change(**own | added)


@dataclass(frozen=True)
class Mistake:
    """A mistake or a warning. One without `changes` is found by watching, not by replaying.

    A `loose` mistake has so much freedom that it is named only when no other fits.
    """

    id: str
    summary: str
    explanation: str
    algorithms: tuple[str, ...]
    page: str
    changes: tuple[Change, ...] = ()
    loose: bool = False
