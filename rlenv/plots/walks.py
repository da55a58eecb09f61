"""Diagrams of the walks and of the maximization-bias MDP, read from their tables."""

from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle
from numpy.typing import ArrayLike

from rlenv import TabularEnv
from rlenv.plots.style import BLUE, GREY, INK, RED, arrow, canvas, likeliest, number, write

_RADIUS = 0.27
_MOVES = {1: "moves right", 0: "stays", -1: "moves left"}


def walk_diagram(
    ax: Axes,
    env: TabularEnv,
    V: ArrayLike | None = None,
    pi: ArrayLike | None = None,
    title: str = "",
) -> None:
    """A walk or chain, with V[s] below each state and the likeliest actions of pi[s, a] above."""
    last = env.n_states - 1
    for state in range(env.n_states):
        _node(ax, env, state, state)
        if env.terminal[state]:
            continue
        for move in (-1, 1):
            height = 0.08 * move
            start, end = state + move * _RADIUS, state + move * (1 - _RADIUS)
            arrow(ax, (start, height), (end, height))
        if V is not None:
            write(ax, (state, -0.5), number(np.asarray(V)[state]), color=BLUE)
        if pi is not None:
            for action in likeliest(np.asarray(pi)[state]):
                arrow(ax, (state, 0.45), (state + (0.35 if action else -0.35), 0.45), RED)
    for x, state, ending in (0.5, 1, 0), (last - 0.5, last - 1, last):
        reaches = (env.next_states[state] == ending) & (env.probabilities[state] > 0)
        reward = env.rewards[state][reaches][0]
        write(ax, (x, 0.28), number(reward, signed=True), fontweight="bold")
    write(ax, (env.start_state, 0.45 if pi is None else 0.7), "start", style="italic")
    if V is None:
        write(ax, (last / 2, -0.5), _rule(env), va="top", size=9)
    canvas(ax, (-0.5, last + 0.5), (-0.9, 0.9), title)


def bias_diagram(ax: Axes, env: TabularEnv, title: str = "") -> None:
    """The MDP that `rlenv.maximization_bias` gives."""
    A, B, end = range(3)
    for state, x in (end, 0), (B, 2), (A, 3.5), (end, 5):
        _node(ax, env, state, x)
    for action, x in enumerate((2, 5)):
        side = _RADIUS if action else -_RADIUS
        arrow(ax, (3.5 + side, 0), (x - side, 0))
        write(ax, ((3.5 + x) / 2, 0.17), number(env.rewards[A, action, 0]), fontweight="bold")
        write(ax, ((3.5 + x) / 2, -0.17), env.action_names[action])
    for bend in np.linspace(-0.4, 0.4, 5):
        arrow(ax, (2 - _RADIUS, bend / 4), (_RADIUS, bend / 2), bend=bend)
    reward = f"N({number(env.rewards[B, 0, 0])}, {number(env.noise[B, 0] ** 2)})"
    write(ax, (1, 0.65), reward, fontweight="bold")
    write(ax, (1, -0.65), f"{env.n_legal[B]} actions")
    write(ax, (3.5, 0.45), "start", style="italic")
    canvas(ax, (-0.5, 5.5), (-0.9, 0.9), title)


def _node(ax: Axes, env: TabularEnv, state: int, x: float) -> None:
    if env.terminal[state]:
        ax.add_patch(Rectangle((x - _RADIUS, -_RADIUS), 2 * _RADIUS, 2 * _RADIUS, fc=GREY, ec=INK))
    else:
        ax.add_patch(Circle((x, 0), _RADIUS, fc="white", ec=INK))
        write(ax, (x, 0), env.state_names[state])


def _rule(env: TabularEnv) -> str:
    """What an action does, in words."""

    def outcomes(action: int) -> str:
        chances = np.bincount(env.next_states[1, action], env.probabilities[1, action], 3)
        fractions = {move: Fraction(chances[1 + move]).limit_denominator(100) for move in _MOVES}
        return " or ".join(f"{_MOVES[move]} (p = {p})" for move, p in fractions.items() if p)

    if outcomes(0) == outcomes(1):
        return f"Either action {outcomes(0)}."
    return "\n".join(f"Action “{name}” {outcomes(a)}." for a, name in enumerate(env.action_names))
