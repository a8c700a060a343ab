"""Measurements that several experiments make."""

from collections.abc import Mapping
from math import ceil, fsum, sqrt
from random import Random
from typing import Any

from tdref.arithmetic import Real, check_count
from tdref.environment import Environment
from tdref.experience import TERMINAL, Episode, Transition
from tdref.learners import TD0
from tdref.policies import Uniform
from tdref.solvers import evaluate
from tdref.training import train


def true_values(env: Environment[Any, Any]) -> dict[Any, float]:
    """The undiscounted value of each state when every action is as likely as any other."""
    exact = evaluate(env, Uniform(), gamma=1, exact=True).v
    return {state: float(exact[state]) for state in env.states()}


def rms_error(v: Mapping[Any, Real], truth: Mapping[Any, float]) -> float:
    """The root of the mean squared error over the states."""
    errors = [v[state] - value for state, value in truth.items()]
    return sqrt(fsum([error * error for error in errors]) / len(errors))


def record(env: Environment[Any, Any], episodes: int, rng: Random) -> list[Episode]:
    """Random walks through `env`, for several methods to learn from."""
    steps: list[Transition] = []
    walks = []

    def keep(step: Transition) -> None:
        steps.append(step)
        if step.next_state is TERMINAL:
            walks.append(Episode(steps))
            steps.clear()

    train(TD0(alpha=1.0, gamma=1.0), env, episodes=episodes, rng=rng, on_step=keep)
    return walks


def checkpoints(last: int, *, every_until: int) -> list[int]:
    """1, 2, ... `every_until`, then counts that grow by a fixed ratio, up to `last`."""
    check_count("episodes", last)
    counts = [1]
    while counts[-1] < last:
        counts.append(min(last, counts[-1] + 1 + counts[-1] // every_until))
    return counts


def evenly(last: int, *, most: int) -> list[int]:
    """At most `most` counts at equal distances, the last of which is `last`."""
    gap = ceil(last / most)
    return [*range(gap, last, gap), last]


def follow(env: Environment[Any, Any], choices: Mapping[Any, Any]) -> list[Any]:
    """The states met by taking `choices` where nothing is random, up to TERMINAL or a repeat."""
    path = [env.starts()[0][1]]
    while path[-1] is not TERMINAL and path[-1] not in path[:-1]:
        [(_, _, next_state)] = env.outcomes(path[-1], choices[path[-1]])
        path.append(next_state)
    return path
