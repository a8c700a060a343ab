"""TD errors against rlax, in float64. It takes a discount of 0 in place of a terminal state."""

import numpy as np
import pytest
from hypothesis import given

import tdref
from tests.outside.cases import END, N_ACTIONS, N_STATES, fill, rows, steps, tables, unit

pytestmark = pytest.mark.peers


@pytest.fixture(scope="module")
def rlax():
    import jax
    import rlax

    jax.config.update("jax_enable_x64", True)
    return rlax


def assert_same(ours, theirs):
    assert theirs.dtype == np.float64
    assert ours == pytest.approx(float(theirs), rel=0, abs=1e-12)


@given(first=tables, second=tables, step=steps, gamma=unit, epsilon=unit)
def test_control_errors(rlax, first, second, step, gamma, epsilon):
    s, a, r, s2, a2 = step
    q1, q2 = np.array(first), np.array(second)
    ours = s, a, r, tdref.TERMINAL if s2 == END else s2
    theirs = q1[s], np.int64(a), np.float64(r), np.float64(0 if s2 == END else gamma)

    def error(kind, *more, **settings):
        learner = kind(range(N_ACTIONS), alpha=0.5, gamma=gamma, **settings)
        if kind is tdref.DoubleQLearning:
            fill(learner.q1, first)
            fill(learner.q2, second)
        else:
            fill(learner.q, first)
        return learner.update(*ours, *more)

    assert_same(error(tdref.QLearning), rlax.q_learning(*theirs, q1[s2]))
    assert_same(error(tdref.Sarsa, a2), rlax.sarsa(*theirs, q1[s2], np.int64(a2)))
    assert_same(error(tdref.DoubleQLearning, 1), rlax.double_q_learning(*theirs, q2[s2], q1[s2]))
    best = q1[s2] == q1[s2].max()
    chances = epsilon / N_ACTIONS + (1 - epsilon) * best / best.sum()
    assert_same(
        error(tdref.ExpectedSarsa, target=tdref.EpsilonGreedy(epsilon)),
        rlax.expected_sarsa(*theirs, q1[s2], chances),
    )


@given(values=rows, step=steps, gamma=unit)
def test_td0_error(rlax, values, step, gamma):
    s, _, r, s2, _ = step
    td = tdref.TD0(alpha=0.5, gamma=gamma)
    td.v.update(dict(zip(range(N_STATES), values, strict=True)))
    v = np.array([*values, 99.0])
    theirs = rlax.td_learning(v[s], np.float64(r), np.float64(0 if s2 == END else gamma), v[s2])
    assert_same(td.update(s, r, tdref.TERMINAL if s2 == END else s2), theirs)
