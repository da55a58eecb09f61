"""Figures drawn from your policy_gradient.py. Run `python experiment.py`, or add `--help`."""

import sys
from functools import partial
from typing import Any

import corridor
import numpy as np
from matplotlib.figure import Figure

import rlenv
from rlenv import Episode, Table, plots
from rlenv.experiments import Lab, main

BEST = {"best": 2 - 2**0.5}  # the probability of going right
FEATURES = corridor.ACTION_FEATURES


def bandit(lab: Lab) -> Figure:
    """The gradient bandit on ten-armed problems. The baseline is the mean of the earlier rewards.

    On the right, every reward is 4 higher. Does that matter?
    """
    problems, pulls = lab.size((60, 240), (1000, 1000))
    means = rlenv.gaussian_testbed(problems, rng=lab.rng).means
    figure, axes = plots.panels(f"α = 0.2, {problems} problems", 2, size=(6, 3.5), share_y=True)
    for ax, offset in zip(axes, [0, 4], strict=True):
        lines = {"With a baseline": np.zeros(pulls), "Without": np.zeros(pulls)}
        for seed in lab.track(range(problems)):
            for name, line in lines.items():
                rng, preferences, total = np.random.default_rng(seed), np.zeros(10), 0.0
                for t in range(pulls):
                    arm = rlenv.sample_action(lab.code.softmax(preferences), rng)
                    reward = offset + means[seed, arm] + rng.standard_normal()
                    baseline = 0.0 if name == "Without" else total / t if t else offset
                    total += reward
                    moved = lab.code.gradient_bandit_update(preferences, arm, reward, baseline, 0.2)
                    preferences = np.asarray(moved, float)
                    line[t] += 100 / problems * (arm == means[seed].argmax())
        blocks = {name: line.reshape(-1, 20).mean(axis=1) for name, line in lines.items()}
        x, title = np.arange(20, pulls + 1, 20), f"Rewards around {offset}"
        plots.curves(ax, blocks, "Pull", "Pulls of the best arm (%)", x=x, title=title)
    return figure


def reinforce(lab: Lab) -> Figure:
    """REINFORCE in the corridor. Each line is one run, and both learners have the same step size.

    The baseline is one number for all states: the mean return of the last 20 episodes. Does it
    change where the runs head? Does it change how much they jump about? A line stops if its
    policy becomes so one-sided that an episode does not end within 10,000 steps.
    """
    runs, episodes, alpha = *lab.size((6, 400), (20, 1500)), 2**-10
    title = f"REINFORCE in the short corridor (α = 1 / {1 / alpha:g}, γ = 1)"
    figure, axes = plots.panels(title, 2, size=(5.5, 3.5), share_y=True)
    for ax, name in zip(axes, ["Without a baseline", "With a baseline"], strict=True):
        chances = np.full((runs, episodes), np.nan)
        for run in lab.track(range(runs)):
            theta, returns = corridor.theta_for(0.2), [0.0]
            for number in range(episodes):
                (episode,) = _episodes(lab, theta, 1)
                if not episode.terminated:
                    break
                if name == "With a baseline":
                    baseline = np.full(4, np.mean(returns[-20:]))
                    gradient = lab.code.baseline_gradient(theta, episode, FEATURES, baseline, 1.0)
                else:
                    gradient = lab.code.reinforce_gradient(theta, episode, FEATURES, 1.0)
                theta = theta + alpha * np.asarray(gradient)
                returns.append(sum(episode.rewards))
                chances[run, number] = lab.code.softmax(theta)[1]
        _runs(ax, chances, name)
    return figure


def spread(lab: Lab) -> Figure:
    """One entry of the gradient, from many episodes of one fixed policy.

    The baseline is each state's true value. What does it do to the mean, and to the spread?
    """
    theta = corridor.theta_for(0.3)
    baseline = np.array(lab.data["values"][lab.data["p_right"].index(0.3)])
    episodes = _episodes(lab, theta, lab.size(3000, 40_000))
    estimators = {
        "Without": lambda e: lab.code.reinforce_gradient(theta, e, FEATURES, 1.0),
        "With a baseline": lambda e: lab.code.baseline_gradient(theta, e, FEATURES, baseline, 1.0),
    }
    figure, (ax,) = plots.panels("Estimates of one gradient, at p(right) = 0.3", size=(9, 3.8))
    for index, (name, estimate) in enumerate(estimators.items()):
        sample = np.array([estimate(episode)[1] for episode in lab.track(episodes)])
        label = f"{name}:\nmean {sample.mean():.1f}, standard deviation {sample.std():.1f}"
        bins = np.linspace(-150, 250, 51)
        ax.hist(sample, bins, histtype="step", log=True, label=label, **plots.pen(1 - index))
    plots.finish(ax, "The entry for going right", "Episodes (log scale)")
    return figure


def critics(lab: Lab) -> Figure:
    """Actor-critic in the corridor. Each line is one run. No actor can tell the states apart.

    One critic has a weight for each state, and the other has one weight for all. Where do they
    lead?
    """
    runs, episodes = lab.size((5, 200), (20, 500))
    env, choose = rlenv.short_corridor(), partial(rlenv.sample_action, rng=lab.rng)
    env.max_steps = 200
    title = "Actor-critic in the short corridor (step sizes 0.005 and 0.05, γ = 1)"
    figure, axes = plots.panels(title, 2, size=(5.5, 3.5), share_y=True)
    views = {"A seeing critic": np.eye(4), "A blind critic": np.ones((4, 1))}
    for ax, (name, features) in zip(axes, views.items(), strict=True):
        chances = np.zeros((runs, episodes))
        for run in lab.track(range(runs)):
            weights = corridor.theta_for(0.2), np.zeros(features.shape[1])
            agent = lab.code.ActorCritic(*weights, FEATURES, features, choose, 0.005, 0.05, 1.0)
            for number in range(episodes):
                agent.play(env)
                chances[run, number] = lab.code.softmax(agent.theta)[1]
        _runs(ax, chances, name)
    return figure


def short_corridor(lab: Lab) -> Figure:
    """The corridor, and the start's value for each probability of going right."""
    figure, (sketch, chart) = plots.panels("The short corridor", 2, size=(4.8, 2.8))
    labels = ["start\n\n← left\nright →", "\n\n← right\nleft →", "\n\n← left\nright →", "goal"]
    for state, label in enumerate(labels):
        sketch.bar(state, 1, 1, color="#F0E442" if state == 3 else "white", edgecolor="black")
        sketch.text(state, 0.5, label, ha="center", va="center")
    sketch.set(aspect="equal", ylim=(-0.05, 1.05))
    sketch.set_axis_off()
    chart.plot(lab.data["p_right"], np.array(lab.data["values"])[:, 0], **plots.pen(0))
    plots.finish(chart, "Probability of going right", "Value of the start")
    return figure


def _episodes(lab: Lab, theta: Table, count: int) -> list[Episode]:
    pi = [lab.code.softmax(theta)] * 4
    return rlenv.record_episodes(rlenv.short_corridor(), count, pi, lab.rng)


def _runs(ax: Any, chances: Table, title: str) -> None:
    ax.plot(chances.T, color=plots.pen(0)["color"], linewidth=0.8, alpha=0.6)
    ax.set_ylim(0, 1)
    plots.curves(ax, {}, "Episode", "Probability of going right", marks=BEST, title=title)


FIGURES = [bandit, reinforce, spread, critics]
DIAGRAMS = [short_corridor]

if __name__ == "__main__":
    sys.exit(main("policy_gradient", FIGURES, DIAGRAMS))
