"""Example 5.5: an importance-sampling estimate whose variance is infinite."""

from functools import partial
from random import Random
from statistics import median
from typing import Any

from tdref.envs import InfiniteVariance
from tdref.experiments.data import Chart, Estimate, Figure
from tdref.experiments.measures import checkpoints
from tdref.experiments.runner import ALL_CORES, Measurements, Runner
from tdref.learners import OrdinaryImportanceSampling
from tdref.policies import FixedPolicy, Uniform
from tdref.solvers import evaluate
from tdref.training import train

ALWAYS_LEFT = FixedPolicy(lambda state: {"left": 1.0})
LONGEST_STRETCH = 100_000  # `train` keeps a history, which must not grow to 10⁸ episodes.


def estimate_left(counts: list[int], rng: Random) -> Measurements:
    """One run: the first-visit ordinary estimate after each of `counts` episodes."""
    env = InfiniteVariance()
    [state] = env.states()
    learner: OrdinaryImportanceSampling[Any] = OrdinaryImportanceSampling(
        gamma=1.0, first_visit=True, initial=0.0, target=ALWAYS_LEFT
    )
    estimates, done = [], 0
    for count in counts:
        while done < count:
            stretch = min(count - done, LONGEST_STRETCH)
            train(learner, env, Uniform(), episodes=stretch, rng=rng)
            done += stretch
        estimates.append(float(learner.v[state]))
    return {"estimate": estimates}


def infinite_variance(
    *, runs: int = 10, episodes: int = 30_000, seed: int = 0, runner: Runner = ALL_CORES
) -> Figure:
    """Figure 5.4: ordinary importance sampling that is still far off after very many episodes."""
    counts = checkpoints(episodes, every_until=40)
    # The runs stay apart: with an infinite variance, a standard error would mean nothing.
    results = runner.each(partial(estimate_left, counts), runs=runs, seed=seed, steps=10 * episodes)
    curves = [
        result["estimate"].series(f"Run {number}", counts, "sample")
        for number, result in enumerate(results, start=1)
    ]
    truth = float(evaluate(InfiniteVariance(), ALWAYS_LEFT, gamma=1).start_value)
    chart = Chart(
        "",
        "Episodes",
        "Ordinary estimate of v(s)",
        curves,
        exact={"True value": truth},
        y_range=(-0.05, 3),
        x_log=True,
    )
    return Figure(
        "Infinite variance (Figure 5.4)",
        {"runs": runs, "episodes": episodes, "seed": seed},
        [chart],
        {"Median of the last estimates": Estimate(median(curve.y[-1] for curve in curves), None)},
    )
