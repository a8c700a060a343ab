"""A tdref environment behind Gymnasium's interface. Importing this needs Gymnasium."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any

import gymnasium
import numpy

from tdref.environment import Environment
from tdref.experience import TERMINAL
from tdref.outcomes import Outcome
from tdref.tables import ordered_actions


class Exported(gymnasium.Env[Any, Any]):
    """Observation i is `states[i]`, the last being `TERMINAL`, and action j is `actions[j]`.

    Gymnasium offers the same actions everywhere. So in a state that lacks action j, j stands for
    one that the state has (j modulo their number), and `info["action_mask"]` marks the real ones.
    """

    def __init__(self, env: Environment[Any, Any], max_steps: int | None) -> None:
        self.env, self.max_steps = env, max_steps
        offered = {state: ordered_actions(state, env.actions(state)) for state in env.states()}
        self.states = [*offered, TERMINAL]
        self.actions = list(dict.fromkeys(action for row in offered.values() for action in row))
        self.observation_space = gymnasium.spaces.Discrete(len(self.states))
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self._offered = {**offered, TERMINAL: ()}
        self._index = {state: index for index, state in enumerate(self.states)}
        self._rng = Random()
        self._reset, self._step = env.simulator(self._rng)
        self._state: Any = TERMINAL
        self._steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._rng.seed(int(self.np_random.integers(2**63)))
        self._state, self._steps = self._reset(), 0
        return self._index[self._state], self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._state is TERMINAL:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset() first")
        if action not in range(len(self.actions)):
            raise ValueError(f"unknown action {action!r}: use 0 to {len(self.actions) - 1}")
        reward, self._state, over = self._step(self._state, self._meant(self._state, int(action)))
        self._steps += 1
        terminated = self._state is TERMINAL
        truncated = not terminated and (over or self._steps == self.max_steps)
        return self._index[self._state], float(reward), terminated, truncated, self._info()

    @cached_property
    def P(self) -> dict[int, dict[int, list[tuple[float, int, float, bool]]]]:
        """P[observation][action] lists (probability, observation, reward, terminated)."""

        def listed(state: Any, action: int) -> list[tuple[float, int, float, bool]]:
            outcomes: Sequence[Outcome[Any]] = [(1, 0, TERMINAL)]
            if state is not TERMINAL:
                outcomes = self.env.outcomes(state, self._meant(state, action))
            return [
                (float(p), self._index[s], float(r), s is TERMINAL) for p, r, s in outcomes if p
            ]

        actions = range(len(self.actions))
        return {i: {a: listed(state, a) for a in actions} for state, i in self._index.items()}

    @cached_property
    def initial_state_distrib(self) -> list[float]:
        """The chance of starting at each observation."""
        chances = [0.0] * len(self.states)
        for p, state in self.env.starts():
            if p:
                chances[self._index[state]] += float(p)
        return chances

    def _meant(self, state: Any, action: int) -> Any:
        offered = self._offered[state]
        named = self.actions[action]
        return named if named in offered else offered[action % len(offered)]

    def _info(self) -> dict[str, Any]:
        offered = self._offered[self._state]
        mask = numpy.array([action in offered for action in self.actions], dtype=numpy.int8)
        return {"action_mask": mask}
