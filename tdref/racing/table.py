"""A learned racetrack table, and what it says about each cell."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tdref.arithmetic import Real, total
from tdref.envs.racetrack import ACTIONS, Action, State
from tdref.envs.racetrack_grid import Cell

Values = Mapping[State, Mapping[Action, Real]]


@dataclass(frozen=True)
class Table:
    """Q[state][action]. It lists the pairs that were tried; every other is worth `initial`."""

    tried: Values
    initial: float

    def __getitem__(self, state: State) -> dict[Action, Real]:
        return {**dict.fromkeys(ACTIONS, self.initial), **self.tried.get(state, {})}


class Lookup(Protocol):
    """Anything that answers q[state] with {action: value}: a `Table`, or a learner's `q`."""

    def __getitem__(self, state: State, /) -> Mapping[Action, Real]: ...


def best_actions(q: Lookup, state: State) -> list[Action]:
    """The actions among which the greedy policy draws."""
    values = q[state]
    best = max(values.values())
    return [action for action in ACTIONS if values[action] == best]


class CellValues(NamedTuple):
    """The greatest and the mean value in each cell, over its velocities and actions."""

    max: dict[Cell, float]
    mean: dict[Cell, float]


def cell_values(values: Values) -> CellValues:
    """Sum up `table.tried`, cell by cell."""
    by_cell: dict[Cell, list[Real]] = {}
    for state, row in values.items():
        by_cell.setdefault(state[:2], []).extend(row.values())
    return CellValues(
        {cell: float(max(found)) for cell, found in by_cell.items()},
        {cell: float(total(found) / len(found)) for cell, found in by_cell.items()},
    )
