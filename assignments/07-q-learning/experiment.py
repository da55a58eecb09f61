"""Figures drawn from your q_learning.py. Run `python experiment.py`, or add `--help`.

The learners act on your `epsilon_greedy_probabilities`.
"""

import random
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import rlenv
from rlenv import Episode, Run, Table, TabularEnv, plots
from rlenv.experiments import SEED, Lab, main
from rlenv.exploring import choosers, explore

LEFT, RIGHT = 0, 1
EPSILON = 0.1  # on the cliff and in the maximization-bias problem


def four_learners(lab: Lab) -> Figure:
    """One run of each learner on the slippery walk. The dashes are the optimal values q*.

    Whose estimates jump about most? How soon does each come close to q*?
    """
    env, shown, every = rlenv.slippery_walk(), lab.data["shown_states"], lab.data["keep_every"]
    alphas, epsilons = (lab.data["schedules"][name] for name in ("alpha", "epsilon"))
    settings = {"epsilon": epsilons.__getitem__, "alpha": alphas.__getitem__, "gamma": 0.99}
    estimates = dict(lab.data["walk_estimates"])
    for name, run in _single_and_double(lab, env).items():
        estimates[name] = run(len(alphas), keep_every=every, **settings).history[:, shown, RIGHT]
    title = "The slippery walk (α from 0.5 to 0.01, ε from 1 to 0.1, γ = 0.99)"
    figure, axes = plots.panels(title, 4, columns=2, size=(6.5, 3.2), share_y=True)
    labels = [f"Q({env.state_names[state]}, right)" for state in shown]
    for ax, (name, values) in zip(axes, estimates.items(), strict=True):
        by_episode = np.repeat(values, every, axis=0)
        plots.running_estimates(ax, by_episode, lab.data["q_star"], labels, truth="q*", title=name)
    return figure


def cliff_walking(lab: Lab) -> Figure:
    """What each learner earns while it explores, and where it would walk if it stopped exploring.

    Who earns most? Whose path is shortest?
    """
    env, runs = rlenv.cliff(), lab.size(20, 100)
    learners = {
        "Q-learning": lab.code.q_learning,
        "Expected SARSA": lambda env, Q, choose, *rates: lab.code.expected_sarsa(
            env, Q, choose, EPSILON, *rates
        ),
    }
    rewards = {"SARSA": np.array(lab.data["sarsa_rewards"])}
    tables = {"SARSA": np.array(lab.data["sarsa_table"])}
    start = np.zeros((env.n_states, env.n_actions))

    def one_run(learn: Callable[..., Any], lab: Lab) -> tuple[Table, Table]:
        run = explore(lab, learn, env, start, 500, epsilon=EPSILON, alpha=0.5, gamma=1.0)
        return run.total_rewards, run.estimates

    for name, learn in learners.items():
        results = lab.repeat(partial(one_run, learn), runs)
        rewards[name], tables[name] = (np.mean(part, axis=0) for part in zip(*results, strict=True))

    title = "The cliff (α = 0.5, ε = 0.1, γ = 1)"
    figure, (top, bottom) = plots.panels(title, 2, columns=1, size=(9, 3.3))
    plots.curves(
        top,
        {name: each.reshape(-1, 10).mean(axis=1) for name, each in rewards.items()},
        "Episode",
        "Reward per episode, in blocks of 10",
        x=np.arange(10, 501, 10),
        marks={"best, with no exploring": -13},
        title=f"The mean of {runs} runs (SARSA: {lab.data['sarsa_runs']})",
    )
    top.set_ylim(-100, 0)
    paths = {name: _greedy_episode(lab, env, Q) for name, Q in tables.items()}
    paths = {f"{name}: {len(path)} steps": path for name, path in paths.items()}
    plots.grid_diagram(bottom, env, paths=paths, title="The greedy path of the mean table")
    return figure


