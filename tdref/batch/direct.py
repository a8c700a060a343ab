"""Where batch updating ends, found without updating."""

from collections import Counter
from collections.abc import Iterable
from math import fsum, inf
from typing import Any

from tdref.arithmetic import Real, divide, total
from tdref.batch.targets import Batch, Targets, visits
from tdref.envs.from_dict import FromDict
from tdref.experience import TERMINAL, Episode
from tdref.outcomes import Outcome
from tdref.solvers.model import Model
from tdref.solvers.problem import Problem
from tdref.tables import StateValues

FOLLOW = "follow"  # a model's one action: do as the episodes did


def batch_td(episodes: Iterable[Episode], *, gamma: Real, initial: Real = 0) -> StateValues[Any]:
    """Give the true values of the certainty-equivalence model, where batch TD(0) ends."""
    batch = Batch(episodes, gamma, initial)
    return _solve(batch, batch.td_targets(gamma=1), batch.gamma)


def batch_mc(
    episodes: Iterable[Episode], *, gamma: Real, initial: Real = 0, first_visit: bool = False
) -> StateValues[Any]:
    """Give the mean of the returns that followed each state, where batch Monte Carlo ends."""
    batch = Batch(episodes, gamma, initial)
    targets = batch.mc_targets(first_visit)
    if not all(episode.terminated for episode in batch.episodes):
        return _solve(batch, targets, 1)  # some returns end in another state's value
    v: StateValues[Any] = StateValues(initial)
    add_up = total if batch.exact else fsum
    for state, returns in targets.items():
        v[state] = divide(add_up(times * g for times, g, _, _ in returns), visits(targets, state))
    return v


def certainty_equivalence_model(
    episodes: Iterable[Episode], *, initial: Real = 0
) -> FromDict[Any, str]:
    """Give the maximum-likelihood model: each probability is the frequency in the batch.

    It has one action, "follow". A state that the batch never leaves pays `initial` and ends.
    """
    batch = Batch(episodes, 1, initial)
    if not batch.episodes:
        raise ValueError("a model needs at least one episode")
    firsts = Counter(episode[0].state for episode in batch.episodes)
    starts = {state: divide(times, len(batch.episodes)) for state, times in firsts.items()}
    return FromDict(_dynamics(batch, batch.td_targets(gamma=1)), starts=starts)


def _dynamics(batch: Batch, targets: Targets) -> dict[Any, dict[str, list[Outcome[Any]]]]:
    """A process whose values are the means of the targets; a discount is a chance of going on."""
    dynamics: dict[Any, dict[str, list[Outcome[Any]]]] = {}
    for state, own in targets.items():
        outcomes: list[Outcome[Any]] = []
        count = visits(targets, state) * (1 if batch.exact else 1.0)
        for times, reward, discount, later in own:
            if discount != 0:
                outcomes.append((divide(times * discount, count), reward, later))
            if discount != 1:
                outcomes.append((divide(times * (1 - discount), count), reward, TERMINAL))
            if later not in targets and later is not TERMINAL:
                dynamics[later] = {FOLLOW: [(1, batch.initial, TERMINAL)]}
        dynamics[state] = {FOLLOW: outcomes}
    return {state: dynamics[state] for state in {**targets, **dynamics}}


def _solve(batch: Batch, targets: Targets, gamma: Real) -> StateValues[Any]:
    v: StateValues[Any] = StateValues(batch.initial)
    if targets:
        model = Model(FromDict(_dynamics(batch, targets)))
        # In a loop that the batch never leaves and that pays nothing, every TD error is zero.
        values = Problem(model, gamma, idle=batch.initial).solve(batch.exact).v
        for state in targets:
            if values[state] == -inf:
                raise ValueError(
                    f"with gamma=1 the value of state {state!r} falls without end: it leads to "
                    "a loop that loses, and that no episode leaves; use gamma < 1"
                )
            v[state] = values[state]
    return v
