"""Figures drawn from your on_policy_control.py. Run `python experiment.py`, or add `--help`.

The learners act on your `epsilon_greedy_probabilities`.
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.figure import Figure

import rlenv
from rlenv import Table, plots
from rlenv.experiments import Lab, main
from rlenv.exploring import explore

EPISODES, GAMMA = 3000, 0.99  # on the slippery walk
RIGHT = 1


def step_size_sums(lab: Lab) -> Figure:
    """Six schedules of step sizes, added up over their first k terms.

    Which sums level off, and which go on growing? Each tick on the axis is ten times the last.
    """
    k = np.arange(1.0, 100_001)
    decay = [lab.code.exponential_decay(0.5, 0.01, 20, t) for t in range(len(k))]
    schedules = {
        "A: 0.1": np.full_like(k, 0.1),
        "B: 1 / k^0.5": k**-0.5,
        "C: 1 / k^0.75": k**-0.75,
        "D: 1 / k": k**-1,
        "E: 1 / k^2": k**-2,
        "F: decay to 0.01": np.array(decay, float),
    }
    figure, axes = plots.panels("The two Robbins-Monro sums", 2, share_y=True)
    for ax, power, name in zip(axes, (1, 2), ("step sizes", "squared step sizes"), strict=True):
        sums = {label: np.cumsum(alphas**power) for label, alphas in schedules.items()}
        plots.curves(ax, sums, "k (log scale)", f"Sum of the first k {name}")
        ax.set(xscale="log", ylim=(0, 14))
    return figure


def slippery_walk_estimates(lab: Lab) -> Figure:
    """One run of each learner. The dashes are the true values of the best policy at ε = 0.1.

    Whose estimates rise first? Whose jump about most? What happens as α and ε fall?
    """
    env, shown = rlenv.slippery_walk(), [1, 2, 4, 7]
    learners = {
        "Monte Carlo": lab.code.mc_control,
        "SARSA": lab.code.sarsa,
        "3-step SARSA": _n_step(lab, 3),
    }
    epsilon = partial(lab.code.exponential_decay, 1.0, 0.1, EPISODES * 9 // 10)
    true_values = np.array(lab.data["q_exploring"])[shown, RIGHT]
    labels = [f"Q({env.state_names[state]}, right)" for state in shown]
    title = "The slippery walk (α from 0.5 to 0.01, ε from 1 to 0.1, γ = 0.99)"
    figure, axes = plots.panels(title, 3, columns=1, size=(9, 2.7), share_y=True)
    for ax, name in zip(axes, lab.track(learners), strict=True):
        estimates = _walk(lab, learners[name], epsilon)[:, shown, RIGHT]
        plots.running_estimates(ax, estimates, true_values, labels, title=name)
    return figure


def fixed_epsilon(lab: Lab) -> Figure:
    """SARSA with an ε that never falls: its table over the last 1,000 episodes, against q*.

    How far from q* does it settle? Which action does it prefer?
    """
    env, runs = rlenv.slippery_walk(), lab.size(5, 20)
    inner = ~env.terminal
    states, q_star = np.array(env.state_names)[inner], np.array(lab.data["q_star"])[inner]
    title = f"Where SARSA settles ({runs} runs)"
    figure, axes = plots.panels(title, 3, size=(4.3, 5), share_y=True)
    for ax, epsilon in zip(axes, lab.track((0.2, 0.5, 1.0)), strict=True):
        late = [_walk(lab, lab.code.sarsa, epsilon)[-1000:] for _ in range(runs)]
        lines = dict(zip(env.action_names, np.mean(late, axis=(0, 1))[inner].T, strict=True))
        for name, values, dashes in zip(lines, q_star.T, [(2, 2), (6, 3)], strict=True):
            ax.plot(states, values, "k", linewidth=1, dashes=dashes, label=f"q*, {name}")
        panel = f"ε = {epsilon:g}"
        plots.curves(ax, lines, "State", "Q(state, action)", x=states, marker="o", title=panel)
    for ax in axes[:-1]:
        ax.get_legend().remove()
    return figure


def windy_learning(lab: Lab) -> Figure:
    """Episodes finished against steps taken: the steeper the curve, the shorter the episodes.

    How long do the first episodes take? Which learner finishes last?
    """
    env, runs = rlenv.windy_gridworld(), lab.size(10, 50)
    start = np.zeros((env.n_states, env.n_actions))
    learners = {"SARSA": lab.code.sarsa}
    learners |= {f"{n}-step SARSA": _n_step(lab, n) for n in (4, 64)}
    played = {name: [] for name in learners}
    for _ in lab.track(range(runs)):
        for name, learn in learners.items():
            played[name].append(
                explore(lab, learn, env, start, 170, epsilon=0.1, alpha=0.5, gamma=1.0)
            )

    figure, (left, right) = plots.panels("The windy gridworld (α = 0.5, ε = 0.1, γ = 1)", 2)
    for index, (name, results) in enumerate(played.items()):
        steps = np.mean([run.lengths for run in results], axis=0).cumsum()
        left.plot([0, *steps], range(171), label=name, **plots.pen(index))
    plots.finish(left, f"Steps taken (mean of {runs} runs)", "Episodes finished")
    shortest = min((episode for run in played["SARSA"] for episode in run.episodes), key=len)
    paths = {f"{len(shortest)} steps": shortest}
    plots.grid_diagram(right, env, paths=paths, title="SARSA's shortest episode")
    return figure


def slippery_walk(lab: Lab) -> Figure:
    """The slippery walk. Only the right end pays."""
    figure, (ax,) = plots.panels("The slippery walk", size=(8, 1.9))
    plots.walk_diagram(ax, rlenv.slippery_walk())
    return figure


def windy_gridworld(lab: Lab) -> Figure:
    """The windy gridworld. Every step pays −1."""
    figure, (ax,) = plots.panels("The windy gridworld", size=(5, 4))
    plots.grid_diagram(ax, rlenv.windy_gridworld())
    return figure


def backups(lab: Lab) -> Figure:
    """What each target looks at. Circles are states and dots are actions."""
    figure, (ax,) = plots.panels("From an action to a later action", size=(3.6, 3.6))
    plots.backup_diagrams(ax, "SARSA", "n-step SARSA")
    return figure


def _n_step(lab: Lab, n: int) -> Callable[..., Table]:
    return lambda env, Q, choose, *rates: lab.code.n_step_sarsa(env, Q, choose, n, *rates)


def _walk(lab: Lab, learn: Callable[..., Table], epsilon: float | Callable[[int], float]) -> Table:
    """The table after each episode on the slippery walk."""
    env = rlenv.slippery_walk()
    alpha = partial(lab.code.exponential_decay, 0.5, 0.01, EPISODES // 2)
    start = np.zeros((env.n_states, env.n_actions))
    run = explore(lab, learn, env, start, EPISODES, epsilon=epsilon, alpha=alpha, gamma=GAMMA)
    return run.history


FIGURES = [step_size_sums, slippery_walk_estimates, fixed_epsilon, windy_learning]
DIAGRAMS = [slippery_walk, windy_gridworld, backups]

if __name__ == "__main__":
    sys.exit(main("on_policy_control", FIGURES, DIAGRAMS))
