import random
from fractions import Fraction as F

import pytest

import tdref
from tdref import TERMINAL, ByEpisode, ByVisit, Episode, EpsilonGreedy, FixedPolicy, envs, train
from tests.core.learners import CONTROL, PREDICTION, make, snapshot

CHAIN = envs.FromDict(
    {"A": {"go": [(1, 1, "B")]}, "B": {"go": [(1, 2, "C")]}, "C": {"go": [(1, 4, TERMINAL)]}},
    start="A",
)
LOOP = envs.FromDict({"A": {"go": [(1, 1, "A")]}}, start="A")
COIN = envs.FromDict(
    {"A": {"stay": [(F(3, 4), 1, "A"), (F(1, 4), -2, TERMINAL)], "go": [(1, 3, TERMINAL)]}},
    start="A",
)
BOTH_LOOPS = [tdref.QLearning, tdref.Sarsa]


def recorded(learner, env, policy=None, **budget):
    """The run's episodes."""
    steps, episodes = [], []

    def close(history):
        episodes.append(Episode(steps))
        steps.clear()

    train(learner, env, policy, on_step=steps.append, on_episode=close, **budget)
    return episodes


@pytest.mark.parametrize("kind", BOTH_LOOPS)
@pytest.mark.parametrize(
    ("budget", "history"),
    [
        ({"episodes": 2}, ([7, 7], [3, 3], [True, True])),
        ({"steps": 5}, ([7, 3], [3, 2], [True, False])),
        ({"steps": 1}, ([1], [1], [False])),
        ({"steps": 50, "episodes": 1}, ([7], [3], [True])),
        ({"episodes": 2, "max_steps": 2}, ([3, 3], [2, 2], [False, False])),
        ({"steps": 3, "max_steps": 2}, ([3, 1], [2, 1], [False, False])),
        ({"episodes": 1, "max_steps": 3}, ([7], [3], [True])),
    ],
)
def test_budgets(kind, budget, history):
    assert train(make(kind, CHAIN.actions), CHAIN, **budget) == history


@pytest.mark.parametrize("kind", PREDICTION + CONTROL)
def test_the_episode_cap_bootstraps(kind):
    learner = make(kind, CHAIN.actions, alpha=1, gamma=F(1, 2), initial=10)
    train(learner, CHAIN, episodes=1, max_steps=1)
    assert 1 + 5 in snapshot(learner, "A")


def test_a_continuing_task_is_learned_on_a_step_budget():
    td = tdref.TD0(alpha=1, gamma=F(1, 2))
    assert train(td, LOOP, steps=10).lengths == [10]
    assert td.v["A"] == 2 - F(1, 2**9)


def test_an_endless_episode_is_an_error_only_without_a_budget_that_ends_it(monkeypatch):
    monkeypatch.setattr("tdref.training.LONGEST_EPISODE", 3)
    td = tdref.TD0(alpha=1, gamma=1)
    with pytest.raises(ValueError, match="episode 1 had not ended after 3 steps"):
        train(td, LOOP, episodes=1)
    assert train(td, CHAIN, episodes=1).lengths == [3]
    assert (
        train(td, LOOP, steps=9).lengths == train(td, LOOP, episodes=1, max_steps=9).lengths == [9]
    )


@pytest.mark.parametrize("kind", BOTH_LOOPS)
def test_an_environments_own_time_limit_ends_the_episode_and_bootstraps(kind):
    class Hasty(envs.FromDict):
        def simulator(self, rng):
            return lambda: "A", lambda state, action: (1, "A", True)

    learner = kind(["go"], alpha=1, gamma=1)
    assert train(learner, Hasty({"A": {"go": [(1, 1, "A")]}}, start="A"), episodes=2).lengths == [
        1,
        1,
    ]
    assert learner.q["A"]["go"] == 2


@pytest.mark.parametrize("kind", [k for k in PREDICTION + CONTROL if "Double" not in k.__name__])
def test_training_learns_what_a_replay_of_its_episodes_learns(kind):
    b, pi = {"stay": F(2, 3), "go": F(1, 3)}, {"stay": F(1, 4), "go": F(3, 4)}
    online, replay = (make(kind, COIN.actions, target=FixedPolicy({"A": pi})) for _ in range(2))
    for episode in recorded(online, COIN, FixedPolicy({"A": b}), episodes=8, seed=0):
        actions = [step.action for step in episode]
        if kind is tdref.OffPolicyMonteCarloControl:
            replay.learn(episode, [b[a] for a in actions])
        elif kind in PREDICTION and hasattr(replay, "target"):
            replay.learn(episode, [pi[a] / b[a] for a in actions])
        else:
            replay.learn(episode)
    assert any(snapshot(online, "A"))
    assert snapshot(online, "A") == snapshot(replay, "A")
    assert online.clock.episode == 9


@pytest.mark.parametrize("kind", PREDICTION + CONTROL)
def test_results_depend_on_the_seed_alone(kind):
    def run(**options):
        learner = make(kind, COIN.actions)
        return train(learner, COIN, episodes=20, **options), snapshot(learner, "A")

    before = random.getstate()
    assert run(seed=1) == run(rng=random.Random(1)) == run(seed=1, on_step=repr) != run(seed=2)
    assert random.getstate() == before


