"""How the rules turn into one another."""

from fractions import Fraction as F

from hypothesis import given
from hypothesis import strategies as st

from tdref import (
    TD0,
    TERMINAL,
    DoubleExpectedSarsa,
    DoubleQLearning,
    Episode,
    EpsilonGreedy,
    ExpectedSarsa,
    FixedPolicy,
    Greedy,
    MonteCarlo,
    MonteCarloControl,
    NStepSarsa,
    NStepTD,
    OffPolicyTD0,
    QLearning,
    Sarsa,
    train,
)
from tdref.envs import FromDict
from tdref.strategies import (
    ACTIONS,
    action_tables,
    alphas,
    episodes,
    epsilons,
    gammas,
    policy_tables,
    state_tables,
    transitions,
)
from tests.theorems.helpers import discounted_sum, entries, holding, holding_both, v_of

settings = st.fixed_dictionaries({"alpha": alphas(), "gamma": gammas()})
policies = epsilons().map(EpsilonGreedy) | policy_tables().map(FixedPolicy)


def after(step, learner, *more):
    """Q(S, A) after one update."""
    learner.update(*step, *more)
    return learner.q[step.state][step.action]


def learned(episode, learner):
    learner.learn(episode)
    return v_of(learner) if hasattr(learner, "v") else entries(learner.q)


@given(transitions(), action_tables(), settings, policies)
def test_expected_sarsa_is_the_mean_of_sarsas_updates(step, q, settings, pi):
    """Equation (6.9) is equation (6.7) averaged over A′."""
    to = step.next_state
    chances = {None: 1} if to is TERMINAL else pi.probabilities(q[to], to)
    assert after(step, holding(q, ExpectedSarsa(ACTIONS, target=pi, **settings))) == sum(
        p * after(step, holding(q, Sarsa(ACTIONS, **settings)), next_action)
        for next_action, p in chances.items()
    )


@given(episodes(), action_tables(), settings)
def test_expected_sarsa_with_a_greedy_target_is_q_learning(episode, q, settings):
    """Equation (6.9) with a greedy π is equation (6.8)."""
    expected_sarsa = holding(q, ExpectedSarsa(ACTIONS, target=Greedy(), **settings))
    q_learning = holding(q, QLearning(ACTIONS, **settings))
    assert learned(episode, expected_sarsa) == learned(episode, q_learning)


@given(transitions(), action_tables(), settings, st.sampled_from([1, 2]))
def test_double_q_with_equal_tables_makes_q_learnings_update(step, q, settings, table):
    """Equation (6.10) with Q1 = Q2 is equation (6.8), made on one table only."""
    double = holding_both(q, q, DoubleQLearning(ACTIONS, **settings))
    single = holding(q, QLearning(ACTIONS, **settings))
    assert double.update(*step, table=table) == single.update(*step)
    updated, other = (double.q1, double.q2) if table == 1 else (double.q2, double.q1)
    assert entries(updated) == entries(single.q)
    assert entries(other) == entries(q)


@given(transitions(), action_tables(), action_tables(), settings, policies)
def test_double_expected_sarsa_weighs_one_table_by_the_others_policy(step, q1, q2, settings, pi):
    """Exercise 6.13: the target for Q1 is R + γ Σ π1(a|S′) Q2(S′, a)."""
    state, action, reward, to = step
    chances = {} if to is TERMINAL else pi.probabilities(q1[to], to)
    target = reward + settings["gamma"] * sum(p * q2[to][a] for a, p in chances.items())
    double = holding_both(q1, q2, DoubleExpectedSarsa(ACTIONS, target=pi, **settings))
    assert double.update(*step, table=1) == target - q1[state][action]


@given(episodes(), state_tables(), settings)
def test_off_policy_td0_with_rho_one_is_td0(episode, v, settings):
    """Exercise 6.7 with b = π is equation (6.2)."""
    off_policy, on_policy = holding(v, OffPolicyTD0(**settings)), holding(v, TD0(**settings))
    assert learned(episode, off_policy) == learned(episode, on_policy)


@given(episodes(), state_tables(), action_tables(), settings)
def test_one_step_is_td0_and_sarsa(episode, v, q, settings):
    """Equations (7.2) and (7.5) with n = 1 are equations (6.2) and (6.7)."""
    n_step, td = holding(v, NStepTD(n=1, **settings)), holding(v, TD0(**settings))
    assert learned(episode, n_step) == learned(episode, td)
    n_step = holding(q, NStepSarsa(ACTIONS, n=1, **settings))
    assert learned(episode, n_step) == learned(episode, holding(q, Sarsa(ACTIONS, **settings)))


@given(episodes(), state_tables(), action_tables(), settings, st.integers(0, 3))
def test_a_large_n_is_monte_carlo(episode, v, q, settings, surplus):
    """Equation (7.1) with n ≥ T is the full return, so (7.2) is equation (6.1)."""
    n = len(episode) + surplus
    n_step, mc = holding(v, NStepTD(n=n, **settings)), holding(v, MonteCarlo(**settings))
    assert learned(episode, n_step) == learned(episode, mc)
    n_step = holding(q, NStepSarsa(ACTIONS, n=n, **settings))
    mc = holding(q, MonteCarloControl(ACTIONS, first_visit=False, **settings))
    assert learned(episode, n_step) == learned(episode, mc)


@given(episodes(), state_tables(), settings, st.integers(1, 5), st.booleans())
def test_n_step_td_uses_the_n_step_return(episode, v, settings, n, cut_off):
    """Equations (7.1) and (7.2), with the latest V; a time limit bootstraps."""
    if cut_off and len(episode) > 1:
        episode = Episode(episode.transitions[:-1])
    alpha, gamma = settings["alpha"], settings["gamma"]
    by_hand = v | {TERMINAL: 0}
    for t, step in enumerate(episode):
        window = episode.transitions[t : t + n]
        terms = [*(later.reward for later in window), by_hand[window[-1].next_state]]
        by_hand[step.state] += alpha * (discounted_sum(terms, gamma) - by_hand[step.state])
    del by_hand[TERMINAL]
    assert learned(episode, holding(v, NStepTD(n=n, **settings))) == by_hand


class FirstBest(Greedy):
    """Greedy, with ties going to the first action."""

    def choose(self, row, rng):
        return row.greedy[0]


def test_greedy_sarsa_and_q_learning_part_on_a_self_loop():
    """Exercise 6.12: Sarsa picks A′ before its update, and Q-learning after."""
    env = FromDict({"s": {"stay": [(1, -1, "s")], "go": [(1, -1, TERMINAL)]}}, start="s")

    def play(kind):
        learner, steps = kind(env.actions, alpha=F(1, 2), gamma=1), []
        train(learner, env, FirstBest(), episodes=1, on_step=steps.append)
        return [step.action for step in steps], list(learner.q["s"].values())

    assert play(Sarsa) == (["stay", "stay", "go"], [F(-3, 4), F(-1, 2)])
    assert play(QLearning) == (["stay", "go"], [F(-1, 2), F(-1, 2)])
