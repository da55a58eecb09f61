"""Figures drawn from your function_approximation.py. Run `python experiment.py`."""

import sys
from functools import lru_cache
from typing import Any

import baird
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

import rlenv
from rlenv import Episode, MountainCar, Point, plots
from rlenv.experiments import Lab, history, main

N_TILINGS = N_TILES = 8


def thousand_states(lab: Lab) -> Figure:
    """Ten weights for 1,000 states. Both learners see the same walks.

    Which staircase follows the true values more closely? Look at the two ends.
    """
    count = lab.size(3000, 50_000)
    env = rlenv.Recorder(rlenv.jumping_walk(), lab.rng)
    episodes = [rlenv.record_episode(env, rng=lab.rng) for _ in lab.track(range(count))]
    inner = np.asarray(lab.code.aggregation_features(1000, 10), float)
    features = np.pad(inner, [(1, 1), (0, 0)])  # rows for the two terminal states
    learners = {
        "Gradient Monte Carlo": lab.code.gradient_mc,
        "Semi-gradient TD(0)": lab.code.semi_gradient_td,
    }
    lines = {}
    for name, learn in learners.items():
        weights = history(
            lambda w, episode, learn=learn: learn(w, episode, features, 0.005, 1.0),
            np.zeros(10),
            lab.track(episodes),
        )
        lines[name] = inner @ weights[len(weights) // 2 :].mean(axis=0)
    title = (
        f"The 1,000-state walk (α = 0.005, mean weights of episodes {count // 2:,} to {count:,})"
    )
    figure, (ax,) = plots.panels(title, size=(8.5, 4.5))
    lines["True values"] = lab.data["true_values"]
    plots.curves(ax, lines, "State", "Value", pens=[0, 1, 4])
    return figure


def mountain_car(lab: Lab) -> Figure:
    """The cost-to-go is the number of steps that the agent thinks are left: −max q(state, ·).

    The line is that episode's path. Where is the cost highest in the end? States that the car never
    visits keep their first cost of 0.
    """
    env, shown = MountainCar(max_steps=2000), [1, 10, lab.size(200, 2000)]
    env.reset(seed=0)
    path: list[Point] = []

    @lru_cache(maxsize=4)
    def active(*state: float) -> Any:
        path.append(state)
        return lab.code.active_tiles(state, env.low, env.high, N_TILINGS, N_TILES)

    w, greedy = np.zeros((3, N_TILINGS * (N_TILES + 1) ** 2)), rlenv.rank_chooser([0, 0, 1], 0)
    agent = lab.code.SemiGradientSarsa(w, lambda s: list(active(*s)), greedy, 0.3 / N_TILINGS, 1.0)
    title = f"Mountain Car ({N_TILINGS} tilings, α = 0.3 / {N_TILINGS}, γ = 1, greedy)"
    figure, (chart, *maps) = plots.panels(title, 4, columns=2, size=(5.5, 3.6))
    positions, velocities = np.linspace(env.low, (env.goal, env.high[1]), 40).T.tolist()
    steps = []
    for episode in lab.track(range(1, shown[-1] + 1)):
        path.clear()
        steps.append(agent.play(env))
        if episode in shown:
            ax = maps[shown.index(episode)]
            ax.plot(*np.transpose(path), color=plots.pen(1)["color"], linewidth=1)
            cost = [[-max(agent.values((x, v))) for x in positions] for v in velocities]
            figure.colorbar(ax.pcolormesh(positions, velocities, cost, cmap="Blues"), ax=ax)
            ax.set(
                xlabel="Position", ylabel="Velocity", title=f"Cost-to-go after episode {episode}"
            )
    chart.semilogy(np.arange(1, len(steps) + 1), steps, **plots.pen(0))
    plots.finish(chart, "Episode", "Steps (log scale)")
    return figure


def bairds_weights(lab: Lab) -> Figure:
    """The same features, rule and number of updates, but from different states.

    On the right the learner follows the policy, which goes to state 6 and stays there. Mind the two
    different scales.
    """
    diets = {
        "Off-policy: one step from each state": baird.ONE_PASS,
        "On-policy: seven steps of one walk": [Episode([6] * 8, [0] * 7, [0.0] * 7, False)],
    }
    figure, axes = plots.panels("Baird's counterexample (α = 0.005)", 2, size=(6, 3.8))
    for ax, (name, steps) in zip(axes, diets.items(), strict=True):
        weights = history(
            lambda w, step: lab.code.semi_gradient_td(w, step, baird.FEATURES, 0.005, baird.GAMMA),
            baird.FIRST_WEIGHTS,
            steps * 300,
        )[len(steps) - 1 :: len(steps)]
        lines = {"w[0] to w[5], mean": weights[:, :6].mean(axis=1)}
        lines |= {"w[6]": weights[:, 6], "w[7]": weights[:, 7]}
        plots.curves(ax, lines, "Pass", "Weight", title=name)
    return figure


def tilings(lab: Lab) -> Figure:
    """The worked example: one point, and its tile in each of four tilings."""
    figure, axes = plots.panels("Four tilings of one box (dashed)", 4, size=(2.6, 2.8))
    corners = [(0, 0), (-0.5, -3), (-1, -2), (-1.5, -1)]
    for k, (ax, (left, bottom)) in enumerate(zip(axes, corners, strict=True)):
        for number, (i, j) in enumerate(np.ndindex(3, 3), 9 * k):
            x, y = left + 2 * i, bottom + 4 * j
            fill = "#9ECAE1" if number in (1, 11, 23, 31) else "white"
            ax.add_patch(Rectangle((x, y), 2, 4, facecolor=fill, edgecolor="grey"))
            ax.text(x + 1.9, y + 3.7, str(number), ha="right", va="top", size=8)
        ax.add_patch(
            Rectangle((0, 0), 4, 8, fill=False, linestyle="--", edgecolor=plots.pen(1)["color"])
        )
        ax.plot(1.2, 6.4, "o", color=plots.pen(1)["color"])
        ax.set(xlim=(-2, 6.5), ylim=(-4, 13), xticks=[0, 4], yticks=[0, 8], title=f"Tiling {k}")
    return figure


def valley(lab: Lab) -> Figure:
    """Mountain Car's hill."""
    figure, (ax,) = plots.panels("Mountain Car", size=(5.5, 2.4))
    positions = np.linspace(MountainCar.low[0], MountainCar.high[0])
    ax.plot(positions, [MountainCar.height(x) for x in positions], color="black")
    for index, (name, x) in enumerate({"start": -0.5, "goal": MountainCar.goal}.items()):
        ax.plot(x, MountainCar.height(x), "o", markersize=9, label=name, **plots.pen(index))
    ax.set_yticks([])
    plots.finish(ax, "Position", "Height")
    return figure


FIGURES = [thousand_states, mountain_car, bairds_weights]
DIAGRAMS = [tilings, valley]

if __name__ == "__main__":
    sys.exit(main("function_approximation", FIGURES, DIAGRAMS))
