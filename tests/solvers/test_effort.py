"""The solvers take few evaluations, in floats where floats will do. These count; none times."""

from fractions import Fraction as F
from math import inf
from random import Random

import pytest

from tdref import TERMINAL, Uniform, evaluate, solve
from tdref.envs import CliffWalking, WindyGridworld
from tdref.solvers import improvement, loops, problem
from tdref.solvers.precision import FLOAT
from tests.solvers.builders import certain, close, corridor


def count_calls(monkeypatch, module, name):
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: calls.append(args) or original(*args))
    return calls


@pytest.fixture
def evaluations(monkeypatch):
    """The arguments of each policy evaluation; leaving floats is a failure."""
    calls = count_calls(monkeypatch, improvement, "evaluate_choices")
    yield calls
    assert all(graph.precision is FLOAT for graph, _ in calls)


def test_a_policy_is_evaluated_once(evaluations):
    evaluate(CliffWalking(), Uniform(), gamma=1)
    assert len(evaluations) == 1


@pytest.mark.parametrize("gamma", [1, 0.9])
def test_the_first_policy_takes_the_shortest_way(evaluations, gamma):
    solve(WindyGridworld(moves=8), gamma=gamma)
    assert len(evaluations) == 2  # and one more to bound what the ties could hide


def test_the_first_policy_takes_the_likely_way(evaluations):
    def actions(state, ahead):
        return {p: [(p, -1, ahead), (1 - p, -1, max(state - 1, 0))] for p in (0.01, 0.9, 0.02)}

    solve(corridor(100, actions), gamma=1)
    assert len(evaluations) == 1


@pytest.mark.parametrize(("slip", "gamma"), [(0, 1), (0, 0.999), (0.001, 1)])
def test_news_of_a_far_prize_travels_in_one_round(evaluations, slip, gamma):
    def actions(state, ahead):
        on = [(1 - slip, 10**4 if ahead is TERMINAL else -1, ahead)]
        if slip:
            on = [((1 - slip) / 2, *on[0][1:])] * 2 + [(slip, -1, TERMINAL)]
        return {"quit": [(1, 5, TERMINAL)], "on": on}

    assert solve(corridor(100, actions), gamma=gamma).start_value > 8000
    assert len(evaluations) == 2


def test_news_fades_with_the_discount(evaluations):
    def actions(state, ahead):
        return {"quit": [(1, 1, TERMINAL)], "on": [(1, 100 * (ahead is TERMINAL), ahead)]}

    assert solve(corridor(20, actions), gamma=0.5).v[13] == 100 / 64
    assert len(evaluations) == 2


def test_shortest_paths_take_one_round(evaluations):
    rng = Random(0)

    def actions(state, ahead):
        moves = {i: [(1, -rng.random(), rng.randrange(100))] for i in range(3)}
        return {"quit": [(1, -100, TERMINAL)], "end": [(1, -99 * rng.random(), TERMINAL)], **moves}

    solve(corridor(100, actions), gamma=1)
    assert len(evaluations) == 2


def test_policy_iteration_that_goes_in_circles_is_stopped(monkeypatch):
    rounds = iter(range(100))
    monkeypatch.setattr(improvement, "_improve", lambda *args: next(rounds) >= 0)
    with pytest.raises(ValueError, match="rounding could spoil"):
        solve(certain(A={0: (1, TERMINAL)}), gamma=1)


def test_waiting_does_not_make_traps_or_free_loops_quadratic(monkeypatch):
    def gambler(cost):
        def actions(state, ahead):
            bet = [(F(1, 2), cost, state - 1), (F(1, 2), cost + (ahead is TERMINAL), ahead)]
            wait = {"wait": [(1, cost, state)]}
            return {**wait, "bet": bet} if state else wait

        return corridor(50, actions)

    cuts = count_calls(monkeypatch, problem, "cut_off")
    assert set(solve(gambler(-2), gamma=1).v.values()) == {-inf}
    assert len(cuts) == 1
    searches = count_calls(monkeypatch, loops, "strong_components")
    assert solve(gambler(0), gamma=1).v[10] == close(F(1, 5))
    assert len(searches) <= 2


def test_fractions_are_not_needed_where_no_loop_both_gains_and_loses(evaluations, monkeypatch):
    checks = count_calls(monkeypatch, problem, "refuse_loops_that_do_not_lose")
    env = certain(
        A={"wait": (-1, "A"), "on": (1, "B")},
        B={"on": (0, "C"), "out": (1, "D")},
        C={"back": (-1, "B")},
        D={"wait": (-1, "D")},
    )
    assert solve(env, gamma=1).start_value == -inf
    with pytest.raises(ValueError, match="unbounded"):
        solve(certain(A={"on": (1, "B")}, B={"back": (0, "A"), "wait": (-1, "B")}), gamma=1)
    assert not checks
