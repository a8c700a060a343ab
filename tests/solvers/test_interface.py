"""What goes in, what comes out, and what is refused."""

import pickle
from fractions import Fraction as F
from math import inf, nan

import pytest

from tdref import (
    TERMINAL,
    Environment,
    EpsilonGreedy,
    Policy,
    Uniform,
    environment,
    evaluate,
    solve,
)
from tdref.envs import FromDict
from tdref.solvers import graph
from tdref.solvers.model import Model
from tests.solvers.builders import certain

FORK = certain(A={"x": (1, "B"), "y": (5, TERMINAL)}, B={"z": (2, TERMINAL)})


class Custom(Environment):
    def __init__(self, outcomes, starts=((1, 0),), actions=("go",)):
        self._outcomes, self._starts, self._actions = outcomes, starts, actions
        self.calls = 0

    def starts(self):
        return self._starts

    def actions(self, state):
        return self._actions

    def outcomes(self, state, action):
        self.calls += 1
        return self._outcomes(state)


def test_a_solution_lists_every_state_and_reads_zero_at_terminal():
    best = solve(FORK, gamma=F(1, 2))
    assert best.v == {"A": 5, "B": 2}
    assert best.q == {"A": {"x": 2, "y": 5}, "B": {"z": 2}}
    assert best.v[TERMINAL] == max(best.q[TERMINAL].values()) == best.q[TERMINAL]["any"] == 0
    assert repr(best) == "<Solution of 2 states, start_value=5.0>"
    for table in best.v, best.q:
        with pytest.raises(KeyError, match="'C' is not a state"):
            table["C"]


def test_solutions_compare_by_value_and_can_be_sent_to_another_process():
    best = solve(FORK, gamma=1)
    assert pickle.loads(pickle.dumps(best)) == best
    assert best != evaluate(FORK, Uniform(), gamma=1)
    assert best != 5


def test_the_start_value_weighs_the_starts():
    dynamics = {state: {0: [(1, state, TERMINAL)]} for state in (4, 8, 100)}
    env = FromDict(dynamics, starts={4: 0.75, 8: 0.25, 100: 0})
    assert solve(env, gamma=1).start_value == 5
    assert solve(env, gamma=1).v[100] == 100


def test_the_best_epsilon_greedy_policy_is_epsilon_greedy_on_its_own_values():
    best = solve(FORK, gamma=1, epsilon=0.1, exact=True)
    assert best.start_value == F(49, 10)
    assert evaluate(FORK, EpsilonGreedy(F(1, 10)).on(best.q), gamma=1, exact=True) == best


def test_only_rounding_is_taken_for_a_tie():
    for gap, exact in (F(1, 10**11), False), (F(1, 10**30), True):
        env = certain(A={"x": (-1000 * (1 + gap), TERMINAL), "y": (-1000, TERMINAL)})
        row = solve(env, gamma=1, exact=exact).q["A"]
        assert row["x"] < row["y"]
    env = certain(A={"x": (1000 * (1 + 5e-13), TERMINAL), "y": (1000, TERMINAL)})
    row = solve(env, gamma=1).q["A"]
    assert row["x"] == row["y"]


def test_each_pair_is_read_once():
    env = Custom(lambda state: [(1, -1, state + 1 if state < 9 else TERMINAL)])
    assert (solve(env, gamma=1).start_value, env.calls) == (-10, 10)


def test_an_environment_may_reuse_one_list_or_yield_its_outcomes():
    shared = []

    def reusing(state):
        shared[:] = [(0.5, state, TERMINAL), (0.5, 0, state + 1 if state < 2 else TERMINAL)]
        return shared

    for outcomes in reusing, lambda state: (outcome for outcome in reusing(state)):
        assert solve(Custom(outcomes), gamma=1).v == {0: 0.5, 1: 1, 2: 1}


