"""Backup diagrams: what each method's target looks at, from the top down.

An open circle is a state, a dot an action and a grey square the end of the episode.
"""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Arc, Circle, Rectangle

from rlenv.plots.style import GREY, INK, arrow, canvas, write

# A backup is spelled from the top down, one letter a level:
#   s  a state           a  the action taken            T  the terminal state
#   e  every action      m  the best of every action    b  the action taken, and the others too
#   :  and so on
BACKUPS = {
    "TD(0)": "sas",
    "2-step TD": "sasas",
    "3-step TD": "sasasas",
    "n-step TD": "sasas:as",
    "Monte Carlo": "sasas:asaT",
    "SARSA": "asa",
    "Expected SARSA": "ase",
    "Q-learning": "asm",
    "n-step SARSA": "asasa:sa",
    "n-step Expected SARSA": "asasa:se",
    "n-step Q-learning": "asasa:sm",
    "Tree backup": "asbsbse",
}
_RADIUS = {"s": 0.24, "T": 0.24, ":": 0.35}
_DOT = 0.1
_SPACING = 3.0
_FAN = 0.75


def backup_diagrams(ax: Axes, *methods: str, captions: Mapping[str, str] | None = None) -> None:
    """The backups of the methods (keys of BACKUPS) side by side.

    `captions` go beneath them: with each one's weight, the picture is that of the λ-return.
    """
    unknown = [method for method in methods if method not in BACKUPS]
    if unknown or not methods:
        raise ValueError(f"Choose backups from {', '.join(BACKUPS)}; got {list(methods)}.")
    for column, method in enumerate(methods):
        x, levels = column * _SPACING, BACKUPS[method]
        write(ax, (x, 0.5), method.replace(" Expected ", " Expected\n"), va="bottom", size=9)
        for depth in range(len(levels)):
            _level(ax, x, levels, depth)
        if captions and method in captions:
            write(ax, (x, 0.2 - len(levels)), captions[method])
    deepest = max(len(BACKUPS[method]) for method in methods)
    canvas(ax, (-_SPACING / 2, (len(methods) - 0.5) * _SPACING), (-deepest - 0.3, 1.4))
    _key(ax, ends=any("T" in BACKUPS[method] for method in methods))


def _key(ax: Axes, ends: bool) -> None:
    symbols = [("state", "o", 9, "white"), ("action", "o", 4, INK)]
    if ends:
        symbols.append(("terminal state", "s", 9, GREY))
    handles = [
        Line2D([], [], label=label, marker=marker, ms=size, mfc=fill, mec=INK, linestyle="")
        for label, marker, size, fill in symbols
    ]
    ax.legend(
        handles=handles,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=len(handles),
        fontsize=9,
        handletextpad=0,
        columnspacing=0.8,
        frameon=False,
    )


def _level(ax: Axes, x: float, levels: str, depth: int) -> None:
    kind, y = levels[depth], -depth
    radius = _RADIUS.get(kind, _DOT)
    if kind == ":":
        write(ax, (x, y), "⋮", size=14)
        return
    for shift in (-_FAN, 0, _FAN) if kind in "emb" else (0,):
        if depth:
            above = _RADIUS.get(levels[depth - 1], _DOT)
            arrow(ax, (x + shift * above, y + 1 - above), (x + shift * 0.9, y + radius))
        if kind == "T":
            ax.add_patch(
                Rectangle((x - radius, y - radius), 2 * radius, 2 * radius, fc=GREY, ec=INK)
            )
        else:
            fill = "white" if kind == "s" else INK
            ax.add_patch(Circle((x + shift, y), radius, fc=fill, ec=INK, zorder=3))
    if kind == "m":
        ax.add_patch(Arc((x, y + 1), 1.1, 1.1, theta1=222, theta2=318, color=INK))
        write(ax, (x + _FAN + 0.15, y + 0.65), "max", size=8)
