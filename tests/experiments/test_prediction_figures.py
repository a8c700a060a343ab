"""The prediction figures, against the book and against an independent computation of each."""

from math import sqrt

import pytest

from tdref import experiments
from tdref.envs import RandomWalk
from tdref.experiments.averages import Average
from tdref.experiments.long_walk import ALPHAS, try_alphas
from tdref.experiments.measures import true_values
from tdref.experiments.runner import generator
from tests.experiments.tolerance import (
    HERE,
    STANDARD_ERRORS,
    assert_below,
    assert_curve,
    assert_near,
)


def test_driving_home():
    series = experiments.driving_home().series
    assert series["Prediction"].y == [30, 40, 35, 40, 43, 43]
    assert series["MC"].y == [43] * 6
    assert series["TD"].y == [40, 35, 40, 43, 43, 43]


def test_half_a_step_raises_the_highway_estimate_by_four():
    assert experiments.driving_home(alpha=0.5).facts["MC: change at exiting highway"].value == 4


@pytest.mark.parametrize("scale", [1, pytest.param(5, marks=pytest.mark.slow)])
def test_random_walk(scale):
    figure = experiments.random_walk(runs=100 * scale, runner=HERE)
    for label, errors in {
        "TD, alpha=0.05": (0.110, 0.053, 0.0355),
        "TD, alpha=0.1": (0.056, 0.050, 0.0554),
        "TD, alpha=0.15": (0.058, 0.069, 0.0704),
        "MC, alpha=0.01": (0.183, 0.144, 0.0968),
        "MC, alpha=0.02": (0.154, 0.111, 0.0820),
        "MC, alpha=0.03": (0.138, 0.104, 0.0932),
        "MC, alpha=0.04": (0.133, 0.110, 0.1076),
    }.items():
        points = dict(zip((25, 50, 100), errors, strict=True))
        assert_curve(figure, label, points, their_runs=10_000, reading=0.0005)
        assert figure.series[label].at(0).value == pytest.approx(sqrt(1 / 18))
    # One run's error has a standard deviation of 0.023; a sample's is good to about 1/√(2 runs).
    spread = figure.series["TD, alpha=0.1"].at(100).se * sqrt(100 * scale)
    assert abs(spread - 0.023) < STANDARD_ERRORS * 0.023 / sqrt(200 * scale) + 0.0005


def test_random_walk_snapshots():
    series = experiments.random_walk(runs=1, episodes=10, runner=HERE).series
    assert series["After 0 episodes"].y == [0.5] * 5
    assert series["After 1 episode"].y in ([0.45, 0.5, 0.5, 0.5, 0.5], [0.5, 0.5, 0.5, 0.5, 0.55])
    assert series["True values"].y == [k / 6 for k in range(1, 6)]


@pytest.mark.parametrize("runs", [20, pytest.param(150, marks=pytest.mark.slow)])
def test_batch_random_walk(runs):
    figure = experiments.batch_random_walk(runs=runs, runner=HERE)
    assert list(figure.series) == ["TD", "MC"]
    assert figure.series["TD"].x == list(range(1, 101))
    td = {1: 0.403, 10: 0.118, 25: 0.074, 50: 0.051, 75: 0.042, 100: 0.036}
    mc = {1: 0.403, 10: 0.173, 25: 0.111, 50: 0.079, 75: 0.065, 100: 0.056}
    assert_curve(figure, "TD", td, their_runs=3000, reading=0.0005)
    assert_curve(figure, "MC", mc, their_runs=3000, reading=0.0005)


@pytest.mark.parametrize("runs", [30, pytest.param(200, marks=pytest.mark.slow)])
def test_a_wider_range_of_step_sizes(runs):
    figure = experiments.random_walk_step_sizes(runs=runs, runner=HERE)
    td = {0.01: 0.128, 0.02: 0.069, 0.03: 0.040, 0.04: 0.033, 0.1: 0.055, 0.2: 0.084, 0.3: 0.109}
    mc = {0.005: 0.139, 0.01: 0.097, 0.015: 0.083, 0.02: 0.082, 0.05: 0.120, 0.1: 0.165}
    assert_curve(figure, "TD", td, their_runs=10_000, reading=0.0005)
    assert_curve(figure, "MC", mc, their_runs=10_000, reading=0.0005)
    assert_below(*figure.facts.values())


def test_the_dip_depends_on_the_initial_values():
    figure = experiments.random_walk_initial_values(runs=250, runner=HERE)
    assert_curve(figure, "From 0.5", {21: 0.056, 100: 0.070}, their_runs=10_000, reading=0.0005)
    assert_below(figure.series["From 0.5"].at(21), figure.series["From 0.5"].at(100))
    for label in "From 0", "From 1":
        assert_below(figure.series[label].at(100), figure.series[label].at(21))
    assert figure.series["From the true values"].at(0).value == 0
    means = 0.126, 0.298, 0.499, 0.701, 0.873
    bias = {index: mean - (index + 1) / 6 for index, mean in enumerate(means)}
    assert_curve(figure, "Bias, from 0.5", bias, their_runs=10_000, reading=0.0005)


def test_the_best_point_of_n_step():
    truth = true_values(RandomWalk(19, left_reward=-1))
    errors = Average.of([try_alphas(4, truth, 10, generator(0, run))["error"] for run in range(20)])
    assert_near(errors.estimate(ALPHAS.index(0.4)), 0.263, runs=20, their_runs=1000, reading=0.003)


@pytest.mark.slow
def test_n_step():
    figure = experiments.n_step(runs=40, runner=HERE)
    assert figure.charts[0].exact["No learning"] == pytest.approx(sqrt(0.3))
    best_alphas = 0.8, 0.6, 0.4, 0.2, 0.14, 0.08, 0.05, 0.03, 0.02, 0.02
    errors = 0.345, 0.276, 0.263, 0.276, 0.312, 0.361, 0.414, 0.459, 0.482, 0.488
    for power, (alpha, error) in enumerate(zip(best_alphas, errors, strict=True)):
        # The grid misses the best α by up to a tenth, where the curves are flat to within 0.003.
        assert_curve(figure, f"n={2**power}", {alpha: error}, their_runs=1000, reading=0.003)


def test_one_episode_of_importance_sampling_has_its_exact_distribution():
    runs = 3000
    figure = experiments.infinite_variance(runs=runs, episodes=1, runner=HERE)
    estimates = [series.y[0] for series in figure.series.values()]
    # k steps left, the last of which pays, give 2^k; any step right gives 0.
    for estimate, p in {0: 10 / 11, 2: 0.05, 4: 0.05 * 0.45, 8: 0.05 * 0.45**2}.items():
        assert_near((estimates.count(estimate) / runs, sqrt(p * (1 - p) / runs)), p)
    assert figure.charts[0].exact == {"True value": pytest.approx(1)}


@pytest.mark.slow
def test_most_runs_of_importance_sampling_stay_below_the_true_value():
    runs = 60
    figure = experiments.infinite_variance(runs=runs, episodes=10_000, runner=HERE)
    last = [series.y[-1] for series in figure.series.values()]
    # With a finite variance, half of them would be.
    assert sum(y < 1 for y in last) / runs > 0.5 + STANDARD_ERRORS * sqrt(0.25 / runs)
    # Episodes of up to 4 steps alone give 1 − 0.9⁴, with a second moment of 0.2 Σ 1.8^k.
    assert min(last) > 1 - 0.9**4 - STANDARD_ERRORS * sqrt(2.38 / 10_000)
