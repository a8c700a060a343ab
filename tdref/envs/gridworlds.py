"""The windy gridworld (Example 6.5) and the cliff (Example 6.6); row 0 is on top."""

from collections import Counter
from fractions import Fraction

from tdref.arithmetic import Real
from tdref.environment import Environment, unknown_state
from tdref.experience import TERMINAL, Terminal
from tdref.outcomes import Outcome

Cell = tuple[int, int]

MOVES = {
    "up": (-1, 0),
    "down": (1, 0),
    "left": (0, -1),
    "right": (0, 1),
    "up-left": (-1, -1),
    "up-right": (-1, 1),
    "down-left": (1, -1),
    "down-right": (1, 1),
    "stay": (0, 0),
}


class Gridworld(Environment[Cell, str]):
    """A grid with a start and a goal, whose edges stop a move."""

    rows: int
    columns: int
    start: Cell
    goal: Cell
    cliff: tuple[Cell, ...] = ()

    def __init__(self, moves: int) -> None:
        self._actions = tuple(MOVES)[:moves]
        cells = ((row, column) for row in range(self.rows) for column in range(self.columns))
        self._cells = {cell: None for cell in cells if cell not in (self.goal, *self.cliff)}

    def states(self) -> list[Cell]:
        return list(self._cells)

    def starts(self) -> list[tuple[Real, Cell]]:
        return [(1, self.start)]

    def actions(self, state: Cell) -> tuple[str, ...]:
        if state not in self._cells:
            raise unknown_state(state, self)
        return self._actions

    def _move(self, state: Cell, action: str, wind: int = 0) -> Cell | Terminal:
        down, right = MOVES[action]
        row = min(max(state[0] + down - wind, 0), self.rows - 1)
        column = min(max(state[1] + right, 0), self.columns - 1)
        return TERMINAL if (row, column) == self.goal else (row, column)


class WindyGridworld(Gridworld):
    """Cross a grid whose middle columns blow upward.

    States: (row, column) on 7 × 10, starting at (3, 0).
    Actions: "up", "down", "left", "right"; with `moves=8` also "up-left", "up-right",
        "down-left" and "down-right"; with `moves=9` also "stay" (Exercise 6.9).
    Rewards: −1 a step.
    Ends: at (3, 7).

    The wind is that of the column being left. Move and wind are added, and only then does the edge
    apply. With `stochastic`, a wind is one weaker, as given, or one stronger (Exercise 6.10).
    """

    rows, columns = 7, 10
    start, goal = (3, 0), (3, 7)
    wind = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)

    def __init__(self, moves: int = 4, stochastic: bool = False) -> None:
        if moves not in (4, 8, 9):
            raise ValueError(f"moves must be 4, 8 or 9, not {moves!r}")
        super().__init__(int(moves))
        self.stochastic = stochastic

    def outcomes(self, state: Cell, action: str) -> list[Outcome[Cell]]:
        self.check_action(state, action)
        wind = self.wind[state[1]]
        if not (self.stochastic and wind):
            return [(1, -1, self._move(state, action, wind))]
        landings = Counter(self._move(state, action, wind + gust) for gust in (-1, 0, 1))
        return [(Fraction(ways, 3), -1, cell) for cell, ways in landings.items()]


class CliffWalking(Gridworld):
    """Walk to the far corner, along the edge of a cliff.

    States: (row, column) on 4 × 12, starting at (3, 0). The cliff is (3, 1) to (3, 10).
    Actions: "up", "down", "left", "right".
    Rewards: −1 a step, but −100 for a step into the cliff, which leads back to the start.
    Ends: at (3, 11).
    """

    rows, columns = 4, 12
    start, goal = (3, 0), (3, 11)
    cliff = tuple((3, column) for column in range(1, 11))

    def __init__(self) -> None:
        super().__init__(moves=4)

    def outcomes(self, state: Cell, action: str) -> list[Outcome[Cell]]:
        self.check_action(state, action)
        cell = self._move(state, action)
        return [(1, -100, self.start)] if cell in self.cliff else [(1, -1, cell)]
