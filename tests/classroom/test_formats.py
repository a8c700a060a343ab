"""Whatever a student writes, it stays text."""

import csv
import io
import json

from hypothesis import given
from hypothesis import strategies as st

from tdref.homework import Expectation, Result
from tdref.homework.classroom.collating import ClassResults, Student
from tdref.homework.classroom.formats import as_csv, as_json, as_text
from tdref.homework.classroom.gradescope import as_gradescope, grades
from tdref.terminal.text import printable

pieces = [
    "=1+1",
    "+",
    "-",
    "@",
    " ",
    "\t",
    "\r",
    "\n",
    '"',
    ";",
    ",",
    "\0",
    "\x1b[2J",
    "\udc80",
    "γ",
]
texts = st.lists(st.sampled_from([*pieces, "\nPASS  Sarsa"]), max_size=5).map("".join) | st.text()


@st.composite
def classes(draw):
    result = Result(draw(texts), draw(texts), "sarsa", "fail", ("crashes",), (), draw(texts))
    return ClassResults([Student(draw(texts), [result])], {}, empty=False)


@given(classes())
def test_no_cell_is_a_formula_and_no_row_is_forged(checked):
    header, row = csv.reader(io.StringIO(printable(as_csv(checked, seed=7)), newline=""))
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
    cells = dict(zip(header, row, strict=True))
    assert (cells["verdict"], cells["mistakes"], cells["seed"]) == ("fail", "crashes", "7")


@given(classes())
def test_only_tdref_writes_at_the_left_margin(checked):
    lines = printable(as_text(checked, seed=7)).splitlines()
    first, last = [line for line in lines if line[:1].strip()]
    assert first.startswith("FAIL  Sarsa")
    assert last == "1 failed (seed 7)"


@given(classes())
def test_json_keeps_the_text_and_holds_no_control_character(checked):
    text = as_json(checked)
    assert printable(text) == text
    assert json.loads(text)["results"][0]["message"] == checked.results[0].message


def test_on_gradescope_an_expectation_is_worth_one_point_however_often_it_is_defined():
    results = [
        Result("hw.py", "sarsa", "sarsa", "fail"),
        Result("hw.py", "sarsa", "sarsa", "pass"),
        Result("hw.py", "td0", "td0", "pass"),
        Result("hw.py", "q", "q_learning", "unchecked"),
    ]
    checked = ClassResults([Student("ann", results)], {}, empty=False)
    expect = [Expectation(name) for name in ("sarsa", "td0", "q_learning")]
    tests = json.loads(as_gradescope(grades(checked, expect), ""))["tests"]
    assert [(test["score"], test["max_score"], test["status"]) for test in tests] == [
        (0, 1, "failed"),
        (1, 1, "passed"),
        (0, 1, "failed"),
    ]
