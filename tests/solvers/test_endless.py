"""Episodes that may never end, at γ = 1."""

from fractions import Fraction as F
from math import inf

import pytest

from tdref import TERMINAL, FixedPolicy, Greedy, Uniform, evaluate, solve
from tdref.envs import CliffWalking, FromDict
from tests.solvers.builders import certain, close, corridor

pytestmark = pytest.mark.parametrize("exact", [False, True])


def test_a_policy_that_walks_into_a_wall_is_worth_minus_infinity(exact):
    down = evaluate(CliffWalking(), FixedPolicy(lambda state: "down"), gamma=1, exact=exact)
    assert down.start_value == down.v[0, 0] == -inf
    assert down.v[2, 11] == -1
    assert down.q[2, 10] == {"up": -inf, "down": -inf, "left": -inf, "right": -2}


def test_any_chance_of_a_trap_is_worth_minus_infinity(exact):
    risk = F(1, 10**400)
    env = FromDict(
        {
            "A": {
                "risky": [(1 - risk, 5, TERMINAL), (risk, 0, "trap")],
                "safe": [(1, -9, TERMINAL)],
            },
            "trap": {"wait": [(1, -F(1, 10**400), "trap")]},
        }
    )
    best = solve(env, gamma=1, exact=exact)
    assert best.v == {"A": -9, "trap": -inf}
    assert best.q["A"] == {"risky": -inf, "safe": -9}


def test_a_way_round_one_trap_may_lead_only_to_another(exact):
    half = F(1, 2)
    env = FromDict(
        {
            "A": {"on": [(half, -1, TERMINAL), (half, -1, "B")], "back": [(1, -1, "A")]},
            "B": {"on": [(half, -1, TERMINAL), (half, -1, "trap")], "aside": [(1, -1, "C")]},
            "C": {"back": [(1, -1, "B")]},
            "trap": {"wait": [(1, -1, "trap")]},
        }
    )
    assert set(solve(env, gamma=1, exact=exact).v.values()) == {-inf}


def test_an_outcome_of_probability_zero_does_not_happen(exact):
    env = FromDict(
        {"A": {"go": [(0, 0, "trap"), (1, 3, TERMINAL)]}, "trap": {0: [(1, -1, "trap")]}}
    )
    assert solve(env, gamma=1, exact=exact).start_value == 3


@pytest.mark.parametrize(("way_out", "value"), [(-1, 0), (2, 2)])
def test_a_free_loop_is_worth_its_best_way_out_or_nothing(exact, way_out, value):
    env = certain(A={"on": (0, "B")}, B={"back": (0, "A"), "out": (way_out, TERMINAL)})
    best = solve(env, gamma=1, exact=exact)
    assert best.v == {"A": value, "B": value}
    assert best.q["B"] == {"back": value, "out": way_out}


def test_a_free_loop_keeps_what_was_earned_on_the_way_to_it(exact):
    env = certain(A={"on": (4, "B")}, B={"wait": (0, "B")})
    assert evaluate(env, Uniform(), gamma=1, exact=exact).v == {"A": 4, "B": 0}


def test_a_free_way_from_one_free_loop_to_another_is_not_a_way_back(exact):
    env = certain(
        A={"round": (0, "B"), "on": (0, "C"), "out": (5, TERMINAL)},
        B={"round": (0, "A")},
        C={"round": (0, "D"), "back": (-1, "A")},
        D={"round": (0, "C")},
    )
    assert solve(env, gamma=1, exact=exact).v == {"A": 5, "B": 5, "C": 4, "D": 4}


def test_a_circle_that_chance_may_break_is_no_loop(exact):
    env = FromDict(
        {
            "A": {"out": [(1, 6, TERMINAL)], "on": [(1, 0, "B")]},
            "B": {"try": [(F(1, 2), 0, "A"), (F(1, 2), 0, "C")]},
            "C": {"round": [(1, 0, "D")]},
            "D": {"round": [(1, 0, "C")]},
        }
    )
    assert solve(env, gamma=1, exact=exact).v == {"A": 6, "B": 3, "C": 0, "D": 0}


