"""The saved format: versioned JSON with the track, the rules, the settings and the table."""

import json
import os
import re
import reprlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tdref.arithmetic import Real
from tdref.envs.racetrack import ACTIONS, Action, Racetrack, State
from tdref.envs.racetrack_grid import Track
from tdref.files import OutputFile
from tdref.racing.run import Run, Training
from tdref.racing.settings import LARGEST_NUMBER, Settings
from tdref.racing.table import Table

FORMAT = "tdref-race"
VERSION = 1
MAX_FILE_BYTES = 300_000_000

# A table that someone exported is in our format, but is not ours to replace.
_HEADER = {"format": FORMAT, "version": VERSION, "writer": "tdref"}
_SIGNATURE = re.compile(
    rb"\s*".join(map(re.escape, [b"{", *json.dumps(_HEADER)[1:-1].encode().split()]))
)

_NUMBER, _NOTHING = (int, float), type(None)
_SETTINGS: dict[str, tuple[type, ...]] = {
    "algorithm": (str,),
    "episodes": (int, _NOTHING),
    "steps": (int, _NOTHING),
    "alpha": (*_NUMBER, _NOTHING),
    "epsilon": _NUMBER,
    "gamma": _NUMBER,
    "initial": _NUMBER,
    "n": (int, _NOTHING),
    "seed": (int,),
}


def saved_file(path: str | os.PathLike[str]) -> OutputFile:
    """Where a run is to be saved; call `check()` on it before training."""
    return OutputFile(Path(path), "a saved run", _SIGNATURE)


def save(run: Run, path: str | os.PathLike[str]) -> None:
    """Write a run in one piece. Only an earlier saved run is ever replaced."""
    entries = [
        [*state, *action, float(value)]
        for state, row in sorted(run.table.tried.items())
        for action, value in sorted(row.items())
    ]
    parts = {key: json.dumps(value) for key, value in _HEADER.items()} | {
        "rules": json.dumps(run.env.rules.name),
        "track": json.dumps(run.env.track.rows, indent=1),
        "training": json.dumps(run.training and asdict(run.training), default=float),
        "initial": json.dumps(float(run.table.initial)),
        "q": json.dumps(entries, allow_nan=False).replace("], [", "],\n ["),
    }
    text = "{\n" + ",\n".join(f'"{key}": {part}' for key, part in parts.items()) + "\n}\n"
    saved_file(path).write(text.encode())


def load(path: str | os.PathLike[str], track: Track | None = None) -> Run:
    """Read a saved run or an exported table; with `track`, refuse one for any other track."""
    try:
        data = _read_json(Path(path))
        _check_format(data)
        env = _racetrack(data)
        if track is not None and env.track != track:
            raise ValueError(f"it was saved on another track: {_difference(env.track, track)}")
        table = Table(_tried(_field(data, "q", list), env), _number(data, "initial"))
        return Run(env, table, None if data.get("training") is None else _training(data))
    except ValueError as error:
        raise ValueError(f"cannot load {path}: {error}") from None


def _read_json(path: Path) -> Any:
    if not path.is_file():
        raise ValueError("it is not a file" if path.exists() else "there is no such file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"it is too large: the limit is {MAX_FILE_BYTES:,} bytes")
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is damaged, or is not JSON ({error})") from None


def _check_format(data: Any) -> None:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f'it is not a saved run, which has "format": "{FORMAT}"')
    if (version := _field(data, "version", int)) != VERSION:
        raise ValueError(f"it is in version {version} of the format; this tdref reads {VERSION}")


def _field(data: dict[str, Any], key: str, *kinds: type) -> Any:
    if key not in data:
        raise ValueError(f'"{key}" is missing')
    if type(data[key]) not in kinds:
        raise ValueError(f'"{key}" cannot be {reprlib.repr(data[key])}')
    return data[key]


def _are_numbers(values: list[Any]) -> bool:
    return all(type(value) in _NUMBER and abs(value) <= LARGEST_NUMBER for value in values)


def _number(data: dict[str, Any], key: str) -> float:
    if not _are_numbers([_field(data, key, *_NUMBER)]):
        raise ValueError(f'"{key}" must be a finite number, at most {LARGEST_NUMBER} in size')
    return float(data[key])


def _racetrack(data: dict[str, Any]) -> Racetrack:
    rows, rules = _field(data, "track", list), _field(data, "rules", str)
    if not all(isinstance(row, str) for row in rows):
        raise ValueError('"track" must be a list of strings, one for each row')
    try:
        track = Track.parse("\n".join(row.rstrip("\r\n") for row in rows) + "\n")
    except ValueError as error:
        raise ValueError(f'in "track", {error}') from None
    return Racetrack(track, rules)


def _difference(saved: Track, given: Track) -> str:
    if (saved.height, saved.width) != (given.height, given.width):
        return (
            f"that one is {saved.height} × {saved.width}, and this {given.height} × {given.width}"
        )
    cells = ((row, column) for row in range(saved.height) for column in range(saved.width))
    return f"they differ at cell {next(c for c in cells if saved.at(*c) != given.at(*c))}"


def _tried(entries: list[Any], env: Racetrack) -> dict[State, dict[Action, Real]]:
    rows, columns, speeds = range(env.track.height), range(env.track.width), env.rules.components
    tried: dict[State, dict[Action, Real]] = {}
    for number, entry in enumerate(entries, 1):
        if not (isinstance(entry, list) and len(entry) == 7 and _are_numbers(entry)):
            problem = "is not seven finite numbers: row, column, vy, vx, dy, dx, value"
            raise _bad_entry(number, entry, problem)
        row, column, vy, vx, dy, dx = whole = [int(index) for index in entry[:6]]
        if whole != entry[:6]:
            raise _bad_entry(number, entry, "has a fraction before its last number")
        if row not in rows or column not in columns:
            raise _bad_entry(number, entry, "lies outside the track")
        if vy not in speeds or vx not in speeds:
            raise _bad_entry(number, entry, f"has vy or vx outside {speeds[0]} to {speeds[-1]}")
        if (dy, dx) not in ACTIONS:
            raise _bad_entry(number, entry, "has dy or dx outside -1 to 1")
        values = tried.setdefault((row, column, vy, vx), {})
        if (dy, dx) in values:
            raise _bad_entry(number, entry, "repeats an earlier state and action")
        values[dy, dx] = float(entry[6])
    return tried


def _bad_entry(number: int, entry: Any, problem: str) -> ValueError:
    shown = reprlib.Repr()
    shown.maxlist = 8
    return ValueError(f'entry {number} of "q", {shown.repr(entry)}, {problem}')


def _training(data: dict[str, Any]) -> Training:
    training = _field(data, "training", dict)
    given = _field(training, "settings", dict)
    settings = Settings(**{key: _field(given, key, *kinds) for key, kinds in _SETTINGS.items()})
    episodes, finished, steps = (
        _field(training, k, int) for k in ("episodes", "finished", "steps")
    )
    if not 0 <= finished <= episodes <= steps:
        raise ValueError('the counts in "training" contradict each other')
    if not _are_numbers(means := _field(training, "mean_lengths", list)):
        raise ValueError('"mean_lengths" must be a list of finite numbers')
    return Training(settings, episodes, finished, steps, means)
