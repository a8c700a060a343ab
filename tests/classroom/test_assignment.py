"""Assignments, and the example in docs/examples/assignment as students and Gradescope run it."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.classroom.solutions import filled_in
from tests.classroom.support import EXAMPLES, RIGHT, write

ASSIGNMENT = EXAMPLES / "assignment"
STARTER = (ASSIGNMENT / "homework.py").read_text(encoding="utf-8")
SOLVED = filled_in(STARTER).replace(
    "    raise NotImplementedError\n", "    return dot(odds(values, epsilon), values)\n"
)
GRADED = ["--homework-gradescope", "out/results.json"]

posix_only = pytest.mark.skipif(os.name == "nt", reason="Gradescope's scripts are for Linux")


def scores(results_file):
    tests = json.loads(results_file.read_text(encoding="utf-8"))["tests"]
    return [(test["score"], test["max_score"]) for test in tests]


def autograder(folder, submission):
    """Gradescope's /autograder folder."""
    shutil.copytree(ASSIGNMENT, folder / "source")
    shutil.copy(ASSIGNMENT / "run_autograder", folder)
    return write(folder, {f"submission/{name}": text for name, text in submission.items()})


def test_plain_pytest_fails_the_starter_and_passes_a_solution(run_pytest, tmp_path):
    folder = shutil.copytree(ASSIGNMENT, tmp_path / "assignment")
    status, output = run_pytest(folder)
    assert (status, "3 failed" in output) == (1, True)
    assert output.count("[not-implemented]") >= 3
    assert "pytest_plugin" not in output

    status, output = run_pytest(write(folder, {"homework.py": SOLVED}))
    assert (status, "3 passed" in output) == (0, True), output


@posix_only
def test_the_autograder_grades_a_renamed_upload_and_ignores_its_pytest_settings(tmp_path):
    upload = {
        "hw/homework (1).py": SOLVED.replace("max(Q[s2])", "min(Q[s2])"),
        "conftest.py": "raise SystemExit",
        "pytest.ini": "[pytest]\naddopts = --collect-only",
    }
    autograder(tmp_path, upload)
    write(tmp_path, {"venv/bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'})
    (tmp_path / "venv/bin/python").chmod(0o755)
    subprocess.run(["bash", tmp_path / "run_autograder"], check=True)
    assert scores(tmp_path / "results/results.json") == [(4, 4), (0, 4), (2, 2)]


@posix_only
@pytest.mark.slow
def test_the_autograder_sets_itself_up_from_a_wheel(tmp_path):
    source = autograder(tmp_path, {"homework.py": SOLVED}) / "source"
    subprocess.run(["python3", "-m", "venv", tmp_path / "builder"], check=True)
    build = [tmp_path / "builder/bin/pip", "wheel", "--no-deps", "-w", source, EXAMPLES.parents[1]]
    for command in build, ["bash", source / "setup.sh"], ["bash", tmp_path / "run_autograder"]:
        subprocess.run(command, check=True)
    assert scores(tmp_path / "results/results.json") == [(4, 4), (4, 4), (2, 2)]


def test_a_run_that_is_cut_short_keeps_the_points_earned(run_pytest, tmp_path):
    tests = """
import os, pytest
@pytest.mark.points(2.5)
def test_right(check_homework): check_homework("hw.py", "q_learning")
def test_no_file(check_homework): check_homework("other.py", "q_learning")
def test_skipped(): pytest.skip()
def test_killed(): os._exit(9)
@pytest.mark.points(3)
def test_never_reached(): pass
"""
    run_pytest(write(tmp_path, {"test_it.py": tests, "hw.py": RIGHT}), *GRADED)
    assert scores(tmp_path / "out/results.json") == [(2.5, 2.5), (0, 1), (0, 1), (0, 1), (0, 3)]


def test_results_are_written_even_if_the_tests_do_not_load(run_pytest, tmp_path):
    run_pytest(write(tmp_path, {"test_it.py": "def ("}), *GRADED)
    results = json.loads((tmp_path / "out/results.json").read_text(encoding="utf-8"))
    assert results["score"] == 0
    assert "SyntaxError" in results["output"]
