"""Put panels side by side on one slide, each with its legend below, where it can hide nothing."""

from textwrap import fill

import matplotlib.figure
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from tdref.experiments.data import Chart, Figure, Gridworld, Panel
from tdref.plots.charts import BAND, draw_chart
from tdref.plots.maps import draw_gridworld, draw_surface
from tdref.plots.themes import Theme, typeset

LETTERS_PER_INCH = 11


def lay_out(
    panels: list[Panel], heading: Figure | None, theme: Theme, size: tuple[float, float] | None
) -> matplotlib.figure.Figure:
    """Draw the panels in a row, under the title and the settings of `heading` if it is given."""
    slide = {1: 9.0, 2: 13.0}.get(len(panels), 5.8 * len(panels)), 6.3 if heading else 5.4
    width, height = size or slide
    with rc_context(theme.settings):
        drawing = matplotlib.figure.Figure((width, height), layout="constrained")
        row = drawing.subplots(1, len(panels), squeeze=False)[0]
        for axes, panel in zip(row, panels, strict=True):
            axes.set_title(typeset(panel.title))
            if isinstance(panel, Chart):
                draw_chart(axes, panel, theme)
            elif isinstance(panel, Gridworld):
                draw_gridworld(axes, panel, theme)
            else:
                draw_surface(axes, panel)
            _add_legend(drawing, axes, width / len(panels) - 1)
        if heading:
            drawing.suptitle(typeset(heading.title), fontsize=17, weight="bold")
            drawing.supxlabel(_footnote(heading, width), fontsize=11, color=theme.muted)
    return drawing


def _add_legend(drawing: matplotlib.figure.Figure, axes: Axes, inches: float) -> None:
    """Put the legend just under the axis label, in as few rows as fit."""
    entries = len(axes.get_legend_handles_labels()[1])
    ticks_and_label = axes.xaxis.get_tightbbox()
    drop = 0.05 + (ticks_and_label.height / drawing.dpi if ticks_and_label else 0)
    below = offset_copy(axes.transAxes, drawing, y=-drop)
    for rows in range(1, entries + 1):
        legend = axes.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=below,
            ncols=-(-entries // rows),
            columnspacing=1.2,
            handletextpad=0.5,
        )
        if legend.get_window_extent().width <= inches * drawing.dpi:
            break


def _footnote(figure: Figure, inches: float) -> str:
    bands = f"; bands are ±{BAND} standard errors" if figure.has_errors else ""
    return fill(typeset(figure.describe_settings()) + bands, int(LETTERS_PER_INCH * inches))
