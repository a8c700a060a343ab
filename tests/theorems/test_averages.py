"""Monte Carlo's running averages, importance sampling, and the bias of a maximum."""

from fractions import Fraction as F
from itertools import product
from math import prod

from hypothesis import given
from hypothesis import strategies as st

from tdref import (
    DoubleQLearning,
    MonteCarlo,
    MonteCarloControl,
    OffPolicyMonteCarloControl,
    OrdinaryImportanceSampling,
    QLearning,
    WeightedImportanceSampling,
)
from tdref.strategies import ACTIONS, STATES, alphas, episodes, gammas, values
from tests.theorems.helpers import PAIRS, holding, holding_both

batches = st.lists(episodes(), min_size=1, max_size=4)
ratios = st.fixed_dictionaries(dict.fromkeys(ACTIONS, st.sampled_from([F(3, 2), F(1, 3), 2, 0])))


def visits(batch, is_visit, first_visit):
    """Each (episode, t) that counts as a visit."""
    for episode in batch:
        times = [t for t, step in enumerate(episode) if is_visit(step)]
        yield from ((episode, t) for t in (times[:1] if first_visit else times))


def mean(numbers):
    return F(sum(numbers), len(numbers)) if numbers else 0


@given(batches, gammas(), st.booleans())
def test_monte_carlo_keeps_the_mean_of_the_returns(batch, gamma, first_visit):
    """Sections 5.1 and 5.4: the running average is the plain one, by state or by pair."""
    prediction = MonteCarlo(gamma=gamma, first_visit=first_visit)
    control = MonteCarloControl(ACTIONS, gamma=gamma, first_visit=first_visit)
    for episode in batch:
        prediction.learn(episode)
        control.learn(episode)
    for state, action in PAIRS:
        found = visits(batch, lambda step, s=state: step.state == s, first_visit)
        assert prediction.v[state] == mean([e.returns(gamma)[t] for e, t in found])
        found = visits(batch, lambda step, pair=(state, action): step[:2] == pair, first_visit)
        assert control.q[state][action] == mean([e.returns(gamma)[t] for e, t in found])


@given(batches, ratios, gammas(), st.booleans())
def test_incremental_importance_sampling_equals_its_closed_form(batch, rho, gamma, first_visit):
    """Equations (5.5) and (5.6): Σ ρG over the number of visits, and over Σ ρ, by way of (5.8)."""
    ordinary = OrdinaryImportanceSampling(gamma=gamma, first_visit=first_visit)
    weighted = WeightedImportanceSampling(gamma=gamma, first_visit=first_visit)
    for episode, learner in product(batch, [ordinary, weighted]):
        learner.learn(episode, rho=[rho[step.action] for step in episode])

    for state in STATES:
        found = list(visits(batch, lambda step, s=state: step.state == s, first_visit))
        weights = [prod(rho[step.action] for step in e.transitions[t:]) for e, t in found]
        scaled = [w * e.returns(gamma)[t] for w, (e, t) in zip(weights, found, strict=True)]
        assert ordinary.v[state] == mean(scaled)
        assert weighted.v[state] == (sum(scaled) / sum(weights) if any(weights) else 0)


@given(st.lists(episodes(actions=["on"]), min_size=1, max_size=3), alphas(), gammas())
def test_off_policy_control_weighs_returns_by_the_later_actions(batch, b, gamma):
    """Section 5.7: where every action is greedy, G_t has the weight 1 / Π b(A_k|S_k), k > t."""
    learner = OffPolicyMonteCarloControl(["on"], gamma=gamma)
    for episode in batch:
        learner.learn(episode, behavior=[b] * len(episode))
    for state in {step.state for episode in batch for step in episode}:
        found = list(visits(batch, lambda step, s=state: step.state == s, first_visit=False))
        weights = [1 / b ** (len(e) - t - 1) for e, t in found]
        scaled = [w * e.returns(gamma)[t] for w, (e, t) in zip(weights, found, strict=True)]
        assert learner.q[state]["on"] == sum(scaled) / sum(weights)


# For each of two actions, the equally likely values of its estimate.
noisy_estimates = st.lists(st.lists(values(), min_size=1, max_size=3), min_size=2, max_size=2)


def possible_tables(estimates):
    return [{"next": dict(enumerate(row))} for row in product(*estimates)]


@given(noisy_estimates)
def test_the_expected_max_is_at_least_the_max_expectation(estimates):
    """Section 6.7: on average Q-learning's target is at or above the best action's true value."""
    targets = [
        holding(q, QLearning([0, 1], alpha=1, gamma=1)).update("here", 0, 0, "next")
        for q in possible_tables(estimates)
    ]
    assert mean(targets) >= max(mean(draws) for draws in estimates)
    assert mean(targets) == mean([max(row) for row in product(*estimates)])


@given(noisy_estimates)
def test_the_double_estimate_is_at_most_the_max_expectation(estimates):
    """Section 6.7: with two independent tables, the target of (6.10) is never biased upward."""
    targets = []
    for q1, q2 in product(possible_tables(estimates), repeat=2):
        double = holding_both(q1, q2, DoubleQLearning([0, 1], alpha=1, gamma=1))
        targets.append(double.update("here", 0, 0, "next", table=1))
    means = [mean(draws) for draws in estimates]
    assert min(means) <= mean(targets) <= max(means)
