"""Short names for the types that exercises take and return."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rlenv.episode import Episode

Table: TypeAlias = NDArray[np.float64]  # V[s], Q[s, a], pi[s, a], or one row of them
Integers: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Chooser: TypeAlias = Callable[[Table], int]  # the values of the legal actions -> an action
Pair: TypeAlias = tuple[int, int]  # state, action
PairChooser: TypeAlias = Callable[[list[Pair], int], list[Pair]]  # choose_pairs(pairs, count)
Point: TypeAlias = tuple[float, ...]  # a continuous state
Tiles: TypeAlias = Callable[[Point], list[int]]  # a state -> the features that are 1 in it
Coin: TypeAlias = Callable[[], bool]
ErrorFunction: TypeAlias = Callable[[Table, Episode, int], float]  # error(Q, episode, t)
Step: TypeAlias = tuple[int, float, bool, bool, dict[str, Any]]
# Quoted, because importing numpy.random takes a noticeable time.
Seed: TypeAlias = "int | np.random.Generator | None"


class Env(Protocol):
    """All that a learner may use of an environment."""

    @property
    def n_states(self) -> int: ...

    @property
    def n_actions(self) -> int: ...

    @property
    def n_legal(self) -> Sequence[int]:
        """The legal actions of state s are 0 to n_legal[s] - 1."""

    def reset(self, *, seed: int | None = None) -> tuple[int, dict[str, Any]]:
        """Start an episode. Returns (state, info)."""

    def step(self, action: int) -> Step:
        """Returns (next_state, reward, terminated, truncated, info)."""


class ContinuousEnv(Protocol):
    """An environment whose states are points, and whose actions are all legal everywhere."""

    def reset(self, *, seed: int | None = None) -> tuple[Point, dict[str, Any]]:
        """Start an episode. Returns (state, info)."""

    def step(self, action: int) -> tuple[Point, float, bool, bool, dict[str, Any]]:
        """Returns (next_state, reward, terminated, truncated, info)."""


class Agent(Protocol):
    """A learner that is told of one step at a time."""

    def start(self, state: int) -> int:
        """An episode begins. Returns the first action."""

    def step(self, reward: float, state: int, terminated: bool, truncated: bool) -> int | None:
        """Returns the next action, or None once the episode is over."""
