"""`tdref check`, from its arguments to its exit status."""

import csv
import io
import json
from pathlib import Path

import pytest

from tdref.homework.classroom import checking
from tests.classroom.support import EXAMPLES, RIGHT, UNCHECKABLE, WARNED, WRONG, check, tdref, write


def test_the_examples_get_the_verdicts_that_the_manual_promises(capsys):
    names = ["q_learning.py", "sarsa_with_a_mistake.py", "td0.ipynb"]
    status, results = check(capsys, *(EXAMPLES / name for name in names))
    assert status == 1
    assert {
        Path(r["file"]).name: (r["verdict"], r["mistakes"], r["warnings"]) for r in results
    } == {
        "q_learning.py": ("pass", [], []),
        "sarsa_with_a_mistake.py": ("fail", ["next-action-resampled"], []),
        "td0.ipynb": ("pass", [], []),
    }
    assert " ".join(results[0]) == "file entry algorithm verdict mistakes warnings message"


@pytest.mark.parametrize(
    ("source", "options", "status", "totals"),
    [
        (WARNED, ["--seed", "5"], 0, "1 passed (seed 5)"),
        (WARNED, ["--strict"], 1, "1 failed (seed 0)"),
        (RIGHT, ["--expect", "q_learning=learn"], 1, "1 failed (seed 0)"),
        (UNCHECKABLE, [], 3, "1 unchecked (seed 0)"),
    ],
    ids=["warned", "strict", "missing", "unchecked"],
)
def test_exit_status(capsys, tmp_path, source, options, status, totals):
    code, out, _ = tdref(capsys, "check", write(tmp_path, {"hw.py": source}) / "hw.py", *options)
    assert (code, out.splitlines()[-1]) == (status, totals)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere.py"], "no file or folder nowhere.py"),
        (["empty"], "nothing to check in empty"),
        (["hw.py"], "nothing to check in hw.py"),
        (["essay.pdf"], "essay.pdf is not a .py file"),
        (["hw.py", "--expect", "sarsar"], "unknown algorithm 'sarsar'"),
        (["hw.py", "--timeout", "nan"], "--timeout must be"),
    ],
)
def test_a_wrong_call_gets_one_line_and_gradescope_still_gets_results(
    capsys, tmp_path, monkeypatch, words, cause
):
    monkeypatch.chdir(write(tmp_path, {"empty/": "", "hw.py": "x = 1", "essay.pdf": ""}))
    status, out, err = tdref(capsys, "check", *words, "--format", "gradescope")
    assert (status, err.count("\n")) == (2, 1)
    assert cause in err
    assert json.loads(out) == {"score": 0, "output": err.strip(), "tests": []}


def test_a_class_as_csv(capsys, tmp_path):
    write(tmp_path, {"=ann/hw.py": RIGHT, "bo/hw.py": WRONG, "cy/": ""})
    status, out, err = tdref(capsys, "check", tmp_path, "--format", "csv")
    assert [
        (r["student"], r["verdict"], r["mistakes"]) for r in csv.DictReader(io.StringIO(out))
    ] == [
        ("'=ann", "pass", ""),
        ("bo", "fail", "next-action-resampled"),
        ("cy", "unchecked", ""),
    ]
    assert status == 1
    assert err.endswith("1 passed, 1 failed, 1 unchecked in 3 submissions (seed 0)\n")


def test_on_gradescope_the_folder_is_one_students(capsys, tmp_path):
    write(tmp_path, {"part1.py": RIGHT, "part2.py": WRONG})
    expect = ["--expect", "q_learning", "--expect", "sarsa"]
    _, out, _ = tdref(capsys, "check", tmp_path, *expect, "--format", "gradescope")
    passed, failed = json.loads(out)["tests"]
    assert " ".join(passed) == "name score max_score status output visibility"
    assert (passed["name"], passed["score"], failed["score"]) == ("Q-learning", 1, 0)
    assert "next-action-resampled" in failed["output"]


def test_a_fault_in_tdref_costs_only_that_file(capsys, tmp_path, monkeypatch):
    real = checking.check_submission
    monkeypatch.setattr(
        checking,
        "check_submission",
        lambda path, **options: 1 / 0 if path.stem == "ann" else real(path, **options),
    )
    _, results = check(capsys, write(tmp_path, {"ann.py": RIGHT, "bo.py": RIGHT}))
    assert [result["verdict"] for result in results] == ["unchecked", "pass"]


def test_a_canvas_download_imports_each_students_own_module(capsys, tmp_path):
    files = {}
    for student, factor in ("ann_11", 1), ("bo_12", 2):
        uses = RIGHT.replace("alpha * (", "alpha * FACTOR * (")
        files[f"{student}_501_hw.py"] = f"from tools import FACTOR\n{uses}"
        files[f"{student}_502_tools-1.py"] = f"FACTOR = {factor}"
    _, results = check(capsys, write(tmp_path, files))
    assert [result["verdict"] for result in results] == ["pass", "fail"]


def test_a_section_that_is_taken_for_one_student_is_pointed_out(capsys, tmp_path):
    files = {"one/ann/hw.py": RIGHT, "one/bo/hw.py": RIGHT, "cy.py": RIGHT}
    _, out, _ = tdref(capsys, "check", write(tmp_path, files))
    assert "Taken as one student: one, who has several hw.py." in out
