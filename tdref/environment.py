"""What every environment is: dynamics stated once, from which sampling and solving both derive."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import Generic, TypeAlias

from tdref.arithmetic import Real, check_finite
from tdref.chance import Lottery
from tdref.experience import TERMINAL, A, S, Terminal
from tdref.tables import UnknownAction, ordered_actions

Outcome: TypeAlias = tuple[Real, Real, S | Terminal]
"""(probability, reward, next state)"""

Move: TypeAlias = tuple[Real, S | Terminal, bool]
"""(reward, next state, whether the episode is over); over short of `TERMINAL` is a time limit."""

Simulator: TypeAlias = tuple[Callable[[], S], Callable[[S, A], Move[S]]]
"""(reset, step)"""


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
        seen = {*found, TERMINAL}
        for state in found:
            for action in ordered_actions(state, self.actions(state)):
                for p, _, next_state in self.outcomes(state, action):
                    if p and next_state not in seen and next_state is not TERMINAL:
                        seen.add(next_state)
                        found.append(next_state)
        return found

    def simulator(self, rng: Random) -> Simulator[S, A]:
        """Make `reset()` and `step(state, action)`, which sample the dynamics with `rng`."""
        starts = Lottery("the start states", self.starts())
        remembered: dict[S, dict[A, tuple[Move[S] | None, Lottery[Move[S]]]]] = {}

        def step(state: S, action: A) -> Move[S]:
            try:
                certain, lottery = remembered[state][action]
            except KeyError:
                lottery = self._lottery(state, action)
                certain = lottery.prizes[0] if len(lottery.prizes) == 1 else None
                remembered.setdefault(state, {})[action] = certain, lottery
            return certain or lottery.draw(rng)

        return lambda: starts.draw(rng), step

    def _lottery(self, state: S, action: A) -> Lottery[Move[S]]:
        if action not in self.actions(state):
            raise UnknownAction.of(action, state, self.actions(state))
        return Lottery(
            f"action {action!r} in state {state!r}",
            (
                (p, (check_finite("a reward", reward), next_state, next_state is TERMINAL))
                for p, reward, next_state in self.outcomes(state, action)
            ),
        )
