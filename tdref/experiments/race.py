"""Monte Carlo control against Double Q-learning on a racetrack, as in the lecture."""

from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random

from tdref.arithmetic import check_count
from tdref.envs.racetrack import Racetrack
from tdref.experiments.data import Chart, Figure
from tdref.experiments.measures import evenly
from tdref.experiments.runner import ALL_CORES, Measurements, Runner
from tdref.policies import EpsilonGreedy
from tdref.racing.scoring import optimal_steps
from tdref.racing.settings import DEFAULT_ALPHA, Settings, make_learner
from tdref.training import train

MAX_STEPS = 10_000  # On a hard track, a Monte Carlo episode could outlast anyone's patience.
LECTURE = Settings()
METHODS = {
    "Double Q-learning": "double_q_learning",
    "On-policy MC": "mc_control",
    "Off-policy MC": "off_policy_mc_control",
}


def drive_laps(method: str, env: Racetrack, ends: list[int], rng: Random) -> Measurements:
    """One run: the mean length of the episodes in each stretch, and the steps taken in all."""
    learner = make_learner(Settings(METHODS[method]))
    policy = EpsilonGreedy(LECTURE.epsilon)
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
    exact = {"Optimal policy": optimal_steps(env)}
    y_label = f"Steps per episode, mean of {ends[0]:,}"
    return Figure(
        f"Monte Carlo against TD on the track {Path(track).stem}",
        {
            "runs": runs,
            "episodes": episodes,
            "alpha": DEFAULT_ALPHA,
            "epsilon": LECTURE.epsilon,
            "initial": LECTURE.initial,
            "max_steps": MAX_STEPS,
            "seed": seed,
        },
        [Chart("", "Episode", y_label, curves, exact, y_log=True)],
        {f"{method}: steps in all": results[method]["steps"].estimate() for method in METHODS},
    )
