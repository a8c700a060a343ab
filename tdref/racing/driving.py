"""One race by the greedy policy, for display."""

from random import Random
from typing import Literal, NamedTuple

from tdref.chance import Lottery
from tdref.envs.racetrack import Action, Racetrack, State
from tdref.envs.racetrack_grid import Cell
from tdref.envs.racetrack_text import WALL
from tdref.experience import TERMINAL
from tdref.racing.table import Lookup, best_actions


class Step(NamedTuple):
    """Where one action took the car."""

    state: State
    action: Action
    cell: Cell
    """The cell that the car came to: road, the finish, or the wall that it hit."""
    crashed: bool


class Drive(NamedTuple):
    """The steps of one race, and how it ended."""

    steps: list[Step]
    ending: Literal["finished", "loops", "gave up"]


def drive(
    env: Racetrack, q: Lookup, *, start: State | None = None, seed: int = 0, limit: int = 1_000
) -> Drive:
    """Follow the greedy policy of `q`, with the book's noise off, for at most `limit` steps."""
    rng = Random(seed)
    state = start or Lottery("the starts", env.starts()).draw(rng)
    steps: list[Step] = []
    since_last_draw: set[State] = set()
    while len(steps) < limit:
        if state in since_last_draw:
            return Drive(steps, "loops")
        since_last_draw.add(state)
        best = best_actions(q, state)
        action = best[int(rng.random() * len(best))]
        outcomes = env.without_noise(state, action)
        cell = env.stopping_cell(state, action)
        steps.append(Step(state, action, cell, env.track.at(*cell) == WALL))
        next_state = Lottery("the move", ((p, s) for p, _, s in outcomes)).draw(rng)
        if next_state is TERMINAL:
            return Drive(steps, "finished")
        if len(best) > 1 or len(outcomes) > 1:
            since_last_draw.clear()
        state = next_state
    return Drive(steps, "gave up")
