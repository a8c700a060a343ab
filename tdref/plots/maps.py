"""Draw gridworlds with paths through them, and tables of numbers as colour."""

from __future__ import annotations

from itertools import cycle
from statistics import fmean

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from tdref.experiments.data import Gridworld, Surface
from tdref.plots.themes import Theme


def draw_gridworld(axes: Axes, grid: Gridworld, theme: Theme) -> None:
    """Draw the cells, the wind below its columns, and the paths, shifted so that each shows."""
    right, bottom = grid.columns - 0.5, grid.rows - 0.5
    axes.hlines([row - 0.5 for row in range(grid.rows + 1)], -0.5, right, theme.muted, lw=0.6)
    axes.vlines([edge - 0.5 for edge in range(grid.columns + 1)], -0.5, bottom, theme.muted, lw=0.6)
    for row, column in grid.cliff:
        axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, color=theme.faint, zorder=2))
    if grid.cliff:
        middle = [fmean(axis) for axis in zip(*grid.cliff, strict=True)]
        axes.text(middle[1], middle[0], "The cliff", ha="center", va="center")
    for column, wind in enumerate(grid.wind):
        shade = Rectangle(
            (column - 0.5, -0.5), 1, grid.rows, color=theme.muted, alpha=0.1 * wind, lw=0
        )
        axes.add_patch(shade)
    for letter, (row, column) in (("S", grid.start), ("G", grid.goal)):
        disc = {"boxstyle": "circle,pad=0.2", "facecolor": theme.paper, "edgecolor": theme.ink}
        axes.text(column, row, letter, ha="center", va="center", weight="bold", bbox=disc, zorder=4)
    colours = theme.colours_of(list(grid.paths))
    for index, ((label, path), marker) in enumerate(zip(grid.paths.items(), cycle("os^D"))):
        shift = 0.14 * (index - (len(grid.paths) - 1) / 2)
        rows, columns = ([place + shift for place in axis] for axis in zip(*path, strict=True))
        axes.plot(columns, rows, color=colours[index], marker=marker, ms=5, label=label, zorder=3)
    axes.set(xlim=(-0.55, right + 0.05), ylim=(bottom + 0.05, -0.55), aspect="equal", yticks=[])
    axes.set_xticks(range(len(grid.wind)), [str(wind) for wind in grid.wind])
    axes.set_xlabel("Upward wind" if grid.wind else "")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def draw_surface(axes: Axes, surface: Surface) -> None:
    """Draw the table; whole numbers of both signs get a step each on a scale centred at 0."""
    values = [value for row in surface.values for value in row]
    if all(isinstance(value, int) for value in values):
        reach = int(max(map(abs, values)))
        scale = colormaps["RdBu_r"].resampled(2 * reach + 1)
        image = axes.imshow(surface.values, scale, origin="lower", clim=(-reach - 0.5, reach + 0.5))
    else:
        image = axes.imshow(surface.values, "viridis", origin="lower")
    axes.set(xlabel=surface.x_label, ylabel=surface.y_label)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    bar = axes.inset_axes((1.04, 0, 0.05, 1))
    axes.figure.colorbar(image, bar, label=surface.value_label, ticks=MaxNLocator(integer=True))