def test_actions_with_one_distribution_share_a_lottery():
    def spread(reward, middle, other):
        return [(F(1, 8), reward, "A"), (middle, 0, "B"), (other, 0, "A"), (F(1, 8), 0, TERMINAL)]

    a, b = F(1, 4), F(1, 2)
    row = {0: spread(1, a, b), 1: spread(2, a, b), 2: spread(1, b, a), 3: [(1, F(1, 2), "B")]}
    model = Model(FromDict({"A": row, "B": {0: [(1, 0, TERMINAL)]}}))
    assert (len(model.lotteries), model.size) == (2, 5)
    assert model.rewards[1][3] == F(1, 2)


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [
        ([(0.9, 1, TERMINAL)], "action 'go' in state 0 add up to 0.9"),
        ([(2, 1, TERMINAL)], "add up to 2"),
        ([(1.5, 1, TERMINAL), (-0.5, 1, 0)], "negative probability"),
        ([(nan, 1, TERMINAL)], "nan"),
        ([("1", 1, TERMINAL)], "probability must be a finite number"),
        ([(1, nan, TERMINAL)], "reward of action 'go' in state 0 must be a finite number"),
        ([(1, inf, TERMINAL)], "not inf"),
        ([(1, -inf, TERMINAL)], "not -inf"),
        ([(1, "B", 0)], "not 'B'"),
        ([(1, 0, [1, 2])], r"action 'go' in state 0 .* hashable"),
        ([], "one or more"),
        (None, "one or more"),
        ([(1, TERMINAL)], r"\(probability, reward, next state\)"),
    ],
)
def test_bad_outcomes_are_named(outcomes, message):
    with pytest.raises(ValueError, match=message):
        solve(Custom(lambda state: outcomes), gamma=1)


def test_bad_starts_and_actions_are_named():
    with pytest.raises(ValueError, match="the start states add up to 2"):
        solve(Custom(None, starts=[(1, 0), (1, 1)]), gamma=1)
    with pytest.raises(ValueError, match=r"must list \(probability, state\)"):
        solve(Custom(None, starts=[0]), gamma=1)
    with pytest.raises(ValueError, match="state 0 has no actions"):
        solve(Custom(None, actions=[]), gamma=1)


def test_an_infinite_environment_is_refused(monkeypatch):
    monkeypatch.setattr(environment, "MAX_STATES", 100)
    env = Custom(lambda state: [(1, 0, state + 1 if state < 200 else TERMINAL)])
    for ask in env.states, lambda: solve(env, gamma=0.5):
        with pytest.raises(ValueError, match="more than 100 states"):
            ask()


def test_too_many_random_rewards_for_fractions_are_refused(monkeypatch):
    env = Custom(lambda state: [(0.5, 1, TERMINAL), (0.5, 3, TERMINAL)], actions="ab")
    monkeypatch.setattr(graph, "MAX_EXACT_TERMS", 4)
    assert solve(env, gamma=1, exact=True).start_value == 2
    monkeypatch.setattr(graph, "MAX_EXACT_TERMS", 3)
    assert solve(env, gamma=1).start_value == 2
    with pytest.raises(ValueError, match="over 3 outcomes"):
        solve(env, gamma=1, exact=True)


class Half(Policy):
    def probabilities(self, values, state=None):
        return {next(iter(values)): 0.5}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve(FORK, gamma=1.5), "gamma must be in"),
        (lambda: solve(FORK, gamma=1, epsilon=-0.1), "epsilon must be in"),
        (lambda: solve({"A": {}}, gamma=1), "not a tdref environment"),
        (lambda: evaluate({"A": {}}, Uniform(), gamma=1), "not a tdref environment"),
        (lambda: evaluate(FORK, Uniform(), gamma=nan), "gamma must be"),
        (lambda: evaluate(FORK, {"A": "x"}, gamma=1), "must be a policy"),
        (lambda: evaluate(FORK, EpsilonGreedy(0.1), gamma=1), r"\.on\(q\)"),
        (lambda: evaluate(FORK, Half(), gamma=1), "policy in state 'A' add up to 0.5"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
