"""Problems on which floats, or sweeping until quiet, go wrong."""

import decimal
from fractions import Fraction as F
from random import Random

import pytest

from tdref import TERMINAL, Uniform, evaluate, solve
from tdref.envs import CliffWalking, FromDict, RandomWalk
from tests.solvers.builders import certain, close, corridor


def test_a_random_policy_on_the_cliff():
    exact = evaluate(CliffWalking(), Uniform(), gamma=1, exact=True)
    assert round(exact.start_value) == -65_375
    floats = evaluate(CliffWalking(), Uniform(), gamma=1)
    assert floats.v == {state: close(value) for state, value in exact.v.items()}


@pytest.mark.parametrize("chance", [1e-9, 1e-17, 1e-150, 1e-300])
def test_a_tiny_chance_of_ending(chance):
    env = FromDict(
        {"A": {0: [(1, -1, "B")]}, "B": {0: [(1 - chance, 0, "A"), (chance, 0, TERMINAL)]}}
    )
    assert solve(env, gamma=1).start_value == close(-1 / chance)


def test_chances_whose_product_is_too_small_for_a_float():
    def actions(state, ahead):
        return {0: [(1e-107, int(ahead is TERMINAL), ahead), (1.0, 0, 0)]}

    assert solve(corridor(3, actions), gamma=1).start_value == close(1)


def test_a_prize_at_odds_too_long_for_a_float():
    def actions(state, ahead):
        return {0: [(1e-160, 0, ahead), (1.0, 0, TERMINAL)] if state < 2 else [(1, 1e300, ahead)]}

    assert solve(corridor(3, actions), gamma=1).start_value == close(1e-20)


@pytest.mark.parametrize("chance", [F(1, 10**10), F(1, 10**14), F(1, 10**60), F(1, 10**500)])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_gain_too_small_to_see_that_adds_up(chance, sign):
    """One round of waiting is better than quitting by only `chance`; waiting for good, by 1."""
    wait = [(1 - chance, 0, "A"), (chance, 0, "prize")]
    env = FromDict(
        {
            "A": {"quit": [(1, 2 * sign, TERMINAL)], "wait": [(1, 0, "B")]},
            "B": {"wait": wait},
            "prize": {"take": [(1, 2 * sign + 1, TERMINAL)]},
        }
    )
    assert solve(env, gamma=1).start_value == close(2 * sign + 1)


@pytest.mark.parametrize("gap", [F(1, 10**6), F(1, 10**15), F(1, 10**40)])
def test_gamma_next_to_one(gap):
    env = certain(A={"stay": (1, "A"), "move": (0, "B")}, B={"back": (F(2001, 1000), "A")})
    gamma = 1 - gap
    assert solve(env, gamma=gamma).start_value == close(gamma * F(2001, 1000) / (1 - gamma**2))


def test_the_last_float_below_one_is_not_one():
    assert solve(certain(A={0: (1, "A")}), gamma=1 - 2**-53).start_value == close(2**53)


def test_a_headwind_that_makes_bad_policies_astronomically_bad():
    def actions(state, ahead):
        back = max(state - 1, 0)
        chances = F(1, 10), F(2, 10)
        moves = {p: [(p, -1, ahead), (1 - p, -1, back)] for p in chances}
        return {**moves, "split": [(F(1, 20), -1, ahead)] * 12 + [(F(2, 5), -1, back)]}

    env = corridor(60, actions)
    assert solve(env, gamma=1).start_value == close(solve(env, gamma=1, exact=True).start_value)


@pytest.mark.parametrize("size", [10**3, 10**8, 10**20, 10**70])
def test_large_rewards_that_nearly_cancel(size):
    env = certain(A={0: (size + F(1, 3), "B")}, B={0: (-size, TERMINAL)})
    assert solve(env, gamma=1).start_value == close(F(1, 3))
    bet = FromDict({"A": {0: [(F(1, 3), 2 * size + 1, TERMINAL), (F(2, 3), -size, TERMINAL)]}})
    assert solve(bet, gamma=1).start_value == close(F(1, 3))


@pytest.mark.parametrize("unit", [1, F(1, 10**60)])
def test_what_is_left_after_cancelling_is_kept_down_to_1e_40_of_the_least_reward(unit):
    left = unit * F(1, 10**38)
    env = certain(A={0: (unit + left, "B")}, B={0: (-unit, TERMINAL), 1: (-9, TERMINAL)})
    assert solve(env, gamma=1).start_value == close(left)