def test_a_free_loop_may_hold_smaller_ones(exact):
    def actions(state, ahead):
        return {"on": [(1, int(ahead is TERMINAL), ahead)], "back": [(1, 0, max(state - 1, 0))]}

    assert set(solve(corridor(5, actions), gamma=1, exact=exact).v.values()) == {1}


def test_rewards_with_a_mean_of_zero_make_a_free_loop(exact):
    env = FromDict({"A": {"bet": [(0.1, 0.9, "A"), (0.9, -0.1, "A")]}})
    assert solve(env, gamma=1, exact=exact).start_value == 0


def ring(*rewards, way_out=None):
    def actions(state, ahead):
        on = {"on": [(1, rewards[state], 0 if ahead is TERMINAL else ahead)]}
        return on if way_out is None else {**on, "out": [(1, way_out, TERMINAL)]}

    return corridor(len(rewards), actions)


@pytest.mark.parametrize("rewards", [(1,), (0, 1e-300), (2, -1), (1, -1, F(1, 10**30))])
@pytest.mark.parametrize("way_out", [None, 100])
def test_a_loop_that_gains_is_an_error(exact, rewards, way_out):
    with pytest.raises(ValueError, match="value of state 0 is unbounded"):
        solve(ring(*rewards, way_out=way_out), gamma=1, exact=exact)


@pytest.mark.parametrize("rewards", [(1, -1), (0.1, 0.2, -0.3)])
def test_a_loop_that_breaks_even_is_an_error(exact, rewards):
    with pytest.raises(ValueError, match="value of state 0 is undefined"):
        evaluate(ring(*rewards), Uniform(), gamma=1, exact=exact)
    with pytest.raises(ValueError, match="value of state 0 is undefined"):
        solve(ring(*rewards, way_out=0), gamma=1, exact=exact)


@pytest.mark.parametrize("loss", [2, 1 + F(1, 10**30)])
def test_a_loop_that_loses_on_the_whole_is_left(exact, loss):
    assert solve(ring(1, -loss), gamma=1, exact=exact).start_value == -inf
    assert solve(ring(1, -loss, way_out=5), gamma=1, exact=exact).v == {0: 6, 1: 5}


def test_a_loop_that_loses_is_told_from_its_neighbours(exact):
    env = certain(
        trap={"wait": (-1, "trap")},
        A={"on": (1, "B"), "wait": (-1, "A")},
        B={"back": (-2, "A"), "aside": (7, "C")},
        C={"on": (1, "D")},
        D={"back": (-3, "C"), "out": (0, TERMINAL)},
    )
    assert solve(env, gamma=1, exact=exact).v == {"trap": -inf, "A": 9, "B": 8, "C": 1, "D": 0}


def test_a_loop_that_gains_is_fine_if_the_policy_leaves_it_or_gamma_is_below_one(exact):
    assert evaluate(ring(1, way_out=3), Uniform(), gamma=1, exact=exact).start_value == 4
    assert solve(ring(1, way_out=3), gamma=0.9, exact=exact).start_value == close(10)


def test_the_greedy_policy_of_q_star_does_not_walk_in_circles(exact):
    """Waiting ties with going on; were it ahead by a rounding error, greed would wait for ever."""

    def actions(state, ahead):
        fall = (F(1, 7), 0, TERMINAL)
        on = [(F(3, 7), int(ahead is TERMINAL), ahead), (F(3, 7), 0, state), fall]
        return {"wait": [(F(k, 55), 0, state) for k in range(1, 11)], "on": on}

    env = corridor(20, actions)
    best = solve(env, gamma=1, exact=exact)
    assert all(row["wait"] == row["on"] for row in best.q.values())
    assert evaluate(env, Greedy().on(best.q), gamma=1).start_value == close(F(3, 4) ** 20)
