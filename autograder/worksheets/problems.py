"""Draws problems that are easy on paper, and yet expose the usual mistakes."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from autograder.worksheets.working import Problem
from rlenv import Episode, Table
from rlenv.reference.td_lambda import forward_td_lambda, replacing_td_lambda

LAST = 6  # A to E are 1 to 5, between the terminal states 0 and 6
DECIMALS = 3
GAMMA = 0.5  # any other makes long decimals of its powers
ALPHAS = (0.1, 0.2, 0.25, 0.4)  # never 0.5, where α and 1 − α are the same
LAMBDAS = (0.2, 0.4, 0.8)
REWARDS = [reward for reward in range(-6, 7) if reward]
VALUES = [value for value in range(-10, 11, 2) if value]
STEPS = {"n-step": 5, "td-lambda": 3, "sarsa": 4, "q-learning": 4}


def problems(kind: str, seed: str) -> Iterator[Problem]:
    """An endless supply."""
    rng = random.Random(f"{seed}/{kind}")
    candidates = (_candidate(kind, rng) for _ in itertools.count())
    return (each for each in candidates if _is_easy(each) and _exposes_mistakes(each))


def _candidate(kind: str, rng: random.Random) -> Problem:
    terminated = rng.random() < 0.5
    states = rng.choice(_walks(STEPS[kind], terminated))
    actions = [int(after > before) for before, after in itertools.pairwise(states)]
    actions += [] if terminated else [rng.randrange(2)]
    episode = Episode(states, actions, rng.choices(REWARDS, k=STEPS[kind]), terminated)
    start = np.zeros((LAST + 1, 2) if kind in ("sarsa", "q-learning") else LAST + 1)
    inner = start[1:LAST]
    inner[:] = np.reshape(rng.choices(VALUES, k=inner.size), inner.shape)
    n = rng.choice((2, 3)) if kind == "n-step" else 1
    lam = rng.choice(LAMBDAS) if kind == "td-lambda" else 0
    return Problem(kind, start, episode, rng.choice(ALPHAS), GAMMA, n, lam)


@cache
def _walks(steps: int, terminated: bool) -> list[tuple[int, ...]]:
    """Every walk of this length that leaves some state twice."""
    walks = (
        tuple(itertools.accumulate(moves, initial=first))
        for first in range(1, LAST)
        for moves in itertools.product((-1, 1), repeat=steps)
    )
    return [
        walk
        for walk in walks
        if (walk[-1] in (0, LAST)) == terminated
        and not {0, LAST} & {*walk[:-1]}
        and len({*walk[:-1]}) < steps
    ]


def _is_easy(problem: Problem) -> bool:
    """Every number on the way is a short decimal, and no step is idle."""
    for step in problem.steps:
        traces = () if step.traces is None else step.traces
        numbers = np.array([step.target, *step.after.flat, *traces])
        if _same(step.error, 0) or not _same(numbers, numbers.round(DECIMALS)):
            return False
    return True


def _exposes_mistakes(problem: Problem) -> bool:
    # At α = 0 the targets are those of someone who goes on reading the first table.
    stale = [step.target for step in replace(problem, alpha=0).steps]
    if _same(np.array(stale), np.array([step.target for step in problem.steps])):
        return False
    return not any(_same(wrong, problem.answer) for wrong in _wrong_answers(problem))


def _wrong_answers(problem: Problem) -> Iterator[Table]:
    start, episode, alpha, lam = problem.start, problem.episode, problem.alpha, problem.lam
    yield problem.answer_with(gamma=1)
    yield problem.answer_with(alpha=1 - alpha)
    if not episode.terminated:  # as if the last state were worth nothing
        ended = Episode([*episode.states[:-1], 0], episode.actions[:-1], episode.rewards)
        yield problem.answer_with(episode=ended)
    if problem.kind == "n-step":
        yield from (problem.answer_with(n=problem.n + slip) for slip in (-1, 1))
    elif problem.kind == "td-lambda":
        # No traces, and traces that decay by γ alone or by λ alone.
        yield from (problem.answer_with(lam=other) for other in (0, 1, lam / GAMMA))
        for method in (replacing_td_lambda, forward_td_lambda):
            yield method(start.copy(), episode, lam, alpha, GAMMA)
    else:
        yield problem.answer_with(kind="q-learning" if problem.kind == "sarsa" else "sarsa")


def _same(one: Table | float, other: Table | float) -> bool:
    return bool(np.max(np.abs(one - other)) < 1e-9)
