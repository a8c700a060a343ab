"""Colours and type. The hues follow Okabe and Ito, and stay distinct for colour-blind readers."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

# A method has one colour in every figure; methods that share one never share a chart.
METHOD_COLOURS = {
    "Sarsa": 0,
    "Q-learning": 1,
    "Expected Sarsa": 2,
    "Double Q-learning": 0,
    "Afterstates": 0,
    "TD": 0,
    "MC": 1,
    "On-policy MC": 1,
    "Off-policy MC": 2,
}


def typeset(text: str) -> str:
    """Labels are kept in ASCII, for typing and for spreadsheets; a plot has the book's letters."""
    for name, letter in ("alpha", "α"), ("epsilon", "ε"), ("gamma", "γ"), ("=", " = "):
        text = text.replace(name, letter)
    return re.sub(r"(?<= )-(?=\d)", "−", text).replace("$", r"\$")


@dataclass(frozen=True)
class Theme:
    """The colours of a light or a dark page."""

    paper: str
    ink: str
    muted: str
    faint: str
    colours: tuple[str, ...]

    def colours_of(self, labels: list[str]) -> list[str]:
        """A colour for each label: its method's, or else the next one."""
        methods = [label.partition(",")[0] for label in labels]
        if all(method in METHOD_COLOURS for method in methods):
            return [self.colours[METHOD_COLOURS[method]] for method in methods]
        return [self.colours[index % len(self.colours)] for index in range(len(labels))]

    @property
    def settings(self) -> dict[Any, Any]:
        """Matplotlib's rcParams."""
        return {
            "axes.edgecolor": self.muted,
            "axes.facecolor": self.paper,
            "axes.labelcolor": self.ink,
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 14,
            "figure.facecolor": self.paper,
            "font.size": 13,
            "grid.color": self.faint,
            "legend.fontsize": 12,
            "legend.frameon": False,
            "lines.linewidth": 2.2,
            "text.color": self.ink,
            "xtick.color": self.ink,
            "ytick.color": self.ink,
        }


THEMES = {
    "light": Theme(
        paper="#ffffff",
        ink="#1a1a1a",
        muted="#666666",
        faint="#e4e4e4",
        colours=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"),
    ),
    "dark": Theme(
        paper="#1e2129",
        ink="#e8e8e8",
        muted="#a8a8a8",
        faint="#3a3e48",
        colours=("#56b4e9", "#f0782a", "#1fc495", "#e291bd", "#f0e442", "#4a86d8", "#bbbbbb"),
    ),
}
