"""The racetrack, under the lecture's rules or those of the book's Exercise 5.12."""

import os
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from tdref.arithmetic import Real
from tdref.environment import Environment, unknown_state
from tdref.envs.racetrack_grid import Cell, Track, find_track
from tdref.envs.racetrack_text import FINISH, ROAD, START, WALL
from tdref.experience import TERMINAL, Terminal
from tdref.outcomes import Outcome
from tdref.tables import UnknownAction

State = tuple[int, int, int, int]  # row, column, vy, vx
Action = tuple[int, int]  # dy, dx
Velocity = tuple[int, int]
Outcomes = list[Outcome[State]]

ACTIONS: tuple[Action, ...] = tuple((dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1))


class LectureRules:
    """Any direction, with |vy| + |vx| ≤ 3; vy counts down the rows and vx along the columns."""

    name = "lecture"
    finish_reward = 0
    noise = Fraction(0)
    components = range(-3, 4)

    def __init__(self, track: Track) -> None:
        self.heading = 1, 1
        if not track.leads_to_finish(list(ACTIONS)):
            raise ValueError("there is no way from the start to the finish: walls are between them")

    def accelerate(self, velocity: Velocity, action: Action, on_start: bool) -> Velocity:
        """An action that would break the speed limit is ignored."""
        vy, vx = velocity[0] + action[0], velocity[1] + action[1]
        return (vy, vx) if abs(vy) + abs(vx) <= 3 else velocity


class BookRules:
    """Each of vy and vx is 0 to 4, toward the finish; one step in ten ignores the action."""

    name = "book"
    finish_reward = -1
    noise = Fraction(1, 10)
    components = range(5)

    def __init__(self, track: Track) -> None:
        # Up and to the right as in the book's figure, unless only a mirror image can finish.
        for down, right in (-1, 1), (-1, -1), (1, 1), (1, -1):
            if track.leads_to_finish([(down, 0), (0, right), (down, right)]):
                self.heading = down, right
                return
        raise ValueError(
            "there is no way from the start to the finish under the book's rules, "
            "by which a car can never turn back"
        )

    def accelerate(self, velocity: Velocity, action: Action, on_start: bool) -> Velocity:
        """Each component is clipped; an action that would stop the car mid-track is ignored."""
        vy, vx = min(max(velocity[0] + action[0], 0), 4), min(max(velocity[1] + action[1], 0), 4)
        return (vy, vx) if vy or vx or on_start else velocity


RULES: dict[str, type[LectureRules | BookRules]] = {"lecture": LectureRules, "book": BookRules}


@cache
def cells_crossed(down: int, right: int) -> tuple[Cell, ...]:
    """The offsets that are checked, in order, when the car moves by (down, right)."""
    n = abs(down) + abs(right)
    return tuple((round(k / n * down), round(k / n * right)) for k in range(1, n + 1))


class _Branch(NamedTuple):
    """One way that a step can go: its probability, and that shared out among the starts."""

    chance: Real
    crash: Outcomes


class Racetrack(Environment[State, Action]):
    """Drive from the start line to the finish in as few steps as possible.

    States: (row, column, vy, vx), starting at rest on a random start cell.
    Actions: (dy, dx), each −1, 0 or 1, added to the velocity before the car moves.
    Rewards: −1 a step; under the lecture's rules, 0 on the finishing step.
    Ends: at the finish. A wall sends the car back to a random start, and the episode goes on.
    """

    def __init__(self, track: Track | str, rules: str = "lecture") -> None:
        """Make a racetrack from a `Track`, or from the text of a track file."""
        if rules not in RULES:
            raise ValueError(f"rules must be 'lecture' or 'book', not {rules!r}")
        self.track = Track.parse(track) if isinstance(track, str) else track
        self.rules = RULES[rules](self.track)
        self._symbols = {
            cell: self.track.at(*cell) for cell in self.track.cells(ROAD + START + FINISH)
        }
        cells = self.track.cells(START)
        self._starts: list[tuple[Real, State]] = [
            (Fraction(1, len(cells)), (row, column, 0, 0)) for row, column in cells
        ]
        self._surely, self._as_intended, self._by_noise = (
            _Branch(chance, [(chance * p, -1, state) for p, state in self._starts])
            for chance in (1, 1 - self.rules.noise, self.rules.noise)
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str], rules: str = "lecture") -> "Racetrack":
        """Read the track file at `path`, or the shipped track of that name."""
        file = find_track(path)
        try:
            return cls(Track.read(file), rules)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def starts(self) -> list[tuple[Real, State]]:
        return list(self._starts)

    def actions(self, state: State) -> tuple[Action, ...]:
        return ACTIONS

    def outcomes(self, state: State, action: Action) -> Outcomes:
        intended = self.without_noise(state, action)
        if not self.rules.noise or intended == self._move(state, (0, 0), self._surely):
            return intended
        return _merged(
            self._move(state, action, self._as_intended) + self._move(state, (0, 0), self._by_noise)
        )

    def without_noise(self, state: State, action: Action) -> Outcomes:
        """The outcomes when the action takes effect, as the book has it for display."""
        if action not in ACTIONS:
            raise UnknownAction.of(action, state, ACTIONS)
        return self._move(state, action, self._surely)

    def stopping_cell(self, state: State, action: Action) -> Cell:
        """Where the action takes the car: along the road, or to the first wall or finish cell."""
        return self._travel(state, action)[1][:2]

    def _move(self, state: State, action: Action, branch: _Branch) -> Outcomes:
        symbol, arrival = self._travel(state, action)
        if symbol == WALL:
            return list(branch.crash)
        if symbol == FINISH:
            return [(branch.chance, self.rules.finish_reward, TERMINAL)]
        return [(branch.chance, -1, arrival)]

    def _travel(self, state: State, action: Action) -> tuple[str, State]:
        try:
            row, column, vy, vx = state
        except (TypeError, ValueError):
            raise unknown_state(state, self) from None
        rules, symbols = self.rules, self._symbols
        symbol = symbols.get((row, column), WALL)
        if symbol in (WALL, FINISH) or vy not in rules.components or vx not in rules.components:
            raise unknown_state(state, self)
        vy, vx = rules.accelerate((vy, vx), action, symbol == START)
        cell = row, column
        for down, right in cells_crossed(rules.heading[0] * vy, rules.heading[1] * vx):
            cell = row + down, column + right
            symbol = symbols.get(cell, WALL)
            if symbol in (WALL, FINISH):
                break
        return symbol, (cell[0], cell[1], vy, vx)


def _merged(outcomes: Outcomes) -> Outcomes:
    """One entry per next state: a car that stops on the start line is where a crash may put it."""
    by_state: dict[State | Terminal, Outcome[State]] = {}
    for p, reward, state in outcomes:
        by_state[state] = (p + by_state[state][0] if state in by_state else p, reward, state)
    return list(by_state.values())
