"""The probe as a submission sees it: an environment on whichever API it was written for."""

from collections.abc import Iterator
from random import Random
from typing import Any

from tdref.homework.driving.faults import BadAction, CannotDrive
from tdref.homework.driving.layouts import Api, Layout
from tdref.homework.driving.probe import Probe
from tdref.homework.roles import role_of

_IGNORED_METHODS = {"close", "render", "seed"}
_TIME_LIMIT = 200


class ProbeSpace:
    """Gym's `Discrete`, or with `spaces` its `Tuple`."""

    shape = ()
    start = 0

    def __init__(self, n: int, seed: Any = 0, spaces: tuple["ProbeSpace", ...] = ()) -> None:
        self.n, self.spaces = n, spaces
        self._rng = Random(str(seed))

    def sample(self, mask: Any = None) -> int:
        return self._rng.randrange(self.n)

    def seed(self, seed: Any = None) -> None:
        pass

    def contains(self, value: Any) -> bool:
        return value in range(self.n)

    def __len__(self) -> int:
        return len(self.spaces) or self.n

    def __getitem__(self, index: int) -> Any:
        return (self.spaces or range(self.n))[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.spaces or range(self.n))


class _Listing(list[Any]):
    """Serves as `env.actions` and as `env.actions(state)`."""

    def __call__(self, *state: Any) -> list[Any]:
        return list(self)


class ProbeSpec:
    """Gym's `EnvSpec`."""

    id = "Probe-v0"
    max_episode_steps = timestep_limit = _TIME_LIMIT


class ProbeEnv:
    """Answers to the names that environments commonly have, by their roles."""

    render_mode = None

    def __init__(self, probe: Probe, layout: Layout, api: Api, seed: float) -> None:
        self._probe, self._layout, self._api = probe, layout, api
        self.action_space = ProbeSpace(len(layout.actions), seed)
        parts = tuple(map(ProbeSpace, layout.grid))
        self.observation_space = ProbeSpace(layout.size, seed, parts)
        self.spec = ProbeSpec()
        self._max_episode_steps = _TIME_LIMIT
        self.unwrapped = self.env = self
        self._ended = False

    def reset(self, *arguments: Any, **named: Any) -> Any:
        state, self._ended = self._layout.states[self._probe.reset()], False
        return (state, {}) if self._api.reset_gives_info else state

    def step(self, *arguments: Any, **named: Any) -> tuple[Any, ...]:
        *_, action = self._layout.actions[0], *arguments, *named.values()
        number = self._layout.action_number(action)
        if number is None:
            if hasattr(type(action), "_refuse"):
                action._refuse()
            raise BadAction(action, self._layout.actions)
        step = self._probe.step(number)
        self._ended = step.terminated
        parts = {
            "state": self._layout.states[step.next_state],
            "reward": step.reward,
            "done": step.terminated,
            "truncated": step.truncated,
            "info": {},
        }
        if not parts.keys() >= set(self._api.fields):
            raise CannotDrive(f"tdref knows no `step` that gives {', '.join(self._api.fields)}.")
        return tuple(parts[name] for name in self._api.fields)

    def __enter__(self) -> "ProbeEnv":
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __deepcopy__(self, memo: object) -> "ProbeEnv":
        return self

    def __getattr__(self, name: str) -> Any:
        role = None if name.startswith("_") else role_of(name)
        layout = self._layout
        if name in _IGNORED_METHODS:
            return lambda *arguments, **named: None
        if name == "is_terminal":
            return lambda state: layout.state_number(state) == self._probe.terminal
        if name == "np_random":
            import numpy

            return numpy.random.default_rng(self.action_space.sample())
        if role == "gamma":  # to read it is to take it as a parameter
            run = self._probe.run
            run.parameters += [role] * (role not in run.parameters)
            return run.rates[role]
        answers = {
            "n_states": layout.size,
            "n_actions": len(layout.actions),
            "actions": _Listing(layout.actions),
            "legal_actions": _Listing(layout.actions),
            "states": _Listing(layout.states if layout.grid else range(layout.size)),
            "observation_space": self.observation_space,
            "state": layout.states[self._probe.state],
            "done": self._ended,
        }
        if role not in answers:
            raise AttributeError(f"tdref's ProbeEnv has no {name!r}")
        return answers[role]
