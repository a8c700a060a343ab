"""Jack's car rental, and learning it with afterstates."""

from fractions import Fraction
from math import exp, factorial, fsum, sqrt
from random import Random

import pytest

import tdref
from tdref import TERMINAL, experiments
from tdref.envs import CarRental, CliffWalking
from tdref.experiments.averages import Average
from tdref.learners.afterstates import AfterstateQLearning
from tests.experiments.tolerance import HERE, assert_below, assert_near


def test_pairs_collapse_to_afterstates():
    env = CarRental()
    positions = [env.afterstate(s, a)[1] for s in env.states() for a in env.actions(s)]
    assert (len(positions), len(set(positions))) == (4221, 441)
    assert env.afterstate((20, 18), 5) == (-10, (15, 20))
    assert list(env.actions((1, 2))) == [-2, -1, 0, 1]


def test_the_expected_reward_is_ten_for_each_request_that_is_met():
    def rentals(mean, cars):
        return fsum(min(n, cars) * exp(-mean) * mean**n / factorial(n) for n in range(60))

    outcomes = CarRental().outcomes((4, 1), 2)
    assert fsum(p for p, _, _ in outcomes) == pytest.approx(1, abs=1e-12)
    expected = -4 + 10 * (rentals(3, 2) + rentals(4, 3))
    assert fsum(p * reward for p, reward, _ in outcomes) == pytest.approx(expected, abs=1e-10)


def test_the_simulation_draws_whole_rentals_that_agree_with_the_model():
    env = CarRental()
    _, step = env.simulator(Random(0))
    days = [step((19, 3), -2) for _ in range(5000)]
    assert all(reward % 10 == 6 and not over for reward, _, over in days)
    drawn = Average.of([(reward, *cars, reward * cars[0]) for reward, cars, _ in days])
    model = [
        (p, (reward, *cars, reward * cars[0])) for p, reward, cars in env.outcomes((19, 3), -2)
    ]
    for index in range(4):
        assert_near(drawn.estimate(index), fsum(p * numbers[index] for p, numbers in model))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CarRental().outcomes((0, 5), 1), "unknown action 1"),
        (lambda: CarRental().actions((21, 0)), r"\(21, 0\)"),
        (lambda: CarRental(requests=(3, -1)), "requests"),
        (lambda: CarRental(capacity=0), "capacity"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def rental_learner(**settings):
    env = CarRental(capacity=5)
    return AfterstateQLearning(env.actions, env.afterstate, **settings)


def test_one_update_teaches_every_move_with_that_afterstate_but_not_its_cost():
    learner = rental_learner(alpha=Fraction(1, 2), gamma=Fraction(9, 10))
    learner.q[2, 2]  # one row exists before the update, and the others are made after it
    learner.u[1, 0] = 1
    learner.u[0, 1] = 12  # the best move from (1, 0) costs 2 and leads here
    assert learner.update((3, 1), 1, 28, (1, 0)) == 30 + 9
    assert learner.u[2, 2] == Fraction(39, 2)
    values = [learner.q[2, 2][0], learner.q[3, 1][1], learner.q[0, 4][-2]]
    assert values == [Fraction(39, 2), Fraction(35, 2), Fraction(31, 2)]
    assert learner.q[0, 4].greedy == (-2,)


def test_a_refused_update_changes_nothing():
    learner = rental_learner(alpha=0.5, gamma=0.9)
    for step in ((0, 0), 1, 10, (1, 1)), ((1, 1), 0, float("nan"), (1, 1)):
        with pytest.raises(ValueError):
            learner.update(*step)
    with pytest.raises(ValueError, match="write to u"):
        learner.q[1, 1][0] = 3
    assert not learner.u
    with pytest.raises(ValueError, match="final position"):
        AfterstateQLearning(["go"], lambda s, a: (0, TERMINAL), alpha=1, gamma=1).q["A"]


def test_with_no_shared_afterstates_it_is_q_learning():
    env = CliffWalking()
    plain = tdref.QLearning(env.actions, alpha=0.5, gamma=1.0)
    shared = AfterstateQLearning(env.actions, lambda s, a: (0, (s, a)), alpha=0.5, gamma=1.0)
    histories = [tdref.train(learner, env, episodes=30, seed=0) for learner in (plain, shared)]
    assert histories[0] == histories[1]
    assert plain.q == shared.q


def test_it_finds_the_exact_values_of_a_small_rental():
    env = CarRental(capacity=2, most_moved=1)
    best = tdref.solve(env, gamma=0.5)
    runs = []
    for seed in range(12):
        alpha = tdref.ByVisit(lambda n: n**-0.7)
        learner = AfterstateQLearning(env.actions, env.afterstate, alpha=alpha, gamma=0.5)
        tdref.train(learner, env, tdref.Uniform(), steps=4000, max_steps=1, seed=seed)
        runs.append([learner.q[2, 0][move] for move in (0, 1)])
    for move in 0, 1:
        assert_near(Average.of(runs).estimate(move), best.q[2, 0][move])


@pytest.mark.slow
def test_the_figure_holds_the_exact_solution_and_afterstates_learn_sooner():
    figure = experiments.car_rental(runs=3, episodes=2000, runner=HERE)
    moves, values = (panel.values for panel in figure.panels[1:])
    corners = [values[0][0], values[10][10], values[20][20], values[20][0], values[0][20]]
    assert corners == pytest.approx([421.414, 574.948, 636.990, 554.948, 567.769], abs=5e-4)
    assert [moves[20][0], moves[0][20], moves[10][0], moves[10][10]] == [5, -4, 4, 0]
    assert_below(*(figure.series[method].at(10_000) for method in ("Afterstates", "Q-learning")))


@pytest.mark.slow
def test_afterstates_save_about_as_many_times_as_they_are_fewer():
    speed_up = next(iter(experiments.car_rental(runs=8).facts.values()))
    assert_below(experiments.Estimate(sqrt(4221 / 441)), speed_up)
    assert_below(speed_up, experiments.Estimate(2 * 4221 / 441))
