"""Worked updates, with decoy values that a wrong rule would pick up; and bad input."""

from fractions import Fraction as F
from math import inf, nan
from random import Random

import pytest

import tdref
from tdref import TERMINAL, ByEpisode, ByVisit, Episode, EpsilonGreedy
from tests.core.learners import CONTROL, PREDICTION, make, snapshot

HALF = F(1, 2)
TRIP = Episode([("A", "x", 1, "B"), ("B", "y", -2, "A"), ("A", "x", 3, TERMINAL)])
CUT_OFF = Episode([("A", "x", 1, "B"), ("B", "x", 2, "C")], next_action="y")


def learn(learner, episode):
    if isinstance(learner, tdref.OffPolicyMonteCarloControl):
        learner.learn(episode, behavior=[HALF] * len(episode))
    else:
        learner.learn(episode)


def test_td0():
    td = tdref.TD0(alpha=F(1, 10), gamma=HALF, initial=4)
    td.v["B"] = 10
    assert (td.update("A", 1, "B"), td.v["A"]) == (2, F(42, 10))
    assert (td.update("C", 1, TERMINAL), td.v["C"]) == (-3, F(37, 10))


def test_off_policy_td0():
    td = tdref.OffPolicyTD0(alpha=F(1, 10), gamma=HALF, initial=4)
    td.v["B"] = 10
    assert (td.update("A", 1, "B", rho=3), td.v["A"]) == (2, F(46, 10))
    td.learn(Episode.of("C", 1, "D", 1), rho=[0, 2])
    assert (td.v["C"], td.v["D"]) == (4, F(34, 10))


@pytest.mark.parametrize(
    ("kind", "more", "ahead"),
    [(tdref.Sarsa, ["z"], -6), (tdref.QLearning, [], -2), (tdref.ExpectedSarsa, [], F(-14, 5))],
)
def test_control_rules_differ_only_in_what_they_see_ahead(kind, more, ahead):
    learner = make(kind, "xyz", alpha=F(1, 10), gamma=HALF)
    learner.q["A"], learner.q["B"] = {"x": 3, "y": 50, "z": 60}, {"x": -10, "y": -2, "z": -6}
    error = 1 + HALF * ahead - 3
    assert (learner.update("A", "x", 1, "B", *more), learner.q["A"]["x"]) == (error, 3 + error / 10)


def test_double_q_breaks_target_ties_toward_the_first_action():
    learner = tdref.DoubleQLearning("xyz", alpha=1, gamma=HALF)
    learner.q1["B"], learner.q2["B"] = {"x": 1, "y": 5, "z": 5}, {"x": 90, "y": 20, "z": 40}
    assert learner.update("A", "x", 1, "B", table=1) == 1 + HALF * 20
    assert learner.update("A", "x", 1, "B", table=2) == 1 + HALF * 1


@pytest.mark.parametrize("kind", [tdref.DoubleQLearning, tdref.DoubleExpectedSarsa])
def test_the_coin_is_fair_and_follows_the_seed(kind):
    def coins(**source):
        learner = make(kind, "x", alpha=1, **source)
        for state in range(400):
            learner.update(state, "x", 1, TERMINAL)
        return [learner.q1[state]["x"] for state in range(400)]

    rng = Random(5)
    assert coins(seed=5) == coins(rng=Random(5)) == [rng.random() < HALF for _ in range(400)]
    with pytest.raises(ValueError, match="not both"):
        coins(seed=5, rng=rng)
    with pytest.raises(ValueError, match="not 0"):
        make(kind, "x").update("A", "x", 1, TERMINAL, table=0)


def test_n_step_updates_wait_for_n_rewards():
    """Example 7.1."""
    td = tdref.NStepTD(n=2, alpha=HALF, gamma=1, initial=HALF)
    td.update("C", 4, "D")
    assert td.v["C"] == HALF
    td.update("D", 0, "E")
    assert (td.v["C"], td.v["D"]) == (F(5, 2), HALF)
    td.update("E", 1, TERMINAL)
    assert (td.v["D"], td.v["E"]) == (F(3, 4), F(3, 4))


def test_off_policy_control_stops_after_the_last_action_that_is_not_greedy():
    learner = tdref.OffPolicyMonteCarloControl("xy", gamma=HALF)
    learner.learn(
        Episode([("A", "x", 1, "B"), ("B", "y", -1, "C"), ("C", "y", 2, TERMINAL)]), [HALF] * 3
    )
    # Q(B, y) lands on a tie, which goes to the first action, x.
    assert snapshot(learner, "ABC") == [0, 0, 0, 0, 0, 2]
    learner.learn(Episode([("B", "y", 3, TERMINAL)]), [1])
    assert learner.q["B"]["y"] == F(2 * 0 + 1 * 3, 2 + 1)


