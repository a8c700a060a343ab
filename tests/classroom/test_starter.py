"""`tdref starter`."""

import pytest

from tdref.homework import ALGORITHMS
from tests.classroom.solutions import filled_in
from tests.classroom.support import check, tdref


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_starter_is_unfinished_until_it_is_filled_in(capsys, tmp_path):
    assert tdref(capsys, "starter", *ALGORITHMS)[0] == 0
    _, results = check(capsys, "homework.py")
    assert [(r["algorithm"], r["mistakes"]) for r in results] == [
        (algorithm, ["not-implemented"]) for algorithm in ALGORITHMS
    ]

    homework = tmp_path / "homework.py"
    homework.write_text(filled_in(homework.read_text(encoding="ascii")), encoding="ascii")
    _, results = check(capsys, "homework.py", "--strict")
    assert [(r["algorithm"], r["verdict"]) for r in results] == [(a, "pass") for a in ALGORITHMS]


def test_a_function_can_be_given_a_name(capsys, tmp_path):
    tdref(capsys, "starter", "sarsa=train", "--out", "part1.py")
    assert "def train(env, " in (tmp_path / "part1.py").read_text(encoding="ascii")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["sarsa"], "homework.py exists already"),
        (["sarsar", "--out", "new.py"], "unknown algorithm"),
        (["sarsa=class", "--out", "new.py"], "cannot be the name"),
        (["sarsa=f", "td0=f", "--out", "new.py"], "two functions"),
        (["sarsa", "--out", "new.ipynb"], "must end in .py"),
    ],
)
def test_a_refusal_writes_nothing(capsys, tmp_path, words, cause):
    (tmp_path / "homework.py").write_text("a night's work")
    status, _, err = tdref(capsys, "starter", *words)
    assert status == 2
    assert cause in err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a night's work"]
