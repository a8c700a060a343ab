"""Run the library's experiments once, and draw their panels into a page."""

import html
import re
from dataclasses import replace
from typing import Any

import matplotlib

from tdref import experiments, plots
from tdref.experiments.data import Chart, Figure, Panel
from tdref.plots.themes import THEMES
from tdref_site.cache import remembered

WIDTH = 6.0  # inches: narrow enough that the labels can still be read on a phone


def experiment(name: str, **settings: Any) -> Figure:
    """The result of the function of this name in `tdref.experiments`."""
    return remembered((name, settings), lambda: getattr(experiments, name)(**settings))


def only(chart: Chart, *labels: str) -> Chart:
    """The chart with just these curves."""
    curves = {series.label: series for series in chart.series}
    return replace(chart, series=[curves[label] for label in labels])


def plot(panel: Panel, description: str, height: float = 4.6, **changes: Any) -> str:
    """One panel, with these fields changed, and `description` for readers who cannot see it."""
    figure = Figure("", {}, [replace(panel, **changes)])
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        drawing = plots.draw(figure, title=False, size=(WIDTH, height))
        svg = follow_the_theme(plots.render(drawing, "svg", transparent=True).decode())
    # Matplotlib's style sheet would apply to the whole page, and its group ids would repeat.
    svg = re.sub(r'<(metadata|style)\b.*?</\1>|(?<=<g) id="[^"]*"', "", svg, flags=re.DOTALL)
    opening = f'<svg class="plot" role="img" aria-label="{html.escape(description)}" '
    return f"<div>{opening}{svg.partition('<svg ')[2]}</div>"


def follow_the_theme(svg: str) -> str:
    """Pair each colour of the light theme with the dark theme's."""
    light, dark = (
        [theme.paper, theme.ink, theme.muted, theme.faint, *theme.colours]
        for theme in (THEMES["light"], THEMES["dark"])
    )
    pairs = {one: f"light-dark({one}, {other})" for one, other in zip(light, dark, strict=True)}
    return re.sub("|".join(pairs), lambda colour: pairs[colour[0]], svg)
