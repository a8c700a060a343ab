"""The five-state random walk: Examples 6.2 and 6.3, and Exercises 6.4 and 6.5."""

from collections.abc import Mapping
from functools import partial
from random import Random

from tdref.arithmetic import check_count
from tdref.batch import batch_mc, batch_td
from tdref.envs import RandomWalk
from tdref.experiments.averages import sweep
from tdref.experiments.data import Chart, Estimate, Figure, Series
from tdref.experiments.measures import checkpoints, record, rms_error, true_values
from tdref.experiments.runner import ALL_CORES, Measurements, Runner, generator
from tdref.learners import TD0, MonteCarlo
from tdref.training import train

Values = Mapping[str, float]

INITIAL = 0.5
STEPS_PER_EPISODE = 9
ERROR = "RMS error over the five states"
PLOTTED_ALPHAS = {"TD": (0.05, 0.1, 0.15), "MC": (0.01, 0.02, 0.03, 0.04)}
WIDER_ALPHAS = (0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.1, 0.2, 0.3)


def learn_walk(
    method: str, alpha: float, start: Values, truth: Values, episodes: int, rng: Random
) -> Measurements:
    """One run: the error before and after each episode, and the estimates at the end."""
    learner: TD0[str] | MonteCarlo[str] = (TD0 if method == "TD" else MonteCarlo)(
        alpha=alpha, gamma=1.0
    )
    learner.v.update(start)
    errors = [rms_error(learner.v, truth)]
    train(
        learner,
        RandomWalk(),
        episodes=episodes,
        rng=rng,
        on_episode=lambda _: errors.append(rms_error(learner.v, truth)),
    )
    return {"error": errors, "bias": [float(learner.v[s]) - truth[s] for s in truth]}


def random_walk(
    *, runs: int = 100, episodes: int = 100, seed: int = 0, runner: Runner = ALL_CORES
) -> Figure:
    """Example 6.2: TD(0)'s estimates, and its error against constant-α Monte Carlo's."""
    truth = true_values(RandomWalk())
    start = dict.fromkeys(truth, INITIAL)
    trials = {
        (method, alpha): partial(learn_walk, method, alpha, start, truth, episodes)
        for method, alphas in PLOTTED_ALPHAS.items()
        for alpha in alphas
    }
    results = runner.average(trials, runs=runs, seed=seed, steps=_cost(episodes))
    curves = [
        result["error"].series(
            f"{method}, alpha={alpha}", range(episodes + 1), "line" if method == "TD" else "dashed"
        )
        for (method, alpha), result in results.items()
    ]
    return Figure(
        "Random walk (Example 6.2)",
        {"runs": runs, "episodes": episodes, "seed": seed},
        [
            _snapshots(truth, episodes, generator(seed, 0)),
            Chart("TD against Monte Carlo", "Episodes", ERROR, curves, y_range=(0, 0.25)),
        ],
    )


def _snapshots(truth: Values, episodes: int, rng: Random) -> Chart:
    learner: TD0[str] = TD0(alpha=0.1, gamma=1.0, initial=INITIAL)
    x: list[float] = list(range(len(truth)))
    curves, done = [], 0
    for count in sorted({0, 1, min(10, episodes), episodes}):
        if count:
            train(learner, RandomWalk(), episodes=count - done, rng=rng)
        label = f"After {count} episode{'s' * (count != 1)}"
        curves.append(Series(label, x, [float(learner.v[state]) for state in truth]))
        done = count
    curves.append(Series("True values", x, list(truth.values()), [0.0] * len(x), "exact"))
    title = "One run of TD(0), alpha=0.1"
    return Chart(title, "State", "Estimated value", curves, y_range=(0, 1), x_names=list(truth))


def learn_batches(truth: Values, sizes: list[int], rng: Random) -> Measurements:
    """One run: each method's error after batch updating on the first `size` walks."""
    walks = record(RandomWalk(), sizes[-1], rng)
    return {
        method: [
            rms_error(batch(walks[:size], gamma=1.0, initial=INITIAL), truth) for size in sizes
        ]
        for method, batch in (("TD", batch_td), ("MC", batch_mc))
    }


