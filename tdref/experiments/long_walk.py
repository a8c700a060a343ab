"""Example 7.1: n-step TD on a random walk of 19 states."""

from collections.abc import Mapping
from functools import partial
from math import fsum
from random import Random
from typing import Any

from tdref.arithmetic import check_count
from tdref.envs import RandomWalk
from tdref.experiments.data import Chart, Figure
from tdref.experiments.measures import record, rms_error, true_values
from tdref.experiments.runner import ALL_CORES, Measurements, Runner
from tdref.learners import NStepTD

NS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
# Close together where the large n have their best step sizes.
ALPHAS = (0.01, 0.02, 0.03, 0.05, 0.08, 0.14, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
STEPS_PER_EPISODE = 100


def _walk() -> RandomWalk:
    return RandomWalk(19, left_reward=-1)


def try_alphas(n: int, truth: Mapping[Any, float], episodes: int, rng: Random) -> Measurements:
    """One run: for each α, the mean error at the ends of the episodes, on the same walks."""
    walks = record(_walk(), episodes, rng)
    mean_errors = []
    for alpha in ALPHAS:
        learner: NStepTD[Any] = NStepTD(n, alpha=alpha, gamma=1.0, initial=0.0)
        errors = []
        for walk in walks:
            learner.learn(walk)
            errors.append(rms_error(learner.v, truth))
        mean_errors.append(fsum(errors) / episodes)
    return {"error": mean_errors}


def n_step(
    *, runs: int = 20, episodes: int = 10, seed: int = 0, runner: Runner = ALL_CORES
) -> Figure:
    """Figure 7.2: n-step TD does best between TD(0) and Monte Carlo."""
    truth = true_values(_walk())
    trials = {n: partial(try_alphas, n, truth, episodes) for n in NS}
    steps = 2 * STEPS_PER_EPISODE * len(ALPHAS) * check_count("episodes", episodes)
    results = runner.average(trials, runs=runs, seed=seed, steps=steps)
    curves = [result["error"].series(f"n={n}", ALPHAS) for n, result in results.items()]
    chart = Chart(
        "",
        "Step size alpha",
        f"RMS error, mean of {episodes:,} episodes",
        curves,
        exact={"No learning": rms_error(dict.fromkeys(truth, 0.0), truth)},
        y_range=(0.22, 0.56),
    )
    return Figure(
        "n-step TD on the 19-state random walk (Figure 7.2)",
        {"runs": runs, "episodes": episodes, "seed": seed},
        [chart],
        {f"{c.label}: least error, at alpha={c.lowest}": c.at(c.lowest) for c in curves},
    )
