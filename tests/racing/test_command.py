"""`tdref race`, as users call it."""

import json
import sys
from pathlib import Path

import pytest

from tdref.cli import race as command
from tests.racing.helper import exported, race, refusal, report

pytestmark = pytest.mark.usefixtures("folder")

QUICK = "bend.txt", "--episodes", 300, "--seed", 0
STAYS = [[0, 0, 0, 0, 0, 0, -1]]


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.setattr(command, "race", lambda *arguments: pytest.fail("training began"))


def test_the_text_says_what_the_json_says(capsys):
    data = report(capsys, *QUICK)
    status, text, errors = race(capsys, *QUICK)
    assert (status, errors, data["episodes"]) == (0, "", 300)
    assert data["optimal_steps"] <= data["greedy_steps"] < 2 * data["optimal_steps"]
    for figure in (
        f"Steps: {data['steps']:,}",
        f"Optimum:       {data['optimal_steps']:.4f}",
        f"Greedy policy: {data['greedy_steps']:.4f}",
        f"Never tried:   {data['untried_share']:.1%}",
        f"{data['mean_lengths'][-1]:.1f}",
        f"{max(data['start_values'][0]['q']):.2f}*",
    ):
        assert figure in text
    picture = text.split("\n\n")[2].splitlines()[1:]
    assert all(picture[row][column] in "ox" for row, column, _, _ in data["race"]["states"])


def test_each_option_reaches_the_run(capsys):
    chosen = {"algorithm": "n_step_sarsa", "steps": 50, "alpha": 0.7, "epsilon": 0.2}
    chosen |= {"gamma": 0.9, "initial": -5.0, "n": 2, "seed": 4}
    words = [word for name, value in chosen.items() for word in (f"--{name}", value)]
    data = report(capsys, "bend.txt", "--rules", "book", *words)
    assert (data["settings"], data["rules"], data["steps"]) == (
        chosen | {"episodes": None},
        "book",
        50,
    )


def test_an_option_that_does_nothing_is_pointed_out(capsys):
    _, _, errors = race(capsys, "lane.txt", "--steps", 9, "--n", 2)
    assert errors == "tdref: --n has no effect on double_q_learning\n"


@pytest.mark.parametrize(
    "words", ["--alpha 0", "--epsilon 2", "--gamma nan", "--initial 1e200", "--episodes 0", "--n 0"]
)
def test_a_bad_setting_is_named(capsys, no_training, words):
    assert words.split()[0][2:] in refusal(capsys, "bend.txt", *words.split())


def test_loading_repeats_the_report_under_the_files_rules(capsys, request):
    trained = report(capsys, *QUICK, "--rules", "book", "--save", "run.json")
    request.getfixturevalue("no_training")
    assert report(capsys, "bend.txt", "--load", "run.json") == trained
    assert "book's rules" in refusal(capsys, "bend.txt", "--load", "run.json", "--rules", "lecture")
    assert "another track" in refusal(capsys, "lane.txt", "--load", "run.json")
    assert "no such file" in refusal(capsys, "lane.txt", "--load", "nothing.json")


def test_a_policy_that_loops_is_reported_and_its_replay_ends(capsys):
    Path("stays.json").write_text(json.dumps(exported(STAYS)))
    data = report(capsys, "lane.txt", "--load", "stays.json", "--watch")
    assert (data["optimal_steps"], data["greedy_steps"], data["episodes"]) == (2, None, 0)
    _, text, _ = race(capsys, "lane.txt", "--load", "stays.json", "--watch")
    assert "may never finish" in text and text.endswith("caught in a loop after 1 step\nC..F\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--save bend.txt", "not a saved run that tdref wrote"),
        ("--save missing/run.json", "folder does not exist"),
        ("--save .", "it is a folder"),
        ("--heatmap photo.png", "not a heat map that tdref wrote"),
        ("--heatmap missing/map.gif", "folder does not exist"),
        ("--heatmap map.jpg", ".png"),
        ("--save map.png --heatmap ./map.png", "both"),
    ],
)
def test_outputs_are_checked_before_training(capsys, folder, no_training, words, message):
    Path("photo.png").write_bytes(b"\x89PNG\r\n\x1a\n a holiday")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert message in refusal(capsys, "bend.txt", *words.split())
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_file_that_appears_during_training_is_kept(capsys, monkeypatch):
    def train_and_write(*arguments, train=command.race):
        Path("run.json").write_text("notes")
        return train(*arguments)

    monkeypatch.setattr(command, "race", train_and_write)
    assert "not a saved run" in refusal(capsys, "lane.txt", "--steps", 9, "--save", "run.json")
    assert Path("run.json").read_text() == "notes"


def test_a_missing_extra_is_named_before_training(capsys, no_training, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert "[plot]" in refusal(capsys, "bend.txt", "--heatmap", "map.png")


def test_progress_goes_to_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("tdref.cli.progress._SECONDS_BETWEEN_DRAWS", 0)
    _, out, errors = race(capsys, *QUICK, "--format", "json")
    assert "/300" in errors and "mean length" in errors and json.loads(out)["episodes"] == 300
