"""Draw an experiment's figure. Drawing needs the `plot` extra; importing this does not."""

from __future__ import annotations

from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from tdref.extras import require
from tdref.plots.themes import THEMES

if TYPE_CHECKING:
    import matplotlib.figure

    from tdref.experiments.data import Figure

__all__ = ["draw", "render", "save"]

MARK = "tdref figure"
"""Written into each file, so that a later run knows which files it may replace."""


def draw(
    figure: Figure,
    *,
    theme: str = "light",
    panel: int | None = None,
    title: bool = True,
    size: tuple[float, float] | None = None,
) -> matplotlib.figure.Figure:
    """The figure, or one `panel` of it, as a Matplotlib figure; `size` is in inches."""
    if theme not in THEMES:
        raise ValueError(f"the theme is {' or '.join(THEMES)}, not {theme!r}")
    require("matplotlib.figure", extra="plot")
    from tdref.plots.layout import lay_out

    panels = figure.panels if panel is None else [figure.panels[panel]]
    return lay_out(panels, figure if title else None, THEMES[theme], size)


def render(drawing: matplotlib.figure.Figure, format: str, *, transparent: bool = False) -> bytes:
    """The contents of a "png" or "svg" file. The same drawing gives the same bytes."""
    if format not in ("png", "svg"):
        raise ValueError(f"a plot is png or svg, not {format!r}")
    contents = BytesIO()
    with require("matplotlib", extra="plot").rc_context({"svg.hashsalt": "tdref"}):
        metadata = {"Date": None, "Creator": MARK} if format == "svg" else {"Software": MARK}
        drawing.savefig(
            contents, format=format, dpi=160, transparent=transparent, metadata=metadata
        )
    return contents.getvalue()


def save(figure: Figure, path: str | PathLike[str], *, theme: str = "light") -> None:
    """Write the figure to a .png or .svg file."""
    Path(path).write_bytes(render(draw(figure, theme=theme), Path(path).suffix.lower()[1:]))
