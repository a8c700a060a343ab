"""Put panels side by side on one slide."""

from __future__ import annotations

import matplotlib.figure
from matplotlib import rc_context

from tdref.experiments.data import Chart, Figure, Gridworld, Panel
from tdref.plots.charts import BAND, draw_chart
from tdref.plots.maps import draw_gridworld, draw_surface
from tdref.plots.themes import Theme, typeset


def lay_out(
    panels: list[Panel], heading: Figure | None, theme: Theme, size: tuple[float, float] | None
) -> matplotlib.figure.Figure:
    """Draw the panels in a row, under the title and the settings of `heading` if it is given."""
    width = {1: 8.6, 2: 13.0}.get(len(panels), 5.8 * len(panels))
    height = 5.4 if len(panels) > 1 or not isinstance(panels[0], Gridworld) else 4.6
    with rc_context(theme.settings):
        drawing = matplotlib.figure.Figure(
            size or (width, height + 0.9 * bool(heading)), layout="constrained"
        )
        for axes, panel in zip(
            drawing.subplots(1, len(panels), squeeze=False)[0], panels, strict=True
        ):
            axes.set_title(typeset(panel.title))
            if isinstance(panel, Chart):
                draw_chart(axes, panel, theme)
            elif isinstance(panel, Gridworld):
                draw_gridworld(axes, panel, theme)
            else:
                draw_surface(axes, panel)
        if heading:
            drawing.suptitle(typeset(heading.title), fontsize=17, weight="bold")
            drawing.supxlabel(typeset(_footnote(heading)), fontsize=11, color=theme.muted)
    return drawing


def _footnote(figure: Figure) -> str:
    banded = any(any(series.se or ()) for series in figure.series.values())
    return figure.describe_settings() + (f"; bands are ±{BAND} standard errors" if banded else "")
