"""Where each rule comes to rest: its expected update is zero at the values that it should learn."""

from hypothesis import given

from tdref import (
    TD0,
    TERMINAL,
    DoubleExpectedSarsa,
    DoubleQLearning,
    EpsilonGreedy,
    ExpectedSarsa,
    FixedPolicy,
    OffPolicyTD0,
    QLearning,
    Sarsa,
    evaluate,
    solve,
)
from tdref.strategies import (
    ACTIONS,
    STATES,
    alphas,
    epsilons,
    gammas,
    mdps,
    policy_tables,
    state_tables,
)
from tests.theorems.helpers import PAIRS, holding, holding_both


def assert_at_rest(mdp, make_learner):
    """For every pair, the mean TD error of a fresh learner's update is zero."""
    for state, action in PAIRS:
        mean_error = 0
        for p, reward, to in mdp.outcomes(state, action):
            mean_error += p * make_learner().update(state, action, reward, to)
        assert mean_error == 0


@given(mdps(), policy_tables(), gammas())
def test_td0_rests_at_v_pi(mdp, pi, gamma):
    """Equation (6.4): under v_π the mean of δ is 0."""
    v = evaluate(mdp, FixedPolicy(pi), gamma=gamma, exact=True).v
    for state in STATES:
        mean_error = 0
        for action, chance in pi[state].items():
            for p, reward, to in mdp.outcomes(state, action):
                td = holding(v, TD0(alpha=1, gamma=gamma))
                mean_error += chance * p * td.update(state, reward, to)
        assert mean_error == 0


def off_policy_changes(mdp, state, v, pi, b, alpha, gamma):
    """For each step that b may take: (its probability, ρ, R, S′, the learner's change to V)."""
    for action in ACTIONS:
        rho = pi[state][action] / b[state][action]
        for p, reward, to in mdp.outcomes(state, action):
            td = holding(v, OffPolicyTD0(alpha=alpha, gamma=gamma))
            td.update(state, reward, to, rho)
            yield b[state][action] * p, rho, reward, to, td.v[state] - v[state]


@given(mdps(), policy_tables(), policy_tables(), alphas(), gammas())
def test_off_policy_td0_rests_at_v_pi(mdp, pi, b, alpha, gamma):
    """Exercise 6.7: the steps come from b, and yet the mean change under v_π is 0."""
    v = evaluate(mdp, FixedPolicy(pi), gamma=gamma, exact=True).v
    for state in STATES:
        steps = off_policy_changes(mdp, state, v, pi, b, alpha, gamma)
        assert sum(p * change for p, *_, change in steps) == 0


@given(mdps(), state_tables(), policy_tables(), policy_tables(), alphas(), gammas())
def test_both_forms_of_off_policy_td0_agree_on_average(mdp, v, pi, b, alpha, gamma):
    """Exercise 6.7: α ρ [target − V] and α [ρ target − V] have the same mean, for any V."""
    ahead = v | {TERMINAL: 0}
    for state in STATES:
        steps = list(off_policy_changes(mdp, state, v, pi, b, alpha, gamma))
        assert sum(p * change for p, *_, change in steps) == sum(
            p * alpha * (rho * (reward + gamma * ahead[to]) - v[state])
            for p, rho, reward, to, _ in steps
        )


@given(mdps(), policy_tables(), gammas())
def test_sarsa_rests_at_q_pi(mdp, pi, gamma):
    """Equation (6.7): under q_π, with A′ drawn from π, the mean of δ is 0."""
    q = evaluate(mdp, FixedPolicy(pi), gamma=gamma, exact=True).q
    for state, action in PAIRS:
        mean_error = 0
        for p, reward, to in mdp.outcomes(state, action):
            for next_action, chance in pi.get(to, {None: 1}).items():
                sarsa = holding(q, Sarsa(ACTIONS, alpha=1, gamma=gamma))
                mean_error += p * chance * sarsa.update(state, action, reward, to, next_action)
        assert mean_error == 0


@given(mdps(), policy_tables(), gammas())
def test_expected_sarsa_rests_at_the_q_of_its_target(mdp, pi, gamma):
    """Equation (6.9): under q_π the mean of δ is 0, for any target policy π."""
    target = FixedPolicy(pi)
    q = evaluate(mdp, target, gamma=gamma, exact=True).q
    assert_at_rest(
        mdp, lambda: holding(q, ExpectedSarsa(ACTIONS, alpha=1, gamma=gamma, target=target))
    )


@given(mdps(), gammas())
def test_q_learning_rests_at_q_star(mdp, gamma):
    """Equation (6.8): under q* the mean of δ is 0."""
    q = solve(mdp, gamma=gamma, exact=True).q
    assert_at_rest(mdp, lambda: holding(q, QLearning(ACTIONS, alpha=1, gamma=gamma)))


@given(mdps(), gammas())
def test_double_q_learning_rests_at_q_star(mdp, gamma):
    """Equation (6.10): with q* in both tables the mean of δ is 0."""
    q = solve(mdp, gamma=gamma, exact=True).q
    assert_at_rest(mdp, lambda: holding_both(q, q, DoubleQLearning(ACTIONS, alpha=1, gamma=gamma)))


@given(mdps(), gammas(), epsilons())
def test_an_epsilon_greedy_target_rests_at_the_best_epsilon_greedy_policy(mdp, gamma, epsilon):
    """Equation (6.9) and Exercise 6.13: both Expected Sarsas rest there, and not at q*."""
    q = solve(mdp, gamma=gamma, epsilon=epsilon, exact=True).q
    settings = {"alpha": 1, "gamma": gamma, "target": EpsilonGreedy(epsilon)}
    assert_at_rest(mdp, lambda: holding(q, ExpectedSarsa(ACTIONS, **settings)))
    assert_at_rest(mdp, lambda: holding_both(q, q, DoubleExpectedSarsa(ACTIONS, **settings)))
