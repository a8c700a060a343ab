"""The two methods for linear equations, each on its own, and the race between them."""

import decimal
from fractions import Fraction as F
from random import Random

import pytest

from tdref.solvers import linear
from tdref.solvers.linear import System, eliminate, solve_system, sweep
from tdref.solvers.precision import EXACT, FLOAT, Imprecise, decimals
from tests.solvers.reference import gauss_jordan


def random_system(size, degree, leak):
    """A ring with shortcuts, in which states also stay put, and only the last one exits."""
    rng = Random(size)
    rows = []
    for state in range(size):
        targets = [(state + 1) % size, *rng.sample(range(size), degree)]
        rows.append({t: F(rng.randint(1, 3), 4 * len(targets)) for t in targets if t != state})
    return System(rows, [F(0)] * (size - 1) + [leak], [F(rng.randint(0, 5)) for _ in rows])


def truth(system):
    size = range(len(system.rows))
    moving = [out + sum(row.values()) for row, out, _ in zip(*system, strict=True)]
    matrix = [[moving[i] * (i == j) - system.rows[i].get(j, 0) for j in size] for i in size]
    return gauss_jordan(matrix, system.rewards)


def converted(system, precision):
    number = precision.number
    rows = [{target: number(p) for target, p in row.items()} for row in system.rows]
    return System(rows, list(map(number, system.exits)), list(map(number, system.rewards)))


def run(method):
    """The method's answer, and the work that it announced on the way."""
    announced = []
    while len(announced) < 1000:
        try:
            announced.append(next(method))
        except StopIteration as done:
            return done.value, announced
    pytest.fail("the method is still going")


@pytest.mark.parametrize("method", [eliminate, sweep])
@pytest.mark.parametrize("precision", [FLOAT, decimals(30)], ids=["float", "decimal"])
@pytest.mark.parametrize("leak", [F(1, 4), F(1, 10**40)])
def test_each_method_keeps_within_the_tolerance(method, precision, leak):
    system = random_system(9, 3, leak)
    with decimal.localcontext(precision.context()):
        given = converted(system, precision)
        values, _ = run(method(given, precision))
        assert given == converted(system, precision)
    for value, true in zip(values, truth(system), strict=True):
        assert abs(F(value) - true) <= F(precision.tolerance) * true


@pytest.mark.parametrize("method", [eliminate, sweep])
def test_floats_give_up_on_a_state_that_almost_never_moves(method):
    with pytest.raises(Imprecise):
        run(method(System([{1: 1e-320}, {0: 0.5}], [0.0, 0.5], [1e-320, 1.0]), FLOAT))


def test_sweeps_get_small_values_right_beside_large_ones():
    """Each state soon exits, and only the last pays, so the values fall off steeply from it."""
    size, stay = 12, F(1, 20)
    rows = [{t: stay for t in (s - 1, s + 1) if 0 <= t < size} for s in range(size)]
    system = System(rows, [1 - 2 * stay] * size, [F(0)] * (size - 1) + [F(1)])
    values, announced = run(sweep(converted(system, FLOAT), FLOAT))
    assert values == [pytest.approx(float(v), rel=1e-13, abs=0) for v in truth(system)]
    assert len(announced) < 30


def test_elimination_leaves_a_hub_until_last():
    spokes = range(1, 50)
    rows = [dict.fromkeys(spokes, 1 / 49), *({0: 0.5} for _ in spokes)]
    values, announced = run(eliminate(System(rows, [0] + [0.5] * 49, [0] + [1] * 49), FLOAT))
    assert values == pytest.approx([2] * 50)
    assert max(announced) < 100


def test_elimination_keeps_a_grid_sparse():
    """Row by row, a grid of side n costs about n⁴; cheapest first, it costs far less."""
    side = 20
    rows = [{} for _ in range(side**2)]
    for cell in range(side**2):
        for other in cell + side, cell + 1 if (cell + 1) % side else side**2:
            if other < side**2:
                rows[cell][other] = rows[other][cell] = 0.2
    _, announced = run(eliminate(System(rows, [0.2] * side**2, [1.0] * side**2), FLOAT))
    assert announced[-1] < side**4 / 2


def test_fractions_are_never_swept(monkeypatch):
    monkeypatch.delattr(linear, "sweep")
    system = random_system(5, 2, F(1, 4))
    assert solve_system(system, EXACT) == truth(system)


def test_sweeps_solve_what_is_too_tangled_to_eliminate(monkeypatch):
    system = converted(random_system(120, 8, F(1, 10**9)), FLOAT)
    values, announced = run(eliminate(system, FLOAT))
    monkeypatch.setattr(linear, "MAX_WORK", announced[-1] * 0.9)
    assert solve_system(system, FLOAT) == pytest.approx(values, rel=1e-12)


def test_elimination_solves_what_mixes_too_slowly_to_sweep():
    weak = 1e-30
    rows = [{1: 1.0}, {0: 1.0, 2: weak}, {3: 1.0}, {2: 1.0, 0: weak}]
    values = solve_system(System(rows, [0, 0, 0, weak], [1.0, 0, 0, 0]), FLOAT)
    assert values == pytest.approx([2e30, 2e30, 1e30, 1e30], rel=1e-12)


@pytest.mark.parametrize(("precision", "ending"), [(FLOAT, "minutes$"), (EXACT, "exact=False$")])
def test_too_much_work_is_refused(monkeypatch, precision, ending):
    monkeypatch.setattr(linear, "MAX_WORK", 20)
    with pytest.raises(ValueError, match=ending):
        solve_system(converted(random_system(9, 3, F(1, 4)), precision), precision)
