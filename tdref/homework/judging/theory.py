"""A theory of what the code does, and how it fares against a trace."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from tdref.homework.catalogue import Change
from tdref.homework.judging.trace import Entries, Moment, Trace
from tdref.homework.recording import Step
from tdref.homework.updates import Key, Move

BOOK = Change()


class Rate(NamedTuple):
    """α, γ or ε. `at` gives the values that it may have at a moment; none if it is unknown."""

    kind: str
    at: Callable[[Moment], tuple[float, ...]]
    first: float

    @staticmethod
    def fixed(value: float, kind: str = "constant") -> "Rate":
        """Make a rate that never changes."""
        return Rate(kind, lambda moment: (value,), value)


class Theory(NamedTuple):
    """An algorithm in one of its right `form`s, with its rates, and perhaps one `change`."""

    algorithm: str
    form: str
    alpha: Rate
    gamma: Rate
    epsilon: Rate
    default: float = 0.0
    change: Change = BOOK

    def with_rate(self, role: str, rate: Rate) -> "Theory":
        """Give the same theory with another α or ε."""
        return self._replace(alpha=rate) if role == "alpha" else self._replace(epsilon=rate)


class Mismatch(NamedTuple):
    """The first entry that is not as the theory has it. `moves` are the updates that it was due."""

    time: int
    key: Key
    before: float
    got: float
    moves: list[Move]


@dataclass
class Fit:
    """The result of a replay."""

    trace: Trace
    theory: Theory
    verified: int = 0
    mismatch: Mismatch | None = None
    # Last steps of episodes whose updates are not the book's, where that earns only a warning.
    excused: list[Step] = field(default_factory=list)
    # Updates that could not be verified, for want of a rate or an initial value.
    unknown: int = 0
    # An ε-greedy b(A|S) was needed where no single action was best.
    guessed_a_tie: bool = False
    # The most TD updates that turned up at once.
    backlog: int = 0

    @property
    def holds(self) -> bool:
        """Whether there were updates, and the theory explains them all."""
        return self.mismatch is None and self.verified > 0


def first_difference(
    trace: Trace, table: Entries, due: dict[Key, float], seen: dict[Key, float]
) -> Key | None:
    """Give an entry at which the changes that are due differ from those that were seen."""
    for key in (*due, *seen):
        before = table[key]
        got = seen.get(key, before)
        zeroed_terminal = key[1] == trace.terminal and got == 0 and key not in due
        if not zeroed_terminal and not trace.close(due.get(key, before), got, abs(before)):
            return key
    return None
