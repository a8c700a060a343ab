"""The four control updates against table-rl, an independent implementation on NumPy."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from table_rl import explorers, learners, step_size_schedulers

import tdref
from tests.outside.cases import END, N_ACTIONS, N_STATES, fill, steps, tables, unit

SIZE = N_STATES + 1, N_ACTIONS
runs = st.lists(steps, min_size=1, max_size=12)


def theirs(kind, alpha, gamma, epsilon=0.0):
    step_sizes = [step_size_schedulers.ConstantStepSize(alpha)]
    if kind is learners.DoubleQLearning:
        step_sizes *= 2
    explorer = explorers.ConstantEpsilonGreedy(epsilon, N_ACTIONS)
    return kind(*SIZE, *step_sizes, explorer, discount=gamma)


def assert_same(ours, array):
    numbers = [list(ours[state].values()) for state in range(N_STATES)]
    np.testing.assert_allclose(numbers, array[:N_STATES], rtol=0, atol=1e-11)


@pytest.mark.parametrize(
    ("kind", "peer"),
    [
        (tdref.QLearning, learners.QLearning),
        (tdref.Sarsa, learners.SARSA),
        (tdref.ExpectedSarsa, learners.ExpectedSarsa),
    ],
)
@given(tables, runs, unit.filter(bool), unit, unit)
def test_single_table_updates(kind, peer, table, run, alpha, gamma, epsilon):
    target = {"target": tdref.EpsilonGreedy(epsilon)} if kind is tdref.ExpectedSarsa else {}
    ours = kind(range(N_ACTIONS), alpha=alpha, gamma=gamma, **target)
    other = theirs(peer, alpha, gamma, epsilon)
    fill(ours.q, table)
    other.q = np.array(table)
    for state, action, reward, to, next_action in run:
        more = [next_action] if kind is tdref.Sarsa else []
        ours.update(state, action, reward, tdref.TERMINAL if to == END else to, *more)
        other.update_q(state, action, reward, to == END, to, *more)
        assert_same(ours.q, other.q)


@given(tables, tables, runs, unit.filter(bool), unit, st.randoms())
def test_double_q_learning(first, second, run, alpha, gamma, rng):
    ours = tdref.DoubleQLearning(range(N_ACTIONS), alpha=alpha, gamma=gamma)
    other = theirs(learners.DoubleQLearning, alpha, gamma)
    fill(ours.q1, first)
    fill(ours.q2, second)
    other.q1, other.q2 = np.array(first), np.array(second)
    for state, action, reward, to, _ in run:
        table = rng.choice([1, 2])
        ours.update(state, action, reward, tdref.TERMINAL if to == END else to, table)
        # table-rl tosses its own coin, and draws among tied actions: make it take the first.
        with (
            patch("numpy.random.random", return_value=table - 1),
            patch("numpy.random.choice", side_effect=lambda options: options[0]),
        ):
            other.update_q(state, action, reward, to == END, to)
        assert_same(ours.q1, other.q1)
        assert_same(ours.q2, other.q2)
