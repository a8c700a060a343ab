"""A race drawn in characters: the whole path at once, or replayed step by step."""

import os
import signal
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TextIO

from tdref.envs.racetrack_grid import Cell, Track
from tdref.racing.driving import Drive

CAR, TRAIL, CRASH = "C", "o", "x"

_SECONDS_PER_STEP = 0.2
_LONGEST_REPLAY = 12.0
_FINAL_PAUSE = 1.0

_ENTER = "\x1b[?1049h\x1b[?25l"  # switch to the alternate screen, and hide the cursor
_LEAVE = "\x1b[?25h\x1b[?1049l"
_HOME, _CLEAR_LINE, _CLEAR_BELOW = "\x1b[H", "\x1b[2K", "\x1b[J"


def draw_path(track: Track, race: Drive) -> list[str]:
    """The track, with a mark wherever the car was after a step."""
    *_, (_, marks, _) = _frames(track, race)
    return _marked(track, marks)


def describe_ending(race: Drive) -> str:
    """How the race ended, such as "finished in 14 steps"."""
    count, crashes = len(race.steps), sum(step.crashed for step in race.steps)
    steps = f"{count:,} step{'s' * (count != 1)}"
    ending = {
        "finished": f"finished in {steps}",
        "loops": f"caught in a loop after {steps}",
        "gave up": f"not finished after {steps}",
    }[race.ending]
    return ending + (f", with {crashes:,} crash{'es' * (crashes != 1)}" if crashes else "")


def replay(track: Track, race: Drive, screen: TextIO) -> None:
    """Animate the race on a terminal; anywhere else, print its frames one below another."""
    frames = _frames(track, race)
    if not screen.isatty() or os.environ.get("TERM") == "dumb":
        for car, marks, caption in frames:
            print("", caption, *_marked(track, {**marks, car: CAR}), sep="\n", file=screen)
        return
    with _alternate_screen(screen):
        for car, marks, caption in frames:
            # The size is asked for each frame, as the window may change. A line that reached
            # the last column would wrap on some terminals.
            columns, lines = os.get_terminal_size(screen.fileno())
            width, height = max((columns or 80) - 1, 1), lines or 24
            view = _window(_marked(track, {**marks, car: CAR}), car, max(height - 1, 1), width)
            shown = [*view, caption[:width]][:height]
            screen.write(_HOME + "\n".join(_CLEAR_LINE + line for line in shown) + _CLEAR_BELOW)
            screen.flush()
            time.sleep(min(_SECONDS_PER_STEP, _LONGEST_REPLAY / len(race.steps)))
        time.sleep(_FINAL_PAUSE)


def _frames(track: Track, race: Drive) -> Iterator[tuple[Cell, dict[Cell, str], str]]:
    """The car's cell, the marks so far and a caption: before each step, and at the end."""
    marks: dict[Cell, str] = {}
    note = ""
    for number, step in enumerate(race.steps):
        marks.setdefault(step.state[:2], TRAIL)
        yield step.state[:2], marks, f"step {number}, velocity {step.state[2:]}{note}"
        # A car that leaves the grid is marked at its edge.
        row, column = step.cell
        cell = min(max(row, 0), track.height - 1), min(max(column, 0), track.width - 1)
        marks[cell], note = (CRASH, ": crashed") if step.crashed else (TRAIL, "")
    yield cell, marks, describe_ending(race)


def _marked(track: Track, marks: Mapping[Cell, str]) -> list[str]:
    rows = list(track.rows)
    for (row, column), mark in marks.items():
        rows[row] = rows[row][:column] + mark + rows[row][column + 1 :]
    return rows


def _window(rows: list[str], centre: Cell, height: int, width: int) -> list[str]:
    """As much of the picture as fits, around `centre`."""
    top = max(0, min(centre[0] - height // 2, len(rows) - height))
    left = max(0, min(centre[1] - width // 2, len(rows[0]) - width))
    return [row[left : left + width] for row in rows[top : top + height]]


@contextmanager
def _alternate_screen(screen: TextIO) -> Iterator[None]:
    """Draw on a spare screen, and give back the user's own however the replay ends."""
    if sys.platform == "win32":
        os.system("")  # makes an older Windows console obey escape sequences
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        screen.write(_ENTER)
        yield
    finally:
        screen.write(_LEAVE)
        screen.flush()
        signal.signal(signal.SIGTERM, previous)
