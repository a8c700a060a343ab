"""A submission's own environment class lends its labels and attributes; the probe does the rest."""

import inspect
from dataclasses import dataclass
from random import Random
from typing import Any

from tdref.homework.driving.environment import ProbeEnv
from tdref.homework.driving.layouts import LIVE_STATES, Api, Layout, plain
from tdref.homework.roles import role_of

_SURVEY_STEPS = 40_000
_SURVEY_EPISODE = 4_000


@dataclass
class Survey:
    """What a random walk through the real environment showed."""

    layout: Layout
    api: Api
    # Each state as the environment itself gives it, and the attributes that hold the current one.
    originals: dict[Any, Any]
    holders: list[str]
    # The other attributes that a step changes.
    changing: set[str]


def survey(env: Any, api: Api, fallback_actions: Any) -> Survey:
    """Walk at random until a terminal state has turned up. Raises if the class will not serve."""
    rng = Random(0)
    actions = _actions(env) or tuple(fallback_actions or range(4))
    takes = len(
        [p for p in inspect.signature(env.step).parameters.values() if p.default is p.empty]
    )
    originals: dict[Any, Any] = {}
    live: dict[Any, None] = {}
    ends: dict[Any, None] = {}
    changing: set[str] = set()
    env.reset()
    holders, left = list(vars(env)), 0
    for count in range(_SURVEY_STEPS):
        if left == 0:
            first, left = env.reset(), _SURVEY_EPISODE
            paired = isinstance(first, tuple) and len(first) == 2 and isinstance(first[1], dict)
            state = first[0] if paired else first
        if _offers(env, state, actions):
            live[plain(state)] = None
        originals.setdefault(plain(state), _copy(state))
        before = {name: repr(value) for name, value in vars(env).items()} if count < 20 else {}
        result = env.step(*(state, rng.choice(actions))[2 - takes :])
        changing |= {name for name, value in before.items() if repr(getattr(env, name)) != value}
        parts = dict(zip(api.fields, result, strict=True))
        state, left = parts["state"], left - 1
        holders = [name for name in holders if plain(getattr(env, name, None)) == plain(state)]
        if parts["done"] if "done" in parts else env.is_terminal(state):
            originals.setdefault(plain(state), _copy(state))
            ends[plain(state)], left = None, 0
        if count > 500 and ends.keys() - live.keys():
            break
    terminal = next(one for one in ends if one not in live)
    states = (*[one for one in live if one not in ends][:LIVE_STATES], terminal)
    if len(states) < 3:
        raise ValueError("too few states")
    labels = tuple(map(plain, actions)) if takes else (0,)
    layout = Layout(states, labels, *_extent(env, list(originals)))
    return Survey(layout, Api(api.fields, paired), originals, holders, changing - set(holders))


def _copy(state: Any) -> Any:
    return state.copy() if hasattr(state, "copy") else state


def _by_role(env: Any, *roles: str) -> list[Any]:
    return [getattr(env, name) for role in roles for name in dir(env) if role_of(name) == role]


def _actions(env: Any) -> tuple[Any, ...]:
    for value in _by_role(env, "action_space", "n_actions", "actions"):
        value = getattr(value, "n", value)
        if isinstance(value, int):
            return tuple(range(value))
        if isinstance(value, (list, tuple, dict, range)):
            return tuple(value)
    return ()


def _offers(env: Any, state: Any, actions: tuple[Any, ...]) -> bool:
    """Whether every action is legal here, as it is in all of the probe's states."""
    for name in vars(type(env)):
        method = getattr(env, name)
        if role_of(name) in ("legal_actions", "actions") and callable(method):
            return len(method(*[state][: len(inspect.signature(method).parameters)])) == len(
                actions
            )
    return True


def _extent(env: Any, seen: list[Any]) -> tuple[int, tuple[int, ...]]:
    sizes = [getattr(one, "n", one) for one in _by_role(env, "n_states", "observation_space")]
    size = next((one for one in sizes if isinstance(one, int)), None)
    if all(isinstance(one, int) for one in seen):
        return size or max(seen) + 1, ()
    if all(isinstance(one, tuple) and all(isinstance(x, int) for x in one) for one in seen):
        return size or len(seen), tuple(max(axis) + 1 for axis in zip(*seen, strict=True))
    return size or len(seen), ()


def take_over(own_class: Any, env: ProbeEnv, found: Survey | None) -> None:
    """Make every instance of the class step through the probe."""

    own_reset = own_class.reset

    def shown(instance: Any, label: Any) -> Any:
        state = _copy(found.originals[label]) if found else label
        for name in found.holders if found else ():
            setattr(instance, name, _copy(state))
        for name in [name for name in vars(instance) if role_of(name) == "done"]:
            setattr(instance, name, env.done)
        return state

    def reset(instance: Any, *arguments: Any, **named: Any) -> Any:
        own_reset(instance, *arguments, **named)  # it may set other attributes too
        first = env.reset()
        return (
            (shown(instance, first[0]), {}) if env._api.reset_gives_info else shown(instance, first)
        )

    def step(instance: Any, *arguments: Any, **named: Any) -> tuple[Any, ...]:
        parts = zip(env._api.fields, env.step(*arguments, **named), strict=True)
        return tuple(shown(instance, part) if name == "state" else part for name, part in parts)

    own_class.reset, own_class.step = reset, step
