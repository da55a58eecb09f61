"""Acting under given probabilities, and recording what happens."""

import random
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rlenv.aliases import Chooser, Seed, Step, Table
from rlenv.arguments import distributions, policy_for, whole_number
from rlenv.envs.bridge import as_env
from rlenv.envs.tabular import thresholds
from rlenv.episode import Episode


class Recorder:
    """An environment that remembers the episode being played on it. `rng` seeds it."""

    def __init__(self, env: Any, rng: Seed = None) -> None:
        self._env = as_env(env)
        self.n_states, self.n_actions = self._env.n_states, self._env.n_actions
        self.n_legal = self._env.n_legal
        self._seed = None if rng is None else int(np.random.default_rng(rng).integers(2**63))
        self.states: list[int] = []
        self.actions: list[int] = []
        self.rewards: list[float] = []
        self.terminated = False

    def reset(self, *, seed: int | None = None) -> tuple[int, dict[str, Any]]:
        state, info = self._env.reset(seed=self._seed if seed is None else seed)
        self._seed = None
        self.states, self.actions, self.rewards, self.terminated = [state], [], [], False
        return state, info

    def step(self, action: int) -> Step:
        state, reward, self.terminated, _, _ = result = self._env.step(action)
        self.states.append(state)
        self.actions.append(action)
        self.rewards.append(reward)
        return result

    def episode(self) -> Episode:
        """The latest episode."""
        if not self.states:
            raise RuntimeError("no episode was played: the learner never called env.reset()")
        return Episode(self.states, self.actions, self.rewards, self.terminated)


def uniform_policy(env: Any) -> Table:
    """The table pi[s, a] that gives each legal action of a state the same probability."""
    env = as_env(env)
    counts = np.array(env.n_legal)[:, None]
    policy: Table = (np.arange(env.n_actions) < counts) / counts
    return policy


def sample_action(probabilities: Any, rng: "np.random.Generator") -> int:
    """An action drawn with these probabilities."""
    chances = np.asarray(probabilities, dtype=float).tolist()
    if not (abs(sum(chances) - 1) <= 1e-6 and min(chances) >= 0):
        raise ValueError(f"probabilities must be at least 0 and sum to 1, not {chances}")
    return bisect_right(thresholds(chances), rng.random())


def follow(env: Recorder, policy: Table, rng: "np.random.Generator") -> Chooser:
    """A chooser that ignores the values and draws from the row of `policy` for env's state."""
    if not isinstance(env, Recorder):
        raise TypeError("follow needs the Recorder that the learner plays on: rlenv.Recorder(env)")
    draw = _sampler(policy, rng)
    return lambda q: draw(env.states[-1])


def rank_chooser(chances: Sequence[float], seed: int) -> Chooser:
    """A chooser that takes the action of each rank with these chances, from worst to best.

    Actions whose values tie are equally likely.
    """
    limits = thresholds(distributions("chances", chances).tolist())
    uniform = random.Random(whole_number("seed", seed, least=0)).random

    def choose_action(q: Table) -> int:
        if len(q) != len(chances):
            raise ValueError(f"this chooser needs the values of {len(chances)} actions, not {q}")
        return draw_by_rank(np.asarray(q).tolist(), limits, uniform)

    return choose_action


def draw_by_rank(values: list[float], limits: list[float], uniform: Callable[[], float]) -> int:
    """`limits` are the thresholds between the ranks, from worst to best."""
    value = sorted(values)[bisect_right(limits, uniform())]
    if values.count(value) == 1:
        return values.index(value)
    tied = [action for action, each in enumerate(values) if each == value]
    return tied[int(uniform() * len(tied))]


def record_episodes(env: Any, count: int, pi: Any = None, rng: Seed = None) -> list[Episode]:
    """Play `count` episodes under the table pi[s, a], which is uniform unless given.

    A cut-off episode holds its last action A_T too.
    """
    rng = np.random.default_rng(rng)
    # Inside `train`, the episodes must be played on its own recorder.
    recorder = env if isinstance(env, Recorder) else Recorder(env, rng)
    draw = _sampler(uniform_policy(recorder) if pi is None else policy_for(recorder, "pi", pi), rng)
    return [_play(recorder, draw) for _ in range(whole_number("count", count, least=0))]


def record_episode(env: Any, pi: Any = None, rng: Seed = None) -> Episode:
    """Play one episode, as `record_episodes` does."""
    return record_episodes(env, 1, pi, rng)[0]


def _play(env: Recorder, act: Callable[[int], int]) -> Episode:
    state, _ = env.reset()
    terminated = truncated = False
    while not (terminated or truncated):
        state, _, terminated, truncated, _ = env.step(act(state))
    if not terminated:
        env.actions.append(act(state))
    return env.episode()


def _sampler(policy: Table, rng: "np.random.Generator") -> Callable[[int], int]:
    rows: dict[int, list[float]] = {}

    def draw(state: int) -> int:
        if state not in rows:
            rows[state] = thresholds(policy[state].tolist())
        return bisect_right(rows[state], rng.random())

    return draw
