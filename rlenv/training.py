"""Running a one-episode learner for many episodes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlenv.acting import Recorder
from rlenv.aliases import Integers, Seed, Table
from rlenv.arguments import finite_array, whole_number
from rlenv.episode import Episode


@dataclass(frozen=True)
class Run:
    """What a learner ended with, and how it got there."""

    estimates: Table
    history: Table  # history[i] is the table after (i + 1) * keep_every episodes
    episodes: list[Episode]

    @property
    def total_rewards(self) -> Table:
        """The sum of each episode's rewards."""
        return np.array([sum(episode.rewards) for episode in self.episodes], dtype=float)

    @property
    def lengths(self) -> Integers:
        """The number of steps in each episode."""
        return np.array([len(episode) for episode in self.episodes])


def train(
    env: Any,
    learn: Callable[..., Any],
    table: Any,
    episodes: int,
    *,
    rng: Seed = None,
    keep_every: int = 1,
    **schedules: Any,
) -> Run:
    """Call `table = learn(env, table, **settings)` once for each episode, on a copy of `table`.

    `learn` plays one episode on the `env` that it is handed, which is a `Recorder`. Every other
    keyword is a setting: a constant, or a function of the episode's number 0, 1, 2, ...
    `rng` seeds the environment.
    """
    episodes = whole_number("episodes", episodes)
    keep_every = whole_number("keep_every", keep_every)
    recorder = Recorder(env, rng)
    table = finite_array("table", table).copy()
    history = np.empty((episodes // keep_every, *table.shape))
    played = []
    varying = [(name, schedule) for name, schedule in schedules.items() if callable(schedule)]
    for number in range(episodes):
        for name, schedule in varying:
            schedules[name] = schedule(number)
        table = np.asarray(learn(recorder, table, **schedules), dtype=float)
        if table.shape != history.shape[1:]:
            raise ValueError(f"the learner must return its table, of shape {history.shape[1:]}")
        played.append(recorder.episode())
        if (number + 1) % keep_every == 0:
            history[number // keep_every] = table
    return Run(table, history, played)
