"""Look at the submission's variables before each step, and keep the history of its tables."""

import sys
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from math import isfinite
from types import FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from tdref.homework.driving.layouts import Layout
from tdref.homework.driving.tables import is_array, read_table
from tdref.homework.recording import Run, Table
from tdref.homework.roles import RATES, TABLES, role_of

_DEPTH = 3
_MAX_TRACKS = 24
_MAX_PARTS = 60


@dataclass(eq=False)
class _Track:
    """One variable's table, followed when the variable is given a new object."""

    path: str
    holder: Any
    tables: dict[str, Table] = field(default_factory=dict)
    latest: dict[str, list[Any]] = field(default_factory=dict)
    broken: bool = False


def _kind(value: Any) -> str:
    of: Any = type(value)
    return _kind_of(of)


@cache
def _kind_of(of: type) -> str:
    if issubclass(of, (float, int)) or of.__name__.startswith("float"):
        return "skip" if of is bool else "number"
    if issubclass(of, (dict, list)) or of.__name__ in ("ndarray", "matrix", "Tensor", "DataFrame"):
        return "container"
    if issubclass(of, tuple):
        return "tuple"
    plumbing = issubclass(of, (type, ModuleType, FunctionType, MethodType, str, BaseException))
    library = str(of.__module__).partition(".")[0] in ("tdref", "numpy", "random", "builtins")
    return "skip" if plumbing or library else "object"


def _last_name(path: str) -> str:
    return path.rpartition(".")[2]


