"""How TD errors add up to the Monte Carlo error."""

from fractions import Fraction as F

from hypothesis import given

from tdref import TD0, TERMINAL, Episode, MonteCarlo, Sarsa
from tdref.strategies import ACTIONS, action_tables, alphas, episodes, gammas, state_tables
from tests.theorems.helpers import discounted_sum, holding


@given(episodes(), gammas())
def test_the_return_is_the_discounted_sum_of_rewards(episode, gamma):
    """Equation (3.8): G_t = Σ γ^k R_{t+k+1}."""
    rewards = [step.reward for step in episode]
    assert episode.returns(gamma) == [
        discounted_sum(rewards[t:], gamma) for t in range(len(episode))
    ]


@given(episodes(), state_tables(), gammas())
def test_discounted_td_errors_sum_to_the_mc_error(episode, v, gamma):
    """Equation (6.6): G_t − V(S_t) = Σ γ^(k−t) δ_k, while V is held fixed."""
    returns, errors = episode.returns(gamma), episode.td_errors(v, gamma)
    for t, step in enumerate(episode):
        assert returns[t] - v[step.state] == discounted_sum(errors[t:], gamma)


@given(episodes(), action_tables(), gammas())
def test_sarsa_errors_sum_to_the_mc_error(episode, q, gamma):
    """Exercise 6.8: G_t − Q(S_t, A_t) = Σ γ^(k−t) δ_k, with Sarsa's δ and Q held fixed."""
    errors = [
        holding(q, Sarsa(ACTIONS, alpha=1, gamma=gamma)).update(*step, next_action)
        for step, next_action in zip(episode, episode.next_actions(), strict=True)
    ]
    returns = episode.returns(gamma)
    for t, step in enumerate(episode):
        assert returns[t] - q[step.state][step.action] == discounted_sum(errors[t:], gamma)


@given(episodes(), state_tables(), alphas(), gammas())
def test_a_changing_v_adds_a_correction(episode, v, alpha, gamma):
    """Exercise 6.1: add Σ γ^(k+1) [V_{k+1}(S_{k+1}) − V_k(S_{k+1})], zero without self-loops."""
    td = holding(v, TD0(alpha=alpha, gamma=gamma))
    errors, changes = [], []
    for state, _, reward, next_state in episode:
        before = td.v[next_state]
        errors.append(td.update(state, reward, next_state))
        changes.append(td.v[next_state] - before)
        assert changes[-1] == (alpha * errors[-1] if next_state == state else 0)

    mc_error = episode.returns(gamma)[0] - v[episode[0].state]
    assert mc_error == discounted_sum(errors, gamma) + gamma * discounted_sum(changes, gamma)


def test_the_driving_home_table():
    """Example 6.1: the returns, the TD errors, and Monte Carlo's change at the highway exit."""
    v = {"office": 30, "car": 35, "highway": 15, "truck": 10, "street": 3}
    drive = Episode.of("office", 5, "car", 15, "highway", 10, "truck", 10, "street", 3)
    assert drive.returns(gamma=1) == [43, 38, 23, 13, 3]
    assert drive.td_errors(v, gamma=1) == [10, -5, 5, 3, 0]

    mc = holding(v, MonteCarlo(gamma=1, alpha=F(1, 2)))
    mc.learn(drive)
    assert mc.v["highway"] == 15 + 4


def test_a_first_walk_to_the_left_changes_only_a():
    """Exercise 6.3: every δ but the last is 0 + 1/2 − 1/2."""
    td = TD0(alpha=F(1, 10), gamma=1, initial=F(1, 2))
    td.learn(Episode.of("C", 0, "D", 0, "C", 0, "B", 0, "A", 0))
    assert [td.v[state] for state in "ABCDE"] == [F(9, 20), *[F(1, 2)] * 4]
    assert td.v[TERMINAL] == 0
