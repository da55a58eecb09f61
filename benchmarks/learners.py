"""Every learner and planner of the reference, on a small input and a large one."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import rlenv
from benchmarks.bench import Bench
from benchmarks.timing import NOISE, growth, repeated, require, table, timed
from rlenv import reference
from rlenv.reference.bandit_runs import SETTINGS as STRATEGIES

MARKED = f"FASTER marks a time that grows over {NOISE} times faster than the job."
GAMMA = 0.9
# An offline learner adds up a thousand visits' updates, so α must be small.
SETTINGS: dict[str, Any] = {"alpha": 0.0005, "gamma": GAMMA, "lam": 0.8, "first_visit": False}
SETTINGS |= {"control_variate": True, "epsilon": 0.1, "value": 1, "weight": 1}
SETTINGS |= {"temperature": 0.1, "c": 2}


def learners(bench: Bench) -> None:
    long, ns = bench.size(5000, 100_000), bench.size((4, 32), (64, 512))
    short, rows = long // 10, []
    for name, run in _learners():
        learn = partial(_learn, name, run)
        steps = growth(partial(learn, 101, 4), short, long)
        states = growth(partial(learn, n=4, steps=short), 101, 1001, job=1)
        row = [f"`{name}`", steps, states]
        if "n" in inspect.signature(getattr(reference, name)).parameters:
            row.append(growth(partial(learn, 101, steps=2000), *ns))
        rows.append(row)
    table(
        "Learners, in CPU seconds",
        f"One episode on a ring of 101 states with n = 4, unless stated. {MARKED}",
        [
            "Learner",
            f"{short:,} → {long:,} steps",
            f"101 → 1,001 states, the same {short:,} steps",
            "n = {} → {}, 2,000 steps".format(*ns),
        ],
        rows,
    )


def planners_and_bandits(bench: Bench) -> None:
    planners = ["exact_values", "policy_evaluation", "policy_iteration", "value_iteration"]
    rows = [
        [f"`{name}`", "A chain of 101 → 1,001, γ = 0.99", growth(partial(_plan, name), 101, 1001)]
        for name in planners
    ]
    pulls = bench.size((100, 1000), (1000, 10_000))
    for name in STRATEGIES:
        what = "100 problems, {:,} → {:,} pulls".format(*pulls)
        rows.append([f"`run_bandits`, {name}", what, growth(partial(_play, name), *pulls)])
    steps = bench.size((500, 5000), (10_000, 100_000))
    rows.append(["`bandit_learner`", "{:,} → {:,} pulls".format(*steps), growth(_pull, *steps)])
    table("Planners and bandits", MARKED, ["", "Input", "CPU seconds"], rows)


def _learners() -> Iterator[tuple[str, Callable[..., rlenv.Run]]]:
    for name in reference.__all__:
        takes = inspect.signature(getattr(reference, name)).parameters.keys()
        if takes >= {"V", "episode"} and "t" not in takes:
            yield name, reference.run_prediction
        elif takes >= {"choose_action", "gamma"}:
            yield name, reference.run_control


def _ring(states: int, steps: int) -> rlenv.TabularEnv:
    """Every step pays 1 and none ends the walk, so all true values are 1 / (1 - γ)."""
    moves = [
        (state, action, 0.5, (state + move) % states, 1.0)
        for state in range(states)
        for action in (0, 1)
        for move in (-1, 1)
    ]
    return rlenv.TabularEnv.from_transitions(moves, terminal=[], start=0, max_steps=steps)


def _learn(name: str, run: Callable[..., rlenv.Run], states: int, n: int, steps: int) -> float:
    ring, learner = _ring(states, steps), getattr(reference, name)
    takes = inspect.signature(learner).parameters
    settings = {key: value for key, value in (SETTINGS | {"n": n}).items() if key in takes}
    if "b" in takes:  # a ratio of 0 would cut the work short
        settings["b"] = rlenv.uniform_policy(ring)
    if "pi" in takes:
        settings["pi"] = rlenv.uniform_policy(ring)
    took, result = timed(partial(run, learner, ring, 1, rng=0, **settings))
    sound = 0 < result.estimates.max() <= 1.01 / (1 - GAMMA) and result.lengths[0] == steps
    require(sound, f"{name} ends at {result.estimates.max()} after {result.lengths[0]} steps")
    return took.cpu


def _plan(name: str, states: int) -> float:
    env, planner = rlenv.chain(states), getattr(reference, name)
    given = {"env": env, "pi": rlenv.uniform_policy(env), "gamma": 0.99, "theta": 1e-9}
    arguments = [given[each] for each in inspect.signature(planner).parameters]
    took, result = repeated(partial(planner, *arguments), 3)
    V = result if result.ndim == 1 else reference.exact_values(env, result, 0.99)
    # No action matters on the chain, so every policy's values solve the same equation.
    require(np.allclose(reference.q_from_v(env, V, 0.99)[:, 0], V, atol=1e-6), f"{name} is wrong")
    return took.cpu


def _play(strategy: str, pulls: int) -> float:
    testbed = rlenv.bernoulli_testbed(100, rng=0)
    settings: dict[str, Any] = {name: SETTINGS[name] for name in STRATEGIES[strategy]}
    play = partial(reference.run_bandits, strategy, testbed, pulls, rng=0, **settings)
    took, run = timed(play)
    paid = np.take_along_axis(testbed.means, run.actions, axis=1).mean()
    require(abs(run.rewards.mean() - paid) < 0.05, f"{strategy} is not paid its arms' means")
    return took.cpu


def _pull(pulls: int) -> float:
    start, choose = np.zeros((2, 2)), lambda q: int(np.argmax(q))
    took, (q, counts) = timed(partial(reference.bandit_learner, _ring(1, pulls), *start, choose))
    require(counts.sum() == pulls and q.max() == 1, "bandit_learner is wrong")
    return took.cpu
