"""The one look that every picture shares."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from numpy.typing import ArrayLike

# Okabe and Ito's colour-blind-safe palette. One dark yellow stands in for their yellow, which is
# faint on white, and their orange, which thin lines make too like the second colour.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#56B4E9", "#CCBB44")
BLUE, RED = COLOURS[:2]
INK = "#222222"
GREY = "#CCCCCC"
_DASHES = ("-", "--", ":", "-.")

Point = tuple[float, float]


def panels(
    title: str,
    count: int = 1,
    *,
    columns: int | None = None,
    size: tuple[float, float] = (6.5, 4.2),
    share_y: bool = False,
) -> tuple[Figure, list[Axes]]:
    """A titled figure of `count` panels, each `size` inches, in one row unless told otherwise."""
    columns = columns or count
    rows = -(-count // columns)
    figure = Figure((size[0] * columns, size[1] * rows + 0.4), dpi=110, layout="constrained")
    figure.suptitle(title, fontweight="bold")
    axes: list[Axes] = []
    for index in range(count):
        shared = axes[0] if share_y and axes else None
        axes.append(figure.add_subplot(rows, columns, index + 1, sharey=shared))
    return figure, axes


def pen(index: int) -> dict[str, Any]:
    """The colour and dashes of the `index`th curve: dashes take over when colours run out."""
    lap, place = divmod(index, len(COLOURS))
    return {"color": COLOURS[place], "linestyle": _DASHES[lap % len(_DASHES)]}


def finish(ax: Axes, xlabel: str, ylabel: str, title: str = "") -> None:
    """Give a chart its labels, grid and legend."""
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(alpha=0.25)
    legend(ax)


def legend(ax: Axes, title: str | None = None) -> None:
    """Name the labelled lines, if any, beside the panel, where no data is hidden."""
    if ax.get_legend_handles_labels()[0]:
        ax.legend(title=title, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def canvas(ax: Axes, xlim: Point, ylim: Point, title: str = "") -> None:
    """Make a panel a blank sheet for a diagram."""
    ax.set(xlim=xlim, ylim=ylim, aspect="equal", title=title)
    ax.set_axis_off()


def write(ax: Axes, at: Point, text: str, **options: Any) -> None:
    """Centred text."""
    ax.text(*at, text, **{"ha": "center", "va": "center", "color": INK, **options})


def arrow(ax: Axes, start: Point, end: Point, colour: str = INK, bend: float = 0) -> None:
    ax.add_patch(
        FancyArrowPatch(
            start,
            end,
            arrowstyle="-|>",
            mutation_scale=10,
            connectionstyle=f"arc3,rad={bend}",
            shrinkA=0,
            shrinkB=0,
            color=colour,
            zorder=2,
        )
    )


def likeliest(probabilities: ArrayLike) -> list[int]:
    """The actions that get an arrow: those with the most probability, ties included."""
    row = np.asarray(probabilities, float)
    return [int(action) for action in np.flatnonzero(np.isclose(row, row.max()))]


def number(value: float, places: int = 2, signed: bool = False) -> str:
    """A number for a label: rounded, with no trailing zeros and a true minus sign."""
    rounded = round(float(value), places) + 0.0  # adding 0 turns −0 into 0
    return format(rounded, "+g" if signed and rounded else "g").replace("-", "−")
