"""Draw curves, with their error bands and the exact values beside them."""

from __future__ import annotations

from colorsys import hls_to_rgb, rgb_to_hls
from itertools import cycle
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex, to_rgb
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from tdref.experiments.data import Chart, Series
from tdref.plots.themes import Theme, typeset

BAND = 2  # Standard errors on each side of a mean.
MARKERS = "os^DvPX<>*"  # Shape repeats what colour says, for a print in grey.
MOST_MARKERS = 25


def draw_chart(axes: Axes, chart: Chart, theme: Theme) -> None:
    """Draw one chart, all but its legend."""
    curves = [series for series in chart.series if series.style in ("line", "dashed")]
    for index, (series, colour) in enumerate(zip(curves, _colours(curves, theme), strict=True)):
        dashed = series.style == "dashed" or index >= len(theme.colours)
        _draw_curve(axes, series, colour, dashed, index)
    samples = [series for series in chart.series if series.style == "sample"]
    for series in samples:
        label = f"{len(samples)} separate runs" if series is samples[0] else None
        axes.plot(series.x, series.y, color=theme.colours[0], alpha=0.6, lw=1.2, label=label)
    for series in chart.series:
        if series.style == "exact":
            axes.plot(series.x, series.y, ":", color=theme.ink, lw=1.8, label=typeset(series.label))
        elif series.style == "targets":
            _draw_arrows(axes, chart.series[0], series, theme.colours[1])
    for (label, y), dashes in zip(chart.exact.items(), cycle([":", "--", "-.", (0, (8, 3))])):
        text = typeset(f"{label}: {y:.4g}")
        axes.axhline(y, linestyle=dashes, color=theme.ink, lw=1.3, label=text, zorder=3)
    _draw_axes(axes, chart)


def _colours(curves: list[Series], theme: Theme) -> list[str]:
    hues = theme.colours_of([series.label for series in curves])
    if len(curves) > len(theme.colours):
        return hues  # they repeat, and the later curves are dashed
    return [_shade(hue, hues[:i].count(hue), hues.count(hue)) for i, hue in enumerate(hues)]


def _shade(colour: str, index: int, count: int) -> str:
    """One method's settings share its hue, from light to dark."""
    hue, lightness, saturation = rgb_to_hls(*to_rgb(colour))
    if count > 1:
        lightness += 0.2 - 0.36 * index / (count - 1)
    return to_hex(hls_to_rgb(hue, lightness, saturation))


def _draw_curve(axes: Axes, series: Series, colour: str, dashed: bool, index: int) -> None:
    every = 1 if len(series.x) <= MOST_MARKERS else len(series.x) // 8
    axes.plot(
        series.x,
        series.y,
        color=colour,
        linestyle="--" if dashed else "-",
        linewidth=2.2 if len(series.x) <= 301 else 1.4,
        marker=MARKERS[index % len(MARKERS)],
        markersize=5.5,
        markevery=(index * every // 2 % every, every),  # staggered, for curves that coincide
        label=typeset(series.label),
    )
    if series.se and any(series.se):
        low = [y - BAND * se for y, se in zip(series.y, series.se, strict=True)]
        high = [y + BAND * se for y, se in zip(series.y, series.se, strict=True)]
        axes.fill_between(series.x, low, high, color=colour, alpha=0.17, linewidth=0)


def _draw_arrows(axes: Axes, old: Series, new: Series, colour: str) -> None:
    axes.plot(new.x, new.y, "_", color=colour, ms=16, mew=2.5, label=f"After {new.label}'s update")
    arrow = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 4, "shrinkB": 0}
    for x, before, after in zip(old.x, old.y, new.y, strict=True):
        if before != after:
            axes.annotate("", (x, after), (x, before), arrowprops=arrow)


def _draw_axes(axes: Axes, chart: Chart) -> None:
    axes.set(xlabel=typeset(chart.x_label), ylabel=typeset(chart.y_label))
    axes.grid(axis="y")
    axes.set_axisbelow(True)
    if chart.x_names:
        names = [fill(name, 9, break_long_words=False) for name in chart.x_names]
        axes.set_xticks(range(len(names)), names, fontsize=11)
    elif chart.x_log:
        axes.set_xscale("log")
        if max(chart.series[0].x) < 1000 * min(chart.series[0].x):
            _plain_log_ticks(axes.xaxis)
    elif all(isinstance(x, int) for series in chart.series for x in series.x):
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    if chart.y_log:
        axes.set_yscale("log")
        _plain_log_ticks(axes.yaxis)
    if chart.y_range and _shows_every_curve(chart, *chart.y_range):
        axes.set_ylim(chart.y_range)


def _plain_log_ticks(axis: Axis) -> None:
    axis.set_major_locator(LogLocator(subs=(1, 3)))
    axis.set_major_formatter(StrMethodFormatter("{x:,.7g}"))
    axis.set_minor_formatter(NullFormatter())


def _shows_every_curve(chart: Chart, low: float, high: float) -> bool:
    """The book's range suits the book's settings; a shorter run may lie outside it."""
    return all(any(low <= y <= high for y in series.y) for series in chart.series)