@pytest.mark.parametrize("kind", PREDICTION + CONTROL)
def test_exact_inputs_stay_exact_and_floats_agree(kind):
    exact, rounded = make(kind, "xy", gamma=1, seed=0), make(kind, "xy", gamma=1.0, seed=0)
    for _ in range(3):
        learn(exact, TRIP)
        learn(rounded, TRIP)
    numbers = snapshot(exact, "AB")
    assert any(numbers)
    assert all(isinstance(number, int | F) for number in numbers)
    assert snapshot(rounded, "AB") == pytest.approx(numbers, rel=1e-13)
    assert exact.clock.episode == 4


@pytest.mark.parametrize("kind", PREDICTION + CONTROL)
def test_every_learner_starts_at_zero_or_where_it_is_told(kind):
    assert set(snapshot(make(kind, "xy"), "A")) == {0}
    assert set(snapshot(make(kind, "xy", initial=7), "A")) == {7}


@pytest.mark.parametrize("kind", PREDICTION + CONTROL)
def test_a_time_limit_bootstraps(kind):
    learner = make(kind, "xy", alpha=1, gamma=HALF, initial=8)
    learn(learner, CUT_OFF)
    assert 2 + HALF * 8 in snapshot(learner, "B")


@pytest.mark.parametrize("kind", [tdref.Sarsa, tdref.NStepSarsa, tdref.MonteCarloControl])
def test_a_time_limit_bootstraps_from_the_next_action(kind):
    learner = make(kind, "xy", alpha=1, gamma=HALF)
    learner.q["C"] = {"x": 100, "y": 6}
    for next_action, cause in (None, "next_action="), ("z", "unknown action 'z'"):
        with pytest.raises(ValueError, match=cause):
            learner.learn(Episode(CUT_OFF, next_action))
    assert not any(snapshot(learner, "AB"))
    learner.learn(CUT_OFF)
    assert learner.q["B"]["x"] == 5


def test_none_may_be_an_action():
    learner = tdref.Sarsa([None], alpha=1, gamma=1, initial=3)
    learner.learn(Episode.of("A", 1, "B"))
    assert learner.q["A"][None] == 4


def test_which_visits_count_by_default():
    for kind, mean in {
        tdref.MonteCarlo: F(5, 2),
        tdref.WeightedImportanceSampling: F(5, 2),
    }.items():
        learner = kind(gamma=1)
        learner.learn(TRIP)
        assert learner.v["A"] == mean
    control = tdref.MonteCarloControl("xy", gamma=1)
    control.learn(TRIP)
    assert control.q["A"]["x"] == 2


def test_alpha_by_visit_counts_each_entry_of_each_table():
    learner = tdref.DoubleQLearning("xy", alpha=ByVisit(lambda n: F(1, n)), gamma=1)
    for state, action, reward, table in [
        *[("A", "x", reward, 1) for reward in (1, 2, 6)],
        ("A", "y", 5, 1),
        ("B", "x", 7, 1),
        ("A", "x", 9, 2),
    ]:
        learner.update(state, action, reward, TERMINAL, table)
    assert (learner.q1["A"], learner.q1["B"]["x"], learner.q2["A"]["x"]) == ({"x": 3, "y": 5}, 7, 9)


def test_alpha_by_episode():
    td = tdref.TD0(alpha=ByEpisode(lambda k: F(1, k)), gamma=1)
    for reward in 1, 2, 6:
        td.learn(Episode.of("A", reward))
    assert td.v["A"] == 3


def test_a_target_policy_may_follow_a_schedule():
    for kind in tdref.ExpectedSarsa, tdref.DoubleExpectedSarsa:
        learner = make(kind, "xy", gamma=1, target=EpsilonGreedy(ByVisit(lambda n: F(1, n))))
        for q in [learner.q1, learner.q2] if hasattr(learner, "q1") else [learner.q]:
            q["B"]["y"] = -12
        assert [learner.update(state, "x", 0, "B") for state in range(3)] == [-6, -3, -2]


@pytest.mark.parametrize("kind", PREDICTION + CONTROL)
@pytest.mark.parametrize("gamma", [-0.1, 1.1, nan, None])
def test_a_bad_gamma_is_named(kind, gamma):
    with pytest.raises(ValueError, match=f"gamma.*{gamma}"):
        make(kind, "xy", gamma=gamma)


@pytest.mark.parametrize("alpha", [0, -0.1, 1.1, nan, None, "0.1"])
def test_a_bad_alpha_is_named(alpha):
    with pytest.raises(ValueError, match=f"alpha.*{alpha!r}"):
        tdref.QLearning("xy", alpha=alpha, gamma=1)


