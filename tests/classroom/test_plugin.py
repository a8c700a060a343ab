"""`pytest --homework`."""

import re

import pytest

from tests.classroom.support import EXAMPLES, RIGHT, UNCHECKABLE, WARNED, WRONG, write

SARSA_AS_WELL = WRONG.replace("choice, random", "choice").replace("random()", "random.random()")
TRIPWIRE = "\nimport sys\nassert '_pytest' not in sys.modules, 'pytest imported this'\n"


def outcomes(output):
    return dict(re.findall(r"(?m)^(\S+::\S+) ([A-Z]+)", output))


def test_unasked_it_loads_nothing_of_the_checker(run_pytest, tmp_path):
    test = """
import sys
def test_modules():
    loaded = {m for m in sys.modules if m.startswith("tdref.")}
    assert loaded == {"tdref.lazy", "tdref.pytest_plugin"}
"""
    status, output = run_pytest(write(tmp_path, {"test_it.py": test}))
    assert status == 0, output


def test_each_algorithm_is_a_test_and_pytest_imports_no_students_file(run_pytest, tmp_path):
    files = {
        "test_both.py": WARNED + SARSA_AS_WELL + TRIPWIRE,
        "odd.py": UNCHECKABLE,
        "conftest.py": TRIPWIRE,
    }
    status, output = run_pytest(write(tmp_path, files), "--homework", ".", "-v")
    assert outcomes(output) == {
        "odd.py::q_learning": "UNCHECKED",
        "test_both.py::q_learning": "PASSED",
        "test_both.py::sarsa": "FAILED",
    }
    assert status == 1
    assert "2 failed, 1 passed" in output
    for shown in "next-action-resampled", "relies-on-terminal-row", "seed 0":
        assert shown in output
    assert "pytest_plugin" not in output


def test_in_the_checkout_it_runs_the_homework_alone(run_pytest):
    path = "docs/examples/q_learning.py"
    expect = ["--homework-expect", "q_learning", "--homework-expect", "td0"]
    _, output = run_pytest(EXAMPLES.parents[1], "--homework", path, *expect, "-v")
    assert outcomes(output) == {f"{path}::q_learning": "PASSED", f"{path}::td0": "FAILED"}


def test_further_files_are_homework_and_named_tests_still_run(run_pytest, tmp_path):
    files = {"a.py": RIGHT, "b.py": RIGHT + TRIPWIRE, "test_mine.py": "def test_it(): assert 1"}
    words = ["--homework", "a.py", "b.py", "test_mine.py", "-v"]
    status, output = run_pytest(write(tmp_path, files), *words)
    assert sorted(outcomes(output)) == [
        "a.py::q_learning",
        "b.py::q_learning",
        "test_mine.py::test_it",
    ]
    assert status == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--homework", "nowhere.py"], "no file or folder nowhere.py"),
        (["--homework", "."], "nothing to check"),
        (["--homework-expect", "sarsa"], "needs --homework"),
    ],
)
def test_a_wrong_call_is_a_usage_error(run_pytest, tmp_path, words, cause):
    status, output = run_pytest(tmp_path, *words)
    assert status == pytest.ExitCode.USAGE_ERROR
    assert cause in output