def test_rounding_that_adds_up_along_a_chain_before_it_cancels():
    """The sum of 3,000 rewards has lost digits, so floats are not trusted with what is left."""
    length = 3000
    first = F(-length, 10) * F(3999, 4000)
    env = corridor(length + 1, lambda state, ahead: {0: [(1, 0.1 if state else first, ahead)]})
    left = first + F(length, 10)
    assert solve(env, gamma=1).start_value == pytest.approx(float(left), rel=1e-12, abs=0)


def test_rewards_that_cancel_exactly_give_exactly_zero():
    v = solve(RandomWalk(19, left_reward=-1), gamma=1).v
    assert list(v.values()) == [close(F(k, 10)) for k in range(-9, 10)]


@pytest.mark.parametrize("left", [0, F(1, 10**45)])
def test_only_what_rounding_could_explain_is_given_as_zero(left):
    rewards = [left - 1, F(1, 3), F(1, 3), F(1, 3)]
    env = corridor(4, lambda state, ahead: {0: [(1, rewards[state], ahead)]})
    assert solve(env, gamma=1).start_value == close(left)


def test_small_random_rewards_that_nearly_cancel():
    bet = FromDict({"A": {0: [(F(1, 3), 2 + F(3, 10**20), TERMINAL), (F(2, 3), -1, TERMINAL)]}})
    assert solve(bet, gamma=1).start_value == close(F(1, 10**20))


def test_probabilities_that_sum_to_one_only_nearly_do_not_leak():
    third = 0.3333333
    env = FromDict({"A": {0: [(third, 1, "A")] * 3 + [(1e-12, 1, TERMINAL)]}})
    assert solve(env, gamma=1).start_value == close(1 + 0.9999999e12)


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (0.1, F(1, 10)),
        (1 / 3, F(1, 3)),
        ((1 - 1 / 3) / 2, F(1, 3)),
        (0.5000000000000001, F(1, 2)),
        (0.999999, F(999_999, 10**6)),
        (1 / 1_000_001, F(1 / 1_000_001)),
        (0.1 + 1e-14, F(0.1 + 1e-14)),
        (F(1, 10**9 + 7), F(1, 10**9 + 7)),
    ],
)
def test_exact_reads_a_float_as_the_simple_fraction_that_it_rounds(given, read):
    assert solve(certain(A={0: (given, TERMINAL)}), gamma=1, exact=True).start_value == read


def test_a_value_beyond_floats_is_an_error_and_not_an_infinity():
    for reward in -1e308, -(10**400):
        env = certain(A={0: (reward, "B")}, B={0: (reward, TERMINAL)})
        with pytest.raises(ValueError, match="too large for floats"):
            solve(env, gamma=1)
        assert solve(env, gamma=1, exact=True).start_value == 2 * F(reward)


def test_a_problem_beyond_every_precision_is_an_error():
    size = 10**3000
    env = certain(A={0: (size + 1, "B")}, B={0: (-size, TERMINAL), 1: (1 - size, TERMINAL)})
    with pytest.raises(ValueError, match="even with 3,000 digits"):
        solve(env, gamma=1)


def test_the_callers_decimal_settings_do_not_matter():
    with decimal.localcontext(decimal.Context(prec=2, traps=[decimal.Inexact])):
        assert solve(RandomWalk(5, left_reward=-1), gamma=1).v["A"] == close(F(-2, 3))


def test_long_chains_need_no_recursion():
    v = solve(RandomWalk(1499), gamma=1).v
    assert list(v.values()) == [close(F(k, 1500)) for k in range(1, 1500)]


def tangle(size, chance_of_ending, rng):
    """Each state leads to eight at random, and is worth `worth[state]` by construction."""
    worth = [rng.randint(1, 9) for _ in range(size)]
    dynamics = {}
    for state in range(size):
        ending = chance_of_ending * (state % 2)
        targets = [rng.randrange(size) for _ in range(8)]
        on = [((1 - ending) / 8, worth[state] - worth[t], t) for t in targets]
        dynamics[state] = {0: [*on, (ending, worth[state], TERMINAL)]}
    return FromDict(dynamics), worth


@pytest.mark.parametrize("chance_of_ending", [F(1, 2), F(1, 10**12)])
def test_a_tangled_chain(chance_of_ending):
    env, worth = tangle(40, chance_of_ending, Random(0))
    assert list(solve(env, gamma=1).v.values()) == list(map(close, worth))
