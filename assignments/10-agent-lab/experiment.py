"""Figures drawn from your agent_lab.py. Run `python experiment.py`, or add `--help`."""

import sys
from typing import Any

import numpy as np
import term
from lab_tasks import EPISODES, GAMMA, explorer, small_grid
from matplotlib.figure import Figure

import rlenv
from rlcheck.scripted import ScriptedChooser, ScriptedEnv
from rlenv import TabularEnv, plots
from rlenv.experiments import Lab, main


def cliff_and_wind(lab: Lab) -> Figure:
    """Your agent learning two gridworlds. Higher is better.

    Does looking further ahead help on both? What might a long return pick up near the cliff?
    """
    runs, episodes = lab.size(8, 50), 100
    figure, axes = plots.panels(f"Your agent (α = 0.25, γ = 1, {runs} runs)", 2, size=(6, 3.6))
    tasks = {"The cliff": rlenv.cliff(), "The windy gridworld": rlenv.windy_gridworld()}
    for ax, (name, env) in zip(axes, tasks.items(), strict=True):
        env.max_steps, lines = 1000, {}
        for n in (1, 3, 8):
            seeds = lab.track(range(runs))
            totals = [_run(lab, env, episodes, seed, n, 0.25, 1.0) for seed in seeds]
            lines[f"n = {n}"] = np.mean(totals, axis=0).reshape(-1, 5).mean(axis=1)
        x = np.arange(5, episodes + 1, 5)
        plots.curves(ax, lines, "Episode", "Reward per episode, in blocks of 5", x=x, title=name)
        ax.set_ylim(-300, 0)
    return figure


def my_study(lab: Lab) -> Figure:
    """The same study with few seeds and with many. Each bar is one standard error either way.

    Which differences on the left are still there on the right?
    """
    env, ns, alphas = small_grid(), [1, 2, 4, 8], [0.1, 0.3, 0.5, 0.7, 0.9]

    def run(setting: tuple[int, float], seed: int) -> Any:
        return _run(lab, env, EPISODES, seed, *setting, GAMMA)

    figure, axes = plots.panels("A study on the small grid", 2, size=(6, 3.8), share_y=True)
    for ax, seeds in zip(axes, [range(200, 203), range(lab.size(40, 200))], strict=True):
        for k, n in enumerate(lab.track(ns)):
            settings = [(n, alpha) for alpha in alphas]
            means, errors = lab.code.parameter_study(run, settings, list(seeds))
            x = np.add(alphas, 0.008 * (k - 1.5))  # nudged apart, so that every bar shows
            ax.errorbar(x, means, errors, capsize=3, label=f"n = {n}", **plots.pen(k))
        ax.set_xticks(alphas)
        plots.finish(
            ax, "Step size α", "Reward per episode, over the first 10", f"{len(seeds)} seeds"
        )
    return figure


def my_episode(lab: Lab) -> Figure:
    """What your two agents make of your parting_episode.

    The gap is the puzzle's action's value, less the other's. It must be at least +1 on the left,
    and at most −1 on the right.
    """
    states, actions, rewards = zip(*lab.code.parting_episode(), strict=True)
    figure, axes = plots.panels(f"State {term.state}, after your episode", 2, size=(4, 3))
    for ax, n in zip(axes, [term.reach, term.reach + 1], strict=True):
        env = ScriptedEnv([*states, 0], rewards, True, 5, 2, [2] * 5)
        chooser = ScriptedChooser(env, actions)
        agent = lab.code.NStepSarsaAgent(np.zeros((5, 2)), chooser, n, 0.5, 1.0)
        lab.code.train_agent(env, agent, 1)
        q = agent.Q[term.state]
        ax.bar_label(ax.bar(["0", "1"], q, color=plots.pen(0)["color"]))
        ax.margins(y=0.15)
        gap = q[term.action] - q[1 - term.action]
        plots.finish(ax, "Action", "Value", f"n = {n}: the gap is {gap:+g}")
    return figure


def my_tuning(lab: Lab) -> Figure:
    """The score of each run with the settings of your tuned_agent.

    Aim for a mean at the goal or above it. The grader allows for bad luck, but do not count on
    that.
    """
    env, (n, alpha, first_value) = small_grid(term.cost), lab.code.tuned_agent()
    scores = [
        np.mean(_run(lab, env, EPISODES, seed, n, alpha, GAMMA, first_value))
        for seed in lab.track(range(lab.size(200, 2000)))
    ]
    mean, error = lab.code.mean_and_error(np.array(scores))
    figure, (ax,) = plots.panels(f"n = {n}, α = {alpha:g}, first value {first_value:g}")
    ax.hist(scores, bins=25, color="lightgrey")
    ax.axvline(mean, label=f"mean: {mean:.4g} ± {error:.2g}", **plots.pen(0))
    ax.axvline(term.goal, label=f"goal: {term.goal:g}", color="black", dashes=(4, 3))
    plots.finish(ax, "Reward per episode, over the first 10", "Runs")
    return figure


def grid(lab: Lab) -> Figure:
    """The small grid of the study."""
    figure, (ax,) = plots.panels("The small grid", size=(4.5, 3.4))
    plots.grid_diagram(ax, small_grid())
    return figure


def _run(
    lab: Lab,
    env: TabularEnv,
    episodes: int,
    seed: int,
    n: int,
    alpha: float,
    gamma: float,
    first_value: float = 0,
) -> Any:
    Q = np.full((env.n_states, env.n_actions), first_value, float)
    agent = lab.code.NStepSarsaAgent(Q, explorer(seed), n, alpha, gamma)
    return lab.code.train_agent(env, agent, episodes)


FIGURES = [cliff_and_wind, my_study, my_episode, my_tuning]
DIAGRAMS = [grid]

if __name__ == "__main__":
    sys.exit(main("agent_lab", FIGURES, DIAGRAMS))
