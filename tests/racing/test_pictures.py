"""The heat maps and the replay."""

import io
import os
import re
import signal
import time
from pathlib import Path

import pytest
from PIL import Image, ImageColor

from tdref.envs import Racetrack
from tdref.plots import heatmap
from tdref.racing import CellValues, Table, drive
from tdref.solvers import solve
from tdref.terminal.replay import describe_ending, draw_path, replay
from tests.racing.helper import BEND, report


def test_each_cell_shows_its_own_value_and_walls_show_none():
    values = CellValues({(4, 1): -6.0, (1, 5): 0.0, (0, 0): 99.0}, {(4, 1): -9.0, (1, 5): -3.0})
    figure = heatmap.draw(Racetrack(BEND).track, heatmap.Frame("$x", values))
    best, mean = (axes.images[-1] for axes in figure.axes[:2])
    assert (best.get_array()[4, 1], mean.get_array()[1, 5]) == (-6, -3)
    assert (best.get_array().count(), best.get_clim()) == (2, (-6, 0))
    assert type(best.norm).__name__ == "SymLogNorm"


@pytest.mark.parametrize(("name", "frames"), [("map.png", 1), ("map.GIF", 3)])
def test_a_heat_map_shows_the_track_and_may_be_replaced(capsys, folder, name, frames):
    report(capsys, "bend.txt", "--steps", 300, "--seed", 0, "--heatmap", name)
    heatmap.heatmap_file(Path(name)).check()
    with Image.open(name) as picture:
        assert picture.n_frames == frames
        picture.seek(frames - 1)
        colours = picture.convert("RGB").getcolors(1 << 20)
    for wanted in map(ImageColor.getrgb, (heatmap._WALL, heatmap._START, heatmap._FINISH)):
        near = (
            n
            for n, rgb in colours
            if max(abs(a - b) for a, b in zip(rgb, wanted, strict=True)) < 20
        )
        assert sum(near) > 1000


@pytest.mark.slow
@pytest.mark.parametrize("text", ["SF", "S" + "." * 900 + "F", "S\n" + ".\n" * 900 + "F"], ids=len)
@pytest.mark.parametrize("found", [{}, {(0, 0): -1e100}, {(0, 0): 1e-300}, {(0, 0): 4e3}])
@pytest.mark.filterwarnings("error")
def test_any_shape_and_any_values_can_be_drawn(text, found):
    frame = heatmap.Frame("", CellValues(found, found))
    assert Image.open(io.BytesIO(heatmap.png(Racetrack(text).track, frame))).width > 500


def test_the_path_marks_stops_and_crashes():
    env = Racetrack("S..W\nWWWF")
    right = {(0, 1): 0}
    race = drive(env, Table({(0, 0, 0, 0): right, (0, 1, 0, 1): right}, -1))
    assert draw_path(env.track, race) == ["oo.x", "WWWF"]
    assert describe_ending(race) == "caught in a loop after 2 steps, with 1 crash"


class Screen(io.StringIO):
    def isatty(self):
        return True

    def fileno(self):
        return 1


@pytest.fixture
def watch(monkeypatch):
    """Replays the best race on BEND in a window of the given size; gives the screen."""
    env, screen = Racetrack(BEND), Screen()

    def watch(columns, lines, pause=lambda seconds: None):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(os, "get_terminal_size", lambda *_: os.terminal_size((columns, lines)))
        monkeypatch.setattr(time, "sleep", pause)
        replay(env.track, drive(env, solve(env, gamma=1).q), screen)
        return screen

    watch.screen = screen
    return watch


@pytest.mark.parametrize(("columns", "lines"), [(80, 24), (5, 3), (2, 1)])
def test_every_frame_fits_the_window_and_shows_the_car(watch, columns, lines):
    frames = watch(columns, lines).getvalue().split("\x1b[H")[1:]
    assert len(frames) > 3
    for frame in frames:
        rows = re.sub(r"\x1b\[[?\d]*[a-zA-Z]", "", frame).split("\n")
        assert len(rows) <= lines and max(map(len, rows)) < columns and frame.count("C") == 1


@pytest.mark.parametrize(
    ("number", "ending"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)]
)
def test_an_interrupted_replay_gives_the_terminal_back(watch, number, ending):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(ending):
        watch(80, 24, pause=lambda seconds: signal.raise_signal(number))
    signal.signal(signal.SIGINT, previous)
    assert watch.screen.getvalue().endswith("\x1b[?25h\x1b[?1049l")
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
