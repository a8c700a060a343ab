"""Heat maps of max Q and mean Q per cell of a racetrack: a picture, or a film of the learning."""

from __future__ import annotations

import re
from collections.abc import Sequence
from io import BytesIO
from math import ceil, floor, nan
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tdref.envs.racetrack_grid import Track
from tdref.envs.racetrack_text import FINISH, ROAD, START, WALL
from tdref.extras import require
from tdref.files import OutputFile
from tdref.racing.table import CellValues

if TYPE_CHECKING:
    import matplotlib.figure

# Written into each file, so that a later run knows which files it may replace.
_MARK = "tdref race heat map"
_SIGNATURE = re.compile(rb"(\x89PNG|GIF89a).*" + _MARK.encode(), re.DOTALL)

_WALL, _UNTRIED, _START, _FINISH = "#a6a6a6", "#ffffff", "#ff4fc3", "#e3350d"
_LINEAR_WITHIN = 10
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 200, 3000


class Frame(NamedTuple):
    """The cells' values at one time, and a title that says when."""

    title: str
    values: CellValues


def heatmap_file(path: Path) -> OutputFile:
    """Where a heat map is to go; raises if it could not be drawn."""
    if path.suffix.lower() not in (".png", ".gif"):
        raise ValueError(f"a heat map is a .png picture or a .gif animation, not {path}")
    require("matplotlib.figure", extra="plot")
    return OutputFile(path, "a heat map", _SIGNATURE)


def draw(track: Track, frame: Frame) -> matplotlib.figure.Figure:
    """Both maps as a Matplotlib figure that no window owns."""
    return _Maps(track, frame).figure


def png(track: Track, frame: Frame) -> bytes:
    """The contents of a PNG file."""
    contents = BytesIO()
    draw(track, frame).savefig(contents, format="png", dpi=150, metadata={"Software": _MARK})
    return contents.getvalue()


def gif(track: Track, frames: Sequence[Frame]) -> bytes:
    """The contents of an animated GIF file. All frames share the last one's colour scales."""
    maps = _Maps(track, frames[-1])
    image = require("PIL.Image", extra="plot")
    canvas = require("matplotlib.backends.backend_agg", extra="plot").FigureCanvasAgg(maps.figure)

    def photograph() -> Any:
        return image.fromarray(require("numpy", extra="plot").array(canvas.buffer_rgba())[..., :3])

    canvas.draw()
    # One palette for all frames keeps the colours from flickering.
    palette = photograph().quantize(255, image.Quantize.MAXCOVERAGE)
    maps.figure.set_layout_engine("none")
    pictures = []
    for frame in frames:
        maps.show(frame)
        canvas.draw()
        pictures.append(photograph().quantize(palette=palette, dither=image.Dither.NONE))
    contents = BytesIO()
    pictures[0].save(
        contents,
        format="GIF",
        save_all=True,
        append_images=pictures[1:],
        duration=[_FRAME_MILLISECONDS] * (len(frames) - 1) + [_LAST_FRAME_MILLISECONDS],
        loop=0,
        comment=_MARK,
    )
    return contents.getvalue()


class _Maps:
    """The figure, laid out and scaled for one frame, and able to show others."""

    def __init__(self, track: Track, frame: Frame) -> None:
        self._track = track
        shape = track.height / track.width
        stacked = shape < 0.6
        width = 7.0 if stacked else min(4.5, 6 / shape)
        height = max(width * shape, 1.2)
        size = (8.6, 2 * height + 2.3) if stacked else (2 * max(width, 2.2) + 2.8, height + 1.5)
        self.figure: matplotlib.figure.Figure = require("matplotlib.figure", extra="plot").Figure(
            figsize=size, layout="compressed", dpi=100
        )
        top, bottom = self.figure.subplots(*((2, 1) if stacked else (1, 2)))
        self._images = [
            self._panel(top, "max Q (symmetric log scale)", frame.values.max, logarithmic=True),
            self._panel(bottom, "mean Q", frame.values.mean, logarithmic=False),
        ]
        if stacked:
            top.set_xlabel("")
        self._title = self.figure.suptitle("", parse_math=False)
        self._legend()
        self.show(frame)

    def show(self, frame: Frame) -> None:
        self._title.set_text(frame.title)
        rows, columns = range(self._track.height), range(self._track.width)
        cells = set(self._track.cells())
        for image, values in zip(self._images, frame.values, strict=True):
            image.set_data(
                [
                    [values.get((r, c), nan) if (r, c) in cells else nan for c in columns]
                    for r in rows
                ]
            )

    def _panel(self, axes: Any, title: str, values: dict[Any, float], logarithmic: bool) -> Any:
        from matplotlib.colors import ListedColormap, Normalize, SymLogNorm
        from matplotlib.patches import Rectangle
        from matplotlib.ticker import MaxNLocator

        track = self._track
        kinds = {WALL: 0, ROAD: 1, START: 1, FINISH: 2}
        axes.imshow(
            [[kinds[symbol] for symbol in row] for row in track.rows],
            cmap=ListedColormap([_WALL, _UNTRIED, _FINISH]),
            norm=Normalize(0, 2),
            interpolation="nearest",
        )
        shown = [values[cell] for cell in track.cells() if cell in values] or [0.0]
        low, high = float(floor(min(shown))), float(ceil(max(shown)))
        low = min(low, high - max(1.0, abs(high) * 1e-6))
        scale = SymLogNorm(_LINEAR_WITHIN, 1, low, high) if logarithmic else Normalize(low, high)
        image = axes.imshow(
            [[nan] * track.width] * track.height,
            norm=scale,
            cmap="viridis",
            interpolation="nearest",
        )
        for row, column in track.cells(START):
            corner = column - 0.5, row - 0.5
            axes.add_patch(Rectangle(corner, 1, 1, fill=False, color=_START, lw=1.5, clip_on=False))
        axes.set(title=title, xlabel="column", ylabel="row")
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
        bar = self.figure.colorbar(
            image, ax=axes, format="{x:g}", ticks=_ticks(low, high, logarithmic)
        )
        bar.minorticks_off()
        return image

    def _legend(self) -> None:
        from matplotlib.patches import Patch

        handles = [
            Patch(facecolor=_WALL, label="wall"),
            Patch(facecolor="none", edgecolor=_START, linewidth=1.5, label="start"),
            Patch(facecolor=_FINISH, label="finish"),
            Patch(facecolor=_UNTRIED, edgecolor="#999999", label="never visited"),
        ]
        self.figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False)


def _ticks(low: float, high: float, logarithmic: bool) -> list[float] | None:
    """Round numbers for a symmetric log scale, whose own ticks are only the powers of ten."""
    from matplotlib.ticker import MaxNLocator

    if not logarithmic or max(-low, high) > 1000:
        return None
    if high - low < 2 * _LINEAR_WITHIN:
        ticks = list(MaxNLocator(5).tick_values(low, high))
    else:
        ticks = [sign * n for n in (0, 5, 10, 20, 50, 100, 200, 500) for sign in (-1, 1)]
    return sorted({tick for tick in ticks if low <= tick <= high})
