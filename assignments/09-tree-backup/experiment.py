"""Figures drawn from your tree_backup.py. Run `python experiment.py`, or add `--help`."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.figure import Figure

import rlenv
from rlcheck.scripted import ScriptedChooser, ScriptedEnv
from rlenv import Episode, Table, plots
from rlenv.experiments import Lab, history, main, sweep

WALK = rlenv.slippery_walk()
COIN = rlenv.uniform_policy(WALK)
Q_LEARNING, TREE_BACKUP = "Q-learning (ratios)", "Tree backup (no ratios)"


def side_by_side(lab: Lab) -> Figure:
    """Five n-step learners watch the same coin-tossing walker, and estimate the best values.

    Which get there? Which are quick at first?
    """
    alpha, runs = lab.data["alpha"], _runs(lab)
    lines = {}
    for name in (Q_LEARNING, TREE_BACKUP):
        learn = partial(_learn, lab, name=name, alpha=alpha)
        tables = [history(learn, np.zeros_like(COIN), run) for run in lab.track(runs)]
        lines[name] = np.mean([[_distance(lab, Q) for Q in run] for run in tables], axis=0)
    figure, (ax,) = plots.panels(_title(lab, f"α = {alpha}, "), size=(9.5, 4.5))
    lines |= lab.data["by_episode"]
    plots.curves(ax, lines, "Episode", "Mean distance of Q from q*", marks={"Q = q*": 0})
    return figure


def step_sizes(lab: Lab) -> Figure:
    """The same learners and walks, at every step size. A curve that leaves by the top blew up.

    How large a step can each one take?
    """
    every = lab.size(2, 1)
    alphas, runs = lab.data["alphas"][::every], _runs(lab)
    lines = {}
    for name in (Q_LEARNING, TREE_BACKUP):
        # Each step size has its own greedy actions, so Q-learning takes them one at a time.
        [lines[name]] = sweep(
            replace(lab, broadcasts=lab.broadcasts and name == TREE_BACKUP),
            learn=partial(_learn, lab),
            error=partial(_distance, lab),
            settings=[name],
            alphas=alphas,
            runs=runs,
            start=np.zeros_like(COIN),
        )
    lines |= {name: errors[::every] for name, errors in lab.data["by_alpha"].items()}
    figure, (ax,) = plots.panels(_title(lab), size=(11, 4.5))
    ylabel = f"Mean distance of Q from q*, over {lab.data['episodes']} episodes"
    # Far above the chart's top, where a huge number would upset the drawing.
    plots.error_against_alpha(ax, alphas, {k: np.fmin(v, 100) for k, v in lines.items()}, ylabel)
    return figure


def reward_weights(lab: Lab) -> Figure:
    """The table is 0 and one reward is 1, so the tree-backup return is that reward's weight.

    How far ahead does the return really look, when π is sure of the actions and when it is not?
    """
    steps, Q = 8, np.zeros((3, 2))
    walks = [Episode([1] * steps + [2], [1] * steps, paid) for paid in np.eye(steps).tolist()]
    lines = {}
    for chance in (1, 0.9, 0.5, 0):
        pi = np.tile([1.0 - chance, chance], (3, 1))
        weights = [lab.code.tree_backup_return(Q, walk, 0, steps, pi, 1.0) for walk in walks]
        lines[f"π gives each action taken {chance:g}"] = weights
    figure, (ax,) = plots.panels(f"The reach of tree backup (n = {steps}, γ = 1)", size=(9, 4.5))
    plots.curves(ax, lines, "k", "Weight of $R_{t+k}$ in the return from step t", marker="o")
    ax.set_yticks(np.linspace(0, 1, 9))
    return figure


def slippery_walk(lab: Lab) -> Figure:
    """The environment of the experiments."""
    figure, (ax,) = plots.panels("The slippery walk", size=(8, 2))
    plots.walk_diagram(ax, WALK)
    return figure


def backups(lab: Lab) -> Figure:
    """What each target looks at. Circles are states and dots are actions."""
    figure, (ax,) = plots.panels("From one step to a tree", size=(5, 4.2))
    plots.backup_diagrams(ax, "Q-learning", "n-step Q-learning", "Tree backup")
    return figure


def _runs(lab: Lab) -> list[list[Episode]]:
    """The walks from which the SARSA curves in data.json were made."""
    rng, episodes = np.random.default_rng(lab.data["seed"]), lab.data["episodes"]
    return [rlenv.record_episodes(WALK, episodes, COIN, rng) for _ in range(lab.data["runs"])]


def _learn(lab: Lab, Q: Table, episode: Episode, name: str, alpha: float) -> Table:
    """Replay a recorded walk to one of your learners."""
    env = ScriptedEnv(episode.states, episode.rewards, True, *COIN.shape, WALK.n_legal)
    choose_action = ScriptedChooser(env, [*episode.actions, 0])
    n, gamma, pi = lab.data["n"], lab.data["gamma"], np.array(lab.data["pi"])
    if name == Q_LEARNING:
        return lab.code.n_step_q_learning(env, Q, choose_action, n, COIN, alpha, gamma)
    return lab.code.n_step_tree_backup(env, Q, choose_action, n, pi, alpha, gamma)


def _distance(lab: Lab, Q: Table) -> Table:
    gaps = np.abs(Q.T - np.transpose(lab.data["true_Q"]))
    return gaps[..., ~WALK.terminal].mean(axis=(-2, -1))


def _title(lab: Lab, setting: str = "") -> str:
    return f"{lab.data['n']}-step learners on the slippery walk ({setting}{lab.data['runs']} runs)"


FIGURES = [side_by_side, step_sizes, reward_weights]
DIAGRAMS = [slippery_walk, backups]

if __name__ == "__main__":
    sys.exit(main("tree_backup", FIGURES, DIAGRAMS))
