"""Charts of what was learned, and how fast."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rlenv.plots.style import INK, finish, legend, pen


def curves(
    ax: Axes,
    lines: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    *,
    x: ArrayLike | None = None,
    marks: Mapping[str, float] | None = None,
    marker: str = "",
    pens: Sequence[int] | None = None,
    title: str = "",
) -> None:
    """Learning curves, or any named lines over one `x` (by default 1, 2, 3...).

    `marks` names levels to rule across the chart, such as a true value or the best possible.
    `pens` numbers each line's pen, so that it can keep its colour from chart to chart.
    """
    for index, (label, line) in zip(pens or range(len(lines)), lines.items(), strict=True):
        y = np.asarray(line, float)
        across = np.arange(1, len(y) + 1) if x is None else x
        ax.plot(across, y, label=label, marker=marker, markersize=4, **pen(index))
    for index, (label, level) in enumerate((marks or {}).items()):
        ax.axhline(level, label=label, color=INK, linewidth=1, dashes=(4 / (index + 1), 3))
    finish(ax, xlabel, ylabel, title)


def running_estimates(
    ax: Axes,
    estimates: ArrayLike,
    true_values: ArrayLike,
    labels: Sequence[str],
    *,
    log: bool = False,
    truth: str = "true value",
    title: str = "",
) -> None:
    """Each column of `estimates` (a row an episode), with its true value dashed in its colour.

    `truth` is what the legend calls the dashed lines.
    """
    columns = np.asarray(estimates, float).T
    for index, value in enumerate(np.asarray(true_values, float)):
        ax.axhline(value, color=pen(index)["color"], linewidth=1, dashes=(4, 3))
    curves(ax, dict(zip(labels, columns, strict=True)), "Episode", "Estimated value")
    ax.plot([], [], label=truth, color=INK, linewidth=1, dashes=(4, 3))
    if log:
        ax.set_xscale("log")
    finish(ax, "Episode (log scale)" if log else "Episode", "Estimated value", title)


def error_against_alpha(
    ax: Axes, alphas: ArrayLike, errors: Mapping[str, ArrayLike], ylabel: str
) -> None:
    """One curve for each setting, with a dot at its lowest point, which the legend states.

    The chart stops just above the error at the first α: a diverging curve leaves by the top.
    """
    x = np.asarray(alphas, float)
    lines, lowest = {}, []
    for label, curve in errors.items():
        y = np.asarray(curve, float)
        best = np.argmin(np.where(np.isnan(y), np.inf, y))
        lines[f"{label}: {y[best]:.3f} at α = {x[best]:.2f}"] = y
        lowest.append((x[best], y[best]))
    curves(ax, lines, "Step size α", ylabel, x=x)
    for index, point in enumerate(lowest):
        ax.scatter(*point, s=25, color=pen(index)["color"], zorder=3)
    legend(ax, "Lowest error")
    bottom, top = min(y for _, y in lowest), max(y[0] for y in lines.values())
    if np.isfinite(top - bottom) and top > bottom:
        margin = (top - bottom) / 15
        ax.set_ylim(bottom - margin, top + margin)
