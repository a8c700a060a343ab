from collections import Counter
from fractions import Fraction as F
from math import inf, nan, sqrt
from random import Random
from types import SimpleNamespace

import pytest

from tdref import TERMINAL, ByEpisode, EpsilonGreedy, FixedPolicy, Greedy, Uniform
from tdref.chance import Lottery, check_distribution
from tdref.tables import Row

VALUES = {"a": 1, "b": 5, "c": 5, "d": -3}
POLICIES = [
    Greedy(),
    Uniform(),
    EpsilonGreedy(0.3),
    EpsilonGreedy(F(3, 10)),
    FixedPolicy({"S": {"a": F(1, 5), "c": F(3, 10), "d": F(1, 2)}}),
]


def scripted(*numbers):
    """A generator that hands out the given numbers."""
    return SimpleNamespace(random=iter(numbers).__next__)


def test_probabilities():
    row = {"left": 1, "right": 0}
    assert EpsilonGreedy(F(1, 10)).probabilities(row) == {"left": F(19, 20), "right": F(1, 20)}
    assert Greedy().probabilities(VALUES) == {"a": 0, "b": F(1, 2), "c": F(1, 2), "d": 0}
    assert Uniform().probabilities(dict.fromkeys("xyz", 0)) == dict.fromkeys("xyz", F(1, 3))


@pytest.mark.parametrize("policy", POLICIES, ids=lambda policy: type(policy).__name__)
@pytest.mark.parametrize("values", [VALUES, VALUES | {"c": 4}])
def test_draws_and_expectations_follow_the_probabilities(policy, values):
    row, rng, draws = Row.of(values, "S"), Random(0), 3000
    other = Row.of({"a": 2, "b": -7, "c": 3, "d": 11})
    chances = policy.probabilities(values, "S")
    counts = Counter(policy.choose(row, rng) for _ in range(draws))
    for action, p in chances.items():
        assert abs(counts[action] / draws - p) <= 4.5 * sqrt(p * (1 - p) / draws)
    for table in row, other:
        mean = sum(p * table[action] for action, p in chances.items())
        assert policy.expectation(row, table) == pytest.approx(mean, rel=1e-14)


def test_a_greedy_policy_never_explores_even_on_a_draw_of_zero():
    assert Greedy().choose(Row.of({"a": 0, "b": 1}), scripted(0.0)) == "b"


def test_epsilon_can_be_changed_by_hand():
    policy = EpsilonGreedy(1)
    policy.epsilon = 0
    assert policy.probabilities({"a": 0, "b": 1}) == {"a": 0, "b": 1}
    assert policy.choose(Row.of({"a": 0, "b": 1}), scripted(0.1, 0.1)) == "b"


@pytest.mark.parametrize("epsilon", [-0.01, 1.01, nan, "0.1", None])
def test_a_bad_epsilon_is_named(epsilon):
    with pytest.raises(ValueError, match=f"epsilon.*{epsilon!r}"):
        EpsilonGreedy(epsilon)


def test_a_nan_value_is_named():
    with pytest.raises(ValueError, match=r"'b'.*nan"):
        Greedy().probabilities({"a": 0, "b": nan})


def test_an_exact_solution_may_hold_minus_infinity():
    assert Greedy().probabilities({"a": -inf, "b": -5}) == {"a": 0, "b": 1}
    assert Greedy().probabilities({"a": -inf, "b": -inf}) == {"a": F(1, 2), "b": F(1, 2)}


def test_a_policy_can_be_bound_to_a_table():
    assert Greedy().on({"S": {"a": 0, "b": 1}}).distribution("S", "ab") == {"a": 0, "b": 1}


def test_without_values_only_a_policy_that_needs_none_will_do():
    assert Uniform().distribution("S", "ab") == {"a": F(1, 2), "b": F(1, 2)}
    assert Greedy().distribution("S", "a") == {"a": 1}
    with pytest.raises(ValueError, match=r"Greedy\(\)\.on\(q\)"):
        Greedy().distribution("S", "ab")


def test_policies_print_as_they_are_made():
    assert repr([Uniform(), EpsilonGreedy(0.5)]) == "[Uniform(), EpsilonGreedy(0.5)]"


def test_a_schedule_has_no_value_outside_a_run():
    with pytest.raises(ValueError, match="schedule"):
        EpsilonGreedy(ByEpisode(lambda k: 1 / k)).probabilities(VALUES)


def test_a_fixed_policy_is_a_table_or_a_function():
    row = {"a": 9, "b": 0}
    assert FixedPolicy({"S": "b"}).probabilities(row, "S") == {"a": 0, "b": 1}
    assert FixedPolicy(lambda state: {"b": 1, "z": 0}).probabilities(row, "S") == {"a": 0, "b": 1}
    assert sum(FixedPolicy({}).probabilities(row, TERMINAL).values()) == 1


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({}, "nothing about state 'S'"),
        ({"S": [0.5, 0.5]}, "state 'S' must be a dict, not list"),
        ({"S": "z"}, "unknown action 'z'"),
        ({"S": {"a": 0.5, "b": 0.4}}, r"add up to 0\.9"),
        ({"S": {"a": 1.5, "b": -0.5}}, r"negative probability, -0\.5"),
        ({"S": {"a": nan}}, "nan"),
    ],
)
def test_a_bad_fixed_policy_is_explained(table, cause):
    with pytest.raises(ValueError, match=cause):
        FixedPolicy(table).probabilities({"a": 0, "b": 0}, "S")


def test_only_floats_may_miss_one_and_only_by_rounding():
    check_distribution("tenths", [0.1] * 10)
    for probabilities in [0.333] * 3, [1 - F(1, 10**9)], [], [1.001]:
        with pytest.raises(ValueError, match="not 1"):
            check_distribution("these", probabilities)


def test_a_lottery_checks_its_probabilities():
    with pytest.raises(ValueError, match=r"prizes add up to 0\.5"):
        Lottery("prizes", [(0.5, "a")])


def test_a_lottery_never_gives_a_prize_of_probability_zero():
    lottery = Lottery("prizes", [(0, "no"), (0.25, "a"), (0, "no"), (0.7499999, "b"), (0, "no")])
    rng = scripted(0.0, 0.24, 0.25, 1 - 2**-53)
    assert [lottery.draw(rng) for _ in range(4)] == ["a", "a", "b", "b"]
