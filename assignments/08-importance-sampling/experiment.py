"""Figures drawn from your importance_sampling.py. Run `python experiment.py`, or add `--help`."""

import sys
from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

import rlenv
from rlenv import Episode, Table, plots
from rlenv.experiments import Lab, main
from rlenv.plots.style import number

LEFT, RIGHT = 0, 1
WALK = rlenv.slippery_walk()
METHODS = [
    "Off-policy SARSA",
    "Expected SARSA",
    "Per-decision, plain",
    "Per-decision, control variate",
]


def learning_from_another_policy(lab: Lab) -> Figure:
    """The walker picks its actions by a fair coin, and learns about π, which goes right 9 in 10.

    Which learners approach the values of π? Where does the one without a ratio end up?
    """
    pi, b, true_Q = np.array(lab.data["pi"]), _policy(0.5), np.array(lab.data["true_Q"])
    n, alpha, runs, episodes = 2, 0.05, lab.size(10, 100), 400
    learners = {
        "Off-policy SARSA": (lab.code.n_step_off_policy_sarsa, pi),
        "Expected SARSA": (lab.code.n_step_expected_sarsa, pi),
        "SARSA with every ρ = 1": (lab.code.n_step_off_policy_sarsa, b),
    }

    def estimates(learner, target: Table, seed: int) -> Table:
        rng = np.random.default_rng(seed)

        def learn(env: rlenv.Recorder, Q: Table) -> Table:
            choose_action = rlenv.follow(env, b, rng)
            return learner(env, Q, choose_action, n, target, b, alpha, lab.data["gamma"])

        run = rlenv.train(WALK, learn, np.zeros_like(b), episodes, rng=rng)
        return run.history[:, WALK.start_state, RIGHT]

    results = [[estimates(*each, s) for each in learners.values()] for s in lab.track(range(runs))]
    title = f"Learning about π on the slippery walk (n = {n}, α = {alpha}, {runs} runs)"
    figure, (ax,) = plots.panels(title, size=(9, 4.2))
    lines = dict(zip(learners, np.mean(results, axis=0), strict=True))
    marks = {"true value under π": true_Q[WALK.start_state, RIGHT]}
    plots.curves(ax, lines, "Episode", "Q(D, right)", marks=marks)
    return figure


def variance(lab: Lab) -> Figure:
    """The exact variance of each method's error at the start, with the true values in the table.

    The scale is logarithmic. What does one more step cost? What does a b further from π cost?
    """
    ns = range(1, lab.size(5, 6) + 1)
    chances = np.linspace(0.1, 0.9, lab.size(9, 17))
    by_n = [_variances(lab, n, _policy(0.5)) for n in lab.track(ns)]
    by_gap = [_variances(lab, 3, _policy(right)) for right in lab.track(chances)]
    title = "Variance on the slippery walk, where π(right) = 0.9"
    figure, (top, bottom) = plots.panels(title, 2, columns=1, size=(9, 3.6))
    for ax, rows, x, xlabel, heading in (
        (top, by_n, ns, "n", "Against n, with b(right) = 0.5"),
        (bottom, by_gap, 0.9 - chances, "π(right) − b(right)", "Against the gap, with n = 3"),
    ):
        lines = dict(zip(METHODS, np.transpose(rows), strict=True))
        plots.curves(ax, lines, xlabel, "Variance (log scale)", x=x, marker="o", title=heading)
        ax.set_yscale("log")
    top.set_xticks(ns)
    return figure


def zero_ratio(lab: Lab) -> Figure:
    """Five walks D E F G and out. In each but the last, one action is a left that slipped right.

    π never goes left, so that step has ρ = 0. What does each method then do to its first estimate?
    """
    V = np.array([0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0])
    Q, pi, b = np.column_stack([V, V]), _policy(1), _policy(0.8)
    walks = [
        Episode([4, 5, 6, 7, 8], [LEFT if t == k else RIGHT for t in range(4)], [0, 0, 0, 1.0])
        for k in range(5)
    ]
    errors = np.array([_errors(lab, V, Q, walk, 3, pi, b, 1.0) for walk in walks])
    title = "One zero ratio (n = 3, γ = 1, other ratios 1.25; D to G start at 0.5, 0.6, 0.7, 0.8)"
    figure, (ax,) = plots.panels(title, size=(11, 4.2))
    for index, method in enumerate(METHODS):
        places, colour = np.arange(5) + 0.21 * (index - 1.5), plots.pen(index)["color"]
        bars = ax.bar(places, errors[:, index], 0.2, color=colour, label=method)
        labels = [number(error) for error in errors[:, index]]
        ax.bar_label(bars, labels, padding=2, color=colour, size=9, weight="bold")
    ax.margins(y=0.1)
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set_xticks(range(5), [*(rf"$\rho_{k} = 0$" for k in range(4)), "none"])
    plots.finish(ax, "The zero ratio", "Change to the estimate for step 0, at α = 1")
    return figure


