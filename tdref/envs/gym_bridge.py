"""Gymnasium in both directions (the `gym` extra)."""

from collections.abc import Sequence
from random import Random
from typing import Any

from tdref.arithmetic import Real, check_count
from tdref.environment import Environment, Move, Simulator, check_is_environment, unknown_state
from tdref.experience import TERMINAL
from tdref.extras import require
from tdref.outcomes import Outcome

# Any other wrapper may change observations, actions or rewards, and P would not show it.
_NEUTRAL_WRAPPERS = (
    "HumanRendering",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "TimeLimit",
)


def from_gymnasium(gym_env: Any) -> Environment[Any, int]:
    """Wrap a Gymnasium environment with discrete observations and actions.

    Training steps it, seeded from the run's generator. `terminated` leads to `TERMINAL`, and
    `truncated` ends the episode where it is, so the last update bootstraps. Solving reads the
    table `P` of the toy-text environments, and knows of no time limit.
    """
    return FromGymnasium(gym_env)


def to_gymnasium(env: Environment[Any, Any], *, max_steps: int | None = None) -> Any:
    """Make a `gymnasium.Env` whose observations and actions index its `states` and `actions`.

    An episode is truncated after `max_steps`, if that is given.
    """
    require("gymnasium", extra="gym")
    from tdref.envs.gym_export import Exported

    if max_steps is not None:
        check_count("max_steps", max_steps)
    return Exported(check_is_environment(env), max_steps)


class FromGymnasium(Environment[Any, int]):
    """A Gymnasium environment.

    States: its observations, as integers or tuples of them.
    Actions: its actions, as integers.
    Rewards: its own.
    Ends: when it says `terminated`, whatever the observation.
    """

    def __init__(self, gym_env: Any) -> None:
        gymnasium = require("gymnasium", extra="gym")
        if not isinstance(gym_env, gymnasium.Env):
            raise ValueError(f"{gym_env!r} is not a Gymnasium environment: use gymnasium.make(id)")
        if not isinstance(actions := gym_env.action_space, gymnasium.spaces.Discrete):
            raise ValueError(f"a table needs Discrete actions, not {actions}")
        if not _is_countable(gym_env.observation_space):
            raise ValueError(
                f"a table needs discrete observations, not {gym_env.observation_space}: "
                "put them into bins with an observation wrapper"
            )
        self.gym_env = gym_env
        self._actions = tuple(range(int(actions.start), int(actions.start + actions.n)))
        self._table: Any = None

    def actions(self, state: Any) -> tuple[int, ...]:
        return self._actions

    def states(self) -> list[Any]:
        return [_plain(state) for state in self._model()]

    def starts(self) -> list[tuple[Real, Any]]:
        self._model()
        chances = getattr(self.gym_env.unwrapped, "initial_state_distrib", None)
        if chances is None:
            raise self._no_model("it has no initial_state_distrib to say where episodes start")
        return [(_plain(p), state) for state, p in enumerate(chances) if p]

    def outcomes(self, state: Any, action: int) -> list[Outcome[Any]]:
        try:
            listed = self._model()[state][action]
        except KeyError:
            self.check_action(state, action)
            raise unknown_state(state, self) from None
        return [
            (_plain(p), _plain(reward), TERMINAL if terminated else _plain(next_state))
            for p, next_state, reward, terminated in listed
        ]

    def simulator(self, rng: Random) -> Simulator[Any, int]:
        gym_env = self.gym_env
        seeds = [int(rng.random() * 2**53)]  # Gymnasium is seeded once, and then runs on

        def reset() -> Any:
            observation, _ = gym_env.reset(seed=seeds.pop() if seeds else None)
            return _plain(observation)

        def step(state: Any, action: int) -> Move[Any]:
            self.check_action(state, action)
            observation, reward, terminated, truncated, _ = gym_env.step(action)
            if terminated:
                return _plain(reward), TERMINAL, True
            return _plain(reward), _plain(observation), bool(truncated)

        return reset, step

    def _model(self) -> Any:
        if self._table is None:
            layer = self.gym_env
            while layer is not layer.unwrapped:
                if type(layer).__name__ not in _NEUTRAL_WRAPPERS:
                    raise self._no_model(f"its table P knows nothing of {type(layer).__name__}")
                layer = layer.env
            if not hasattr(layer, "P"):
                raise self._no_model("it has no table P of its transitions")
            if getattr(layer, "fickle_passenger", False):
                raise self._no_model("its table P leaves out the fickle passenger")
            self._table = layer.P if isinstance(layer.P, dict) else dict(enumerate(layer.P))
        return self._table

    def _no_model(self, reason: str) -> ValueError:
        return ValueError(f"{self.gym_env.unwrapped} can be trained on but not solved: {reason}")


def _is_countable(space: Any) -> bool:
    if isinstance(space, Sequence):  # a Tuple space
        return all(map(_is_countable, space))
    return space.dtype is not None and space.dtype.kind in "biu"


def _plain(value: Any) -> Any:
    """Python's own numbers and tuples, in place of NumPy's numbers and arrays."""
    if type(value) is int or type(value) is float:
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    return tuple(map(_plain, value)) if isinstance(value, (list, tuple)) else value