def test_a_bad_schedule_is_explained():
    with pytest.raises(ValueError, match="ByEpisode or ByVisit"):
        tdref.TD0(alpha=lambda n: 1 / n, gamma=1)
    with pytest.raises(ValueError, match=r"function of the count, not 0\.1"):
        ByVisit(0.1)
    with pytest.raises(ValueError, match=r"alpha.*not 2"):
        tdref.TD0(alpha=ByVisit(lambda n: 2), gamma=1).update("A", 1, "B")


@pytest.mark.parametrize("kind", [tdref.ExpectedSarsa, tdref.DoubleExpectedSarsa])
def test_a_target_must_be_a_policy(kind):
    with pytest.raises(ValueError, match=r"target must be a policy.*not 0\.1"):
        make(kind, "xy", target=0.1)


@pytest.mark.parametrize("n", [0, 1.5, None])
def test_a_bad_n_is_named(n):
    with pytest.raises(ValueError, match=f"n must.*{n}"):
        tdref.NStepTD(n=n, alpha=1, gamma=1)


UPDATES = {
    tdref.TD0: lambda a, r: ("A", r, "B"),
    tdref.OffPolicyTD0: lambda a, r: ("A", r, "B", 0),
    tdref.NStepTD: lambda a, r: ("A", r, "B"),
    tdref.Sarsa: lambda a, r: ("A", a, r, "B", "x"),
    tdref.NStepSarsa: lambda a, r: ("A", a, r, "B", "x"),
    tdref.QLearning: lambda a, r: ("A", a, r, "B"),
    tdref.ExpectedSarsa: lambda a, r: ("A", a, r, "B"),
    tdref.DoubleQLearning: lambda a, r: ("A", a, r, "B", 1),
    tdref.DoubleExpectedSarsa: lambda a, r: ("A", a, r, "B", 2),
}


@pytest.mark.parametrize("kind", UPDATES)
@pytest.mark.parametrize("alpha", [HALF, ByVisit(lambda n: F(1, n))])
def test_a_bad_update_is_named_and_leaves_no_trace(kind, alpha):
    tried, fresh = make(kind, "xy", alpha=alpha), make(kind, "xy", alpha=alpha)
    bad = {"nan": ("x", nan), " inf": ("x", inf), "-inf": ("x", -inf)}
    for cause, step in (bad | {"'z'": ("z", 1)} if kind in CONTROL else bad).items():
        with pytest.raises(ValueError, match=cause):
            tried.update(*UPDATES[kind](*step))
    for learner in tried, fresh:
        learner.update(*UPDATES[kind]("x", 1))
        learner.end_episode()
    assert snapshot(tried, "AB") == snapshot(fresh, "AB")


@pytest.mark.parametrize("kind", [tdref.Sarsa, tdref.NStepSarsa])
def test_the_next_action_may_be_left_out_only_at_terminal(kind):
    with pytest.raises(ValueError, match="unknown action None in state 'B'"):
        make(kind, "xy").update("A", "x", 1, "B")


@pytest.mark.parametrize("kind", CONTROL)
@pytest.mark.parametrize("actions", ["xzx", "xxz"])
def test_an_episode_with_an_unknown_action_changes_nothing(kind, actions):
    learner = make(kind, "xy", n=1)
    with pytest.raises(ValueError, match="'z'"):
        learn(
            learner, Episode(step._replace(action=a) for step, a in zip(TRIP, actions, strict=True))
        )
    assert not any(snapshot(learner, "AB"))


@pytest.mark.parametrize("kind", [tdref.TD0, tdref.QLearning])
def test_loose_transitions_are_all_checked_before_any_is_learned(kind):
    learner = make(kind, "xy")
    with pytest.raises(ValueError, match="nan"):
        learner.learn([("A", "x", 1, "B"), ("A", "x", nan, "B")])
    assert not any(snapshot(learner, "AB"))


@pytest.mark.parametrize("kind", [tdref.OffPolicyTD0, tdref.WeightedImportanceSampling])
@pytest.mark.parametrize(
    ("rho", "cause"), [([1, 1], "2 numbers for 3"), ([1, 1, -HALF], "-1/2"), ([1, 1, inf], "inf")]
)
def test_bad_ratios_change_nothing(kind, rho, cause):
    learner = make(kind, "xy")
    with pytest.raises(ValueError, match=cause):
        learner.learn(TRIP, rho)
    assert not any(snapshot(learner, "AB"))


def test_a_single_bad_ratio_is_refused():
    with pytest.raises(ValueError, match="-2"):
        tdref.OffPolicyTD0(alpha=1, gamma=1).update("A", 1, "B", rho=-2)
    for kind in tdref.OrdinaryImportanceSampling, tdref.WeightedImportanceSampling:
        with pytest.raises(ValueError, match="-2"):
            kind(gamma=1).update("A", 1, rho=-2)