def batch_random_walk(
    *, runs: int = 100, episodes: int = 100, seed: int = 0, runner: Runner = ALL_CORES
) -> Figure:
    """Figure 6.2: batch TD(0) against batch Monte Carlo."""
    # Each point solves its batch afresh, so a point for every episode would take quadratic time.
    sizes = checkpoints(episodes, every_until=100)
    trial = partial(learn_batches, true_values(RandomWalk()), sizes)
    steps = STEPS_PER_EPISODE * sum(sizes)
    errors = runner.average({"": trial}, runs=runs, seed=seed, steps=steps)[""]
    curves = [error.series(method, sizes) for method, error in errors.items()]
    return Figure(
        "Batch updating on the random walk (Figure 6.2)",
        {"runs": runs, "episodes": episodes, "seed": seed},
        [Chart("", "Episodes in the batch", ERROR, curves, y_range=(0, 0.25))],
    )


def random_walk_step_sizes(
    *, runs: int = 100, episodes: int = 100, seed: int = 0, runner: Runner = ALL_CORES
) -> Figure:
    """Exercise 6.4: whether other step sizes would put Monte Carlo ahead of TD."""
    truth = true_values(RandomWalk())
    start = dict.fromkeys(truth, INITIAL)
    trials = {
        (method, alpha): partial(learn_walk, method, alpha, start, truth, episodes)
        for method in ("TD", "MC")
        for alpha in WIDER_ALPHAS
    }
    results = runner.average(trials, runs=runs, seed=seed, steps=_cost(episodes))
    curves = [
        sweep(
            method, WIDER_ALPHAS, [results[method, a]["error"].estimate(-1) for a in WIDER_ALPHAS]
        )
        for method in ("TD", "MC")
    ]
    y_label = f"RMS error after {episodes:,} episodes"
    return Figure(
        "A wider range of step sizes (Exercise 6.4)",
        {"runs": runs, "episodes": episodes, "seed": seed},
        [Chart("", "Step size alpha", y_label, curves, y_range=(0, 0.25), x_log=True)],
        {
            f"{curve.label}: least error, at alpha={curve.lowest}": curve.at(curve.lowest)
            for curve in curves
        },
    )


def random_walk_initial_values(
    *,
    runs: int = 500,
    episodes: int = 100,
    alpha: float = 0.15,
    seed: int = 0,
    runner: Runner = ALL_CORES,
) -> Figure:
    """Exercise 6.5: why TD's error dips and rises again, and what the initial values do."""
    truth = true_values(RandomWalk())
    starts = {f"From {value}": dict.fromkeys(truth, float(value)) for value in (0.5, 0, 1)}
    starts["From the true values"] = truth
    trials = {
        label: partial(learn_walk, "TD", alpha, start, truth, episodes)
        for label, start in starts.items()
    }
    results = runner.average(trials, runs=runs, seed=seed, steps=_cost(episodes))
    curves = [
        result["error"].series(
            label, range(episodes + 1), "dashed" if label == "From 1" else "line"
        )
        for label, result in results.items()
    ]
    bias = results["From 0.5"]["bias"].series("Bias, from 0.5", range(len(truth)))
    dip = curves[0].lowest
    facts: dict[str, Estimate] = {f"From 0.5: least error, at episode {dip}": curves[0].at(dip)}
    return Figure(
        "TD's error and its initial values (Exercise 6.5)",
        {"runs": runs, "episodes": episodes, "alpha": alpha, "seed": seed},
        [
            Chart("The error, by initial value", "Episodes", ERROR, curves, y_range=(0, 0.25)),
            Chart(
                f"The bias after {episodes:,} episodes",
                "State",
                "Mean estimate − true value",
                [bias],
                exact={"No bias": 0},
                x_names=list(truth),
            ),
        ],
        facts,
    )


def _cost(episodes: int) -> int:
    return 2 * STEPS_PER_EPISODE * check_count("episodes", episodes)
