"""What every environment is: dynamics stated once, from which sampling and solving both derive."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from math import inf, isfinite
from random import Random
from typing import Any, Generic, TypeAlias, TypeVar

from tdref.arithmetic import Real, check_finite
from tdref.chance import Lottery, check_distribution
from tdref.experience import TERMINAL, A, S, Terminal
from tdref.tables import UnknownAction, ordered_actions

T = TypeVar("T")

Outcome: TypeAlias = tuple[Real, Real, S | Terminal]
"""(probability, reward, next state)"""

Move: TypeAlias = tuple[Real, S | Terminal, bool]
"""(reward, next state, whether the episode is over); over short of `TERMINAL` is a time limit."""

Simulator: TypeAlias = tuple[Callable[[], S], Callable[[S, A], Move[S]]]
"""(reset, step)"""

MAX_STATES = 2_000_000
"""The most states that are listed or solved, so that an infinite environment gets an error."""


class Environment(ABC, Generic[S, A]):
    """A finite Markov decision process. Subclasses give `starts`, `actions` and `outcomes`."""

    @abstractmethod
    def starts(self) -> Sequence[tuple[Real, S]]:
        """List (probability, state) for the first state of an episode."""

    @abstractmethod
    def actions(self, state: S) -> Sequence[A]:
        """List the actions open in a state."""

    @abstractmethod
    def outcomes(self, state: S, action: A) -> Sequence[Outcome[S]]:
        """List (probability, reward, next state) for an action."""

    def states(self) -> Sequence[S]:
        """List the states that can be reached from a start, nearest first, without `TERMINAL`."""
        found = list(dict.fromkeys(state for p, state in self.starts() if p))
        seen = set(found)
        for state in found:
            for action in ordered_actions(state, self.actions(state)):
                for p, _, next_state in self.outcomes(state, action):
                    if p and next_state not in seen and next_state is not TERMINAL:
                        seen.add(next_state)
                        found.append(next_state)
            check_size(len(found))
        return found

    def simulator(self, rng: Random) -> Simulator[S, A]:
        """Make `reset()` and `step(state, action)`, which sample the dynamics with `rng`."""
        starts = Lottery("the start states", zip(*split_starts(self), strict=True))
        remembered: dict[S, dict[A, tuple[Move[S] | None, Any]]] = {}
        draws: dict[int, Lottery[int]] = {}

        def prepare(which: int, rewards: Sequence[Real], states: Sequence[Any]) -> Any:
            if len(states) == 1:
                return (rewards[0], states[0], states[0] is TERMINAL), None
            if which not in draws:
                draws[which] = Lottery("outcomes", zip(reader.distributions[which], count()))
            return None, (draws[which], rewards, states)

        reader = OutcomeReader(prepare)

        def look_up(state: S, action: A) -> Any:
            self.check_action(state, action)
            outcomes = self.outcomes(state, action)
            if sure := sure_outcome(outcomes):
                return (*sure, sure[1] is TERMINAL), None
            return reader.read(state, action, outcomes)

        def step(state: S, action: A) -> Move[S]:
            try:
                certain, chance = remembered[state][action]
            except KeyError:
                certain, chance = remembered.setdefault(state, {})[action] = look_up(state, action)
            if certain:
                return certain
            lottery, rewards, states = chance
            drawn = lottery.draw(rng)
            return rewards[drawn], states[drawn], states[drawn] is TERMINAL

        return lambda: starts.draw(rng), step

    def check_action(self, state: S, action: A) -> None:
        """Refuse an action that the state does not offer."""
        if action not in self.actions(state):
            raise UnknownAction.of(action, state, self.actions(state))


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


def unknown_state(state: object, env: object) -> ValueError:
    """The error for asking about a state in which no agent can be."""
    return ValueError(f"{state!r} is not a state of this {type(env).__name__}")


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
    try:
        plainly_finite = all(map(isfinite, rewards))
    except (TypeError, OverflowError):
        plainly_finite = False
    if not plainly_finite:
        for reward in rewards:
            check_finite(f"the reward of {name}", reward)
    return probabilities, rewards, next_states


def split_starts(env: Environment[S, A]) -> tuple[Sequence[Real], Sequence[S]]:
    """Give the probabilities and the states of `env.starts()`, checked."""
    starts = env.starts()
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


def check_size(states: int) -> None:
    """Refuse to go on listing states without end."""
    if states > MAX_STATES:
        raise ValueError(f"the environment has more than {MAX_STATES:,} states, which is the limit")


def check_is_environment(env: Environment[S, A]) -> Environment[S, A]:
    """Return `env` if it is one."""
    if not isinstance(env, Environment):
        raise ValueError(f"{env!r} is not a tdref environment; see envs.from_gymnasium, FromDict")
    return env
