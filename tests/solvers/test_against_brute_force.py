"""Both solvers, exactly and in floats, against every policy of small random MDPs."""

from collections import Counter
from fractions import Fraction as F
from math import inf
from random import Random

import pytest

from tdref import FixedPolicy, evaluate, solve
from tdref.envs import FromDict
from tests.solvers import reference

GAMMAS = [1, 1, 1, 1, 1, F(9, 10), 1 - F(1, 10**20), 0]
SIZES = [(150, 4), pytest.param(4000, 5, marks=pytest.mark.slow)]


def compare(dynamics, gamma, truth, solver):
    """Check one problem, and say what kind it was."""
    try:
        v = truth()
    except reference.NoValue:
        for exact in True, False:
            with pytest.raises(ValueError, match="for ever"):
                solver(exact=exact)
        return "no value"
    q = reference.action_values(dynamics, v, gamma)
    exactly, roughly = solver(exact=True), solver(exact=False)
    assert exactly.q == q
    assert exactly.start_value == v[0]
    for state in dynamics:
        assert exactly.v[state] == v[state]
        assert type(exactly.v[state]) is (float if v[state] == -inf else F)
        assert type(roughly.v[state]) is float
        assert roughly.v[state] == pytest.approx(float(v[state]), rel=1e-9, abs=1e-40)
        row = {action: float(value) for action, value in q[state].items()}
        assert roughly.q[state] == pytest.approx(row, rel=1e-9, abs=1e-11)
    return "doomed" if -inf in v.values() else "finite"


def one_solve(rng, most_states):
    dynamics = reference.random_dynamics(rng, most_states)
    gamma, epsilon = rng.choice(GAMMAS), rng.choice([0, 0, 0, 0, F(1, 10), F(1, 10), 1])
    return compare(
        dynamics,
        gamma,
        lambda: reference.best_values(dynamics, gamma, epsilon),
        lambda exact: solve(FromDict(dynamics), gamma=gamma, epsilon=epsilon, exact=exact),
    )


def one_evaluation(rng, most_states):
    dynamics, gamma = reference.random_dynamics(rng, most_states), rng.choice(GAMMAS)
    policy = {}
    for state, row in dynamics.items():
        picks = [rng.choice(list(row)) for _ in range(rng.choice([1, 1, 3]))]
        policy[state] = {action: F(picks.count(action), len(picks)) for action in row}
    return compare(
        dynamics,
        gamma,
        lambda: reference.policy_values(dynamics, policy, gamma),
        lambda exact: evaluate(FromDict(dynamics), FixedPolicy(policy), gamma=gamma, exact=exact),
    )


@pytest.mark.parametrize(("problems", "most_states"), SIZES)
@pytest.mark.parametrize("check_one", [one_solve, one_evaluation])
def test_random_problems(check_one, problems, most_states):
    kinds = Counter(check_one(Random(seed), most_states) for seed in range(problems))
    assert min(kinds[kind] for kind in ("finite", "doomed", "no value")) > problems / 30
