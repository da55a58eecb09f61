"""Figures drawn from your td_lambda.py. Run `python experiment.py`, or add `--help`."""

import sys
from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

import rlenv
from rlenv import Episode, Table, plots
from rlenv.experiments import Lab, history, main, sweep


def weights(lab: Lab) -> Figure:
    """The weight on each n-step return, 12 steps from the end. Why does the last one jump?"""
    lams = [0.0, 0.5, 0.8, 0.95, 1.0]
    lines = {f"λ = {lam:g}": lab.code.lambda_weights(12, lam) for lam in lams}
    figure, (ax,) = plots.panels("The λ-return's weights, with 12 steps left", size=(7.5, 4))
    plots.curves(ax, lines, "n", "Weight on the n-step return", marker="o")
    return figure


def traces(lab: Lab) -> Figure:
    """Each state's trace during one walk. What does a quick second visit do to each kind?"""
    env = rlenv.random_walk()
    visits = [3, 2, 3, 2, 1, 2, 3, 4, 3, 4, 3, 4, 5, 4, 5]
    title = "Eligibility traces (λ = 0.8, γ = 1)"
    figure, axes = plots.panels(title, 2, columns=1, size=(8, 2.8), share_y=True)
    for ax, kind in zip(axes, ("Accumulating", "Replacing"), strict=True):
        E = _traces(lab, np.zeros(env.n_states), visits, kind == "Replacing")
        lines = {env.state_names[state]: E[:, state] for state in range(1, 6)}
        steps = range(len(visits))
        plots.curves(ax, lines, "Step t, and the state visited", "Trace", x=steps, marker="o")
        ax.set_xticks(steps, [f"{t}\n{env.state_names[visits[t]]}" for t in steps])
        ax.set_title(kind)
    return figure


def mini_chain_table(lab: Lab) -> Figure:
    """Three episodes on the 5-state chain. How far back does each reward reach, how strongly?"""
    env, episodes = rlenv.chain(5), rlenv.mini_chain_episodes()
    start = np.zeros(env.n_states)
    tables = history(lambda V, walk: lab.code.td_lambda(V, walk, 0.5, 0.5, 1.0), start, episodes)
    figure, (ax,) = plots.panels("The mini 5-chain (λ = 0.5, α = 0.5, γ = 1)", size=(7.5, 1.8))
    plots.step_table(ax, env, start, tables, episodes)
    return figure


def two_views(lab: Lab) -> Figure:
    """One episode from one table, by the forward view and by the backward view.

    Both axes are logarithmic. How does the gap between the two results depend on α?
    """
    walk = Episode([3, 2, 3, 4, 3, 4, 5, 4, 5, 6], [0, 1, 1, 0, 1, 1, 0, 1, 1], [0.0] * 8 + [1.0])
    start, alphas = np.array([0, 0.7, 0.2, 0.6, 0.3, 0.8, 0]), [0.0001, 0.001, 0.01, 0.1]
    forward, backward = (
        np.array([learn(start, walk, 0.8, alpha, 1.0) for alpha in alphas], float)
        for learn in (lab.code.forward_td_lambda, lab.code.td_lambda)
    )
    lines = {
        "Change made by the forward view": abs(forward - start).max(axis=1),
        "Gap between the two views": abs(forward - backward).max(axis=1),
    }
    figure, (ax,) = plots.panels("The two views after one episode (λ = 0.8, γ = 1)", size=(9, 4.5))
    plots.curves(ax, lines, "Step size α", "Largest over the states", x=alphas, marker="o")
    ax.set(xscale="log", yscale="log", yticks=10.0 ** np.arange(-8, 0))
    return figure


def estimates(lab: Lab) -> Figure:
    """3-step TD (given) and your TD(0.3) on the same 500 episodes of the random walk.

    Which moves sooner, on the log scale? Which is noisier while α is large?
    """
    env, alphas = rlenv.random_walk(), lab.data["alphas"]
    episodes = [Episode(**episode) for episode in lab.data["episodes"]]
    yours = history(
        lambda V, count: lab.code.td_lambda(V, episodes[count], 0.3, alphas[count], 1.0),
        np.zeros(env.n_states),
        range(len(episodes)),
    )
    methods = {"3-step TD": np.array(lab.data["three_step_estimates"]), "TD(λ), λ = 0.3": yours}
    title = "Estimates on the random walk (α falls from 0.5 to 0.01 over 250 episodes)"
    figure, axes = plots.panels(title, 4, columns=2, size=(6, 3.2), share_y=True)
    views = [(name, log) for log in (False, True) for name in methods]
    true_values, names = lab.data["walk_values"][1:-1], env.state_names[1:-1]
    for ax, (name, log) in zip(axes, views, strict=True):
        plots.running_estimates(ax, methods[name][:, 1:-1], true_values, names, log=log, title=name)
    return figure


