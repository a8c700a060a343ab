"""Saved runs come back whole, damaged ones are refused, and no other file is ever replaced."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdref.envs import Racetrack
from tdref.racing import Settings, greedy_steps, load, race, save
from tests.racing.helper import BEND, LANE, exported

BEST = [[0, 0, 0, 0, 0, 1, -1], [0, 1, 0, 1, 0, 1, 0]]

# As release 0.1 writes it. Every later release must go on reading this.
VERSION_1 = """{"format": "tdref-race", "version": 1, "writer": "tdref", "rules": "lecture",
"track": ["S..F"], "training": {"settings": {"algorithm": "sarsa", "episodes": 1, "steps": null,
"alpha": 0.3, "epsilon": 0.1, "gamma": 1.0, "initial": -30.0, "n": null, "seed": 7}, "episodes": 1,
"finished": 1, "steps": 2, "mean_lengths": [2.0]}, "initial": -30.0,
"q": [[0, 0, 0, 0, 0, 1, -1.0], [0, 1, 0, 1, 0, 1, 0.0]]}"""


@pytest.fixture(scope="module")
def run():
    return race(Racetrack(BEND, "book"), Settings("n_step_sarsa", episodes=20, seed=0))


def loaded(data):
    Path("table.json").write_text(json.dumps(data))
    return load("table.json")


def test_a_run_comes_back_exactly(folder, run):
    save(run, "run.json")
    back = load("run.json", run.env.track)
    assert (back.table, back.training, back.env.rules.name) == (run.table, run.training, "book")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens(folder, encoding):
    Path("run.json").write_text(VERSION_1, encoding=encoding, newline="\r\n")
    run = load("run.json")
    assert (greedy_steps(run.env, run.table), run.training.settings.seed) == (2, 7)


def test_an_export_may_be_all_floats_and_list_states_that_cannot_occur(folder):
    dense = [[float(number) for number in entry] for entry in [*BEST, [0, 3, 3, 3, 0, 0, 5]]]
    run = loaded(exported(dense, track=["#####\n", "s  f#\n"][::-1]))
    assert (greedy_steps(run.env, run.table), run.training) == (2, None)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": "other"}, "not a saved run"),
        ({"version": 2}, "version 2"),
        ({"version": True}, '"version" cannot be True'),
        ({"rules": "mine"}, "'mine'"),
        ({"track": ["S..."]}, 'in "track", the track has no finish'),
        ({"track": [["S", "F"]]}, "list of strings"),
        ({"initial": float("nan")}, '"initial" must be a finite number'),
        ({"q": [[0, 0, 0, 0, 0, 1]]}, "entry 1 .* not seven finite numbers"),
        ({"q": [*BEST, [0, 0, 0, 0, 0, 0, float("-inf")]]}, "entry 3 .* not seven finite"),
        ({"q": [[0, 0, 0, 0, 0, 0, 10**400]]}, "not seven finite"),
        ({"q": [[0, 0.5, 0, 0, 0, 1, 0]]}, "fraction"),
        ({"q": [[1, 0, 0, 0, 0, 1, 0]]}, "outside the track"),
        ({"q": [[0, 0, -1, 0, 0, 1, 0]], "rules": "book"}, "vy or vx outside 0 to 4"),
        ({"q": [[0, 0, 0, 0, 0, 2, 0]]}, "dy or dx"),
        ({"q": BEST * 2}, "entry 3 .* repeats"),
        ({"training": {}}, '"settings" is missing'),
    ],
)
def test_a_damaged_table_is_refused_with_its_cause(folder, changes, message):
    with pytest.raises(ValueError, match=r"cannot load table\.json: .*" + message):
        loaded(exported(**changes))


@pytest.mark.parametrize(
    ("text", "message"), [(BEND, "is 1 × 4, and this 5 × 7"), ("SS.F", r"differ at cell \(0, 1\)")]
)
def test_another_track_is_refused(folder, text, message):
    loaded(exported())
    assert load("table.json", Racetrack(LANE.replace(".", " ")).track)
    with pytest.raises(ValueError, match="another track.*" + message):
        load("table.json", Racetrack(text).track)


class _MakesAFolder:
    def __reduce__(self):
        return os.mkdir, ("unpickled",)


@pytest.mark.parametrize(
    "contents",
    [pickle.dumps(_MakesAFolder()), b"[" * 100_000, b"", VERSION_1[:-9].encode()],
    ids=["pickle", "nested", "empty", "cut short"],
)
def test_what_is_not_json_is_refused_and_never_unpickled(folder, contents):
    Path("run.json").write_bytes(contents)
    with pytest.raises(ValueError, match="damaged, or is not JSON"):
        load("run.json")
    assert not Path("unpickled").exists()


def _places(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from _places(data[key])


ODD_VALUES = [None, True, -1, 0, 1.5, 10**400, 1e308, float("nan"), "", "\x1b[2J", [], [[]], {}]


def test_any_one_value_changed_or_removed_gives_a_run_or_a_clear_error(folder):
    refused = 0
    for place in range(len(list(_places(json.loads(VERSION_1))))):
        for value in [*ODD_VALUES, ...]:
            data = json.loads(VERSION_1)
            holder, key = list(_places(data))[place]
            holder[key] = value
            if value is ...:
                del holder[key]
            try:
                save(loaded(data), "again.json")
            except ValueError as error:
                assert str(error).startswith("cannot load") and str(error).isprintable()
                refused += 1
    assert refused > 400


@settings(max_examples=150)
@given(st.integers(0, len(VERSION_1)), st.integers(0, 9), st.binary(max_size=3))
def test_any_damage_to_the_bytes_gives_a_run_or_a_clear_error(tmp_path_factory, at, cut, patch):
    path, whole = tmp_path_factory.getbasetemp() / "fuzzed.json", VERSION_1.encode()
    path.write_bytes(whole[:at] + patch + whole[at + cut :])
    try:
        assert load(path).env.starts()
    except ValueError as error:
        assert str(error).startswith("cannot load")


def test_a_saved_run_or_an_empty_file_is_replaced(folder, run):
    Path("old.json").write_text(VERSION_1)
    Path("empty.json").touch()
    for name in "old.json", "empty.json":
        save(run, name)
        assert load(name).table == run.table


@pytest.mark.parametrize(
    "contents",
    ["my essay", "{}", json.dumps(exported(BEST)), VERSION_1.replace(": 1,", ": 12,", 1)],
)
def test_no_other_file_is_replaced(folder, run, contents):
    Path("mine.json").write_text(contents)
    with pytest.raises(OSError, match="not a saved run that tdref wrote"):
        save(run, "mine.json")
    assert Path("mine.json").read_text() == contents


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are POSIX's")
def test_a_link_and_a_private_mode_survive_a_save(folder, run):
    Path("run.json").write_text(VERSION_1)
    Path("run.json").chmod(0o600)
    Path("link.json").symlink_to("run.json")
    save(run, "link.json")
    assert Path("link.json").is_symlink() and load("run.json").table == run.table
    assert Path("run.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("call", ["fsync", "replace"])
@pytest.mark.parametrize("trouble", [KeyboardInterrupt, OSError])
def test_an_interrupted_save_leaves_the_old_file_and_no_litter(
    folder, run, monkeypatch, call, trouble
):
    def fail(*arguments):
        raise trouble

    Path("run.json").write_text(VERSION_1)
    before = sorted(os.listdir())
    monkeypatch.setattr(os, call, fail)
    with pytest.raises(trouble):
        save(run, "run.json")
    assert Path("run.json").read_text() == VERSION_1 and sorted(os.listdir()) == before


def test_a_process_that_dies_while_saving_leaves_the_old_file(folder):
    Path("run.json").write_text(VERSION_1)
    script = (
        "import os; from tdref.racing import load, save; os.fsync = lambda file: os._exit(9); "
        "save(load('run.json'), 'run.json')"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert Path("run.json").read_text() == VERSION_1
