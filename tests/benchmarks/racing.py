"""The default race against NumPy-and-dict code, and how solving grows with the track."""

import random
import tracemalloc
from functools import partial
from statistics import median

from tdref.envs import Racetrack
from tdref.racing import Settings, optimal_steps, race
from tests.benchmarks.racing_baseline import NumPyDraws, double_q_learning
from tests.benchmarks.racing_limit import inlined_double_q_learning
from tests.benchmarks.timing import interleaved, print_table


def field(height, width):
    """A track with no inner walls, which has the most states for its size."""
    return "\n".join(["S" + "." * (width - 2) + "F"] * height)


def training_speed():
    env = Racetrack.load("book-left")
    steps = {}

    def counted(label, work):
        return lambda: steps.update({label: work()})

    contestants = {
        "tdref": lambda: race(env, Settings(seed=0)).training.steps,
        "NumPy and dict": lambda: double_q_learning(env.track.rows, NumPyDraws(0)),
        "the same, drawing with `random`": lambda: double_q_learning(
            env.track.rows, random.Random(0)
        ),
        "one hand-inlined loop": lambda: inlined_double_q_learning(env.track.rows),
    }
    seconds = interleaved({k: counted(k, work) for k, work in contestants.items()}, rounds=3)
    speeds = {label: [steps[label] / s for s in seconds[label]] for label in contestants}
    print_table(
        ["Default run on book-left", "Steps", "Steps per CPU second", "tdref is faster by"],
        [
            [
                label,
                f"{steps[label]:,}",
                f"{median(speed):,.0f}",
                f"{median(a / b for a, b in zip(speeds['tdref'], speed, strict=True)):.2f}×",
            ]
            for label, speed in speeds.items()
        ],
    )


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def solving_growth():
    tracks = {
        "track2, 21 × 43": Racetrack.load("track2"),
        "open field, 21 × 43": Racetrack(field(21, 43)),
        "open field, 66 × 137": Racetrack(field(66, 137)),
    }
    solvers = {label: partial(optimal_steps, env) for label, env in tracks.items()}
    seconds = interleaved(solvers, rounds=3)
    rows = []
    for label, env in tracks.items():
        states, time, memory = (
            len(env.states()),
            median(seconds[label]),
            peak_megabytes(solvers[label]),
        )
        per_state = f"{time / states * 1e6:.0f}", f"{memory / states * 1e3:.1f}"
        rows.append([label, f"{states:,}", f"{time:.2f}", f"{memory:.0f}", *per_state])
    print_table(["Solving", "States", "CPU s", "Peak MB", "µs per state", "kB per state"], rows)


def main():
    training_speed()
    solving_growth()
