"""Backup diagrams, and the shapes of all sketches: SVG that takes its colours from the page."""

import html
from collections.abc import Sequence

LEVEL = 42  # pixels from one node of a backup diagram to the next
CENTRE = 60

# From the top down: s a state, a an action, t the terminal state, : steps left out. A last word
# fans out over all the actions of the last state.
BACKUPS = {
    "TD(0)": "s a s",
    "Monte Carlo": "s a s : a t",
    "2-step TD": "s a s a s",
    "3-step TD": "s a s a s a s",
    "Sarsa": "a s a",
    "Q-learning": "a s max",
    "Expected Sarsa": "a s mean",
    "Double Q-learning": "a s argmax",
}


def svg(width: float, height: float, description: str, shapes: Sequence[str]) -> str:
    return (
        f'<svg class="sketch" viewBox="0 0 {width} {height}" width="{width}" role="img" '
        f'aria-label="{html.escape(description)}">{"".join(shapes)}</svg>'
    )


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text class="{style}" x="{x}" y="{y}">{html.escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1} {y1}L{x2} {y2}"/>'


def node(kind: str, x: float, y: float, radius: float = 9) -> str:
    if kind == "s":
        return f'<circle class="state" cx="{x}" cy="{y}" r="{radius}"/>'
    if kind == "a":
        return f'<circle class="action" cx="{x}" cy="{y}" r="5"/>'
    if kind == ":":
        return f'<path class="gap" d="M{x} {y - 12}v24"/>' + text(x, y, "⋮")
    side = 2 * radius
    return (
        f'<rect class="terminal" x="{x - radius}" y="{y - radius}" width="{side}" height="{side}"/>'
    )


def backup(name: str) -> str:
    edges, nodes = [], []
    kinds = BACKUPS[name].split()
    for depth, kind in enumerate(kinds):
        y = 12 + depth * LEVEL
        fans_out = kind in ("max", "mean", "argmax")
        for x in (CENTRE - 32, CENTRE, CENTRE + 32) if fans_out else (CENTRE,):
            if depth:
                edges.append(line(CENTRE, y - LEVEL, x, y))
            nodes.append(node("a" if fans_out else kind, x, y))
        if kind in ("max", "argmax"):
            edges.append(f'<path d="M{CENTRE - 16} {y - 21}q16 11 32 0"/>')
        if kind == "argmax":
            nodes.append(text(CENTRE, y + 18, "Q₁ picks, Q₂ scores", "small"))
    height = len(kinds) * LEVEL + (0 if kinds[-1] == "argmax" else -18)
    return svg(2 * CENTRE, height, f"The backup diagram of {name}", edges + nodes)


def backups(*names: str) -> str:
    """The backup diagrams of these methods, side by side."""
    cells = "".join(f"<div><span>{name}</span>{backup(name)}</div>" for name in names)
    return f'<div class="backups">{cells}</div>'
