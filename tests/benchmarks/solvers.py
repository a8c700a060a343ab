"""`solve` against bettermdptools' loop planner, and how the solvers scale."""

from functools import partial
from statistics import median

import gymnasium
import numpy as np

import tdref
from tdref import Episode, Uniform, envs, evaluate, solve
from tests.benchmarks.timing import interleaved, print_table, ratio


def track(rows, columns):
    """A U-turn round a wall, with a start line of 23 cells."""
    grid = [["."] * columns for _ in range(rows)]
    grid[rows // 2][: columns * 2 // 3] = "W" * (columns * 2 // 3)
    grid[-1][:23] = "S" * 23
    for row in grid[: rows // 2]:
        row[0] = "F"
    return envs.Racetrack("\n".join(map("".join, grid)))


def against_bettermdptools():
    try:
        from bettermdptools.algorithms.planner import Planner
    except ImportError:
        print("bettermdptools is missing: see tests/benchmarks/requirements.txt\n")
        return
    taxi, race = gymnasium.make("Taxi-v4"), track(19, 39)
    tasks = [
        ("Taxi, γ = 1", lambda: envs.from_gymnasium(taxi), taxi.unwrapped.P, 1, 9),
        ("Taxi, γ = 0.99", lambda: envs.from_gymnasium(taxi), taxi.unwrapped.P, 0.99, 9),
        ("19 × 39 track", lambda: track(19, 39), envs.to_gymnasium(race).P, 1, 3),
    ]
    rows = []
    for name, make, table, gamma, rounds in tasks:
        # Their table is ready beforehand; our time includes reading the environment.
        theirs = partial(Planner(table).value_iteration, gamma, n_iters=100, dtype=np.float64)
        seconds = interleaved(
            {"ours": lambda make=make, gamma=gamma: solve(make(), gamma=gamma), "theirs": theirs},
            rounds,
        )
        times = [f"{median(seconds[who]):.3f}" for who in ("ours", "theirs")]
        speedup = f"{ratio(seconds['theirs'], seconds['ours']):.1f}×"
        rows.append([name, f"{len(make().states()):,}", *times, speedup])
    print_table(["Task", "States", "tdref (s)", "bettermdptools (s)", "Ratio"], rows)


def walks(count):
    episodes, steps = [], []

    def finish(history):
        episodes.append(Episode(steps))
        steps.clear()

    learner, env = tdref.TD0(alpha=0.1, gamma=1.0), envs.RandomWalk()
    tdref.train(learner, env, episodes=count, seed=0, on_step=steps.append, on_episode=finish)
    return episodes


def scaling():
    tracks, batches = (track(21, 43), track(66, 136)), (walks(100), walks(1000))
    jobs = {
        "solve, 21 × 43 track": (partial(solve, gamma=1), tracks),
        "evaluate, walk of 1,000": (
            partial(evaluate, policy=Uniform(), gamma=1),
            (envs.RandomWalk(1000), envs.RandomWalk(10_000)),
        ),
        "the same, exactly": (
            partial(evaluate, policy=Uniform(), gamma=1, exact=True),
            (envs.RandomWalk(1000), envs.RandomWalk(10_000)),
        ),
        "batch_td, 100 walks": (partial(tdref.batch_td, gamma=1.0), batches),
        "batch_td, exactly": (partial(tdref.batch_td, gamma=1), batches),
        "batch_mc, 100 walks": (partial(tdref.batch_mc, gamma=1.0), batches),
    }
    rows = []
    for name, (job, (small, large)) in jobs.items():
        seconds = interleaved({"small": partial(job, small), "large": partial(job, large)}, 3)
        times = [f"{1000 * median(seconds[size]):,.1f}" for size in ("small", "large")]
        rows.append([name, *times, f"{ratio(seconds['large'], seconds['small']):.1f}×"])
    print_table(["Job", "Time (ms)", "Ten times the size (ms)", "Ratio"], rows)


def hard_cases():
    left = envs.Racetrack.load("book-left")
    jobs = {
        "Car rental, γ = 0.9": partial(solve, envs.CarRental(), gamma=0.9),
        "The book's left track, exactly": partial(solve, left, gamma=1, exact=True),
        "The same track, random policy": partial(evaluate, left, Uniform(), gamma=1),
        "The same track, best ε-greedy policy": partial(solve, left, gamma=1, epsilon=0.1),
    }
    rows = [[name, f"{times[0]:.1f}"] for name, times in interleaved(jobs, 1).items()]
    print_table(["Job", "Time (s)"], rows)


def main():
    against_bettermdptools()
    scaling()
    hard_cases()