def test_the_default_policies():
    for kind, policy in (tdref.QLearning, EpsilonGreedy(0.1)), (tdref.TD0, tdref.Uniform()):
        default = recorded(make(kind, COIN.actions), COIN, episodes=50, seed=0)
        assert default == recorded(make(kind, COIN.actions), COIN, policy, episodes=50, seed=0)


def test_double_learners_act_on_the_sum_of_their_tables():
    learner = tdref.DoubleQLearning(["a", "b", "c"], alpha=1, gamma=1)
    learner.q1["S"], learner.q2["S"] = {"a": 9, "b": 6, "c": 0}, {"a": 0, "b": 6, "c": 9}
    env = envs.FromDict({"S": dict.fromkeys("abc", ((1, 6, TERMINAL),))}, start="S")
    episodes = recorded(learner, env, tdref.Greedy(), episodes=10)
    assert {episode[0].action for episode in episodes} == {"b"}


def test_an_observer_sees_each_step_after_its_update():
    td, seen = tdref.TD0(alpha=1, gamma=1), []
    train(td, CHAIN, episodes=1, on_step=lambda step: seen.append(td.v[step.state]))
    assert seen == [1, 2, 4]


@pytest.mark.parametrize("schedule", [ByEpisode, ByVisit])
@pytest.mark.parametrize("kind", BOTH_LOOPS)
def test_an_epsilon_schedule_carries_on_with_the_learner(schedule, kind):
    asked = []
    policy = EpsilonGreedy(schedule(lambda n: asked.append(n) or 0))
    learner = make(kind, CHAIN.actions)
    train(learner, CHAIN, policy, episodes=1)
    train(learner, CHAIN, policy, episodes=1)
    train(make(kind, CHAIN.actions), CHAIN, policy, episodes=1)
    assert asked == [1, 1, 1, 2, 2, 2, 1, 1, 1]


def test_a_scheduled_epsilon_is_the_one_used_and_reported():
    def run(epsilon):
        learner = tdref.OffPolicyMonteCarloControl(COIN.actions, gamma=1)
        return train(learner, COIN, EpsilonGreedy(epsilon), episodes=30, seed=0), learner.q

    assert run(ByVisit(lambda n: F(1, 3))) == run(F(1, 3))


@pytest.mark.parametrize("kind", [tdref.NStepTD, tdref.NStepSarsa, tdref.MonteCarlo])
def test_an_interrupted_episode_does_not_leak_into_the_next_run(kind):
    def interrupt(step):
        raise KeyboardInterrupt

    interrupted, fresh = make(kind, CHAIN.actions), make(kind, CHAIN.actions)
    with pytest.raises(KeyboardInterrupt):
        train(interrupted, CHAIN, episodes=1, on_step=interrupt)
    for learner in interrupted, fresh:
        train(learner, CHAIN, episodes=1)
    assert snapshot(interrupted, "ABC") == snapshot(fresh, "ABC")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "budget"),
        ({"episodes": 0}, "episodes.*0"),
        ({"steps": 1e3}, r"steps.*1000\.0"),
        ({"episodes": 1, "max_steps": -1}, "max_steps.*-1"),
        ({"episodes": 1, "policy": 0.1}, r"policy.*0\.1"),
    ],
)
@pytest.mark.parametrize("kind", [tdref.TD0, tdref.Sarsa])
def test_a_bad_call_is_explained(kind, options, cause):
    with pytest.raises(ValueError, match=cause):
        train(make(kind, COIN.actions), COIN, **options)


def test_mismatched_parts_are_explained():
    with pytest.raises(ValueError, match="from_gymnasium"):
        train(make(tdref.TD0, ""), "CliffWalking-v1", episodes=1)
    with pytest.raises(ValueError, match="not a learner"):
        train(tdref.TD0, COIN, episodes=1)
    with pytest.raises(ValueError, match="unknown action 'jump'"):
        train(make(tdref.Sarsa, ["jump"]), COIN, episodes=1)
    with pytest.raises(ValueError, match="needs action values"):
        train(make(tdref.TD0, ""), COIN, EpsilonGreedy(0.1), episodes=1)
    with pytest.raises(ValueError, match="target="):
        train(tdref.OffPolicyTD0(alpha=1, gamma=1), COIN, episodes=1)
    with pytest.raises(ValueError, match="target must be a policy"):
        train(tdref.OffPolicyTD0(alpha=1, gamma=1, target={"A": "go"}), COIN, episodes=1)


def test_off_policy_prediction_needs_coverage():
    go = FixedPolicy({"A": "go"})
    with pytest.raises(ValueError, match=r"no coverage.*'stay'"):
        train(make(tdref.OffPolicyTD0, ""), COIN, go, episodes=1)
    covered = make(tdref.OffPolicyTD0, "", alpha=1, target=go)
    train(covered, COIN, go, episodes=1)
    assert covered.v["A"] == 3


@pytest.mark.parametrize("kind", [tdref.Sarsa, tdref.NStepSarsa, tdref.MonteCarloControl])
def test_the_episode_cap_bootstraps_from_the_action_that_would_come_next(kind):
    learner = make(kind, COIN.actions, alpha=1, gamma=1)
    learner.q["A"] = {"stay": 100, "go": 7}
    env = envs.FromDict({"A": {"stay": [(1, 1, "A")], "go": [(1, 0, TERMINAL)]}})
    choices = iter(["stay", "go"])
    train(learner, env, FixedPolicy(lambda state: next(choices)), episodes=1, max_steps=1)
    assert learner.q["A"]["stay"] == 1 + 7
