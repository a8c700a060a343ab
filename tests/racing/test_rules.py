"""The lecture's rules and the book's, move by move, and the known optima."""

from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdref.envs import Racetrack, check_environment
from tdref.envs.racetrack import ACTIONS
from tdref.envs.racetrack_grid import shipped_tracks
from tdref.experience import TERMINAL
from tdref.racing import optimal_steps
from tdref.solvers import solve
from tests.benchmarks.racing_baseline import move
from tests.racing.helper import BEND

FIELD = "\n".join(["." * 9 + "F", *["." * 10] * 8, "SS" + "." * 8])
RESTART = [(F(1, 2), -1, (9, 0, 0, 0)), (F(1, 2), -1, (9, 1, 0, 0))]


@pytest.mark.parametrize("rules", ["lecture", "book"])
def test_the_racetrack_keeps_the_contract_of_an_environment(rules):
    check_environment(Racetrack(BEND, rules))


def test_every_move_agrees_with_a_separate_reading_of_the_lectures_rules():
    env = Racetrack(FIELD.replace("\n.....", "\n...W.", 4))
    for state in env.states():
        for action in ACTIONS:
            arrival = move(env.track.rows, state, action)
            special = {"crash": RESTART, "finish": [(1, 0, TERMINAL)]}
            assert env.outcomes(state, action) == special.get(arrival, [(1, -1, arrival)])
    assert len({state[2:] for state in env.states()}) == 25


def test_an_action_that_breaks_the_speed_limit_is_ignored_whole():
    assert Racetrack(FIELD).outcomes((5, 5, -2, 1), (-1, 1)) == [(1, -1, (3, 6, -2, 1))]


def test_a_diagonal_step_passes_between_two_corners():
    assert Racetrack("WF\nSW").outcomes((1, 0, 0, 0), (-1, 1)) == [(1, 0, TERMINAL)]


def test_whichever_of_wall_and_finish_comes_first_counts():
    env = Racetrack("S..FW\n...WF")
    assert env.outcomes((0, 2, 0, 1), (0, 1)) == [(1, 0, TERMINAL)]
    assert env.outcomes((1, 2, 0, 1), (0, 1)) == [(1, -1, (0, 0, 0, 0))]


@pytest.mark.parametrize("state", [(0, 0, 0, 0), (0, 6, 0, 0), (3, 1, -1, 0), (3, 1), TERMINAL])
def test_a_state_that_no_car_can_be_in_is_refused(state):
    with pytest.raises(ValueError, match="is not a state"):
        Racetrack(BEND, "book").outcomes(state, (0, 0))


def test_unknown_actions_and_rules_are_refused():
    with pytest.raises(ValueError, match=r"\(2, 0\)"):
        Racetrack(BEND).outcomes((4, 1, 0, 0), (2, 0))
    with pytest.raises(ValueError, match="'slides'"):
        Racetrack(BEND, "slides")


@pytest.mark.parametrize(
    ("state", "action", "outcomes"),
    [
        ((5, 2, 1, 1), (1, 0), [(F(9, 10), -1, (3, 3, 2, 1)), (F(1, 10), -1, (4, 3, 1, 1))]),
        ((5, 2, 4, 0), (1, 1), [(F(9, 10), -1, (1, 3, 4, 1)), (F(1, 10), -1, (1, 2, 4, 0))]),
        ((5, 2, 1, 0), (-1, -1), [(1, -1, (4, 2, 1, 0))]),
        ((9, 1, 0, 1), (0, -1), [(F(9, 10), -1, (9, 1, 0, 0)), (F(1, 10), -1, (9, 2, 0, 1))]),
        ((0, 8, 0, 1), (0, 0), [(1, -1, TERMINAL)]),
        ((0, 2, 2, 0), (1, 0), RESTART),
    ],
    ids=["noise", "clipped", "no stop mid-track", "stop on the start line", "finish", "crash"],
)
def test_the_books_rules(state, action, outcomes):
    assert Racetrack(FIELD, "book").outcomes(state, action) == outcomes


def test_outcomes_that_arrive_at_one_state_are_merged():
    outcomes = Racetrack("SSF", "book").outcomes((0, 0, 0, 0), (1, 0))
    assert outcomes == [(F(11, 20), -1, (0, 0, 0, 0)), (F(9, 20), -1, (0, 1, 0, 0))]


@pytest.mark.parametrize("down", [1, -1])
@pytest.mark.parametrize("right", [1, -1])
def test_the_books_car_heads_for_the_finish_on_a_mirrored_track(down, right):
    mirrored = "\n".join(row[::right] for row in BEND.split()[::down])
    expected = optimal_steps(Racetrack(BEND, "book"))
    assert optimal_steps(Racetrack(mirrored, "book")) == pytest.approx(expected)


def test_the_books_car_cannot_take_a_hairpin():
    with pytest.raises(ValueError, match=r"no way.*book's rules"):
        Racetrack("...\n.W.\nSWF", "book")


def test_every_shipped_track_can_be_finished_under_the_books_rules():
    assert {Racetrack.load(name, "book").rules.heading for name in shipped_tracks()} == {(-1, 1)}


@given(st.text("..W", min_size=14, max_size=14))
def test_a_track_is_refused_exactly_if_no_drive_reaches_the_finish(cells):
    rows = [f"S{cells}F"[first : first + 4] for first in range(0, 16, 4)]
    found = [(0, 0, 0, 0)]
    for state in found:
        if isinstance(state, tuple):
            found += {move(rows, state, action) for action in ACTIONS} - set(found)
    if "finish" in found:
        assert optimal_steps(Racetrack("\n".join(rows))) >= 3
    else:
        with pytest.raises(ValueError, match="no way"):
            Racetrack("\n".join(rows))


def test_the_optimum_of_the_books_left_track():
    env = Racetrack.load("book-left")
    best = solve(env, gamma=1)
    assert len(env.track.cells(".SF")) == 298
    assert [1 - best.v[s] for _, s in env.starts()] == pytest.approx([14, 13, 13, 13, 13, 13])
    assert round(1 - best.start_value, 4) == 13.1667


def test_on_the_books_right_track_eleven_starts_do_best_to_crash():
    env = Racetrack.load("book-right")
    best = solve(env, gamma=1)
    assert len(env.track.cells(".SF")) == 515
    assert round(1 - best.start_value, 4) == 13.4167
    assert sum(best.q[s][1, 0] == max(best.q[s].values()) for _, s in env.starts()) == 11
