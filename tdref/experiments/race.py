"""Monte Carlo control against Double Q-learning on a racetrack, as in the lecture."""

from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

from tdref.arithmetic import check_count
from tdref.envs.racetrack import Racetrack
from tdref.experiments.data import Chart, Figure
from tdref.experiments.measures import evenly
from tdref.experiments.runner import ALL_CORES, Measurements, Runner
from tdref.learners import DoubleQLearning, MonteCarloControl, OffPolicyMonteCarloControl
from tdref.policies import EpsilonGreedy
from tdref.solvers import solve
from tdref.training import train

ALPHA = 0.3
EPSILON = 0.1
INITIAL = -30.0
MAX_STEPS = 10_000  # On a hard track, a Monte Carlo episode could outlast anyone's patience.
METHODS: dict[str, Any] = {
    "Double Q-learning": partial(DoubleQLearning, alpha=ALPHA),
    "On-policy MC": MonteCarloControl,
    "Off-policy MC": OffPolicyMonteCarloControl,
}


def drive_laps(method: str, env: Racetrack, ends: list[int], rng: Random) -> Measurements:
    """One run: the mean length of the episodes in each stretch, and the steps taken in all."""
    learner = METHODS[method](env.actions, gamma=1.0, initial=INITIAL)
    policy = EpsilonGreedy(EPSILON)
    lengths = train(learner, env, policy, episodes=ends[-1], max_steps=MAX_STEPS, rng=rng).lengths
    return {
        "length": [sum(lengths[first:end]) / (end - first) for first, end in pairwise([0, *ends])],
        "steps": [sum(lengths)],
    }


def racetrack(
    *,
    runs: int = 3,
    episodes: int = 5000,
    track: str = "book-left",
    seed: int = 0,
    runner: Runner = ALL_CORES,
) -> Figure:
    """The lecture's race: Monte Carlo control against Double Q-learning."""
    ends = evenly(check_count("episodes", episodes), most=50)
    env = Racetrack.load(track)
    trials = {method: partial(drive_laps, method, env, ends) for method in METHODS}
    results = runner.average(trials, runs=runs, seed=seed, steps=100_000 + 100 * episodes)
    curves = [results[method]["length"].series(method, ends) for method in METHODS]
    # The finishing step is the only one that is free.
    exact = {"Optimal policy": 1 - float(solve(env, gamma=1).start_value)}
    y_label = f"Steps per episode, mean of {ends[0]:,}"
    return Figure(
        f"Monte Carlo against TD on the track {Path(track).stem}",
        {
            "runs": runs,
            "episodes": episodes,
            "alpha": ALPHA,
            "epsilon": EPSILON,
            "initial": INITIAL,
            "max_steps": MAX_STEPS,
            "seed": seed,
        },
        [Chart("", "Episode", y_label, curves, exact, y_log=True)],
        {f"{method}: steps in all": results[method]["steps"].estimate() for method in METHODS},
    )
