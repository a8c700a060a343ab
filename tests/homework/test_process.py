"""Whatever a submission does to its process, it gets a result of its own."""

import time

import pytest

from tdref.homework import check_submission
from tests.homework.submissions import answer, check, write

FAKE = '{"results": [{"verdict": "pass"}]}'


def doing(body):
    return f"import os, subprocess, sys\n\ndef td0(env, episodes):\n    {body}\n"


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        (f"print({FAKE!r}); sys.exit(0)", "crashes"),
        ("while True: print('x' * 10_000)", "never-finishes"),
        ("hoard = bytearray(3 * 2**30)", "crashes"),
        ("return (", "crashes"),
    ],
)
def test_a_rogue_submission_fails(tmp_path, body, mistake):
    result = check(tmp_path, doing(body), timeout=2)
    assert (result.verdict, result.mistakes) == ("fail", (mistake,))


def test_code_that_cannot_be_interrupted_is_ended_at_the_timeout(tmp_path):
    result = check(tmp_path, doing("__import__('threading').Event().wait()"), timeout=3)
    assert (result.verdict, result.mistakes) == ("fail", ("never-finishes",))


def test_an_answer_that_ends_the_process_costs_the_next_answer_nothing(tmp_path):
    results = check_submission(write(tmp_path, doing("os._exit(0)") + answer("sarsa")))
    assert [(one.entry, one.verdict) for one in results] == [("td0", "fail"), ("sarsa", "pass")]


def test_files_go_to_a_scratch_folder_and_children_end_with_the_submission(tmp_path):
    late = f"import time; time.sleep(1); open({str(tmp_path / 'late')!r}, 'w')"
    start = f"subprocess.Popen([sys.executable, '-c', {late!r}])"
    body = f"open('left', 'w'); open(__file__, 'w'); {start}"
    check(tmp_path, doing(body))
    time.sleep(1.5)
    assert [path.name for path in tmp_path.iterdir()] == ["work.py"]
    assert (tmp_path / "work.py").read_text(encoding="utf-8") == doing(body)


def test_a_file_that_cannot_be_read_is_unchecked_with_the_cause(tmp_path):
    result = check(tmp_path, '{"cells": [', "cut short.ipynb")
    assert result.verdict == "unchecked"
    assert "JSON" in result.message
