"""Means and standard errors over runs, kept up without storing the runs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tdref.experiments.data import Estimate, Series, Style


@dataclass(frozen=True)
class Average:
    """For each point of a curve: its mean over `runs` runs, and the sum of squared deviations."""

    runs: int
    means: list[float]
    squares: list[float]

    @classmethod
    def of(cls, curves: Sequence[Sequence[float]]) -> Average:
        """The average of a few curves of one length, a run each."""
        points = list(zip(*curves, strict=True))
        means = [math.fsum(point) / len(curves) for point in points]
        squares = [
            math.fsum([(y - mean) * (y - mean) for y in point])
            for point, mean in zip(points, means, strict=True)
        ]
        return cls(len(curves), means, squares)

    def __add__(self, other: Average) -> Average:
        """The average over the runs of both, by the formula of Chan, Golub and LeVeque."""
        runs = self.runs + other.runs
        share = other.runs / runs
        gaps = [theirs - ours for ours, theirs in zip(self.means, other.means, strict=True)]
        means = [mean + gap * share for mean, gap in zip(self.means, gaps, strict=True)]
        squares = [
            ours + theirs + gap * gap * self.runs * share
            for ours, theirs, gap in zip(self.squares, other.squares, gaps, strict=True)
        ]
        return Average(runs, means, squares)

    @property
    def errors(self) -> list[float] | None:
        """The standard error of each mean; one run has none."""
        if self.runs == 1:
            return None
        return [math.sqrt(squares / (self.runs - 1) / self.runs) for squares in self.squares]

    def estimate(self, index: int = 0) -> Estimate:
        """One point's mean and standard error."""
        errors = self.errors
        return Estimate(self.means[index], errors[index] if errors else None)

    def series(self, label: str, x: Sequence[float], style: Style = "line") -> Series:
        """The mean curve."""
        return Series(label, list(x), self.means, self.errors, style)


def sweep(label: str, x: Sequence[float], estimates: Sequence[Estimate]) -> Series:
    """A curve whose points come from separate settings."""
    errors = [estimate.se for estimate in estimates if estimate.se is not None]
    return Series(label, list(x), [estimate.value for estimate in estimates], errors or None)
