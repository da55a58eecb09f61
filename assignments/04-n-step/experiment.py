"""Figures drawn from your n_step.py. Run `python experiment.py`, or add `--help`."""

import math
import sys

import numpy as np
from matplotlib.figure import Figure

import rlenv
from rlenv import Episode, Table, plots
from rlenv.experiments import Lab, history, main, sweep


def mini_chain_tables(lab: Lab) -> Figure:
    """Three episodes on the 5-state chain. Which values does each episode change, for each n?"""
    env, episodes = rlenv.chain(5), rlenv.mini_chain_episodes()
    start = np.zeros(env.n_states)
    figure, axes = plots.panels("The mini 5-chain (α = 0.5, γ = 1)", 3, columns=1, size=(7, 1.8))
    for ax, n in zip(axes, (1, 3, math.inf), strict=True):
        tables = _learn(lab, start, episodes, n)
        plots.step_table(ax, env, start, tables, episodes, _name(n))
    return figure


def reward_travel(lab: Lab) -> Figure:
    """The same walk, straight from J to the +1, again and again.

    How many states hear of the reward in one episode? How many episodes pass before J does?
    """
    env = rlenv.chain(19)
    start = np.zeros(env.n_states)
    walk = Episode(list(range(10, 21)), [1] * 10, [0.0] * 9 + [1.0])
    tables = {_name(n): _learn(lab, start, [walk] * 12, n) for n in (1, 2, 4, 8, math.inf)}
    title = "How far one reward travels (α = 0.5, γ = 1)"
    figure, (top, bottom) = plots.panels(title, 2, columns=1, size=(9, 2.8))
    first = {name: after[0] for name, after in tables.items()}
    plots.value_rows(top, env, first, start, "Values after one episode")
    reached = {name: np.count_nonzero(after, axis=1) for name, after in tables.items()}
    plots.curves(bottom, reached, "Episode", "States whose value is not 0", marker="o")
    return figure


def error_against_alpha(lab: Lab) -> Figure:
    """Early learning on the 19-state chain, with the same walks for every n and α.

    Which n reaches the lowest error? What happens to the best α as n grows?
    """
    env, true_values = rlenv.chain(19), np.array(lab.data["true_values"])
    ns = lab.size([1, 2, 4, 8, 16, 32], [1, 2, 4, 8, 16, 32, 64, 128, 256, 512])
    alphas = np.linspace(0, 1, lab.size(11, 101))
    runs = [rlenv.record_episodes(env, 10, rng=lab.rng) for _ in range(100)]
    errors = sweep(
        lab,
        learn=lambda V, episode, n, alpha: lab.code.n_step_td(V, episode, n, alpha, 1.0),
        error=lambda V: lab.code.rms_error(V, true_values, env.terminal),
        settings=ns,
        alphas=alphas,
        runs=runs,
        start=np.zeros(env.n_states),
    )
    figure, (ax,) = plots.panels(f"n-step TD on the 19-state chain ({len(runs)} runs)", size=(9, 5))
    lines = dict(zip(map(_name, ns), errors, strict=True))
    plots.error_against_alpha(ax, alphas, lines, "RMS error, averaged over the first 10 episodes")
    return figure


def chain(lab: Lab) -> Figure:
    """The 5-state chain. The 19-state chain is the same, but longer."""
    figure, (ax,) = plots.panels("The 5-state chain", size=(6.5, 1.7))
    plots.walk_diagram(ax, rlenv.chain(5))
    return figure


def backups(lab: Lab) -> Figure:
    """What each target looks at. Circles are states, dots are actions, the square is the end."""
    figure, (ax,) = plots.panels("From TD(0) to Monte Carlo", size=(6, 4.2))
    plots.backup_diagrams(ax, "TD(0)", "2-step TD", "3-step TD", "n-step TD", "Monte Carlo")
    return figure


def _learn(lab: Lab, start: Table, episodes: list[Episode], n: float) -> Table:
    return history(lambda V, episode: lab.code.n_step_td(V, episode, n, 0.5, 1.0), start, episodes)


def _name(n: float) -> str:
    return "n = ∞" if n == math.inf else f"n = {n}"


FIGURES = [mini_chain_tables, reward_travel, error_against_alpha]
DIAGRAMS = [chain, backups]

if __name__ == "__main__":
    sys.exit(main("n_step", FIGURES, DIAGRAMS))
