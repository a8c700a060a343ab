"""One counterexample for each formula or claim that is tempting, and wrong."""

from fractions import Fraction as F
from math import sqrt
from random import Random
from statistics import fmean, stdev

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
    OffPolicyMonteCarloControl,
    OffPolicyTD0,
    OrdinaryImportanceSampling,
    QLearning,
    Transition,
    Uniform,
    WeightedImportanceSampling,
    batch_mc,
    batch_td,
    envs,
    evaluate,
    solve,
    train,
)
from tests.theorems.helpers import holding, holding_both

AB = [Episode.of("A", 0, "B", 0), *[Episode.of("B", 1)] * 6, Episode.of("B", 0)]
CLIFF_START = (3, 0)


def test_the_weight_accumulates():
    """Section 5.7: W ← W / b. With W ← 1 / b, both returns would weigh 2, and give 1/2."""
    learner = OffPolicyMonteCarloControl([None], gamma=1)
    learner.learn(Episode.of("S", 0, "X", 0, "Y", 1), behavior=[F(1, 2)] * 3)
    learner.learn(Episode.of("S", 0, "Z", 0), behavior=[F(1, 2)] * 2)
    assert learner.q["S"][None] == F(2, 3)


def test_weighted_sampling_divides_by_the_sum_of_the_ratios():
    """Equation (5.6): (1·2 + 3·6) / (1 + 3). Dividing each term by its own ρ would give 8."""
    learner = WeightedImportanceSampling(gamma=1)
    learner.update("S", 2, rho=1)
    learner.update("S", 6, rho=3)
    assert learner.v["S"] == 5


def test_td_errors_do_not_sum_to_the_return():
    """Equation (6.6): they sum to G − V(S)."""
    trip = Episode.of("office", 5, "car", 38)
    assert sum(trip.td_errors({"office": 30, "car": 35}, gamma=1)) == 13
    assert trip.returns(gamma=1)[0] == 43


def test_true_values_do_not_make_the_td_error_zero():
    """Equation (6.5): on the random walk δ is ±1/6 at every step, and 0 only on average."""
    v = evaluate(envs.RandomWalk(), Uniform(), gamma=1, exact=True).v
    walk = Episode.of("C", 0, "B", 0, "C", 0, "D", 0, "E", 1)
    assert walk.td_errors(v, gamma=1) == [F(-1, 6), *[F(1, 6)] * 4]


def test_monte_carlo_and_td_are_not_the_same():
    """Example 6.4: the same eight episodes give different answers."""
    assert (batch_mc(AB, gamma=1)["A"], batch_td(AB, gamma=1)["A"]) == (0, F(3, 4))


def test_one_online_pass_is_not_batch_td():
    """Example 6.4: A is seen while V(B) is still 0, and never again."""
    td = TD0(alpha=F(1, 2), gamma=1)
    for episode in AB:
        td.learn(episode)
    assert (td.v["A"], td.v["B"]) == (0, F(63, 128))


def test_a_greedy_behaviour_policy_may_never_find_the_best_action():
    """Section 5.7: the behaviour policy must be soft, and the argmax is not."""
    env = envs.FromDict({"S": {"small": [(1, 1, TERMINAL)], "big": [(1, 9, TERMINAL)]}}, start="S")

    def value_of_big(policy):
        learner = holding({"S": {"small": 1}}, OffPolicyMonteCarloControl(env.actions, gamma=1))
        train(learner, env, policy, episodes=100, seed=0)  # misses "big" once in 3e12 at ε = 1/2
        return learner.q["S"]["big"]

    assert (value_of_big(Greedy()), value_of_big(EpsilonGreedy(F(1, 2)))) == (0, 9)


def test_sarsa_on_random_actions_does_not_learn_q_star():
    """Section 6.4: Sarsa rests at the values of the policy that it follows."""
    cliff = envs.CliffWalking()
    assert round(evaluate(cliff, Uniform(), gamma=1).q[CLIFF_START]["up"]) == -65_273
    assert solve(cliff, gamma=1, exact=True).q[CLIFF_START]["up"] == -13


def test_updating_both_tables_is_plain_q_learning():
    """Equation (6.10) needs its coin: tables that start equal would stay equal, bias and all."""
    steps = [("B", 0, 3, TERMINAL), ("B", 1, -4, TERMINAL), ("A", 0, 0, "B")]
    single = QLearning([0, 1], alpha=F(1, 2), gamma=1)
    both = DoubleQLearning([0, 1], alpha=F(1, 2), gamma=1)
    coin = DoubleQLearning([0, 1], alpha=F(1, 2), gamma=1)
    for step in steps:
        single.update(*step)
        both.update(*step, table=1)
        both.update(*step, table=2)
        coin.update(*step, table=1)
    assert both.q1["A"][0] == both.q2["A"][0] == single.q["A"][0] == F(3, 4)
    assert coin.q1["A"][0] == 0


