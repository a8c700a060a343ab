"""The bridge to Gymnasium, and our environments against theirs."""

import sys
from fractions import Fraction as F

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import TransformReward

from tdref import TERMINAL, FixedPolicy, Greedy, QLearning, envs, evaluate, solve, train
from tdref.envs import check_environment, from_gymnasium, to_gymnasium
from tdref.extras import MissingExtra


def make(name, **options):
    return from_gymnasium(gymnasium.make(name, **options))


def test_our_cliff_is_gymnasiums_on_its_37_live_states():
    ours, table = envs.CliffWalking(), gymnasium.make("CliffWalking-v1").unwrapped.P
    assert len(ours.states()) == 37
    for row, column in ours.states():
        for number, action in enumerate(["up", "right", "down", "left"]):
            assert ours.outcomes((row, column), action) == [
                (p, reward, TERMINAL if terminated else divmod(cell, 12))
                for p, cell, reward, terminated in table[12 * row + column][number]
            ]


@pytest.mark.parametrize(
    ("name", "value"),
    [("CliffWalking-v1", -13), ("Taxi-v4", F(793, 100)), ("FrozenLake-v1", F(14, 17))],
)
def test_goals_end_the_episode_although_they_are_not_absorbing(name, value):
    env = make(name)
    check_environment(env, steps=300)
    assert solve(env, gamma=1, exact=True).start_value == value
    greedy = Greedy().on(solve(env, gamma=1).q)
    assert evaluate(env, greedy, gamma=1).start_value == pytest.approx(float(value), rel=1e-9)


def test_a_time_limit_bootstraps_and_termination_does_not():
    def value_after_one_step(cells):
        env = make("FrozenLake-v1", desc=[cells], is_slippery=False, max_episode_steps=1)
        learner = QLearning(env.actions, alpha=1, gamma=1, initial=10)
        history = train(learner, env, FixedPolicy(lambda state: 2), episodes=1, seed=0)
        return learner.q[0][2], history.terminated

    assert value_after_one_step("SFG") == (10, [False])
    assert value_after_one_step("SG") == (1, [True])


@pytest.mark.parametrize("name", ["Taxi-v4", "Blackjack-v1"])
def test_the_runs_seed_decides_everything(name):
    env = make(name)

    def run(seed):
        steps = []
        learner = QLearning(env.actions, alpha=0.5, gamma=1.0)
        train(learner, env, steps=450, seed=seed, on_step=steps.append)
        return steps

    assert run(1) == run(1) != run(2)
    assert "np." not in repr(run(1))


@pytest.mark.parametrize(
    ("gym_env", "message"),
    [
        (lambda: gymnasium.make("Blackjack-v1"), "no table P"),
        (lambda: gymnasium.make("Taxi-v4", fickle_passenger=True), "fickle"),
        (lambda: TransformReward(gymnasium.make("FrozenLake-v1"), abs), "TransformReward"),
    ],
)
def test_no_model_is_offered_where_p_is_missing_or_untrue(gym_env, message):
    with pytest.raises(ValueError, match=f"trained on but not solved: .*{message}"):
        solve(from_gymnasium(gym_env()), gamma=1)


def test_what_cannot_be_a_table_is_refused():
    with pytest.raises(ValueError, match="discrete observations"):
        make("CartPole-v1")
    with pytest.raises(ValueError, match="Discrete actions"):
        make("Pendulum-v1")
    with pytest.raises(ValueError, match=r"gymnasium\.make"):
        from_gymnasium("Taxi-v4")


OURS = [
    envs.RandomWalk(),
    envs.WindyGridworld(8, stochastic=True),
    envs.CliffWalking(),
    envs.MaximizationBias(),
    envs.InfiniteVariance(),
    envs.Racetrack("S..\nWW.\nF..\n"),
    envs.CarRental(capacity=2),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("env", OURS, ids=lambda env: type(env).__name__)
def test_ours_pass_gymnasiums_check_and_come_back_with_the_same_values(env):
    exported = to_gymnasium(env)
    check_env(exported, skip_render_check=True)
    here, there = solve(env, gamma=0.9), solve(from_gymnasium(exported), gamma=0.9)
    assert there.start_value == pytest.approx(here.start_value, rel=1e-9)
    for state, value in here.v.items():
        assert there.v[exported.states.index(state)] == pytest.approx(value, rel=1e-9)


def test_stepping_an_exported_environment():
    exported = to_gymnasium(envs.CliffWalking(), max_steps=13)
    up, down, _, right = range(4)
    assert exported.actions == ["up", "down", "left", "right"]
    assert exported.states[exported.reset(seed=0)[0]] == (3, 0)
    *_, last = [exported.step(action) for action in [up] + [right] * 11 + [down]]
    assert (exported.states[last[0]], *last[1:4]) == (TERMINAL, -1, True, False)
    with pytest.raises(gymnasium.error.ResetNeeded):
        exported.step(up)
    exported.reset()
    assert [exported.step(up)[3] for _ in range(13)] == [False] * 12 + [True]
    with pytest.raises(ValueError, match="unknown action -1"):
        exported.step(-1)


def test_the_mask_marks_the_actions_that_a_state_has():
    exported = to_gymnasium(envs.MaximizationBias(bets=3))
    assert list(exported.reset(seed=0)[1]["action_mask"]) == [1, 1, 0, 0, 0]
    assert list(exported.step(0)[4]["action_mask"]) == [0, 0, 1, 1, 1]


def test_without_gymnasium_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    for bridge in from_gymnasium, to_gymnasium:
        with pytest.raises(MissingExtra, match=r"\[gym\]"):
            bridge(envs.RandomWalk())