def control_variate(lab: Lab) -> Figure:
    """X and Y each have variance 1, and follow each other more or less closely.

    Does the correction ever move the mean? From which covariance on does it pay?
    """
    covariances = np.linspace(-1, 1, 21)
    first, second = lab.rng.standard_normal((2, lab.size(20_000, 200_000)))
    x, mean_y = 2 + first, 5.0
    ys = [mean_y + c * first + np.sqrt(1 - c**2) * second for c in covariances]
    corrected = np.array([lab.code.control_variate_samples(x, y, mean_y) for y in ys], float)
    figure, axes = plots.panels("A control variate, with Var(Y) = 1", 2, columns=1, size=(8, 2.8))
    for ax, name, measure, true in (axes[0], "Mean", np.mean, 2), (axes[1], "Variance", np.var, 1):
        lines = {r"$X + (\mu_Y - Y)$": measure(corrected, axis=1)}
        marks = {f"true {name.lower()} of X": true}
        plots.curves(ax, lines, "Cov(X, Y)", name, x=covariances, marks=marks, marker="o")
        ax.update_datalim([(0, 0), (0, 4)])
        ax.autoscale()
    return figure


def slippery_walk(lab: Lab) -> Figure:
    """The environment of the experiments."""
    figure, (ax,) = plots.panels("The slippery walk", size=(8, 2))
    plots.walk_diagram(ax, WALK)
    return figure


def backups(lab: Lab) -> Figure:
    """What each target looks at. Circles are states and dots are actions."""
    figure, (ax,) = plots.panels("Two ways to end a return", size=(4, 4.2))
    plots.backup_diagrams(ax, "n-step SARSA", "n-step Expected SARSA")
    return figure


def _policy(right: float) -> Table:
    return np.tile([1 - right, right], (WALK.n_states, 1))


def _errors(
    lab: Lab, V: Table, Q: Table, episode: Episode, n: int, pi: Table, b: Table, gamma: float
) -> list[float]:
    """What each of METHODS would add to its estimate for step 0, at α = 1."""
    arguments, estimate = (episode, 0, n, pi, b, gamma), V[episode.states[0]]
    return [
        lab.code.n_step_off_policy_sarsa_error(Q, *arguments),
        lab.code.n_step_expected_sarsa_error(Q, *arguments),
        lab.code.pdis_return(V, *arguments) - estimate,
        lab.code.pdis_cv_return(V, *arguments) - estimate,
    ]


def _variances(lab: Lab, n: int, b: Table) -> Table:
    """Summed over every path: a sample would miss the rare, huge ratios that matter most."""
    V, Q, pi = (np.array(lab.data[name]) for name in ("true_V", "true_Q", "pi"))
    chances, paths = zip(*_paths([WALK.start_state], [], [], 1.0, n, b), strict=True)
    errors = np.array([_errors(lab, V, Q, path, n, pi, b, lab.data["gamma"]) for path in paths])
    mean = np.average(errors, axis=0, weights=chances)
    return np.average((errors - mean) ** 2, axis=0, weights=chances)


def _paths(
    states: list[int], actions: list[int], rewards: list[float], chance: float, n: int, b: Table
) -> Iterator[tuple[float, Episode]]:
    """Every way in which this walk can go on until it has n steps, with its probability under b."""
    here = states[-1]
    if WALK.terminal[here]:
        yield chance, Episode(states, actions, rewards)
        return
    for action in (LEFT, RIGHT):
        taken, chosen = [*actions, action], chance * b[here, action]
        if len(rewards) == n:
            yield chosen, Episode(states, taken, rewards, terminated=False)
            continue
        outcomes = WALK.probabilities, WALK.next_states, WALK.rewards
        for p, state, reward in zip(*(t[here, action].tolist() for t in outcomes), strict=True):
            yield from _paths([*states, state], taken, [*rewards, reward], chosen * p, n, b)


FIGURES = [learning_from_another_policy, control_variate, variance, zero_ratio]
DIAGRAMS = [slippery_walk, backups]

if __name__ == "__main__":
    sys.exit(main("importance_sampling", FIGURES, DIAGRAMS))
