"""Pictures of the tasks, drawn from the library's environments and episodes."""

from collections.abc import Mapping, Sequence

from matplotlib import colormaps
from matplotlib.colors import to_hex

from tdref import Episode
from tdref.envs import MaximizationBias, RandomWalk
from tdref.envs.racetrack_grid import Cell, Track
from tdref_site.diagrams import line, node, svg, text
from tdref_site.numbers import number

CELL = 7  # pixels


def walk(env: RandomWalk) -> str:
    """The states in a row between the two ends, with the reward of each link above it."""
    states = env.states()
    rewards = [env.left_reward, *[0] * (len(states) - 1), env.right_reward]
    xs = [20 + 66 * position for position in range(len(states) + 2)]
    shapes = [line(xs[0], 30, xs[-1], 30), node("t", xs[0], 30, 13), node("t", xs[-1], 30, 13)]
    for x, state in zip(xs[1:-1], states, strict=True):
        shapes += [node("s", x, 30, 15), text(x, 30, state)]
    shapes += [text(x + 33, 18, number(reward)) for x, reward in zip(xs[:-1], rewards, strict=True)]
    shapes += [text(xs[states.index(start) + 1], 60, "start", "small") for _, start in env.starts()]
    return svg(xs[-1] + 20, 70, f"The states {', '.join(states)} in a row", shapes)


def bets(env: MaximizationBias) -> str:
    """Example 6.7: A, from which one way ends at once and the other leads to B's many bets."""
    shapes = [line(170, 50, 400, 50)]
    for bet in range(env.bets):
        bend = 50 + 140 * (bet / (env.bets - 1) - 0.5)
        shapes.append(f'<path class="orange" stroke="currentColor" d="M170 50Q95 {bend} 20 50"/>')
    shapes += [node("t", 20, 50, 13), node("t", 400, 50, 13)]
    shapes += [node("s", 170, 50, 15), text(170, 50, "B"), node("s", 285, 50, 15)]
    shapes += [text(285, 50, "A"), text(285, 80, "start", "small")]
    shapes += [text(228, 38, "left: 0"), text(344, 38, "right: 0")]
    shapes.append(text(95, 100, f"{env.bets} bets, each {number(float(env.mean))} on average"))
    return svg(420, 112, "From A, right ends the episode and left leads to B's bets", shapes)


def paths(batch: Sequence[Episode], titles: Mapping[str, str]) -> str:
    """The episodes of Example 6.4 as paths through B, and those that each method counts for A."""
    panels = []
    for method, title in titles.items():
        shapes = [text(140, 10, title), '<path class="route blue" d="M25 115H125"/>']
        for index, episode in enumerate(batch):
            y = 38 + 154 * index / (len(batch) - 1)
            counts = method == "TD" or episode[0].state == "A"
            style = "route blue" if counts else "route faint"
            shapes.append(f'<path class="{style}" d="M125 115C175 115 175 {y} 228 {y}"/>')
            shapes += [node("t", 234, y, 7), text(258, y, number(episode[-1].reward))]
        shapes += [node("s", 25, 115, 15), text(25, 115, "A"), text(75, 102, "0")]
        shapes += [node("s", 125, 115, 15), text(125, 115, "B")]
        panels.append(svg(280, 205, title, shapes))
    return side_by_side(panels)


def track_map(
    track: Track, title: str, values: Mapping[Cell, float], low: float, high: float
) -> str:
    """The track, with its cells' values from `low` to `high` in colour."""

    def square(cell: Cell, look: str) -> str:
        return f'<path {look} d="M{cell[1] * CELL} {cell[0] * CELL + 20}h{CELL}v{CELL}h-{CELL}z"/>'

    def paint(cell: Cell) -> str:
        if cell not in values:
            return 'class="unknown"'
        return f'fill="{to_hex(colormaps["viridis"]((values[cell] - low) / (high - low)))}"'

    squares = [square(cell, paint(cell)) for cell in track.cells()]
    squares += [square(cell, 'class="finish"') for cell in track.cells("F")]
    # In the wall behind the start line, whose own cells have values to show.
    squares += [square((row + 1, column), 'class="start"') for row, column in track.cells("S")]
    width = track.width * CELL
    shapes = [text(width / 2, 10, title), f'<g class="track">{"".join(squares)}</g>']
    return svg(width, track.height * CELL + 20, title, shapes)


def side_by_side(panels: Sequence[str]) -> str:
    return f'<div class="panels">{"".join(panels)}</div>'
