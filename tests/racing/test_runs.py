"""Training, scoring and driving, as plain data."""

from dataclasses import replace

import pytest

import tdref
from tdref.envs import Racetrack
from tdref.envs.racetrack import ACTIONS
from tdref.learners.base import ControlLearner
from tdref.racing import (
    ALGORITHMS,
    Settings,
    Table,
    cell_values,
    drive,
    greedy_steps,
    make_learner,
    optimal_steps,
    race,
    score,
)
from tdref.racing import settings as limits
from tests.benchmarks.racing_limit import inlined_double_q_learning
from tests.racing.helper import BEND, LANE

START, RIGHT, STAY = (0, 0, 0, 0), (0, 1), (0, 0)


def test_the_default_race_is_as_long_as_a_separate_loop_on_the_same_draws():
    # One different update or draw would send the two runs apart.
    env = Racetrack.load("book-left")
    run = race(env, Settings(episodes=300, seed=0))
    assert run.training.steps == inlined_double_q_learning(env.track.rows, episodes=300)


def test_every_control_learner_has_a_name():
    exported = [getattr(tdref.learners, name) for name in tdref.learners.__all__]
    control = {c for c in exported if isinstance(c, type) and issubclass(c, ControlLearner)}
    # Afterstates need a model of their own, which a racetrack does not have.
    names = {c.__name__ for c in control} - {"AfterstateQLearning", "ControlLearner"}
    assert {c.__name__ for c in ALGORITHMS.values()} == names


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_run_is_the_learners_own_training_with_an_honest_account(algorithm):
    env, settings = Racetrack(BEND), Settings(algorithm, episodes=120, epsilon=0.4, seed=3)
    run = race(env, settings, watcher=lambda moment: None)

    learner, steps = make_learner(settings), []
    policy = tdref.EpsilonGreedy(0.4)
    lengths = tdref.train(learner, env, policy, episodes=120, seed=3, on_step=steps.append).lengths
    taken = {(step.state, step.action) for step in steps}
    assert {(s, a): v for s, row in run.table.tried.items() for a, v in row.items()} == {
        (s, a): learner.q[s][a] for s, a in taken
    }
    assert (run.training.episodes, run.training.steps) == (120, len(steps))
    assert run.training.mean_lengths == [sum(lengths[:100]) / 100, sum(lengths[100:]) / 20]
    # Walls and states that no car can reach do not count as untried.
    assert score(env, run.table).untried_share == pytest.approx(
        1 - len(taken) / (9 * len(env.states()))
    )


def test_the_defaults_are_the_lectures_and_a_drawn_seed_repeats_the_run():
    run = race(Racetrack(LANE))
    settings = run.training.settings
    assert replace(settings, seed=0) == Settings(
        "double_q_learning", 5000, None, 0.3, 0.1, 1, -30, seed=0
    )
    assert greedy_steps(run.env, run.table) == 2
    assert race(run.env, settings).training == run.training


def test_the_episode_that_the_budget_cuts_is_left_out_of_the_mean_length():
    training = race(Racetrack(BEND), Settings(steps=2, seed=0)).training
    assert (training.episodes, training.finished, training.steps) == (1, 0, 2)
    assert training.mean_lengths == [] and not training.gave_up


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_lost_learner_stops_at_the_step_limit(algorithm, monkeypatch):
    monkeypatch.setattr(limits, "_STEP_LIMIT", 900)
    monkeypatch.setattr(limits, "_MONTE_CARLO_STEP_LIMIT", 900)
    monkeypatch.setattr(limits, "_MONTE_CARLO_EPISODE_CAP", 300)
    training = race(Racetrack.load("track4"), Settings(algorithm, seed=0)).training
    assert (training.steps, training.finished, training.gave_up) == (900, 0, True)
    assert training.episodes == (3 if "mc" in algorithm else 1)


def test_the_step_limit_grows_with_the_episodes_and_yields_to_steps():
    budgets = [{}, {"episodes": 5}, {"episodes": 10_000}, {"steps": 7}, {"algorithm": "mc_control"}]
    assert [Settings(**b).step_limit for b in budgets] == [1e7, 1e7, 2e7, 7, 3e6]


@pytest.mark.parametrize(("rules", "steps"), [("lecture", 1), ("book", 10 / 9)])
def test_the_finishing_step_counts_under_both_rules(rules, steps):
    env = Racetrack("SF", rules)
    assert optimal_steps(env) == pytest.approx(steps)
    assert greedy_steps(env, Table({START: {RIGHT: 0}}, -1)) == pytest.approx(steps)


def test_tied_actions_are_equally_likely():
    env = Racetrack("SF")
    assert greedy_steps(env, Table({START: {STAY: 0, RIGHT: 0}}, -1)) == pytest.approx(2)
    assert greedy_steps(env, Table({}, -1)) == pytest.approx(9)


def test_one_start_that_loops_is_enough_never_to_finish():
    table = Table({START: {RIGHT: 0}, (0, 2, 0, 0): {STAY: 0}}, -1)
    assert greedy_steps(Racetrack("SFS"), table) is None


@pytest.mark.parametrize("rules", ["lecture", "book"])
def test_greedy_steps_are_those_of_real_races(rules):
    env = Racetrack(BEND, rules)
    # Perfect in the top two rows, and all ties below.
    table = Table({s: row for s, row in tdref.solve(env, gamma=1).q.items() if s[0] < 2}, 0)
    expected = greedy_steps(env, table)
    history = tdref.train(
        tdref.TD0(alpha=0.1, gamma=1.0), env, tdref.Greedy().on(table), episodes=100, seed=1
    )
    mean = sum(history.lengths) / 100
    standard_error = (sum((n - mean) ** 2 for n in history.lengths) / 99 / 100) ** 0.5
    assert abs(mean - expected) <= 4 * standard_error


@pytest.mark.parametrize("rules", ["lecture", "book"])
def test_the_optimal_table_scores_the_optimum(rules):
    env = Racetrack(BEND, rules)
    scored = score(env, Table(tdref.solve(env, gamma=1).q, 0))
    assert scored.greedy_steps == pytest.approx(scored.optimal_steps)
    assert scored.untried_share == 0


def test_a_drive_finishes_loops_or_gives_up():
    env = Racetrack(LANE)
    best = drive(env, tdref.solve(env, gamma=1).q)
    assert ([step.cell for step in best.steps], best.ending) == ([(0, 1), (0, 3)], "finished")
    assert drive(env, Table({START: {STAY: 0}}, -1)).ending == "loops"
    crashing = drive(env, Table({START: {(1, 0): 0, (-1, 0): 0}}, -1), limit=7)
    assert [step.crashed for step in crashing.steps] == [True] * 7 and crashing.ending == "gave up"


def test_a_drive_has_no_noise():
    env = Racetrack(LANE, "book")
    q = tdref.solve(env, gamma=1).q
    assert {len(drive(env, q, seed=seed).steps) for seed in range(50)} == {2}


def test_cell_values_cover_all_velocities_and_only_tried_actions():
    table = Table({START: {RIGHT: -2, STAY: -3}, (0, 0, 0, -1): {STAY: -7}}, 0)
    assert cell_values(table.tried) == ({(0, 0): -2}, {(0, 0): -4})
    assert list(table[START]) == list(ACTIONS)
