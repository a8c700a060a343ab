"""What every environment is: dynamics stated once, from which sampling and solving both derive."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from typing import Any, Generic, TypeAlias

from tdref.arithmetic import Real
from tdref.chance import Lottery
from tdref.experience import TERMINAL, A, S, Terminal
from tdref.outcomes import Outcome, OutcomeReader, split_starts, sure_outcome
from tdref.tables import UnknownAction, ordered_actions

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
        starts = Lottery("the start states", zip(*split_starts(self.starts()), strict=True))
        # One object for each state: a table finds it without comparing tuples item by item.
        same: Callable[[Any, Any], Any] = {state: state for state in starts.prizes}.setdefault
        remembered: dict[S, dict[A, tuple[Move[S] | None, Any]]] = {}
        draws: dict[int, Lottery[int]] = {}

        def prepare(which: int, rewards: Sequence[Real], states: Sequence[Any]) -> Any:
            states = list(map(same, states, states))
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
                reward, to = sure
                return (reward, same(to, to), to is TERMINAL), None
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


def unknown_state(state: object, env: object) -> ValueError:
    """The error for asking about a state in which no agent can be."""
    return ValueError(f"{state!r} is not a state of this {type(env).__name__}")


def check_size(states: int) -> None:
    """Refuse to go on listing states without end."""
    if states > MAX_STATES:
        raise ValueError(f"the environment has more than {MAX_STATES:,} states, which is the limit")


def check_is_environment(env: Environment[S, A]) -> Environment[S, A]:
    """Return `env` if it is one."""
    if not isinstance(env, Environment):
        raise ValueError(f"{env!r} is not a tdref environment; see envs.from_gymnasium, FromDict")
    return env