def test_the_other_table_supplies_the_next_value_and_not_the_reward():
    """Equation (6.10): the target is the reward 1, plus Q2 at Q1's best action, 4."""
    q1, q2 = {"next": {0: 1, 1: 0}}, {"here": {0: 50}, "next": {0: 4, 1: 10}}
    learner = DoubleQLearning([0, 1], alpha=1, gamma=1)
    holding_both(q1, q2, learner).update("here", 0, 1, "next", table=1)
    assert learner.q1["here"][0] == 5


def test_initial_estimates_matter():
    """Section 6.5: adding 30 to all of them is no mere shift, as TERMINAL stays at 0."""

    def last_error(initial):
        return QLearning(["go"], alpha=1, gamma=1, initial=initial).update("S", "go", -1, TERMINAL)

    assert (last_error(0), last_error(-30)) == (-1, 29)


def test_a_loop_need_not_make_the_variance_infinite():
    """Example 5.5 with loop probability 2/5: E[(ρG)²] = 6 − 6 (4/5)^k → 6, a variance of 5."""
    second_moment = 0
    for k in range(1, 21):
        learner = OrdinaryImportanceSampling(gamma=1, first_visit=True)
        learner.learn(Episode.of(*["s", 0] * (k - 1), "s", 1), rho=[2] * k)
        chance = F(1, 2) ** k * F(2, 5) ** (k - 1) * F(3, 5)
        second_moment += chance * learner.v["s"] ** 2
        assert second_moment == 6 - 6 * F(4, 5) ** k


def test_a_soft_policy_need_not_be_epsilon_greedy():
    """Section 5.4: soft only means that no action has probability 0."""
    row = {"a": 3, "b": 2, "c": 1}
    soft = FixedPolicy({"S": {"a": F(1, 2), "b": F(1, 3), "c": F(1, 6)}}).probabilities(row, "S")
    assert min(soft.values()) > 0
    assert soft["b"] != soft["c"]
    epsilon_greedy = EpsilonGreedy(F(1, 2)).probabilities(row)
    assert epsilon_greedy["b"] == epsilon_greedy["c"]


def test_q_learnings_cliff_policy_is_worse_while_it_explores():
    """Example 6.6: at ε = 0.1 it earns −50.800, and the best ε-greedy policy −20.708."""
    cliff = envs.CliffWalking()
    edge = EpsilonGreedy(0.1).on(solve(cliff, gamma=1, exact=True).q)
    assert round(evaluate(cliff, edge, gamma=1).start_value, 3) == -50.800
    assert round(solve(cliff, gamma=1, epsilon=0.1).start_value, 3) == -20.708


def test_expected_sarsa_with_an_exploring_target_is_not_q_learning():
    """Equation (6.9) is equation (6.8) only for a greedy target."""
    q, step = {"next": {0: 0, 1: -100}}, Transition("here", 0, 0, "next")
    expected_sarsa = ExpectedSarsa([0, 1], alpha=1, gamma=1, target=EpsilonGreedy(F(1, 10)))
    assert holding(q, expected_sarsa).update(*step) == -5
    assert holding(q, QLearning([0, 1], alpha=1, gamma=1)).update(*step) == 0


def test_maximization_bias_needs_only_noise():
    """Section 6.7: all ten actions tried, from zeros, and each worth 0; the max averages 1.539."""
    rng, targets = Random(0), []
    for _ in range(2000):
        learner = QLearning(range(10), alpha=1.0, gamma=1.0)
        for action in range(10):
            learner.update("B", action, rng.gauss(0, 1), TERMINAL)
        targets.append(learner.update("A", 0, 0, "B"))
    assert abs(fmean(targets) - 1.539) < 4 * stdev(targets) / sqrt(len(targets))


def test_off_policy_td0_subtracts_the_old_value():
    """Exercise 6.7: V is already right and stays at 1; without −V(S) it would grow to 2."""
    td = OffPolicyTD0(alpha=F(1, 2), gamma=1, initial=1)
    assert td.update("S", 1, TERMINAL, rho=2) == 0
    assert td.v["S"] == 1


def test_the_double_target_policy_follows_the_updated_table():
    """Exercise 6.13: following Q1 gives 4.3; following Q2, or the sum, would give 9.7."""
    learner = DoubleExpectedSarsa([0, 1], alpha=1, gamma=1, target=EpsilonGreedy(F(1, 10)))
    holding_both({"next": {0: 1, 1: 0}}, {"next": {0: 4, 1: 10}}, learner)
    assert learner.update("here", 0, 0, "next", table=1) == F(43, 10)
