"""The exact values that the book's examples and exercises imply."""

from fractions import Fraction as F
from random import Random
from statistics import fmean, stdev

import pytest

from tdref import TERMINAL, EpsilonGreedy, FixedPolicy, Uniform, envs, evaluate, solve


def greedy_path(env, q):
    state, path = env.start, []
    while state is not TERMINAL:
        path.append(max(q[state], key=q[state].get))
        [(_, _, state)] = env.outcomes(state, path[-1])
    return path


def test_example_6_2_random_walk():
    true = evaluate(envs.RandomWalk(), Uniform(), gamma=1, exact=True)
    assert true.v == {"A": F(1, 6), "B": F(2, 6), "C": F(3, 6), "D": F(4, 6), "E": F(5, 6)}
    assert envs.RandomWalk().starts() == [(1, "C")]


def test_figure_7_2_random_walk():
    true = evaluate(envs.RandomWalk(19, left_reward=-1), Uniform(), gamma=1, exact=True)
    assert list(true.v.values()) == [F(k, 10) for k in range(-9, 10)]
    assert true.start_value == 0


@pytest.mark.parametrize("size", [1, 2, 28])
def test_a_walk_of_any_size_starts_in_the_middle(size):
    walk = envs.RandomWalk(size, left_reward=2, right_reward=6)
    assert solve(walk, gamma=1, exact=True).start_value == 4
    assert walk.states()[-1] == {1: "A", 2: "B", 28: "AB"}[size]


def test_example_6_5_windy_gridworld():
    env = envs.WindyGridworld()
    assert env.outcomes((3, 8), "left") == [(1, -1, (2, 7))]
    best = solve(env, gamma=1, exact=True)
    assert best.start_value == -15
    path = ["right"] * 9 + ["down"] * 4 + ["left"] * 2
    state = env.start
    for action in path:
        assert best.q[state][action] == best.v[state]
        [(_, _, state)] = env.outcomes(state, action)
    assert state is TERMINAL
    exploring = evaluate(env, EpsilonGreedy(0.1).on(best.q), gamma=1)
    assert round(exploring.start_value, 3) == -17.053


@pytest.mark.parametrize("moves", [8, 9])
def test_exercises_6_9_and_6_10_kings_moves(moves):
    assert len(envs.WindyGridworld(moves).actions((0, 0))) == moves
    assert solve(envs.WindyGridworld(moves), gamma=1, exact=True).start_value == -7
    gusty = envs.WindyGridworld(moves, stochastic=True)
    assert gusty.outcomes((3, 8), "left") == [(F(1, 3), -1, s) for s in (TERMINAL, (2, 7), (1, 7))]
    assert gusty.outcomes((3, 0), "right") == [(1, -1, (3, 1))]
    assert round(solve(gusty, gamma=1).start_value, 4) == -10.9646


def test_example_6_6_cliff():
    env = envs.CliffWalking()
    assert env.outcomes((3, 0), "right") == [(1, -100, (3, 0))]
    best = solve(env, gamma=1, exact=True)
    assert best.q[3, 0] == {"up": -13, "down": -14, "left": -14, "right": -113}
    assert greedy_path(env, best.q) == ["up"] + ["right"] * 11 + ["down"]
    assert round(evaluate(env, EpsilonGreedy(0.1).on(best.q), gamma=1).start_value, 3) == -50.800


def test_the_best_epsilon_greedy_policy_takes_the_middle_row_of_the_cliff():
    env = envs.CliffWalking()
    best = solve(env, gamma=1, epsilon=0.1)
    assert round(best.start_value, 3) == -20.708
    assert greedy_path(env, best.q) == ["up"] * 2 + ["right"] * 11 + ["down"] * 2


def test_random_actions_on_the_cliff():
    true = evaluate(envs.CliffWalking(), Uniform(), gamma=1)
    assert (round(true.start_value), round(true.q[3, 0]["up"])) == (-65_375, -65_273)


def test_example_6_7_maximization_bias():
    env = envs.MaximizationBias()
    best = solve(env, gamma=1, exact=True)
    assert best.q == {
        "A": {"left": F(-1, 10), "right": 0},
        "B": dict.fromkeys(range(10), F(-1, 10)),
    }
    _, step = env.simulator(Random(0))
    assert (step("A", "left"), step("A", "right")) == ((0, "B", False), (0, TERMINAL, True))
    draws = 40_000
    rewards = [step("B", 3)[0] for _ in range(draws)]
    assert fmean(rewards) == pytest.approx(-0.1, abs=4 / draws**0.5)
    assert stdev(rewards) == pytest.approx(1, abs=4 / (2 * draws) ** 0.5)


@pytest.mark.parametrize("loop", [F(9, 10), F(2, 5)])
def test_example_5_5_infinite_variance(loop):
    env = envs.InfiniteVariance(loop)
    assert evaluate(env, FixedPolicy({"s": "left"}), gamma=1, exact=True).start_value == 1
    assert evaluate(env, Uniform(), gamma=1, exact=True).start_value == (1 - loop) / (2 - loop)
    assert envs.InfiniteVariance().outcomes("s", "left")[0] == (F(9, 10), 0, "s")
