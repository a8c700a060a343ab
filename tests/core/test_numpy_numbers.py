"""NumPy's numbers give the same results as Python's, and its functions never misread a table."""

from inspect import signature

import numpy as np
import pytest

import tdref
from tdref import TERMINAL, Episode, Transition
from tests.core.learners import CONTROL, PREDICTION, make, snapshot

NARROW = [np.int8(-100), np.int64(3), np.float32(0.1), np.float64(0.1)]


def steps(reward):
    return [Transition("A", 0, reward, "B"), Transition("B", 0, reward, TERMINAL)]


def typed(numbers):
    return [(type(number), number) for number in numbers]


@pytest.mark.parametrize("reward", NARROW)
@pytest.mark.parametrize("kind", PREDICTION + CONTROL)
def test_learning_from_a_list_of_numpy_steps(kind, reward):
    def learned(number):
        settings = {"alpha": np.float32(0.3), "gamma": np.int8(1), "initial": np.int8(-100)}
        learner = make(kind, [0], seed=0, **{k: number(v) for k, v in settings.items()})
        extras = {"rho": np.float32(1.1), "behavior": np.float32(0.7)}
        taken = signature(learner.learn).parameters
        more = {name: [number(value)] * 2 for name, value in extras.items() if name in taken}
        learner.learn(steps(number(reward)), **more)
        return typed(snapshot(learner, "AB"))

    assert learned(lambda number: number) == learned(lambda number: number.item())


@pytest.mark.parametrize("reward", NARROW)
@pytest.mark.parametrize("kind", [k for k in PREDICTION + CONTROL if hasattr(k, "update")])
def test_one_update(kind, reward):
    def updated(number):
        learner = make(kind, [0], gamma=1, initial=-100, n=1, alpha=0.3, seed=0)
        given = {"state": "A", "action": 0, "next_state": "B", "next_action": 0}
        given |= {"reward": number(reward), "return_": number(reward), "rho": number(np.int8(3))}
        taken = signature(learner.update).parameters
        learner.update(**{name: value for name, value in given.items() if name in taken})
        return typed(snapshot(learner, "A"))

    assert updated(lambda number: number) == updated(lambda number: number.item())


@pytest.mark.parametrize("batch", [tdref.batch_td, tdref.batch_mc])
def test_small_integers_do_not_wrap_in_a_batch(batch):
    assert batch([Episode(steps(np.int8(-100)))], gamma=np.int8(1))["A"] == -200


def test_td_errors_read_an_array_of_small_integers():
    v = np.array([100, -100], dtype=np.int8)
    assert Episode.of(0, 0, 1, 0).td_errors(v, gamma=1) == [-200, 100]


def test_an_environment_in_float32():
    outcomes = [(p, np.int8(100), 0) for p in np.full(10, 0.1, dtype=np.float32)]
    env = tdref.envs.FromDict({0: {0: outcomes}})
    assert tdref.solve(env, gamma=0.5).start_value == pytest.approx(200, rel=1e-9)
    history = tdref.train(tdref.TD0(alpha=0.5, gamma=0.5), env, steps=5, seed=np.int64(1))
    assert history.returns == [500]


def test_policies_give_plain_probabilities():
    half = np.float32(0.5)
    for policy in tdref.EpsilonGreedy(half), tdref.FixedPolicy({None: {0: half, 1: half}}):
        assert set(map(type, policy.probabilities({0: 1, 1: 0}).values())) == {float}


def test_numpy_is_stopped_from_reading_the_keys_as_values():
    q = tdref.ActionValues(range(3))
    for table in q, q[0], tdref.StateValues():
        with pytest.raises(TypeError, match="values"):
            np.array(table)
