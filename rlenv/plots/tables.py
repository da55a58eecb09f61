"""Tables of a walk's values, with a column for each state."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from rlenv import Episode, TabularEnv
from rlenv.plots.style import GREY, number

SHADE = "#CDE6F6"
_MOST_STATES_NAMED = 9


def step_table(
    ax: Axes,
    env: TabularEnv,
    start: ArrayLike,
    tables: ArrayLike,
    episodes: Sequence[Episode],
    title: str = "",
) -> None:
    """The values at the `start` and after each episode, shaded where they have just changed."""
    rows = {"At the start": start}
    for count, (episode, V) in enumerate(zip(episodes, np.asarray(tables), strict=True), 1):
        rows[f"After {count}: {_describe(env, episode)}"] = V
    value_rows(ax, env, rows, np.array([start, *rows.values()][:-1]), title)


def value_rows(
    ax: Axes,
    env: TabularEnv,
    rows: Mapping[str, ArrayLike],
    before: ArrayLike,
    title: str = "",
    *,
    terminals: bool = False,
) -> None:
    """A named row for each table V[s], shaded where it differs from `before`.

    Terminal states get a column only with `terminals`.
    """
    shown = ~env.terminal | terminals
    tables = np.array(list(rows.values()), float)
    changed = (tables != np.asarray(before))[:, shown]
    text = [["", *np.array(env.state_names)[shown]]]
    for label, V in zip(rows, tables, strict=True):
        text.append([label, *(number(value, 4) for value in V[shown])])
    widest = [max(len(row[0]) for row in text), max(len(c) for row in text for c in row[1:])]
    table = ax.table(text, cellLoc="center", bbox=Bbox.unit())
    table.auto_set_font_size(False)
    for (row, column), cell in table.get_celld().items():
        cell.set(edgecolor=GREY, width=widest[column > 0] + 2)
        if row == 0:
            cell.set_text_props(fontweight="bold")
        elif column == 0:
            cell.set_text_props(ha="left")
            cell.PAD = 0.04
        elif changed[row - 1, column - 1]:
            cell.set_facecolor(SHADE)
    ax.set_title(title)
    ax.set_axis_off()


def _describe(env: TabularEnv, episode: Episode) -> str:
    visited = [env.state_names[state] for state in episode.states if not env.terminal[state]]
    if len(visited) > _MOST_STATES_NAMED:
        visited[3:-3] = ["…"]
    ending = number(episode.rewards[-1], signed=True) if episode.terminated else "cut off"
    return f"{' '.join(visited)} ({ending})"
