"""Example 6.7: maximization bias."""

from functools import partial
from random import Random

from tdref.arithmetic import check_count
from tdref.envs import MaximizationBias
from tdref.experiments.data import Chart, Figure
from tdref.experiments.runner import ALL_CORES, Measurements, Runner
from tdref.learners import DoubleQLearning, QLearning
from tdref.policies import EpsilonGreedy
from tdref.training import train

ALPHA = 0.1
EPSILON = 0.1
METHODS = ("Q-learning", "Double Q-learning")


def go_left(method: str, episodes: int, rng: Random) -> Measurements:
    """One run: 100 for each episode that went left from A, and 0 for the others."""
    env = MaximizationBias()
    rule = QLearning if method == "Q-learning" else DoubleQLearning
    learner = rule(env.actions, alpha=ALPHA, gamma=1.0, initial=0.0)
    history = train(learner, env, EpsilonGreedy(EPSILON), episodes=episodes, rng=rng)
    # Right ends the episode at once, and left takes a second step, from B.
    return {"left": [100.0 if length == 2 else 0.0 for length in history.lengths]}


def maximization_bias(
    *, runs: int = 1000, episodes: int = 300, seed: int = 0, runner: Runner = ALL_CORES
) -> Figure:
    """Figure 6.5: how often Q-learning and Double Q-learning take the worse action."""
    check_count("episodes", episodes)
    trials = {method: partial(go_left, method, episodes) for method in METHODS}
    results = runner.average(trials, runs=runs, seed=seed, steps=4 * episodes)
    curves = [results[method]["left"].series(method, range(1, episodes + 1)) for method in METHODS]
    floor = 100 * EpsilonGreedy(EPSILON).probabilities({"left": -0.1, "right": 0})["left"]
    chart = Chart(
        "",
        "Episode",
        "Left actions from A (%)",
        curves,
        exact={"Best epsilon-greedy policy": float(floor)},
        y_range=(0, 100),
    )
    return Figure(
        "Maximization bias (Figure 6.5)",
        {"runs": runs, "episodes": episodes, "alpha": ALPHA, "epsilon": EPSILON, "seed": seed},
        [chart],
        {
            f"{c.label}: most left actions (%), in episode {c.highest}": c.at(c.highest)
            for c in curves
        },
    )
