"""Diagrams of the gridworlds."""

from collections.abc import Mapping

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from rlenv import Episode, Grid, TabularEnv
from rlenv.envs.grids import MOVES
from rlenv.plots.style import GREY, INK, arrow, canvas, legend, likeliest, number, pen, write

_GOAL, _WALL = "#F0E442", "#555555"


def grid_diagram(
    ax: Axes,
    env: TabularEnv,
    V: ArrayLike | None = None,
    pi: ArrayLike | None = None,
    paths: Mapping[str, Episode] | None = None,
    title: str = "",
) -> None:
    """A gridworld, with the values V[s], the likeliest actions of pi[s, a] and named paths."""
    if env.grid is None:
        raise ValueError("env is not a gridworld: draw a walk with walk_diagram")
    rows, columns = env.grid.shape
    cells = [divmod(state, columns) for state in range(env.n_states)]
    ordinary = ~env.terminal & [cell not in env.grid.cliff + env.grid.walls for cell in cells]
    values = np.zeros(env.n_states) if V is None else np.asarray(V, float)
    shades = colormaps["Blues"](0.5 * Normalize()(values[ordinary]))
    fills = dict(zip(np.flatnonzero(ordinary), shades, strict=True))
    both = V is not None and pi is not None  # then they share the cell

    for state, (row, column) in enumerate(cells):
        fill = fills.get(state, _GOAL if env.terminal[state] else GREY)
        fill = _WALL if (row, column) in env.grid.walls else fill
        ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fc=fill, ec=INK, lw=0.5))
        if env.terminal[state]:
            write(ax, (column, row), "goal", style="italic", size=9)
        if env.start[state]:
            write(ax, (column - 0.46, row - 0.46), "start", ha="left", va="top", size=7)
        if ordinary[state] and V is not None:
            write(ax, (column, row + 0.35 * both), number(values[state], 1), size=8)
        if ordinary[state] and pi is not None:
            for action in likeliest(np.asarray(pi)[state]):
                down, right = MOVES[env.action_names[action]]
                y = row - 0.08 * both
                arrow(ax, (column, y), (column + 0.33 * right, y + 0.33 * down))

    for index, (label, episode) in enumerate((paths or {}).items()):
        # Nudged apart, so that shared stretches stay visible.
        down_by, across = np.array([cells[state] for state in episode.states]).T + 0.07 * index
        ax.plot(across, down_by, label=label, linewidth=2, **pen(index))
    legend(ax)
    _hazards(ax, env.grid)
    canvas(ax, (-0.6, columns - 0.4), (rows + (0.6 if env.grid.wind else -0.4), -0.6), title)


def _hazards(ax: Axes, grid: Grid) -> None:
    rows, columns = grid.shape
    if grid.cliff:
        row, column = np.mean(grid.cliff, axis=0)
        box = {"facecolor": GREY, "linewidth": 0}
        write(ax, (column, row), "The cliff: back to the start", bbox=box)
    for column, strength in enumerate(grid.wind):
        write(ax, (column, rows - 0.2), f"↑{strength}" if strength else "0")
    if grid.wind:
        write(ax, ((columns - 1) / 2, rows + 0.3), "Wind: rows pushed up on leaving the column")
