"""What an experiment returns: numbers and labels, with no drawing in them."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

Cell = tuple[int, int]
Style = Literal["line", "dashed", "exact", "sample", "targets"]


class Estimate(NamedTuple):
    """A number and its standard error, which is 0 if it is exact and None after a single run."""

    value: float
    se: float | None = 0.0


@dataclass(frozen=True)
class Series:
    """One curve. `se` holds the standard error of each `y`, or is None for a single run.

    A "sample" is one of several like runs, and "targets" are where the chart's first curve moves.
    """

    label: str
    x: list[float]
    y: list[float]
    se: list[float] | None = None
    style: Style = "line"

    def at(self, x: float) -> Estimate:
        """The curve's point at `x`."""
        if x not in self.x:
            raise ValueError(f"{self.label} has no point at x = {x!r}")
        index = self.x.index(x)
        return Estimate(self.y[index], self.se[index] if self.se else None)

    @property
    def lowest(self) -> float:
        """The x of the lowest point."""
        return self.x[self.y.index(min(self.y))]

    @property
    def highest(self) -> float:
        """The x of the highest point."""
        return self.x[self.y.index(max(self.y))]


@dataclass(frozen=True)
class Chart:
    """Curves on one pair of axes.

    `exact` names the values to draw as level lines, and `x_names` names x = 0, 1, 2 ...
    `y_range` is the part worth seeing: the data are never clipped.
    """

    title: str
    x_label: str
    y_label: str
    series: list[Series]
    exact: dict[str, float] = field(default_factory=dict)
    y_range: tuple[float, float] | None = None
    x_log: bool = False
    y_log: bool = False
    x_names: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Gridworld:
    """A map, with paths as lists of (row, column) and an upward wind for each column."""

    title: str
    rows: int
    columns: int
    start: Cell
    goal: Cell
    paths: dict[str, list[Cell]]
    cliff: list[Cell] = field(default_factory=list)
    wind: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Surface:
    """A number for each pair of counts, as `values[y][x]`."""

    title: str
    x_label: str
    y_label: str
    value_label: str
    values: list[list[float]]


Panel = Chart | Gridworld | Surface


@dataclass(frozen=True)
class Figure:
    """An experiment's result: its panels, the settings behind them, and its headline numbers."""

    title: str
    settings: dict[str, Any]
    panels: list[Panel]
    facts: dict[str, Estimate] = field(default_factory=dict)

    @property
    def charts(self) -> list[Chart]:
        """The panels that hold curves."""
        return [panel for panel in self.panels if isinstance(panel, Chart)]

    @property
    def series(self) -> dict[str, Series]:
        """Every curve, by its label."""
        return {series.label: series for chart in self.charts for series in chart.series}

    @property
    def has_errors(self) -> bool:
        """Whether any curve has a standard error above 0."""
        return any(any(series.se or ()) for series in self.series.values())

    def describe_settings(self) -> str:
        """The settings in one line."""
        return ", ".join(f"{name}={value}" for name, value in self.settings.items())

    def as_dict(self) -> dict[str, Any]:
        """The figure in the form that `tdref figure --format json` prints."""
        series = {
            series.label: {
                "label": series.label,
                "x": series.x,
                "y": series.y,
                "se": series.se,
                "x_label": chart.x_label,
                "y_label": chart.y_label,
            }
            for chart in self.charts
            for series in chart.series
        }
        return {
            "version": 1,
            "title": self.title,
            "settings": self.settings,
            "series": list(series.values()),
            "exact": {label: y for chart in self.charts for label, y in chart.exact.items()},
            "facts": {label: fact._asdict() for label, fact in self.facts.items()},
            "gridworlds": [asdict(panel) for panel in self.panels if isinstance(panel, Gridworld)],
            "surfaces": [asdict(panel) for panel in self.panels if isinstance(panel, Surface)],
        }
