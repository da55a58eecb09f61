"""Runs a student's control learner in an experiment, acting on their ε-greedy probabilities."""

import random
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from rlenv import Chooser, Env, Run, Table, train
from rlenv.acting import draw_by_rank
from rlenv.envs.tabular import thresholds
from rlenv.experiments import Lab, NotDrawn


def explore(
    lab: Lab, learn: Callable[..., Any], env: Any, table: Any, episodes: int, **settings: Any
) -> Run:
    """`train`, where each episode is `learn(env, table, choose_action, *other_settings)`.

    The setting `epsilon` goes to the chooser, and the others follow in the order given.
    """
    chooser = choosers(lab)

    def play(env: Env, table: Table, epsilon: float, **others: Any) -> Any:
        return learn(env, table, chooser(epsilon), *others.values())

    return train(env, play, table, episodes, rng=lab.rng, **settings)


def choosers(lab: Lab) -> Callable[[float], Chooser]:
    """For each ε, a chooser that asks the student's `epsilon_greedy_probabilities` about each rank.

    It breaks ties at random, so that no figure depends on how the student breaks them.
    """
    uniform = random.Random(int(lab.rng.integers(2**63))).random

    @lru_cache(maxsize=1)
    def chooser(epsilon: float) -> Chooser:
        limits = cache(partial(_limits, lab, epsilon))

        def choose_action(q: Any) -> int:
            values = q.tolist() if type(q) is np.ndarray else list(q)
            return draw_by_rank(values, limits(len(values)), uniform)

        return choose_action

    return chooser


def _limits(lab: Lab, epsilon: float, count: int) -> list[float]:
    ranks = np.arange(count, dtype=float)
    chances = np.asarray(lab.code.epsilon_greedy_probabilities(ranks, epsilon), float)
    if chances.shape != ranks.shape or chances.min() < -1e-9 or not 0.999 < sum(chances) < 1.001:
        raise NotDrawn(
            f"epsilon_greedy_probabilities must return {count} probabilities that sum to 1 "
            f"for q = {ranks.tolist()} and ε = {epsilon:g}, not {chances.tolist()}."
        )
    return thresholds(chances.tolist())
