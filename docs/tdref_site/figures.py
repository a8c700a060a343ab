"""Run the library's experiments once, and draw their panels into a page."""

import html
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import matplotlib

from tdref import experiments, plots
from tdref.experiments.data import Chart, Figure, Panel
from tdref_site.cache import remembered

WIDTH = 6.0  # inches: narrow enough that the labels can still be read on a phone
COLOUR = re.compile(r"(?<=: )#[0-9a-f]{6}\b")


def experiment(name: str, **settings: Any) -> Figure:
    """The result of the function of this name in `tdref.experiments`."""
    run: Callable[..., Figure] = getattr(experiments, name)
    return remembered((name, settings), lambda: run(**settings))


def only(chart: Chart, *labels: str) -> Chart:
    """The chart with just these curves."""
    curves = {series.label: series for series in chart.series}
    return replace(chart, series=[curves[label] for label in labels])


def plot(panel: Panel, description: str, height: float = 4.6, **changes: Any) -> str:
    """One panel, with these fields changed, and `description` for readers who cannot see it."""
    figure = Figure("", {}, [replace(panel, **changes)])
    svg = in_both_themes(figure, height)
    # Matplotlib's style sheet would apply to the whole page, and its group ids would repeat.
    svg = re.sub(r'<(metadata|style)\b.*?</\1>|(?<=<g) id="[^"]*"', "", svg, flags=re.DOTALL)
    opening = f'<svg class="plot" role="img" aria-label="{html.escape(description)}" '
    return f"<div>{opening}{svg.partition('<svg ')[2]}</div>"


def in_both_themes(figure: Figure, height: float) -> str:
    """The light drawing, with each of its colours paired with the dark drawing's."""

    def render(theme: str) -> str:
        drawing = plots.draw(figure, theme=theme, title=False, size=(WIDTH, height))
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            return plots.render(drawing, "svg", transparent=True).decode()

    light, dark = render("light"), render("dark")
    colours = zip(COLOUR.findall(light), COLOUR.findall(dark), strict=True)
    pairs = iter([f"light-dark({one}, {other})" for one, other in colours])
    return COLOUR.sub(lambda _: next(pairs), light)
