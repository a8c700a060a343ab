"""The cliff: Example 6.6, and the sweep over step sizes of Figure 6.3."""

from functools import partial
from math import fsum
from random import Random
from typing import Any

from tdref.arithmetic import check_count
from tdref.envs import CliffWalking
from tdref.experience import TERMINAL
from tdref.experiments.averages import sweep
from tdref.experiments.data import Cell, Chart, Estimate, Figure, Gridworld
from tdref.experiments.measures import follow
from tdref.experiments.runner import ALL_CORES, Averages, Measurements, Runner
from tdref.learners import ControlLearner, ExpectedSarsa, QLearning, Sarsa
from tdref.policies import EpsilonGreedy
from tdref.solvers import evaluate, solve
from tdref.training import train

EPSILON = 0.1
ALPHAS = [twentieths / 20 for twentieths in range(2, 21)]
METHODS = ("Sarsa", "Q-learning", "Expected Sarsa")
REWARD = "Reward per episode"


def learn_cliff(
    method: str, alpha: float, episodes: int, rng: Random
) -> tuple[ControlLearner[Cell, str], list[Any]]:
    """One run: the trained learner, and each episode's reward."""
    env, policy = CliffWalking(), EpsilonGreedy(EPSILON)
    rules: dict[str, Any] = {
        "Sarsa": Sarsa,
        "Q-learning": QLearning,
        "Expected Sarsa": partial(ExpectedSarsa, target=policy),
    }
    learner = rules[method](env.actions, alpha=alpha, gamma=1.0, initial=0.0)
    return learner, train(learner, env, policy, episodes=episodes, rng=rng).returns


def asymptotes() -> dict[str, float]:
    """The exact reward per episode of the two ε-greedy policies that the learners head for."""
    env = CliffWalking()
    on_optimal = EpsilonGreedy(EPSILON).on(solve(env, gamma=1).q)
    return {
        "Best epsilon-greedy policy": float(solve(env, gamma=1, epsilon=EPSILON).start_value),
        "epsilon-greedy on q*": float(evaluate(env, on_optimal, gamma=1).start_value),
    }


def walk_cliff(method: str, alpha: float, episodes: int, rng: Random) -> Measurements:
    """One run: each episode's reward, and a vote in each state for the action it ends up with."""
    env = CliffWalking()
    learner, returns = learn_cliff(method, alpha, episodes, rng)
    greedy = {state: learner.q[state].greedy[0] for state in env.states()}
    late = returns[episodes // 5 :]
    return {
        "returns": returns,
        "late": [fsum(late) / len(late)],
        "arrives": [100.0 * (follow(env, greedy)[-1] is TERMINAL)],
        "votes": [float(a == action) for s, action in greedy.items() for a in env.actions(s)],
    }


def _favourite_path(result: Averages) -> list[Any]:
    """Take in each state the action that most runs rank first."""
    env = CliffWalking()
    pairs = [(state, action) for state in env.states() for action in env.actions(state)]
    votes = dict(zip(pairs, result["votes"].means, strict=True))
    favourites = dict(sorted(votes, key=votes.__getitem__))  # a later pair replaces an earlier
    return follow(env, favourites)


def cliff(
    *,
    runs: int = 200,
    episodes: int = 500,
    alpha: float = 0.5,
    seed: int = 0,
    runner: Runner = ALL_CORES,
) -> Figure:
    """Example 6.6: Sarsa takes the safe path and earns more; Q-learning finds the shortest."""
    trials = {method: partial(walk_cliff, method, alpha, episodes) for method in METHODS[:2]}
    results = runner.average(trials, runs=runs, seed=seed, steps=_cost(episodes))
    env = CliffWalking()
    curves, paths = [], {}
    facts: dict[str, Estimate] = {}
    for method, result in results.items():
        curves.append(result["returns"].series(method, range(1, episodes + 1)))
        path = _favourite_path(result)
        outcome = f"{len(path) - 1} steps" if path[-1] is TERMINAL else "never arrives"
        paths[f"{method}, {outcome}"] = [env.goal if cell is TERMINAL else cell for cell in path]
        late = f"episodes {episodes // 5 + 1} to {episodes}"
        facts[f"{method}: mean reward in {late}"] = result["late"].estimate()
        facts[f"{method}: runs whose greedy path arrives (%)"] = result["arrives"].estimate()
    title = "Greedy paths, by a vote of the runs"
    return Figure(
        "Cliff walking (Example 6.6)",
        {"runs": runs, "episodes": episodes, "alpha": alpha, "epsilon": EPSILON, "seed": seed},
        [
            Chart("Reward while learning", "Episode", REWARD, curves, asymptotes(), (-100, -10)),
            Gridworld(title, env.rows, env.columns, env.start, env.goal, paths, list(env.cliff)),
        ],
        facts,
    )


def mean_reward(method: str, alpha: float, episodes: int, rng: Random) -> Measurements:
    """One run: the reward per episode, over all of its episodes."""
    return {"mean": [fsum(learn_cliff(method, alpha, episodes, rng)[1]) / episodes]}


def step_size_interim(
    *, runs: int = 20, episodes: int = 100, seed: int = 0, runner: Runner = ALL_CORES
) -> Figure:
    """Figure 6.3, interim: reward in the first 100 episodes on the cliff, by step size."""
    return _step_sizes("Interim", runs, episodes, seed, runner)


def step_size_asymptotic(
    *, runs: int = 2, episodes: int = 2000, seed: int = 0, runner: Runner = ALL_CORES
) -> Figure:
    """Figure 6.3, asymptotic: reward in a long run on the cliff, by step size."""
    return _step_sizes("Asymptotic", runs, episodes, seed, runner)


def _step_sizes(kind: str, runs: int, episodes: int, seed: int, runner: Runner) -> Figure:
    trials = {
        (method, alpha): partial(mean_reward, method, alpha, episodes)
        for method in METHODS
        for alpha in ALPHAS
    }
    results = runner.average(trials, runs=runs, seed=seed, steps=_cost(episodes))
    curves = [
        sweep(method, ALPHAS, [results[method, alpha]["mean"].estimate() for alpha in ALPHAS])
        for method in METHODS
    ]
    y_label = f"Reward per episode, mean of {episodes:,}"
    return Figure(
        f"{kind} performance on the cliff (Figure 6.3)",
        {"runs": runs, "episodes": episodes, "epsilon": EPSILON, "seed": seed},
        [Chart("", "Step size alpha", y_label, curves, asymptotes(), (-160, 0))],
        {f"{c.label}: most reward, at alpha={c.highest}": c.at(c.highest) for c in curves},
    )


def _cost(episodes: int) -> int:
    return 3000 + 18 * check_count("episodes", episodes)