@pytest.mark.parametrize(
    ("behavior", "cause"),
    [
        (None, "behavior="),
        ([1], "1 numbers for 3"),
        ([0, 1, 1], "probability 0"),
        ([2, 1, 1], "not 2"),
    ],
)
def test_bad_behavior_probabilities_change_nothing(behavior, cause):
    learner = tdref.OffPolicyMonteCarloControl("xy", gamma=1)
    with pytest.raises(ValueError, match=cause):
        learner.learn(TRIP, behavior)
    assert not any(snapshot(learner, "AB"))


def test_a_long_greedy_tail_does_not_overflow_the_weights():
    """2000 steps at b = 1/2 make W = 2^1999, and the earliest return all but decides the mean."""
    steps = [("A", "x", 1.0, "A")] * 1999 + [("A", "x", 1.0, TERMINAL)]
    control = tdref.OffPolicyMonteCarloControl("x", gamma=1.0)
    control.learn(Episode(steps), behavior=[0.5] * 2000)
    prediction = tdref.WeightedImportanceSampling(gamma=1.0)
    prediction.learn(Episode(steps), rho=[2.0] * 2000)
    assert [control.q["A"]["x"], prediction.v["A"]] == pytest.approx([1999, 1999], rel=1e-12)


def test_a_tiny_weight_is_not_taken_for_zero():
    learner = tdref.WeightedImportanceSampling(gamma=1.0, first_visit=True)
    learner.learn(Episode.of(*["A", 1.0] * 2000), rho=[0.5] * 2000)
    assert learner.v["A"] == 2000


@pytest.mark.parametrize(
    "kind", [tdref.OrdinaryImportanceSampling, tdref.WeightedImportanceSampling]
)
def test_extreme_weights_give_what_exact_arithmetic_gives(kind):
    tiny, huge = F(1, 3 * 10**60), F(7 * 10**60)
    ratios = [[tiny] * 7, [2 * tiny, *[tiny] * 6], [tiny, 1, 1, 1, 1, 1, 1], [huge] * 2 + [1] * 5]
    ratios += [[huge] * 3 + [tiny] + [1] * 3, [1] * 7, [0] + [tiny] * 6]
    exact, rounded = kind(gamma=1, first_visit=True), kind(gamma=1, first_visit=True)
    for reward, rho in enumerate(ratios, start=1):
        episode = Episode.of(*["A", reward] * 7)
        exact.learn(episode, rho)
        rounded.learn(episode, [float(ratio) for ratio in rho])
        assert rounded.v["A"] == pytest.approx(float(exact.v["A"]), rel=1e-13, abs=0)


def test_an_ordinary_estimate_beyond_the_floats_is_an_error():
    with pytest.raises(ValueError, match="-inf"):
        tdref.OrdinaryImportanceSampling(gamma=1).learn(Episode.of(*["A", -1] * 6), [1e60] * 6)


def test_off_policy_control_pairs_each_probability_with_its_step():
    learner = tdref.OffPolicyMonteCarloControl([None], gamma=1)
    learner.learn(Episode.of("A", 0, "B", 6), behavior=[F(1, 9), HALF])
    learner.learn(Episode.of("A", 0), behavior=[1])
    assert learner.q["A"][None] == F(2 * 6 + 1 * 0, 2 + 1)


def test_an_episode_that_ends_in_a_state_without_actions_changes_nothing():
    learner = make(tdref.QLearning, lambda state: "" if state == "C" else "xy")
    with pytest.raises(ValueError, match="'C' has no actions"):
        learner.learn(CUT_OFF)
    assert not any(snapshot(learner, "AB"))


def test_an_afterstate_learner_refuses_an_unknown_action():
    learner = tdref.AfterstateQLearning("xy", lambda s, a: (0, "M"), alpha=1, gamma=1)
    with pytest.raises(ValueError, match="unknown action 'z'"):
        learner.update("A", "z", 1, TERMINAL)
    assert learner.u["M"] == 0


def test_off_policy_td0_counts_visits_to_the_state_that_it_updates():
    td = tdref.OffPolicyTD0(alpha=ByVisit(lambda n: F(1, n)), gamma=1)
    for state, reward in ("A", 2), ("B", 5), ("A", 4):
        td.update(state, reward, TERMINAL, rho=1)
    assert td.v == {"A": 3, "B": 5}


def test_n_step_sarsa_makes_its_last_updates_on_reaching_terminal():
    learner = tdref.NStepSarsa("xy", n=5, alpha=1, gamma=1)
    learner.end_episode()  # with nothing waiting, there is nothing to do
    learner.update("A", "x", 3, TERMINAL)
    assert learner.q["A"]["x"] == 3


def test_a_ratio_of_zero_cancels_even_a_huge_weight():
    learner = tdref.WeightedImportanceSampling(gamma=1)
    learner.learn(Episode.of("A", 1, "B", 1, "C", 1), rho=[0.0, 1e90, 1e90])
    assert learner.v == {"B": 2, "C": 1}
