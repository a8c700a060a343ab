"""Read and check the lists of outcomes and of starts that an environment gives."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from math import inf, isfinite
from typing import Any, Generic, TypeAlias, TypeVar

from tdref.arithmetic import Real, check_finite
from tdref.chance import check_distribution
from tdref.experience import TERMINAL, S, Terminal

T = TypeVar("T")

Outcome: TypeAlias = tuple[Real, Real, S | Terminal]
"""(probability, reward, next state)"""


class OutcomeReader(Generic[T]):
    """Checks lists of outcomes, and hands `prepare` (distribution number, rewards, next states).

    Fractions are slow to add and to hash, and big environments repeat themselves, so a distribution
    that was seen before is not checked again. Outcomes of probability 0 are dropped.
    """

    def __init__(self, prepare: Callable[[int, Sequence[Real], Sequence[Any]], T]) -> None:
        self.distributions: list[Sequence[Real]] = []
        self._prepare = prepare
        self._number_like: dict[Hashable, int] = {}
        self._last: tuple[object, T] | None = None

    def read(self, state: object, action: object, outcomes: Iterable[Outcome[S]]) -> T:
        """Prepare a pair's outcomes, or give the last result again if they are the same."""
        if self._last and outcomes == self._last[0]:  # as when one crash follows another
            return self._last[1]
        prepared = self.prepare(describe(state, action), outcomes)
        if isinstance(outcomes, list):
            self._last = outcomes.copy(), prepared
        return prepared

    def prepare(self, name: str, outcomes: Iterable[Outcome[S]]) -> T:
        """Prepare any outcomes; errors call them `name`."""
        probabilities, rewards, states = split_outcomes(name, outcomes)
        likeness = len(probabilities), probabilities[0], probabilities[-1]
        number = self._number_like.get(likeness)
        if number is None or self.distributions[number] != probabilities:
            check_distribution(name, probabilities)
            if not all(probabilities):
                listed = zip(probabilities, rewards, states, strict=True)
                return self.prepare(name, [outcome for outcome in listed if outcome[0]])
            number = self._number_like[likeness] = len(self.distributions)
            self.distributions.append(probabilities)
        return self._prepare(number, rewards, states)


def sure_outcome(outcomes: Sequence[Outcome[S]]) -> tuple[Real, S | Terminal] | None:
    """Give (reward, next state) in the commonest case, one outcome that is plainly in order."""
    match outcomes:
        case [(1, int() | float() as reward, next_state)] if -inf < reward < inf:
            try:
                hash(next_state)
            except TypeError:
                return None
            return reward, next_state
    return None


def describe(state: object, action: object) -> str:
    """Name a pair in an error message."""
    return f"action {action!r} in state {state!r}"


def split_outcomes(
    name: str, outcomes: Iterable[Outcome[S]]
) -> tuple[Sequence[Real], Sequence[Real], Sequence[S | Terminal]]:
    """Give the probabilities, the rewards and the next states; check the form and the rewards."""
    try:
        probabilities, rewards, next_states = zip(*outcomes, strict=True)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} needs a list of one or more (probability, reward, next state), "
            f"not {outcomes!r}"
        ) from None
    _check_hashable(name, next_states)
    kinds = set(map(type, rewards))
    if kinds != {int} and not (kinds == {float} and all(map(isfinite, rewards))):
        rewards = tuple(check_finite(f"the reward of {name}", reward) for reward in rewards)
    return probabilities, rewards, next_states


def split_starts(starts: Iterable[tuple[Real, S]]) -> tuple[Sequence[Real], Sequence[S]]:
    """Give the probabilities and the states that an environment starts with, checked."""
    try:
        probabilities, states = zip(*starts, strict=True)
    except (TypeError, ValueError):
        raise ValueError(f"starts() must list (probability, state), not {starts!r}") from None
    _check_hashable("starts()", states)
    check_distribution("the start states", probabilities)
    if TERMINAL in states:
        raise ValueError("an episode cannot start in TERMINAL")
    return probabilities, states


def _check_hashable(name: str, states: tuple[object, ...]) -> None:
    try:
        hash(states)
    except TypeError:
        raise ValueError(
            f"{name} gives the states {list(states)}, but states must be hashable: "
            "use tuples, not lists or arrays"
        ) from None