def error_against_alpha(lab: Lab) -> Figure:
    """Early learning on the 19-state chain, with the same walks for every λ and α.

    Which λ reaches the lowest error? What happens to the range of usable α as λ nears 1?
    """
    lams = lab.size([0.0, 0.4, 0.8, 0.95, 1.0], [0.0, 0.4, 0.8, 0.9, 0.95, 0.975, 0.99, 1.0])
    learners = {f"λ = {lam:g}": (lab.code.td_lambda, lam) for lam in lams}
    return _errors(lab, "TD(λ) with accumulating traces", learners, lab.size(30, 100))


def kinds_of_trace(lab: Lab) -> Figure:
    """The same task with λ = 0.9, for each kind of trace. What does a large α do to each?"""
    learners = {
        "Accumulating": (lab.code.td_lambda, 0.9),
        "Replacing": (lab.code.replacing_td_lambda, 0.9),
    }
    return _errors(lab, "TD(0.9) with each kind of trace", learners, lab.size(10, 100))


def chain(lab: Lab) -> Figure:
    """The mini 5-chain. In the random walk the left end pays 0 instead."""
    figure, (ax,) = plots.panels("The mini 5-chain", size=(6.5, 1.7))
    plots.walk_diagram(ax, rlenv.chain(5))
    return figure


def lambda_backup(lab: Lab) -> Figure:
    """The λ-return mixes every n-step backup, each with the weight beneath it."""
    captions = {
        "TD(0)": "$1-λ$",
        "2-step TD": "$(1-λ)λ$",
        "3-step TD": "$(1-λ)λ^2$",
        "n-step TD": "$(1-λ)λ^{n-1}$",
        "Monte Carlo": "$λ^{T-t-1}$",
    }
    figure, (ax,) = plots.panels("The λ-return", size=(6, 4.2))
    plots.backup_diagrams(ax, *captions, captions=captions)
    return figure


def _traces(lab: Lab, start: Table, visits: list[int], replacing: bool) -> Table:
    update = lab.code.eligibility_update
    return history(lambda E, state: update(E, state, 0.8, 1.0, replacing), start, visits)


def _errors(
    lab: Lab, title: str, learners: dict[str, tuple[Callable[..., Table], float]], count: int
) -> Figure:
    """A curve of error against α for each learner and its λ, from `count` runs."""
    env, true_values = rlenv.chain(19), np.array(lab.data["chain_values"])
    few = np.array([0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 1])
    alphas = lab.size(few, np.linspace(0, 1, 101))

    def learn(V: Table, episode: Episode, name: str, alpha: float) -> Table:
        learner, lam = learners[name]
        return learner(V, episode, lam, alpha, 1.0)

    errors = sweep(
        lab,
        learn=learn,
        error=lambda V: np.mean([abs(V[s] - true_values[s]) for s in range(1, 20)], axis=0),
        settings=list(learners),
        alphas=alphas,
        runs=[rlenv.record_episodes(env, 10, rng=lab.rng) for _ in range(count)],
        start=np.zeros(env.n_states),
    )
    figure, (ax,) = plots.panels(f"{title} on the 19-state chain ({count} runs)", size=(9, 5))
    lines = dict(zip(learners, errors, strict=True))
    plots.error_against_alpha(ax, alphas, lines, "Mean absolute error over the first 10 episodes")
    return figure


FIGURES = [
    weights,
    traces,
    mini_chain_table,
    two_views,
    estimates,
    error_against_alpha,
    kinds_of_trace,
]
DIAGRAMS = [chain, lambda_backup]

if __name__ == "__main__":
    sys.exit(main("td_lambda", FIGURES, DIAGRAMS))
