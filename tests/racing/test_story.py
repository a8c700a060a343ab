"""The lecture's story, on our own tracks and the first seeds: 0, 1, 2 and so on."""

import pytest

from tdref.envs import Racetrack
from tdref.racing import Settings, greedy_steps, optimal_steps, race

MONTE_CARLO = "off_policy_mc_control"


def solves(env, run, optimum):
    """Whether the greedy policy is within one and a half times the optimum."""
    steps = greedy_steps(env, run.table)
    return steps is not None and steps <= 1.5 * optimum


def successes(track, seeds, **settings):
    env = Racetrack.load(track)
    optimum = optimal_steps(env)
    runs = (race(env, Settings(seed=seed, **settings)) for seed in range(seeds))
    return sum(solves(env, run, optimum) for run in runs)


@pytest.mark.slow
def test_off_policy_monte_carlo_solves_track_1():
    # It succeeds 19 times in 20, at which rate fewer than 7 in 10 has a chance of 0.1%.
    assert successes("track1", 10, algorithm=MONTE_CARLO) >= 7


@pytest.mark.slow
def test_off_policy_monte_carlo_struggles_on_track_2():
    assert successes("track2", 10, algorithm=MONTE_CARLO) <= 5


@pytest.mark.slow
def test_double_q_learning_solves_track_4_in_steps_with_which_monte_carlo_never_finishes():
    env = Racetrack.load("track4")
    optimum = optimal_steps(env)
    runs = [race(env, Settings(seed=seed)) for seed in range(10)]
    assert sum(solves(env, run, optimum) for run in runs) >= 9
    for seed, run in enumerate(runs[:3]):
        rival = race(env, Settings(MONTE_CARLO, steps=run.training.steps, seed=seed))
        assert rival.training.finished == 0 and not solves(env, rival, optimum)
