"""Figures drawn from your dyna.py. Run `python experiment.py`, or add `--help`."""

import random
import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import rlenv
from rlenv import Chooser, Grid, PairChooser, Table, TabularEnv, plots
from rlenv.experiments import Lab, NotDrawn, main

GAMMA = 0.95
KAPPA = 0.001
MOST_EPISODES = 300  # an agent that needs more has gone wrong


def planning_steps(lab: Lab) -> Figure:
    """How fast Dyna-Q learns the maze, and what one run knows after its second episode.

    The first episode is left out: why is it as long for every agent? A cell without an arrow still
    has only zeros.
    """
    env, runs, episodes = rlenv.dyna_maze(), lab.size(6, 30), 30
    lines, tables = {}, {}
    for count in (0, 5, 50):
        steps = np.zeros((runs, episodes))
        for seed in lab.track(range(runs)):
            agent = lab.code.DynaQ(_zeros(env), *_choosers(seed), count, 0.1, GAMMA)
            steps[seed, :2] = agent.play(env), agent.play(env)
            tables[count] = np.array(agent.Q)
            steps[seed, 2:] = [agent.play(env) for _ in range(episodes - 2)]
        lines[f"{count} planning steps"] = steps.mean(axis=0)[1:]
    title = f"Dyna-Q in the maze (α = 0.1, γ = {GAMMA}, {runs} runs)"
    figure, (chart, *grids) = plots.panels(title, 4, columns=2, size=(6, 3.2))
    plots.curves(chart, lines, "Episode", "Steps (log scale)", x=np.arange(2, episodes + 1))
    chart.set_yscale("log")
    chart.set_yticks([20, 50, 100, 200, 500], labels=["20", "50", "100", "200", "500"])
    chart.minorticks_off()
    for ax, (count, Q) in zip(grids, tables.items(), strict=True):
        plots.grid_diagram(ax, env, title=f"{count} planning steps, after 2 episodes")
        _arrows(ax, env, Q)
    return figure


def changing_mazes(lab: Lab) -> Figure:
    """How often each agent has reached the goal. The slope shows how short its route is.

    What happens to each slope at the dotted line, where the wall changes?
    """
    runs = lab.size(5, 30)
    agents = {"Dyna-Q": [lab.code.DynaQ], "Dyna-Q+": [lab.code.DynaQPlus, KAPPA]}
    mazes = {
        "The blocking maze": lambda: rlenv.blocking_maze(1500, 5000),
        "The shortcut maze": lambda: rlenv.shortcut_maze(3000, 6000),
    }
    title = f"10 planning steps, α = 1, γ = {GAMMA}, κ = {KAPPA}, {runs} runs"
    figure, axes = plots.panels(title, 2, size=(6, 3.6))
    for ax, (maze, make) in zip(axes, mazes.items(), strict=True):
        lines = {name: _total_reward(lab, make, runs, *agent) for name, agent in agents.items()}
        ax.axvline(make().change_at, color="black", linewidth=1, linestyle=":")
        plots.curves(ax, lines, "Real steps", "Total reward so far", title=maze)
    return figure


def curiosity(lab: Lab) -> Figure:
    """Dyna-Q+ with three sizes of bonus. The wall changes at the dotted line.

    Compare the slopes, before the change and after it.
    """
    runs, make = lab.size(3, 20), rlenv.shortcut_maze
    lines = {
        f"κ = {kappa}": _total_reward(lab, make, runs, lab.code.DynaQPlus, float(kappa))
        for kappa in ("0.00001", "0.001", "0.1")
    }
    figure, (ax,) = plots.panels(f"Dyna-Q+ in the shortcut maze ({runs} runs)")
    ax.axvline(make().change_at, color="black", linewidth=1, linestyle=":")
    plots.curves(ax, lines, "Real steps", "Total reward so far")
    return figure


