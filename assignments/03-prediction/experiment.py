"""Figures drawn from your prediction.py. Run `python experiment.py`, or add `--help`."""

import sys
from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

import rlenv
from rlenv import Episode, Table, plots
from rlenv.experiments import Lab, history, main

ENV = rlenv.random_walk()
START = np.zeros(ENV.n_states)
C = 3  # the state where every walk starts
SCHEDULE = "α falls from 0.5 to 0.01 over 250 episodes"


def estimates(lab: Lab) -> Figure:
    """Three learners on the same 500 episodes of the random walk.

    Which gets near the true values first, on the log scale? Which is noisiest while α is large?
    """
    episodes = rlenv.record_episodes(ENV, 500, rng=lab.rng)
    mc = lab.code.mc_step_size
    learners = {
        "First-visit Monte Carlo": lambda V, episode, alpha: mc(V, episode, True, alpha, 1.0),
        "Every-visit Monte Carlo": lambda V, episode, alpha: mc(V, episode, False, alpha, 1.0),
        "TD(0)": lambda V, episode, alpha: lab.code.td_zero(V, episode, alpha, 1.0),
    }
    tables = {name: _scheduled(lab, learn, episodes) for name, learn in learners.items()}
    return _running(lab, f"Estimates on the random walk ({SCHEDULE})", tables)


def sample_means(lab: Lab) -> Figure:
    """Monte Carlo by sample means, on the same episodes. What takes the place of α's schedule?"""
    episodes = rlenv.record_episodes(ENV, 500, rng=lab.rng)

    def means(first_visit: bool) -> Table:
        def learn(pair: Table, episode: Episode) -> Table:
            return np.array(lab.code.mc_sample_mean(*pair, episode, first_visit, 1.0))

        return history(learn, [START, START], episodes)[:, 0]

    tables = {"First-visit Monte Carlo": means(True), "Every-visit Monte Carlo": means(False)}
    return _running(lab, "Sample means on the random walk", tables)


def targets(lab: Lab) -> Figure:
    """Every target that the start state C was moved towards, in the same episodes.

    Which values does each method's target take? Does that change as the learner improves?
    """
    episodes = rlenv.record_episodes(ENV, 500, rng=lab.rng)
    after = _scheduled(lab, lambda V, walk, alpha: lab.code.td_zero(V, walk, alpha, 1.0), episodes)
    before, mc, td = [START, *after], [], []
    for k, episode in enumerate(episodes):
        mc.append((k + 1, lab.code.discounted_return(episode, 0, 1.0)))
        for t in (t for t, state in enumerate(episode.states) if state == C):
            V = before[k]
            if t:  # the table has moved since the episode began
                V = np.array(lab.code.td_zero(V, episode.prefix(t), lab.data["alphas"][k], 1.0))
            td.append((k + 1, lab.code.td_target(V, episode, t, 1.0)))
    title = f"Targets for the start state C ({SCHEDULE})"
    figure, axes = plots.panels(title, 2, size=(6, 4), share_y=True)
    for ax, name, points in zip(axes, ("First-visit Monte Carlo", "TD(0)"), (mc, td), strict=True):
        ax.scatter(*np.transpose(points), s=6, alpha=0.5, color=plots.pen(0)["color"])
        marks = {"true value": lab.data["true_values"][C]}
        heading = f"{name}: {len(points):,} targets"
        plots.curves(ax, {}, "Episode", "Target", marks=marks, title=heading)
    return figure


def targets_over_runs(lab: Lab) -> Figure:
    """The target for each episode's first step, over many separate runs from V = 0.

    How far is each mean from the true value (bias)? How widely do the runs differ (variance)?
    """
    count, mc, td = lab.size(300, 1000), [], []
    for _ in lab.track(range(count)):
        episodes = rlenv.record_episodes(ENV, 100, rng=lab.rng)
        after = history(lambda V, episode: lab.code.td_zero(V, episode, 0.1, 1.0), START, episodes)
        met = zip([START, *after[:-1]], episodes, strict=True)
        td.append([lab.code.td_target(V, episode, 0, 1.0) for V, episode in met])
        mc.append([lab.code.discounted_return(episode, 0, 1.0) for episode in episodes])
    found = {"Monte Carlo": np.array(mc, float), "TD(0)": np.array(td, float)}
    title = f"Targets for the start state C, over {count:,} runs (α = 0.1)"
    figure, (left, right) = plots.panels(title, 2, size=(6, 4), share_y=True)
    means = {name: values.mean(axis=0) for name, values in found.items()}
    spreads = {name: values.std(axis=0) for name, values in found.items()}
    marks = {"true value": lab.data["true_values"][C]}
    plots.curves(left, means, "Episode", "Mean of the target", marks=marks)
    plots.curves(right, spreads, "Episode", "Standard deviation of the target")
    return figure


def random_walk(lab: Lab) -> Figure:
    """The random walk."""
    figure, (ax,) = plots.panels("The random walk", size=(6.5, 1.7))
    plots.walk_diagram(ax, ENV)
    return figure


def backups(lab: Lab) -> Figure:
    """What each target looks at. Circles are states, dots are actions, the square is the end."""
    figure, (ax,) = plots.panels("Two targets", size=(3, 4.2))
    plots.backup_diagrams(ax, "Monte Carlo", "TD(0)")
    return figure


def _scheduled(
    lab: Lab, learn: Callable[[Table, Episode, float], Table], episodes: list[Episode]
) -> Table:
    """The table after each episode, as α falls."""
    return history(
        lambda V, k: learn(V, episodes[k], lab.data["alphas"][k]), START, range(len(episodes))
    )


def _running(lab: Lab, title: str, tables: dict[str, Table]) -> Figure:
    """A row for each learner: its estimates on a linear scale, and on a log scale."""
    figure, axes = plots.panels(title, 2 * len(tables), columns=2, size=(6, 3), share_y=True)
    views = [(name, log) for name in tables for log in (False, True)]
    true_values, names = lab.data["true_values"][1:-1], ENV.state_names[1:-1]
    for ax, (name, log) in zip(axes, views, strict=True):
        plots.running_estimates(ax, tables[name][:, 1:-1], true_values, names, log=log, title=name)
    return figure


FIGURES = [estimates, sample_means, targets, targets_over_runs]
DIAGRAMS = [random_walk, backups]

if __name__ == "__main__":
    sys.exit(main("prediction", FIGURES, DIAGRAMS))
