"""The book's experiments as arrays, beside the same functions one setting and one run at a time."""

import inspect
import runpy
from dataclasses import replace
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

import rlenv
from autograder.course.solution import assemble, experiment_data
from benchmarks.bench import Bench
from benchmarks.timing import at_least, repeated, require, table, timed
from rlenv import reference
from rlenv.experiments import Code, Lab, sweep

TARGET = 20
PULLS, EPSILONS = 1000, (0.0, 0.01, 0.1)


def sweeps(bench: Bench) -> None:
    rows = [
        _sweep(bench, "n-step sweep", "04-n-step"),
        _sweep(bench, "λ sweep", "05-td-lambda"),
        _testbed(bench),
    ]
    table(
        "Experiments",
        f"Ours is the median of {bench.runs}. One at a time is scaled from a sample, whose values "
        "must agree with ours.",
        ["Experiment", "Seconds", "One at a time", "Sample", "Ratio", "Target"],
        [[*row, *at_least(row[2] / row[1], TARGET)] for row in rows],
    )


def _experiments(bench: Bench, name: str) -> dict[str, Any]:
    return runpy.run_path(str(bench.course.assignment(name).folder / "experiment.py"))


def _sweep(bench: Bench, title: str, name: str) -> list[Any]:
    """The very call that the assignment's figure makes, without the drawing."""
    assignment = bench.course.assignment(name)
    code, data = Code(assemble(assignment).load()), experiment_data(assignment)
    lab = Lab(code, data, full=not bench.quick, broadcasts=True)
    with mock.patch("rlenv.experiments.sweep", wraps=sweep) as spy:
        _experiments(bench, name)["error_against_alpha"](lab)
    job = dict(spy.call_args.kwargs)
    ours, errors = repeated(partial(sweep, lab, **job), bench.runs)

    # Every step size costs the same, which is not so of the runs or the settings.
    alphas, chosen = job["alphas"], [1, 4]
    plain = replace(lab, broadcasts=False)
    took, sampled = timed(partial(sweep, plain, **job | {"alphas": alphas[chosen]}))
    require(np.allclose(sampled, errors[:, chosen]), f"the two forms of the {title} differ")
    size = f"{len(job['settings'])} settings, {len(alphas)} step sizes, {len(job['runs'])} runs"
    scaled = took.wall * len(alphas) / len(chosen)
    return [f"{title}: {size}", ours.wall, scaled, f"{len(chosen)} step sizes"]


def _testbed(bench: Bench) -> list[Any]:
    testbed, sample = rlenv.gaussian_testbed(bench.size(200, 2000), rng=0), 50
    play = partial(reference.run_bandits, "epsilon_greedy", testbed, PULLS, rng=0)
    ours, runs = repeated(lambda: [play(epsilon=each) for each in EPSILONS], bench.runs)

    problem, rng = _experiments(bench, "01-bandits")["Problem"], np.random.default_rng(0)
    learn = inspect.unwrap(reference.bandit_learner)
    choose = inspect.unwrap(reference.epsilon_greedy_action)

    def mean_reward(means: rlenv.Table, epsilon: float) -> float:
        env, (q, counts) = problem(means, False, PULLS, rng), np.zeros((2, len(means)))
        q, counts = learn(env, q, counts, lambda q: choose(q, epsilon, rng))
        return float(q @ counts / PULLS)

    sampled = testbed.means[:sample]
    took, rewards = timed(lambda: [mean_reward(m, each) for each in EPSILONS for m in sampled])
    gap = np.mean(rewards) - np.mean([run.rewards[:sample] for run in runs])
    require(abs(gap) < 0.2, f"the testbed's mean rewards differ by {gap}")
    size = f"{testbed.n_problems:,} problems, {PULLS:,} pulls, {len(EPSILONS)} values of ε"
    scaled = took.wall * testbed.n_problems / sample
    return [f"Testbed: {size}", ours.wall, scaled, f"{sample} problems"]
