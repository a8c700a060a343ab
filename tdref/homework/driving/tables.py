"""Read a table of values out of whatever holds it, by its shape, without changing it."""

from collections.abc import Callable, Iterator, Sequence
from numbers import Real
from typing import Any, NamedTuple

from tdref.homework.driving.layouts import Layout
from tdref.homework.recording import EPISODES

_ARRAYS = ("ndarray", "matrix", "Tensor")


class Reading(NamedTuple):
    """One way to see an object as a table: state by state, with None for an absent entry."""

    view: str
    width: int
    values: list[Any]
    shares_rows: bool = False


class Lookup(dict[Any, Any]):
    """A table that can be read only through a function of the state, or of state and action."""

    def __init__(self, function: Callable[..., Any], by_action: bool) -> None:
        self._function, self._by_action = function, by_action

    def readings(self, layout: Layout) -> Iterator[Reading]:
        """Ask for every entry."""
        actions = [(action,) for action in layout.actions] if self._by_action else [()]
        values = [self._ask(state, *action) for state in layout.states for action in actions]
        if _are_entries(values):
            yield Reading("asked", len(actions), values)

    def _ask(self, *entry: Any) -> Any:
        try:
            return self._function(*entry)
        except (LookupError, ArithmeticError):
            return None


def is_array(value: Any) -> bool:
    """Whether this is a NumPy array or the like; NumPy itself is never imported for it."""
    return type(value).__name__ in _ARRAYS


def is_number(value: Any) -> bool:
    """Whether this is a real number, and not a flag."""
    return isinstance(value, float) or (isinstance(value, Real) and not isinstance(value, bool))


def read_table(table: Any, layout: Layout, named: bool) -> list[Reading]:
    """Give each reading that fits. Only a table `named` as one may have room for more states."""
    if isinstance(table, Lookup):
        found = table.readings(layout)
    elif isinstance(table, dict):
        found = _dict_readings(table, layout)
    elif is_array(table):
        found = _array_readings(table, layout, named)
    elif isinstance(table, list):
        found = _list_readings(table, layout, named)
    elif type(table).__name__ == "DataFrame":
        found = _dict_readings(table.to_dict("index") if table.index.is_unique else {}, layout)
    else:
        return []
    return list(found)


def _dict_readings(table: dict[Any, Any], layout: Layout) -> Iterator[Reading]:
    if not table:
        return
    get, actions, sample = dict.get, layout.actions, next(reversed(table))
    for number, keys in enumerate(layout.keyings):
        if isinstance(keys[0], str) != isinstance(sample, str) and not isinstance(sample, tuple):
            continue
        yield from _of_rows(f"rows{number}", [get(table, key) for key in keys], layout)
        if isinstance(sample, tuple):
            values = [get(table, (key, action)) for key in keys for action in actions]
            if layout.grid and number == 0 and not any(value is not None for value in values):
                values = [get(table, (*key, action)) for key in keys for action in actions]
            if _are_entries(values):
                yield Reading(f"pairs{number}", len(actions), values)
    if layout.columns and not is_number(get(table, sample)):  # a number's key is (state, action)
        rows = [get(table, divmod(cell, layout.columns)) for cell in layout.cells]
        yield from _of_rows("unravelled", rows, layout)


def _list_readings(table: list[Any], layout: Layout, named: bool) -> Iterator[Reading]:
    if not table:
        return
    if layout.cells and len(table) > max(layout.cells) and (named or len(table) == layout.size):
        yield from _of_rows("rows", [table[cell] for cell in layout.cells], layout)
    width = len(layout.actions)
    if named and layout.cells and width > 1 and len(table) == layout.size * width:
        rows = [table[cell * width : (cell + 1) * width] for cell in layout.cells]
        yield from _of_rows("flat", rows, layout)
    if len(layout.grid) == 2 and isinstance(table[0], list):
        try:
            yield from _of_rows("grid", [table[r][c] for r, c in layout.states], layout)
        except (LookupError, TypeError):
            return


def _array_readings(table: Any, layout: Layout, named: bool) -> Iterator[Reading]:
    shape, width, cells = tuple(table.shape), len(layout.actions), layout.cells
    views: dict[str, Any] = {}
    if cells and shape:
        if shape == (layout.size * width,) and width > 1:
            views["flat"] = table.reshape(-1, width)
        elif shape[0] > max(cells) and (
            named or shape[0] == layout.size or _is_roomy(shape, width)
        ):
            views["rows"] = table.reshape(-1) if shape[1:] == (1,) else table
        if shape == (width, layout.size):
            views["transposed"] = table.T
        if len(shape) == 3 and shape[0] == 2 and shape[1] > max(cells):
            views |= {"[0]": table[0], "[1]": table[1]}
        if len(shape) == 3 and shape[0] > max(cells) and shape[1:] == (width, 2):
            views |= {"[0]": table[:, :, 0], "[1]": table[:, :, 1]}
        if len(shape) == 3 and shape[0] > max(cells) and shape[1:] == (2, width):
            views |= {"[0]": table[:, 0], "[1]": table[:, 1]}
        folded = named and shape[1:] == (layout.columns, width) and "[0]" not in views
        if folded and shape[0] * shape[1] > max(cells):
            views["unravelled"] = table.reshape(-1, width)
    for view, array in views.items():
        yield from _of_array(view, array[cells], width)
    depth = len(layout.grid)
    if depth and len(shape) in (depth, depth + 1):
        axes = list(zip(*layout.states, strict=True))
        if all(max(axis) < length for axis, length in zip(axes, shape, strict=False)):
            yield from _of_array("grid", table[tuple(map(list, axes))], width)


def _is_roomy(shape: tuple[int, ...], width: int) -> bool:
    """Whether this may be Q for a larger task, and not one row of statistics for each episode."""
    return shape[1:] == (width,) and abs(shape[0] - EPISODES) > 1


def _of_array(view: str, rows: Any, width: int) -> Iterator[Reading]:
    if tuple(rows.shape[1:]) in ((), (width,)):
        values = rows.ravel().tolist()
        if is_number(values[0]):
            yield Reading(view, len(values) // len(rows), values)


def _of_rows(view: str, rows: list[Any], layout: Layout) -> Iterator[Reading]:
    present = [row for row in rows if row is not None]
    if not present:
        return
    if is_number(present[0]):
        if _are_entries(present):
            yield Reading(view, 1, rows)
        return
    width = len(layout.actions)
    if all(getattr(row, "shape", None) == (2, width) for row in present):  # Q1 and Q2, stacked
        for half in (0, 1):
            yield from _of_rows(f"[{half}]", [r if r is None else r[half] for r in rows], layout)
        return
    values: list[Any] = []
    for row in rows:
        entries = [None] * width if row is None else _entries(row, layout.actions)
        if len(entries) != width:
            return
        values += entries
    if _are_entries(values):
        yield Reading(view, width, values, len(set(map(id, present))) < len(present))


def _entries(row: Any, actions: tuple[Any, ...]) -> Sequence[Any]:
    if isinstance(row, dict):
        return [dict.get(row, action) for action in actions] if len(row) <= len(actions) else ()
    if isinstance(row, list):
        return row
    return row.tolist() if is_array(row) and row.ndim == 1 else ()


def _are_entries(values: list[Any]) -> bool:
    present = [value for value in values if value is not None]
    return bool(present) and all(type(value) is float or is_number(value) for value in present)