class Watcher:
    """Sees the variables of the calling code, the globals in `names`, and the `roots`."""

    def __init__(self, run: Run, layout: Layout, names: set[str]) -> None:
        self._run, self._layout, self._names = run, layout, sorted(names)
        self.roots: dict[str, Any] = {}
        self.namespaces: list[dict[str, Any]] = []
        self.boundary: FrameType | None = None
        self._frames: list[FrameType] = []
        self._sites: dict[Any, int] = {}
        self._tracks: dict[str, _Track] = {}
        self._numbers: dict[str, dict[int, float]] = {}

    def look(self) -> int:
        """Record what has changed; return a number for the place that `step` was called from."""
        frames: list[FrameType] = []
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame is not self.boundary:
            if not str(frame.f_globals.get("__name__")).startswith("tdref.homework"):
                frames.append(frame)
            frame = frame.f_back
        self._frames = frames[::-1]
        self._record()
        site = tuple((id(one.f_code), one.f_lineno) for one in frames)
        return self._sites.setdefault(site, len(self._sites))

    def lowest_row(self, state: int) -> list[float]:
        """Give a state's action values at the last look, from the table that has the lowest."""
        width = self._run.n_actions
        rows = (
            [float(one or 0) for one in track.latest[key][state * width : (state + 1) * width]]
            for track in self._tracks.values()
            for key, table in track.tables.items()
            if table.width == width
        )
        finite = (row for row in rows if all(map(isfinite, row)))
        return min(finite, key=min, default=[0.0] * width)

    def finish(self, result: Any, final_look: bool) -> list[float]:
        """Put the tables and series into the run; return the constants that were seen."""
        returned: dict[int, tuple[str, Any]] = {}
        if final_look:
            self._visit("result", result, 0, returned, set())
            self._record()
            self._follow(returned)
        for track in self._tracks.values():
            for table in () if track.broken else track.tables.values():
                table.returned = id(track.holder) in returned
                self._run.tables.append(table)
        return self._finish_series()

    def variables(self) -> list[tuple[str, Any]]:
        """Give the variables and attributes that the code had at its last step."""
        scopes = [frame.f_locals for frame in self._frames if frame.f_locals is not frame.f_globals]
        owners = [v for s in (*scopes, self.roots) for v in s.values() if _kind(v) == "object"]
        found = [pair for scope in scopes for pair in scope.items()]
        found += [(n, getattr(o, n, None)) for o in owners for n in self._names if role_of(n)]
        return found + [(n, one[n]) for one in self.namespaces for n in self._names if n in one]

    def _record(self) -> None:
        found: dict[int, tuple[str, Any]] = {}
        seen: set[int] = set()
        for frame in self._frames:
            if frame.f_locals is not frame.f_globals:
                for name, value in frame.f_locals.items():
                    self._visit(f"{frame.f_code.co_name}.{name}", value, 0, found, seen)
        for name, value in self.roots.items():
            self._visit(name, value, 0, found, seen)
        for number, namespace in enumerate(self.namespaces):
            for name in self._names:
                if name in namespace:
                    self._visit(f"{number}.{name}", namespace[name], 0, found, seen)
        self._follow(found)

    def _visit(
        self, path: str, value: Any, depth: int, found: dict[int, tuple[str, Any]], seen: set[int]
    ) -> None:
        kind = _kind(value)
        if kind == "number":
            if 0 <= value <= 1 and (
                not isinstance(value, int) or role_of(_last_name(path)) in RATES
            ):
                self._numbers.setdefault(path, {})[len(self._run.steps)] = float(value)
        elif kind != "skip" and id(value) not in seen:
            seen.add(id(value))
            if kind == "container":
                found[id(value)] = path, value
            if depth < _DEPTH:
                for name, part in _parts(value, kind):
                    self._visit(f"{path}.{name}", part, depth + 1, found, seen)

    def _follow(self, found: dict[int, tuple[str, Any]]) -> None:
        held = {id(track.holder) for track in self._tracks.values()}
        for key, (path, value) in found.items():
            if key in held:
                continue
            if path in self._tracks:
                self._tracks[path].holder = value
            elif len(self._tracks) < _MAX_TRACKS and self._read(path, value):
                self._tracks[path] = _Track(path, value)
        for track in self._tracks.values():
            if not track.broken:
                self._update(track)

    def _read(self, path: str, value: Any) -> Any:
        return read_table(value, self._layout, role_of(_last_name(path)) in TABLES)

    def _update(self, track: _Track) -> None:
        readings = self._read(track.path, track.holder)
        if not readings:
            track.broken = len(track.holder) > 0 and role_of(_last_name(track.path)) not in TABLES
        time = len(self._run.steps)
        for view, width, values, shares_rows in readings:
            key = f"{view} {width}"
            if key not in track.tables:
                name = _shown_name(track.path) + (view if view.startswith("[") else "")
                track.tables[key], track.latest[key] = Table(name, width), [None] * len(values)
            table, latest = track.tables[key], track.latest[key]
            table.shares_rows |= shares_rows
            if values != latest:
                table.writes += [
                    (time, entry, float(new))
                    for entry, (old, new) in enumerate(zip(latest, values, strict=True))
                    if new != old and new is not None and (new == new or old == old)
                ]
                track.latest[key] = values

    def _finish_series(self) -> list[float]:
        constants = []
        for path, seen in self._numbers.items():
            values = [next(iter(seen.values()))]
            for time in range(len(self._run.steps) + 1):
                values.append(seen.get(time, values[-1]))
            falls = all(later <= earlier for earlier, later in pairwise(values))
            if falls and values[0] == values[-1]:
                constants.append(values[0])
            decays = falls and len(set(values)) > 2
            if decays or role_of(_last_name(path)) in RATES:
                self._run.series[path] = values[1:]
        return constants


def _shown_name(path: str) -> str:
    *owners, name = path.split(".")
    return f"{owners[-1]}[{name}]" if name.isdigit() else name


def _parts(value: Any, kind: str) -> Any:
    """Give the named parts of an object, a dict of settings, or a short list of tables."""
    if kind == "object":
        slots = getattr(type(value), "__slots__", ())
        parts = [(name, getattr(value, name, None)) for name in slots]
        return [*getattr(value, "__dict__", {}).items(), *parts][:_MAX_PARTS]
    if isinstance(value, dict):
        settings = 0 < len(value) <= _MAX_PARTS and isinstance(next(iter(value)), str)
        pair = len(value) == 2 and all(
            isinstance(one, dict) or is_array(one) for one in value.values()
        )
        return list(value.items()) if settings or pair else ()
    if isinstance(value, (list, tuple)) and len(value) <= (8 if kind == "tuple" else 2):
        return [(i, part) for i, part in enumerate(value) if _kind(part) in ("container", "object")]
    return ()
