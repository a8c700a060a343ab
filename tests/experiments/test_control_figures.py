"""The control figures, against the book and against an independent computation of each."""

from math import sqrt
from statistics import fmean

import pytest

from tdref import Uniform, evaluate, experiments
from tdref.envs import Racetrack
from tdref.experiments.averages import Average
from tdref.experiments.cliff_walking import learn_cliff, mean_reward
from tdref.experiments.runner import generator
from tests.experiments.tolerance import (
    HERE,
    STANDARD_ERRORS,
    assert_below,
    assert_curve,
    assert_near,
)

TENTHS = [tenths / 10 for tenths in range(1, 11)]
# Read off Figure 6.3, whose axis of 160 can be read to about 0.5.
INTERIM = {
    "Sarsa": [-139.3, -99.5, -83.4, -75.4, -71.2, -69.6, -68.9, -68.8, -68.7, -72.2],
    "Q-learning": [-149.9, -108.9, -92.9, -85.1, -80.6, -77.4, -75.2, -73.8, -73.2, -74.5],
    "Expected Sarsa": [-133.9, -91.6, -72.6, -62.3, -56.0, -51.9, -49.0, -46.9, -45.3, -44.0],
}


def test_windy():
    runs = 20
    figure = experiments.windy(runs=runs, runner=HERE)
    # 95% of runs finish 139 to 177 episodes, so their mean lies within 3 of the median, 161.
    assert_near(figure.series["4 moves"].at(8000), 161, runs=runs, their_runs=2000, reading=3)
    assert_below(figure.series["4 moves"].at(8000), figure.series["8 moves"].at(8000))
    optima = [fact.value for fact in figure.facts.values()]
    assert optima == pytest.approx([15, 7, 7, 10.9646], abs=5e-5)
    paths = figure.panels[1].paths
    assert [column for _, column in paths["4 moves, 15 steps"]] == [*range(10), 9, 9, 9, 9, 8, 7]
    assert paths["8 moves, 7 steps"][-1] == (3, 7)


@pytest.mark.parametrize("runs", [30, pytest.param(200, marks=pytest.mark.slow)])
def test_cliff(runs):
    figure = experiments.cliff(runs=runs, runner=HERE)
    for method, reward in ("Sarsa", -27.7), ("Q-learning", -49.8):
        late = figure.facts[f"{method}: mean reward in episodes 101 to 500"]
        assert_near(late, reward, runs=runs, their_runs=1000, reading=0.05)
        assert sum(figure.series[method].y[100:]) / 400 == pytest.approx(late.value)
    assert list(figure.charts[0].exact.values()) == pytest.approx([-20.708, -50.800], abs=5e-4)
    paths = figure.panels[1].paths
    assert paths["Q-learning, 13 steps"] == [
        (3, 0),
        *((2, column) for column in range(12)),
        (3, 11),
    ]
    assert (0, 5) in paths["Sarsa, 17 steps"]
    assert figure.facts["Q-learning: runs whose greedy path arrives (%)"].value == 100
    arrives = figure.facts["Sarsa: runs whose greedy path arrives (%)"].value
    assert_near((arrives, sqrt(84 * 16 / runs)), 84, runs=runs, their_runs=1000, reading=0.5)


@pytest.mark.parametrize("method", INTERIM)
@pytest.mark.parametrize("alpha", [0.1, 0.5, 1.0])
def test_points_of_the_interim_sweep(method, alpha):
    runs = [mean_reward(method, alpha, 100, generator(0, run))["mean"] for run in range(20)]
    assert_near(Average.of(runs).estimate(), INTERIM[method][TENTHS.index(alpha)], reading=0.5)


@pytest.mark.slow
def test_the_whole_interim_sweep():
    figure = experiments.step_size_interim(runs=40)
    for method, rewards in INTERIM.items():
        points = dict(zip(TENTHS, rewards, strict=True))
        assert_curve(figure, method, points, their_runs=50_000, reading=0.5)


@pytest.mark.parametrize("name", ["step-size-interim", "step-size-asymptotic"])
def test_a_sweep_has_each_method_at_each_step_size(name):
    figure = experiments.reproduce(name, runs=1, episodes=2, jobs=1)
    assert list(figure.series) == ["Sarsa", "Q-learning", "Expected Sarsa"]
    for method, series in figure.series.items():
        assert series.x == pytest.approx([0.1 + 0.05 * step for step in range(19)])
        assert series.at(0.5).value == mean_reward(method, 0.5, 2, generator(0, 0))["mean"][0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "alpha", "reward"),
    [
        ("Sarsa", 0.5, -26.8),
        ("Sarsa", 0.8, -52.7),
        ("Q-learning", 0.9, -50.8),
        ("Expected Sarsa", 1.0, -20.7),
    ],
)
def test_points_of_the_asymptotic_sweep(method, alpha, reward):
    _, returns = learn_cliff(method, alpha, 100_000, generator(0, 0))
    # Stretches this long are nearly independent, so their spread gives one run's standard error.
    stretches = [[fmean(returns[first : first + 5000])] for first in range(0, 100_000, 5000)]
    assert_near(Average.of(stretches).estimate(), reward, their_runs=10, reading=0.5)


@pytest.mark.parametrize("runs", [400, pytest.param(3000, marks=pytest.mark.slow)])
def test_maximization_bias(runs):
    figure = experiments.maximization_bias(runs=runs, runner=HERE)
    assert list(figure.series) == ["Q-learning", "Double Q-learning"]
    assert figure.series["Q-learning"].x == list(range(1, 301))
    single = {1: 50, 10: 86.9, 25: 93.0, 50: 82.2, 100: 45.6, 150: 23.5, 200: 15.7, 300: 12.0}
    double = {1: 50, 10: 46.3, 25: 26.8, 50: 14.9, 100: 9.2}
    assert_curve(figure, "Q-learning", single, their_runs=10_000, reading=0.05)
    assert_curve(figure, "Double Q-learning", double, their_runs=10_000, reading=0.05)
    assert_curve(figure, "Double Q-learning", {200: 7.5, 300: 7}, their_runs=10_000, reading=1)
    assert list(figure.charts[0].exact.values()) == pytest.approx([5])


def test_every_method_learns_a_small_track(tmp_path):
    track = tmp_path / "bend.txt"
    track.write_text("......F\n......F\n...WWWW\n...WWWW\nSSSWWWW\n")
    figure = experiments.racetrack(runs=6, episodes=500, track=str(track), runner=HERE)
    untrained = evaluate(Racetrack.load(track), Uniform(), gamma=1).start_value
    floor = figure.charts[0].exact["Optimal policy"]
    for series in figure.series.values():
        last = series.at(500)
        assert_below(last, experiments.Estimate(1 - untrained))
        assert last.value > floor - STANDARD_ERRORS * last.se


@pytest.mark.slow
def test_racetrack():
    figure = experiments.racetrack(runs=4)
    optimum = figure.charts[0].exact["Optimal policy"]
    assert optimum == pytest.approx(13.1667, abs=5e-5)
    double = figure.series["Double Q-learning"]
    assert_below(experiments.Estimate(optimum), double.at(5000))
    assert_below(double.at(5000), double.at(300))
    for method in "On-policy MC", "Off-policy MC":
        # One lucky finish gives Monte Carlo a whole route; TD moves the news a step at a time.
        assert_below(figure.series[method].at(100), double.at(100))
