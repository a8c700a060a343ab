"""The child's reply: lines of JSON, read back with every type and range checked."""

import json
from dataclasses import dataclass, is_dataclass
from functools import cache
from math import isfinite
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from tdref.homework.algorithms import ALGORITHMS
from tdref.homework.recording import Recording, Run, Subject

MAX_BYTES = 64_000_000
_MAX_SIZE = 64


@dataclass
class Reply:
    """The subjects, if the child got as far as finding them, and a recording for each one done."""

    subjects: list[Subject] | None
    recordings: list[Recording]


def encode(part: list[Subject] | Recording) -> str:
    """Write one line of a reply: first the subjects, then their recordings."""
    return json.dumps(part, default=vars) + "\n"


def decode(data: bytes) -> Reply:
    """Read a reply as far as it is well formed."""
    reply = Reply(None, [])
    try:
        for line in data.splitlines():
            if reply.subjects is None:
                reply.subjects = [_check_subject(s) for s in _read(list[Subject], json.loads(line))]
            elif len(reply.recordings) < len(reply.subjects):
                recording = _read(Recording, json.loads(line))
                for run in recording.runs:
                    _check_run(run)
                reply.recordings.append(recording)
    except (ValueError, TypeError, RecursionError):
        pass
    return reply


def _read(kind: Any, value: Any) -> Any:
    return _reader(kind)(value)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("malformed reply")


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise ValueError("malformed reply")
    return value


@cache
def _reader(kind: Any) -> Any:
    """Make the function that turns JSON into the annotated type `kind`, or raises."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Literal:
        return lambda value: inner[inner.index(value)]
    if origin is UnionType:
        present = _reader(next(one for one in inner if one is not NoneType))
        return lambda value: None if value is None else present(value)
    if origin is list:
        item = _reader(inner[0])
        return lambda value: [item(one) for one in _exactly(list, value)]
    if origin is dict:
        entry = _reader(inner[1])
        return lambda value: {key: entry(one) for key, one in _exactly(dict, value).items()}
    if is_dataclass(kind):
        named = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
        build: Any = kind

        def read_object(value: Any) -> Any:
            _require(_exactly(dict, value).keys() == named.keys())
            return build(**{name: read(value[name]) for name, read in named.items()})

        return read_object
    if origin is tuple or issubclass(kind, tuple):
        parts = [_reader(one) for one in inner or get_type_hints(kind).values()]
        make = tuple if origin else kind._make
        return lambda value: make(
            [read(one) for read, one in zip(parts, _exactly(list, value), strict=True)]
        )
    return lambda value: _exactly(kind, value)


def _check_subject(subject: Subject) -> Subject:
    _require(all(claim in ALGORITHMS for claim in subject.claims))
    return subject


def _check_run(run: Run) -> None:
    _require(2 <= run.n_states <= _MAX_SIZE and 1 <= run.n_actions <= _MAX_SIZE)
    states, actions, times = range(run.n_states), range(run.n_actions), range(len(run.steps) + 1)
    _require(len(run.state_names) == len(states) and len(run.action_names) == len(actions))
    _require(run.rates.keys() == {"alpha", "gamma", "epsilon"})
    _require(all(0 < rate < 1 for rate in run.rates.values()))
    for step in run.steps:
        _require(step.state in states and step.next_state in states and step.action in actions)
        _require(isfinite(step.reward))
    for table in run.tables:
        _require(table.width in (1, run.n_actions))
        entries = range(run.n_states * table.width)
        _require(all(time in times and entry in entries for time, entry, _ in table.writes))
    for values in run.series.values():
        _require(len(values) == len(times) and all(0 <= value <= 1 for value in values))
    for matrix in run.policies.values():
        _require(len(matrix) == len(states) and all(len(row) == len(actions) for row in matrix))
        _require(all(0 <= p <= 1 for row in matrix for p in row))
