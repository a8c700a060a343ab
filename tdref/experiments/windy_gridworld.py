"""The windy gridworld: Example 6.5, and Exercises 6.9 and 6.10."""

from bisect import bisect
from functools import partial
from itertools import accumulate, compress
from random import Random

from tdref.arithmetic import check_count
from tdref.envs import WindyGridworld
from tdref.experience import TERMINAL
from tdref.experiments.data import Cell, Chart, Estimate, Figure, Gridworld
from tdref.experiments.measures import evenly, follow
from tdref.experiments.runner import ALL_CORES, Measurements, Runner
from tdref.learners import Sarsa
from tdref.policies import EpsilonGreedy
from tdref.solvers import solve
from tdref.training import train

EPSILON = 0.1
# Label: (number of moves, whether the wind is stochastic).
VARIANTS = {
    "4 moves": (4, False),
    "8 moves": (8, False),
    "9 moves": (9, False),
    "8 moves, stochastic wind": (8, True),
}


def cross_grid(variant: str, alpha: float, times: list[int], rng: Random) -> Measurements:
    """One run: how many episodes Sarsa has finished at each of `times`."""
    env = _grid(variant)
    learner = Sarsa(env.actions, alpha=alpha, gamma=1.0, initial=0.0)
    history = train(learner, env, EpsilonGreedy(EPSILON), steps=times[-1], rng=rng)
    arrivals = list(compress(accumulate(history.lengths), history.terminated))
    return {"episodes": [bisect(arrivals, time) for time in times]}


def windy(
    *,
    runs: int = 50,
    steps: int = 8000,
    alpha: float = 0.5,
    seed: int = 0,
    runner: Runner = ALL_CORES,
) -> Figure:
    """Example 6.5: Sarsa in the wind; with king's moves and gusts, Exercises 6.9 and 6.10."""
    times = [0, *evenly(check_count("steps", steps), most=160)]
    trials = {variant: partial(cross_grid, variant, alpha, times) for variant in VARIANTS}
    results = runner.average(trials, runs=runs, seed=seed, steps=steps)
    curves = [result["episodes"].series(variant, times) for variant, result in results.items()]
    env = WindyGridworld()
    paths = {}
    for variant in "4 moves", "8 moves":
        path = _shortest_path(_grid(variant))
        paths[f"{variant}, {len(path) - 1} steps"] = path
    return Figure(
        "Windy gridworld (Example 6.5, Exercises 6.9 and 6.10)",
        {"runs": runs, "steps": steps, "alpha": alpha, "epsilon": EPSILON, "seed": seed},
        [
            Chart("Sarsa's progress", "Time steps", "Episodes finished", curves),
            Gridworld(
                "Optimal paths",
                env.rows,
                env.columns,
                env.start,
                env.goal,
                paths,
                wind=list(env.wind),
            ),
        ],
        {
            f"{variant}: optimal expected steps": Estimate(
                -float(solve(_grid(variant), gamma=1).start_value)
            )
            for variant in VARIANTS
        },
    )


def _grid(variant: str) -> WindyGridworld:
    moves, stochastic = VARIANTS[variant]
    return WindyGridworld(moves=moves, stochastic=stochastic)


def _shortest_path(env: WindyGridworld) -> list[Cell]:
    q = solve(env, gamma=1).q
    path = follow(env, {state: max(q[state], key=q[state].__getitem__) for state in env.states()})
    return [env.goal if cell is TERMINAL else cell for cell in path]
