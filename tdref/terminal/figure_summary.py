"""A figure in a screenful of text: a few points of each curve, and the headline numbers."""

from collections.abc import Iterator
from math import floor, log10

from tdref.experiments.data import Chart, Estimate, Figure, Gridworld

WIDTH = 80
MOST_COLUMNS = 6
MOST_DECIMALS = 4


def summarize(figure: Figure) -> Iterator[str]:
    """The summary's lines."""
    yield figure.title
    yield figure.describe_settings()
    if figure.has_errors:
        yield "± is one standard error."
    for panel in figure.panels:
        if isinstance(panel, Chart):
            yield from ("", f"{panel.title}: {panel.y_label}" if panel.title else panel.y_label)
            yield from _table(panel)
            yield from (f"  {label}: {y:.5g} (exact)" for label, y in panel.exact.items())
        elif isinstance(panel, Gridworld):
            yield from ("", panel.title, *(f"  {label}" for label in panel.paths))
    if figure.facts:
        yield ""
        yield from (f"{label}: {_number(fact)}" for label, fact in figure.facts.items())


def _table(chart: Chart) -> list[str]:
    """As many of the chart's points as fit the width, evenly spaced from first to last."""
    x = chart.series[0].x
    for columns in range(min(MOST_COLUMNS, len(x)), 0, -1):
        shown = [round((len(x) - 1) * (1 - i / max(columns - 1, 1))) for i in range(columns)][::-1]
        names = [chart.x_names[i].split()[-1] if chart.x_names else f"{x[i]:,}" for i in shown]
        rows = [[chart.x_label, *names]]
        rows += [[each.label, *(_number(each.at(x[i])) for i in shown)] for each in chart.series]
        lines = _aligned(rows)
        if len(lines[0]) <= WIDTH:
            break
    return lines


def _aligned(rows: list[list[str]]) -> list[str]:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join(["", label.ljust(first), *map(str.rjust, cells, others)])
        for label, *cells in rows
    ]


def _number(estimate: Estimate) -> str:
    """Round a mean where its standard error makes further digits noise."""
    value, se = estimate
    if not se:
        return f"{value:,.0f}" if abs(value) >= 1e4 else f"{value:.{3 if se is None else 6}g}"
    decimals = min(max(0, -floor(log10(se / 3))), MOST_DECIMALS)
    return f"{value:,.{decimals}f} ±{se:,.{decimals}f}"