def updates_needed(lab: Lab) -> Figure:
    """How many updates, real or planned, each agent makes before it walks a short route.

    Both may plan five updates a step. Each dot is a run, and the lines join the medians.
    """
    runs, sizes = lab.size(7, 25), lab.size([4, 6, 9, 12], [4, 6, 9, 12, 16, 20])
    counts = {"Dyna-Q": [], "Prioritized sweeping": []}
    for size in sizes:
        walls = tuple((row, size // 2) for row in range(1, size - 1))
        env = rlenv.gridworld(Grid((size, size), walls=walls), (size - 1, 0), (0, size - 1), 0, 1)
        for each in counts.values():
            each.append([])
        for seed in lab.track(range(runs)):
            agents = (
                lab.code.DynaQ(_zeros(env), *_choosers(seed), 5, 1.0, GAMMA),
                lab.code.PrioritizedSweeping(_zeros(env), _choosers(seed)[0], 5, 1.0, GAMMA, 1e-4),
            )
            for each, agent in zip(counts.values(), agents, strict=True):
                each[-1].append(_updates_until(agent, env, 3 * size))
    figure, (ax,) = plots.panels("Updates until an episode takes at most 3 × side steps")
    medians = {name: np.median(each, axis=1) for name, each in counts.items()}
    for index, each in enumerate(counts.values()):
        ax.plot(sizes, each, ".", color=plots.pen(index)["color"], alpha=0.3)
    lines = {f"{name}: {line[-1]:,.0f} at the end": line for name, line in medians.items()}
    plots.curves(ax, lines, "Side of the square maze", "Updates (log scale)", x=sizes, marker="o")
    ax.set(yscale="log", xticks=sizes)
    return figure


def maze(lab: Lab) -> Figure:
    """The Dyna maze. Only the step into the goal pays."""
    figure, (ax,) = plots.panels("The Dyna maze", size=(4.5, 3))
    plots.grid_diagram(ax, rlenv.dyna_maze())
    return figure


def walls_that_move(lab: Lab) -> Figure:
    """Each changing maze, before and after."""
    figure, axes = plots.panels("Two mazes that change", 4, columns=2, size=(3.8, 2.7))
    mazes = {"Blocking": rlenv.blocking_maze(), "Shortcut": rlenv.shortcut_maze()}
    for row, (name, env) in enumerate(mazes.items()):
        plots.grid_diagram(axes[2 * row], env.before, title=f"{name}, before")
        plots.grid_diagram(axes[2 * row + 1], env.after, title=f"{name}, after")
    return figure


def _zeros(env: Any) -> Table:
    return np.zeros((env.n_states, env.n_actions))


def _choosers(seed: int) -> tuple[Chooser, PairChooser]:
    """One explores on one step in ten, and the other draws pairs uniformly."""
    draws = random.Random(-1 - seed)
    explorer = rlenv.rank_chooser([0.025, 0.025, 0.025, 0.925], 1000 + seed)
    return explorer, lambda pairs, count: draws.choices(pairs, k=count)


def _total_reward(lab: Lab, make_maze: Any, runs: int, make_agent: Any, *kappa: float) -> Table:
    """After each real step, as a mean over the runs."""
    total = np.zeros(make_maze().stop_at)
    for seed in lab.track(range(runs)):
        env = make_maze()
        agent = make_agent(_zeros(env), *_choosers(seed), 10, 1.0, GAMMA, *kappa)
        for _ in range(env.stop_at):
            agent.play(env)
            if env.steps >= env.stop_at:
                break
            total[env.steps :] += 1 / runs
    return total


def _arrows(ax: Any, env: TabularEnv, Q: Table) -> None:
    for state in np.flatnonzero(Q.any(axis=1)):
        row, column = divmod(state, env.grid.shape[1])
        ax.text(column, row, "↑→↓←"[Q[state].argmax()], ha="center", va="center", size=14)


def _updates_until(agent: Any, env: TabularEnv, steps: int) -> int:
    count, update = 0, agent.update

    def counted(*step: Any, **named: Any) -> None:
        nonlocal count
        count += 1
        update(*step, **named)

    agent.update = counted
    if not any(agent.play(env) <= steps and agent.Q.any() for _ in range(MOST_EPISODES)):
        raise NotDrawn(f"{type(agent).__name__} found no short route in {MOST_EPISODES} episodes.")
    if not count:
        raise NotDrawn(f"{type(agent).__name__} must call self.update, or nothing can be counted.")
    return count


FIGURES = [planning_steps, changing_mazes, curiosity, updates_needed]
DIAGRAMS = [maze, walls_that_move]

if __name__ == "__main__":
    sys.exit(main("dyna", FIGURES, DIAGRAMS))
