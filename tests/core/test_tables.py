import copy
import pickle
from fractions import Fraction as F
from itertools import product
from math import inf, nan

import pytest

from tdref import TD0, TERMINAL, ActionValues, DoubleQLearning, Greedy, StateValues
from tdref.tables import TIED


def test_an_unwritten_entry_holds_the_initial_value():
    assert (StateValues()["A"], StateValues(7)["A"]) == (0, 7)
    assert (ActionValues("xy")["A"], ActionValues("xy", 7)["A"]) == (
        {"x": 0, "y": 0},
        {"x": 7, "y": 7},
    )


def test_tables_list_and_print_like_dicts():
    v, q = StateValues(), ActionValues(["x"])
    v["A"], q["A"] = 1, {"x": 2}
    assert (v[TERMINAL], q[TERMINAL].max) == (0, 0)
    assert (repr(v), repr(q)) == ("{'A': 1}", "{'A': {'x': 2}}")
    assert (len(v), list(v), "A" in v, "B" in v) == (1, ["A"], True, False)
    assert (v, q) == ({"A": 1}, {"A": {"x": 2}})


@pytest.mark.parametrize("actions", [["x", "y"], lambda state: {"A": ["x", "y"]}[state]])
def test_terminal_is_zero_and_cannot_be_set(actions):
    v, q = StateValues(5), ActionValues(actions, 5)
    assert (v[TERMINAL], q[TERMINAL]["x"], max(q[TERMINAL].values())) == (0, 0, 0)
    with pytest.raises(ValueError, match="TERMINAL"):
        v[TERMINAL] = 1
    with pytest.raises(ValueError, match="TERMINAL"):
        q[TERMINAL]["x"] = 1


def test_the_terminal_row_lists_the_actions_where_they_are_known():
    assert ActionValues("xy", 5)[TERMINAL] == {"x": 0, "y": 0}


def test_an_unknown_action_is_named_and_not_added():
    row = ActionValues(["x"])["A"]
    with pytest.raises(
        ValueError, match=r"^unknown action 'z' in state 'A', which offers \['x'\]$"
    ):
        row["z"] = 1
    assert row == {"x": 0}
    assert row.get("z") is None


@pytest.mark.parametrize("bad", [nan, inf, -inf, "3", None])
def test_only_finite_numbers_are_stored(bad):
    for table in StateValues(), ActionValues(["A"])["S"]:
        with pytest.raises(ValueError, match=repr(bad)):
            table["A"] = bad
        assert table["A"] == 0
    for make in StateValues, lambda initial: ActionValues("x", initial):
        with pytest.raises(ValueError, match=f"initial.*{bad!r}"):
            make(bad)


@pytest.mark.parametrize(("actions", "cause"), [([], "no actions"), (["x", "x"], "twice")])
def test_actions_must_exist_and_differ(actions, cause):
    with pytest.raises(ValueError, match=cause):
        ActionValues(actions)
    with pytest.raises(ValueError, match=f"'A' .*{cause}"):
        ActionValues(lambda state: actions)["A"]


def test_arrays_and_counts_are_not_taken_for_tables_and_actions():
    with pytest.raises(ValueError, match=r"range\(4\), not 3"):
        ActionValues(3)
    for table in [[1]], {0: [1]}:
        with pytest.raises(ValueError, match="a dict, not list"):
            ActionValues([0]).update(table)
    with pytest.raises(ValueError, match="a dict, not list"):
        Greedy().probabilities([1, 2])


def test_a_set_of_actions_gets_an_order_that_hashing_cannot_change():
    assert ActionValues(set("qwertyuiop"))["A"].actions == tuple("eiopqrtuwy")
    assert ActionValues(dict.fromkeys("zyx").keys())["A"].actions == tuple("zyx")


def test_a_row_always_knows_its_max_and_its_greedy_actions():
    """Every sequence of four writes of four values to three actions."""
    for writes in product(product("xyz", range(-1, 3)), repeat=4):
        row = ActionValues("xyz")["A"]
        for action, value in writes:
            row.store(action, value)
            best = tuple(a for a in "xyz" if row[a] == max(row.values()))
            assert (row.max, row.greedy) == (row[best[0]], best)
            assert row.leader == (best[0] if len(best) == 1 else TIED)


def test_the_double_mean_follows_both_tables_and_cannot_be_written():
    learner = DoubleQLearning("xy", alpha=1, gamma=1, initial=2)
    learner.q1["A"]["y"], learner.q2["A"]["y"] = 3, 4
    assert learner.q["A"] == {"x": 2, "y": F(7, 2)}
    assert learner.q["A"].greedy == ("y",)
    with pytest.raises(ValueError, match="q1 and q2"):
        learner.q["A"]["x"] = 1


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copied_learner_carries_on_alone(clone):
    original = DoubleQLearning("xy", alpha=1, gamma=1)
    original.update("A", "x", 4, TERMINAL, table=1)
    copied = clone(original)
    copied.update("A", "x", 2, TERMINAL, table=2)
    assert (original.q["A"]["x"], copied.q["A"]["x"], copied.q[TERMINAL].max) == (2, 3, 0)


@pytest.mark.parametrize("bad", [{"A": {"y": nan}}, {"A": {"z": 1}}, {TERMINAL: {"x": 1}}])
def test_a_refused_update_of_q_writes_nothing(bad):
    q = ActionValues("xy")
    with pytest.raises(ValueError):
        q.update({"B": {"x": 5}, **bad})
    assert q["B"]["x"] == 0


@pytest.mark.parametrize("bad", [{"A": nan}, {TERMINAL: 1}])
def test_a_refused_update_of_v_writes_nothing(bad):
    v = StateValues()
    with pytest.raises(ValueError):
        v.update({"B": 5, **bad})
    assert v["B"] == 0


def test_either_table_of_a_double_learner_refuses_an_unknown_action():
    learner = DoubleQLearning("xy", alpha=1, gamma=1)
    with pytest.raises(ValueError, match="unknown action 'z'"):
        learner.q1["A"]["z"] = 1


def test_no_update_moves_the_terminal_state():
    with pytest.raises(ValueError, match="TERMINAL is always 0"):
        TD0(alpha=1, gamma=1).update(TERMINAL, 1, "A")


def test_a_rational_of_another_type_stays_exact():
    class Ratio(F):
        pass

    assert StateValues(Ratio(1, 3))["A"] == F(1, 3)