def maximization_bias(lab: Lab) -> Figure:
    """How often each learner goes left from A, and what it thinks that is worth.

    How high does each curve reach? How long does it take to come down?
    """
    env, runs = rlenv.maximization_bias(), lab.size(500, 10_000)
    means = np.mean(lab.repeat(partial(_both_on_the_bias_problem, env), runs), axis=0, dtype=float)
    names = "Q-learning", "Double Q-learning"
    shares, values = (dict(zip(names, each, strict=True)) for each in (100 * means[:2], means[2:]))
    title = f"Maximization bias (α = ε = 0.1, γ = 1, {runs:,} runs)"
    figure, (top, bottom) = plots.panels(title, 2, columns=1, size=(9, 3))
    plots.curves(top, shares, "Episode", "Runs that go left (%)", marks={"best at ε = 0.1": 5})
    top.set_ylim(0, 100)
    plots.curves(bottom, values, "Episode", "Mean Q(A, left)", marks={"true value": -0.1})
    return figure


def slippery_walk(lab: Lab) -> Figure:
    """Seven states, of which only the step out on the right pays."""
    figure, (ax,) = plots.panels("The slippery walk", size=(8, 1.9))
    plots.walk_diagram(ax, rlenv.slippery_walk())
    return figure


def cliff(lab: Lab) -> Figure:
    """The cliff. A step pays −1, or −100 if it goes over the edge."""
    figure, (ax,) = plots.panels("The cliff", size=(6.5, 2.3))
    plots.grid_diagram(ax, rlenv.cliff())
    return figure


def bias_problem(lab: Lab) -> Figure:
    """Right ends with 0. Left leads to ten noisy actions, each worth −0.1 on average."""
    figure, (ax,) = plots.panels("The maximization-bias problem", size=(6.5, 2))
    plots.bias_diagram(ax, rlenv.maximization_bias())
    return figure


def backups(lab: Lab) -> Figure:
    """What each target looks at. Circles are states and dots are actions."""
    figure, (ax,) = plots.panels("Three ways to value the next state", size=(5, 2.6))
    plots.backup_diagrams(ax, "SARSA", "Q-learning", "Expected SARSA")
    return figure


def _single_and_double(lab: Lab, env: TabularEnv) -> dict[str, Callable[..., Run]]:
    """Each makes one run from zeros. Double Q-learning's history is the mean of its tables."""
    start, coin = np.zeros((env.n_states, env.n_actions)), random.Random(SEED)
    double_q_learning = lab.code.double_q_learning

    def learn(env: Any, tables: Table, choose: Any, *rates: float) -> Any:
        return double_q_learning(env, tables[0], tables[1], choose, flip, *rates)

    def flip() -> bool:
        return coin.random() < 0.5

    def single(episodes: int, **settings: Any) -> Run:
        return explore(lab, lab.code.q_learning, env, start, episodes, **settings)

    def double(episodes: int, **settings: Any) -> Run:
        run = explore(lab, learn, env, [start, start], episodes, **settings)
        return replace(run, history=run.history.mean(axis=1))

    return {"Q-learning": single, "Double Q-learning": double}


def _both_on_the_bias_problem(env: TabularEnv, lab: Lab) -> Table:
    """A column for each episode: whether each learner went left, and then each one's Q(A, left)."""
    played, choose, A = rlenv.Recorder(env, lab.rng), choosers(lab)(EPSILON), env.start_state
    coin = random.Random(int(lab.rng.integers(2**63)))
    flip = partial(coin.choice, (True, False))
    single, double = lab.code.q_learning, lab.code.double_q_learning
    Q, Q1, Q2 = np.zeros((3, env.n_states, env.n_actions))
    columns = []
    for _ in range(300):
        Q = np.asarray(single(played, Q, choose, 0.1, 1.0))
        went_left = played.actions[0] == LEFT
        Q1, Q2 = map(np.asarray, double(played, Q1, Q2, choose, flip, 0.1, 1.0))
        mean = (Q1[A, LEFT] + Q2[A, LEFT]) / 2
        columns.append((went_left, played.actions[0] == LEFT, Q[A, LEFT], mean))
    return np.array(columns, np.float32).T


def _greedy_episode(lab: Lab, env: TabularEnv, Q: Table) -> Episode:
    """With ε = 0 nothing is explored, and with α = 0 nothing is learned."""
    return explore(lab, lab.code.q_learning, env, Q, 1, epsilon=0, alpha=0, gamma=1).episodes[0]


FIGURES = [four_learners, cliff_walking, maximization_bias]
DIAGRAMS = [slippery_walk, cliff, bias_problem, backups]

if __name__ == "__main__":
    sys.exit(main("q_learning", FIGURES, DIAGRAMS))
