"""Figures drawn from your planning.py. Run `python experiment.py`, or add `--help`."""

import sys

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

import rlenv
from rlenv import TabularEnv, plots
from rlenv.experiments import Lab, main
from rlenv.plots.style import GREY, INK, arrow, canvas, write

GAMMA = 0.99  # on the slippery walk
THETA = 1e-8


def rounds_on_the_walk(lab: Lab) -> Figure:
    """Policies (arrows) and their values (numbers), from the uniform policy onwards.

    When do the arrows stop changing? How close to optimal were the values that chose them?
    """
    env = rlenv.slippery_walk()
    figure, axes = plots.panels(f"The slippery walk (γ = {GAMMA})", 5, columns=1, size=(8, 1.7))
    pi = rlenv.uniform_policy(env)
    for count, ax in enumerate(axes[:-1]):
        V = np.array(lab.code.policy_evaluation(env, pi, GAMMA, THETA), float)
        title = f"After improvement {count}" if count else "The uniform policy"
        plots.walk_diagram(ax, env, V, pi, title)
        pi = np.array(lab.code.policy_improvement(env, V, GAMMA), float)
    pi = np.array(lab.code.policy_iteration(env, GAMMA, THETA), float)
    V = lab.code.value_iteration(env, GAMMA, THETA)
    plots.walk_diagram(
        axes[-1], env, V, pi, "Arrows by policy iteration, values by value iteration"
    )
    return figure


def crossed_controls(lab: Lab) -> Figure:
    """The slippery walk, and a copy in which each action does what the other used to.

    Compare the two tables row by row. Which rows would tell you what to do?
    """
    walk = rlenv.slippery_walk()
    crossed = TabularEnv(
        *(table[:, ::-1] for table in (walk.probabilities, walk.next_states, walk.rewards)),
        terminal=walk.terminal,
        start=walk.start,
        state_names=walk.state_names,
    )
    title = f"Optimal values, with each state's best action shaded (γ = {GAMMA})"
    figure, axes = plots.panels(title, 2, columns=1, size=(10, 1.7))
    for ax, env, name in zip(axes, (walk, crossed), ("Ordinary", "Crossed"), strict=True):
        V = np.array(lab.code.value_iteration(env, GAMMA, THETA), float)
        Q = np.array(lab.code.q_from_v(env, V, GAMMA), float)
        pi = np.array(lab.code.policy_improvement(env, V, GAMMA), float)
        rows = {"V(s)": V, "Q(s, action 0)": Q[:, 0], "Q(s, action 1)": Q[:, 1]}
        unshaded = [V, *np.where((pi > 0) & ~env.terminal[:, None], np.nan, Q).T]
        plots.value_rows(ax, env, rows, unshaded, f"{name} controls", terminals=True)
    return figure


def gridworlds(lab: Lab) -> Figure:
    """Optimal values, the arrows that are greedy in them, and one route along the arrows.

    Every step pays -1, so what does the value of the start tell you?
    """
    envs = {"The cliff": rlenv.cliff(), "The windy gridworld": rlenv.windy_gridworld()}
    figure, axes = plots.panels("Planning on the grids (γ = 1)", 2, columns=1, size=(10, 4.8))
    axes[0].get_gridspec().set_height_ratios([4, 8])
    for ax, (title, env) in zip(axes, envs.items(), strict=True):
        V = np.array(lab.code.value_iteration(env, 1.0, THETA), float)
        pi = np.array(lab.code.policy_improvement(env, V, 1.0), float)
        route = rlenv.record_episode(env, pi, lab.rng)
        plots.grid_diagram(ax, env, V, pi, {"A greedy route": route}, title)
        for line in ax.lines:
            line.set(alpha=0.35, linewidth=6, color=plots.pen(1)["color"])
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return figure


def error_left_by_theta(lab: Lab) -> Figure:
    """How far value iteration stops from the true values of the slippery walk.

    Is the error below θ? Is it below the bound?
    """
    env, true_values = rlenv.slippery_walk(), np.array(lab.data["optimal_values"])
    thetas = np.logspace(-8, -1, 15)
    results = [lab.code.value_iteration(env, GAMMA, theta) for theta in thetas.tolist()]
    lines = {
        "Your largest error": np.abs(results - true_values).max(axis=1),
        "The bound θγ/(1 − γ)": thetas * GAMMA / (1 - GAMMA),
        "θ itself": thetas,
    }
    figure, (ax,) = plots.panels(f"The error that θ leaves (γ = {GAMMA})", size=(8, 4.2))
    plots.curves(ax, lines, "Stopping tolerance θ", "Error", x=thetas, marker="o")
    ax.set(xscale="log", yscale="log")
    return figure


def example(lab: Lab) -> Figure:
    """The handout's worked example. Circles are states, the dot is chance, squares are the end."""
    figure, (ax,) = plots.panels("The worked example (γ = 0.5)", size=(7.5, 2.2))
    for x, name in (0, "2"), (2, "0"), (4, "1"), (7.5, "2"):
        end = Rectangle((x - 0.27, -0.27), 0.54, 0.54, fc=GREY, ec=INK)
        ax.add_patch(end if name == "2" else Circle((x, 0), 0.27, fc="white", ec=INK))
        write(ax, (x, 0), name)
    ax.add_patch(Circle((5.5, 0), 0.07, fc=INK))
    moves = [
        (1.73, 0.27, "action 0", "+1"),
        (2.27, 3.73, "action 1", "−1"),
        (4.27, 5.43, "action 0", ""),
        (5.57, 7.23, "p = ½", "+60"),
    ]
    for start, stop, label, reward in moves:
        arrow(ax, (start, 0), (stop, 0))
        write(ax, ((start + stop) / 2, -0.2), label)
        write(ax, ((start + stop) / 2, 0.18), reward, fontweight="bold")
    arrow(ax, (5.5, 0.07), (2.1, 0.27), bend=0.4)
    write(ax, (3.8, 0.65), "p = ½")
    write(ax, (3.8, 1.03), "0", fontweight="bold")
    canvas(ax, (-0.5, 8), (-0.5, 1.3))
    return figure


def slippery_walk(lab: Lab) -> Figure:
    """The slippery walk."""
    figure, (ax,) = plots.panels("The slippery walk", size=(8, 1.8))
    plots.walk_diagram(ax, rlenv.slippery_walk())
    return figure


def grids(lab: Lab) -> Figure:
    """The cliff and the windy gridworld."""
    figure, axes = plots.panels("Two gridworlds", 2, size=(5.5, 3.8))
    plots.grid_diagram(axes[0], rlenv.cliff(), title="The cliff")
    plots.grid_diagram(axes[1], rlenv.windy_gridworld(), title="The windy gridworld")
    return figure


FIGURES = [rounds_on_the_walk, crossed_controls, gridworlds, error_left_by_theta]
DIAGRAMS = [example, slippery_walk, grids]

if __name__ == "__main__":
    sys.exit(main("planning", FIGURES, DIAGRAMS))
