"""Figures drawn from your bandits.py. Run `python experiment.py`, or add `--help`."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import rlenv
from rlenv import Bandits, Chooser, Table, plots
from rlenv.experiments import Lab, main

Strategy = tuple[str, dict[str, Any]]  # its name and settings; ε may be a function of the pull
Results = dict[str, dict[str, Table]]  # a measure -> a strategy's label -> its mean at each pull

REWARD, BEST, REGRET = "Average reward", "Pulls of the best arm (%)", "Cumulative regret"
# Taken off an estimate for each arm to its left, so that any greedy_action breaks ties alike.
TIE_BREAK = 1e-6
# How the labels start. A strategy's place here gives it the same pen in every figure.
PENS = (
    "Greedy",
    "ε-greedy, ε = 0.01",
    "ε-greedy, ε = 0.1",
    "Decaying",
    "Optimistic",
    "Random",
    "Thompson",
    "Softmax",
    "UCB",
)
WINDOW = 20  # pulls over which a reward curve is smoothed


def regret_on_the_walk(lab: Lab) -> Figure:
    """Five strategies on the slippery bandit walk. Greedy and optimistic go left on a tie.

    Which collects the most regret? What does the slope of each curve tell you?
    """
    strategies = {
        "Greedy": ("greedy", {}),
        "Random": ("random", {}),
        "ε-greedy, ε = 0.1": ("epsilon_greedy", {"epsilon": 0.1}),
        "Decaying ε, 1 to 0 in 50 pulls": _decaying(lab, 50),
        "Optimistic start, value 1, weight 10": ("optimistic", {"value": 1.0, "weight": 10}),
    }
    walks = Bandits([lab.data["walk_values"]] * lab.size(100, 2000), bernoulli=True)
    results = _compare(lab, strategies, walks, 200)
    title = f"The slippery bandit walk ({walks.n_problems} runs)"
    figure, (top, bottom) = plots.panels(title, 2, columns=1, size=(9, 3.2))
    _draw(top, results, REGRET)
    marks = {"Value of the best arm": walks.means.max()}
    _draw(bottom, results, REWARD, marks=marks)
    return figure


def ten_armed_testbed(lab: Lab) -> Figure:
    """ε-greedy on the testbed, with the same problems for every ε.

    Which ε is ahead at pull 1,000? Which curves are still rising?
    """
    epsilons = {"Greedy, ε = 0": 0, "ε-greedy, ε = 0.01": 0.01, "ε-greedy, ε = 0.1": 0.1}
    strategies = {name: ("epsilon_greedy", {"epsilon": each}) for name, each in epsilons.items()}
    testbed = rlenv.gaussian_testbed(lab.size(200, 2000), rng=lab.rng)
    results = _compare(lab, strategies, testbed, 1000)
    title = f"The ten-armed testbed ({testbed.n_problems} problems)"
    figure, (top, bottom) = plots.panels(title, 2, columns=1, size=(9, 3.2))
    marks = {"Value of the best arm": testbed.means.max(axis=1).mean()}
    _draw(top, results, REWARD, marks=marks)
    _draw(bottom, results, BEST)
    bottom.set_ylim(0, 100)
    return figure


def ways_to_explore(lab: Lab) -> Figure:
    """Regret on ten arms: those of the testbed, and arms that pay 1 or 0.

    Which curves end as straight lines, and which keep bending? Which ends lowest?
    """
    shared = {
        "ε-greedy, ε = 0.1": ("epsilon_greedy", {"epsilon": 0.1}),
        "Softmax, τ = 0.2": ("softmax", {"temperature": 0.2}),
        "UCB, c = 1": ("ucb", {"c": 1.0}),
    }
    gaussian = shared | {
        "Decaying ε, 1 to 0 in 200 pulls": _decaying(lab, 200),
        "Optimistic start, value 5, weight 1": ("optimistic", {"value": 5.0, "weight": 1}),
    }
    bernoulli = shared | {"Thompson sampling": ("thompson", {})}
    problems = lab.size(50, 2000)
    contests = [
        ("Gaussian arms", gaussian, rlenv.gaussian_testbed(problems, rng=lab.rng)),
        ("Arms that pay 1 or 0", bernoulli, rlenv.bernoulli_testbed(problems, rng=lab.rng)),
    ]
    figure, axes = plots.panels(
        f"Ways to explore ({problems} problems)", 2, columns=1, size=(9, 3.4)
    )
    for ax, (title, strategies, bandits) in zip(axes, contests, strict=True):
        results = _compare(lab, strategies, bandits, 1000)
        _draw(ax, results, REGRET, title=title)
    return figure


def bandit_walk(lab: Lab) -> Figure:
    """The slippery bandit walk: one choice, and the episode is over."""
    figure, (ax,) = plots.panels("The slippery bandit walk", size=(5.5, 2.2))
    plots.walk_diagram(ax, rlenv.slippery_bandit_walk())
    return figure


def one_problem(lab: Lab) -> Figure:
    """The rewards of each arm, in one problem of the testbed."""
    [means] = rlenv.gaussian_testbed(1, rng=lab.rng).means
    arms = range(len(means))
    figure, (ax,) = plots.panels("One problem of the ten-armed testbed", size=(7.5, 3.2))
    ax.violinplot(Problem(means, False, 5000, lab.rng).payouts, arms, showextrema=False)
    ax.plot(arms, means, "_", markersize=18, label="True value", color=plots.pen(0)["color"])
    ax.set_xticks(arms)
    plots.finish(ax, "Arm", "Reward")
    return figure


class Problem:
    """One bandit problem as an environment, whose episode is cut off after `pulls` steps."""

    def __init__(self, means: Table, bernoulli: bool, pulls: int, rng: np.random.Generator) -> None:
        self.n_states, self.n_actions, self.n_legal = 1, len(means), [len(means)]
        copies = Bandits(np.tile(means, (pulls, 1)), bernoulli)
        # What each arm would pay at each pull.
        self.payouts = np.array([copies.pull([arm] * pulls, rng) for arm in range(len(means))]).T
        self.reset()

    def reset(self, *, seed: int | None = None) -> tuple[int, dict[str, Any]]:
        self.actions: list[int] = []
        self.rewards: list[float] = []
        self.counts, self.totals = np.zeros((2, self.n_actions))
        return 0, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        paid = self.payouts.item(len(self.actions), action)
        self.actions.append(action)
        self.rewards.append(paid)
        self.counts[action] += 1
        self.totals[action] += paid
        return 0, paid, False, len(self.actions) == len(self.payouts), {}


def _draw(ax: Axes, results: Results, measure: str, **options: Any) -> None:
    lines = results[measure]
    if measure == REWARD:
        lines = {label: _smoothed(line) for label, line in lines.items()}
        measure = f"{REWARD} (last {WINDOW} pulls)"
    pens = [[label.startswith(start) for start in PENS].index(True) for label in lines]
    plots.curves(ax, lines, "Pull", measure, pens=pens, **options)


def _smoothed(line: Table) -> Table:
    return np.array([line[max(end - WINDOW, 0) : end].mean() for end in range(1, len(line) + 1)])


def _decaying(lab: Lab, pulls: int) -> Strategy:
    return "epsilon_greedy", {"epsilon": lambda t: lab.code.linear_decay(1.0, 0.0, pulls, t)}


def _compare(lab: Lab, strategies: Mapping[str, Strategy], bandits: Bandits, pulls: int) -> Results:
    play = _play_as_one_array if lab.broadcasts else _play_one_at_a_time
    best_arms = bandits.means.argmax(axis=1)[:, None]
    results: Results = {REWARD: {}, BEST: {}, REGRET: {}}
    for label, strategy in strategies.items():
        actions, rewards, regret = play(lab, strategy, bandits, pulls)
        results[REWARD][label] = np.mean(rewards, axis=0)
        results[BEST][label] = 100 * np.mean(best_arms == actions, axis=0)
        results[REGRET][label] = np.mean(regret, axis=0)
    return results


def _play_as_one_array(lab: Lab, strategy: Strategy, bandits: Bandits, pulls: int) -> Any:
    """For the staff's figures. Students' releases have no rlenv.reference, and never come here."""
    from rlenv.reference import run_bandits

    name, settings = strategy
    run = run_bandits(name, bandits, pulls, rng=lab.rng, **settings)
    return run.actions, run.rewards, run.regret


def _play_one_at_a_time(lab: Lab, strategy: Strategy, bandits: Bandits, pulls: int) -> Any:
    name, settings = strategy
    runs = []
    for means in lab.track(bandits.means):
        env = Problem(means, bandits.bernoulli, pulls, lab.rng)
        start = np.zeros((2, env.n_actions))
        if name == "optimistic":
            start = np.array(
                lab.code.optimistic_start(env.n_actions, settings["value"], settings["weight"]),
                float,
            )
        lab.code.bandit_learner(env, *start, _chooser(lab, strategy, env))
        regret = lab.code.cumulative_regret(means, np.array(env.actions))
        runs.append((env.actions, env.rewards, regret))
    return map(np.array, zip(*runs, strict=True))


def _chooser(lab: Lab, strategy: Strategy, env: Problem) -> Chooser:
    """The `choose_action` that your bandit_learner is handed."""
    code, rng, (name, settings) = lab.code, lab.rng, strategy
    handicap = TIE_BREAK * np.arange(env.n_actions)

    def choose_action(estimates: Table) -> Any:
        q, t = np.asarray(estimates, float), len(env.actions)
        match name:
            case "random":
                return code.random_action(q, rng)
            case "epsilon_greedy":
                epsilon = settings["epsilon"]
                return code.epsilon_greedy_action(
                    q, epsilon(t) if callable(epsilon) else epsilon, rng
                )
            case "softmax":
                return rlenv.sample_action(
                    code.softmax_probabilities(q, settings["temperature"]), rng
                )
            case "ucb":
                return np.asarray(code.ucb_scores(q, env.counts, t + 1, settings["c"])).argmax()
            case "thompson":
                return code.thompson_action(env.totals, env.counts - env.totals, rng)
        return code.greedy_action(q - handicap)

    return choose_action


FIGURES = [regret_on_the_walk, ten_armed_testbed, ways_to_explore]
DIAGRAMS = [bandit_walk, one_problem]

if __name__ == "__main__":
    sys.exit(main("bandits", FIGURES, DIAGRAMS))
