"""Runs a student's control learner in an experiment, acting on their ε-greedy probabilities."""

import random
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from rlenv import Env, Run, Table, train
from rlenv.acting import draw_by_rank
from rlenv.envs.tabular import thresholds
from rlenv.experiments import Lab, NotDrawn


def explore(
    lab: Lab, learn: Callable[..., Any], env: Any, table: Any, episodes: int, **settings: Any
) -> Run:
    """`train`, where each episode is `learn(env, table, choose_action, *other_settings)`.

    The setting `epsilon` goes to the chooser, and the others follow in the order given. The chooser
    asks the student's `epsilon_greedy_probabilities` how likely each rank is, and breaks ties at
    random, so that no figure depends on how the student breaks them.
    """
    uniform = random.Random(int(lab.rng.integers(2**63))).random

    @lru_cache(maxsize=64)
    def limits(count: int, epsilon: float) -> list[float]:
        ranks = np.arange(count, dtype=float)
        chances = np.asarray(lab.code.epsilon_greedy_probabilities(ranks, epsilon), float)
        if (
            chances.shape != ranks.shape
            or chances.min() < -1e-9
            or not 0.999 < sum(chances) < 1.001
        ):
            raise NotDrawn(
                f"epsilon_greedy_probabilities must return {count} probabilities that sum to 1 "
                f"for q = {ranks.tolist()} and ε = {epsilon:g}, not {chances.tolist()}."
            )
        return thresholds(chances.tolist())

    def play(env: Env, table: Table, epsilon: float, **others: Any) -> Any:
        def choose_action(q: Any) -> int:
            return draw_by_rank(np.asarray(q).tolist(), limits(len(q), epsilon), uniform)

        return learn(env, table, choose_action, *others.values())

    return train(env, play, table, episodes, rng=lab.rng, **settings)
