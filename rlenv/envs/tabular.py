"""An environment whose transition table is both its model and its sampler."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlenv.aliases import Integers, Mask, Step, Table
from rlenv.arguments import distributions, finite_array, whole_number

STEP_LIMIT = 10_000
BLOCK = 256  # uniform numbers drawn at a time: one NumPy call costs as much as a whole step

Transition = tuple[int, int, float, int, float]  # state, action, probability, next state, reward
# The thresholds between outcomes, each outcome's (next state, reward, terminal), and the noise.
Move = tuple[list[float], list[tuple[int, float, bool]], float]


@dataclass(frozen=True)
class Grid:
    """How to draw a gridworld, whose state is row * columns + column."""

    shape: tuple[int, int]  # rows, columns
    cliff: tuple[tuple[int, int], ...] = ()  # (row, column) of each cliff cell
    wind: tuple[int, ...] = ()  # how many rows each column pushes upwards
    walls: tuple[tuple[int, int], ...] = ()  # (row, column) of each cell that cannot be entered


class TabularEnv:
    """A finite MDP with S states, up to A actions in each and up to K outcomes for each action.

    Outcome k of action a in state s has probability `probabilities[s, a, k]`, leads to
    `next_states[s, a, k]` and pays `rewards[s, a, k]` on average. Unused outcomes, and all those
    of an illegal action, have probability 0. A terminal state leads to itself and pays 0.

    `terminal[s]` and `legal[s, a]` are masks, and the legal actions of s are 0 to n_legal[s] - 1.
    `start[s]` is the probability of starting in s. `noise[s, a]` is the standard deviation of the
    reward. An episode is truncated after `max_steps` steps, unless that is None.
    """

    def __init__(
        self,
        probabilities: ArrayLike,
        next_states: ArrayLike,
        rewards: ArrayLike,
        *,
        terminal: ArrayLike,
        start: ArrayLike,
        noise: ArrayLike = 0.0,
        max_steps: int | None = STEP_LIMIT,
        state_names: Sequence[str] = (),
        action_names: Sequence[str] = (),
        grid: Grid | None = None,
    ) -> None:
        """`terminal` is a list of states or a mask; `start` is a state or a distribution."""
        chances = finite_array("probabilities", probabilities).copy()
        payments = finite_array("rewards", rewards).copy()
        if chances.ndim != 3 or not chances.shape == np.shape(next_states) == payments.shape:
            raise ValueError("probabilities, next_states and rewards must share a shape (S, A, K)")
        self.n_states: int = chances.shape[0]
        self.n_actions: int = chances.shape[1]
        successors = self._states("next_states", next_states)
        self.terminal: Mask = _frozen(self._terminal_mask(terminal))
        ends = np.flatnonzero(self.terminal)
        chances[ends] = np.arange(chances.shape[2]) == 0
        successors[ends] = ends[:, None, None]
        payments[ends] = 0

        self.legal: Mask = _frozen(np.count_nonzero(chances, axis=2) > 0)
        self.n_legal: tuple[int, ...] = _count_legal(self.legal)
        self.probabilities: Table = _frozen(distributions("probabilities", chances, self.legal))
        self.next_states: Integers = _frozen(successors)
        self.rewards: Table = _frozen(payments)
        self.start: Table = _frozen(self._start_distribution(start))
        self.noise: Table = _frozen(np.broadcast_to(finite_array("noise", noise), self.legal.shape))
        if (self.noise < 0).any():
            raise ValueError("noise is a standard deviation, so it cannot be negative")
        self.max_steps = None if max_steps is None else whole_number("max_steps", max_steps)
        self.state_names = _names("state_names", state_names, self.n_states)
        self.action_names = _names("action_names", action_names, self.n_actions)
        self.grid = grid

        self._starts: list[int] = np.flatnonzero(self.start).tolist()
        self._start_thresholds = thresholds(self.start[self._starts].tolist())
        self._moves: dict[int | None, dict[int, Move]] = {}  # filled as states are visited
        self._rng: np.random.Generator | None = None
        self._uniforms: list[float] = []
        self._state: int | None = None  # None between episodes
        self._steps = 0

    @classmethod
    def from_transitions(
        cls, transitions: Iterable[Transition] | Table, **options: Any
    ) -> "TabularEnv":
        """Build from rows (state, action, probability, next state, reward).

        The options are the constructor's: `terminal` and `start` are needed. Terminal states need
        no rows.
        """
        listed = transitions if isinstance(transitions, np.ndarray) else list(transitions)
        rows = finite_array("transitions", listed)
        if rows.shape[1:] != (5,) or not len(rows):
            raise ValueError("transitions must have rows of five numbers")
        s, a, successor = indices = rows.T[[0, 1, 3]].astype(np.int64)
        if indices.min() < 0 or not np.array_equal(indices, rows.T[[0, 1, 3]]):
            raise ValueError("transitions must have states and actions numbered from 0")
        k = _earlier_repeats(s * (a.max() + 1) + a)
        terminal = np.asarray(options.get("terminal", ()))
        last_terminal = len(terminal) - 1 if terminal.dtype == bool else terminal.max(initial=0)
        shape = (int(max(s.max(), successor.max(), last_terminal)) + 1, a.max() + 1, k.max() + 1)
        probabilities, rewards = np.zeros(shape), np.zeros(shape)
        next_states = np.zeros(shape, dtype=np.int64)
        probabilities[s, a, k], rewards[s, a, k] = rows[:, 2], rows[:, 4]
        next_states[s, a, k] = successor
        return cls(probabilities, next_states, rewards, **options)

    def __repr__(self) -> str:
        return f"<TabularEnv with {self.n_states} states and {self.n_actions} actions>"

    @property
    def start_state(self) -> int:
        """The state in which episodes most often start."""
        return int(self.start.argmax())

    def reset(self, *, seed: int | None = None) -> tuple[int, dict[str, Any]]:
        """Start an episode. A seed fixes this episode's chance events and all later ones."""
        if seed is not None:
            self._rng, self._uniforms = np.random.default_rng(seed), []
        self._state = self._starts[self._draw(self._start_thresholds)]
        self._steps = 0
        return self._state, {}

    def step(self, action: int) -> Step:
        """Take an action. Returns (next_state, reward, terminated, truncated, info)."""
        try:
            limits, outcomes, noise = self._moves[self._state][index(action)]
        except KeyError:
            limits, outcomes, noise = self._move(action)
        state, reward, terminated = outcomes[self._draw(limits) if limits else 0]
        if noise:
            reward += noise * self._generator().standard_normal()
        self._steps += 1
        truncated = self._steps == self.max_steps and not terminated
        self._state = None if terminated or truncated else state
        return state, reward, terminated, truncated, {}

    def always_ends(self, pi: Table) -> bool:
        """Whether following pi[s, a] is sure to reach a terminal state, from every state."""
        possible = (np.asarray(pi)[:, :, None] > 0) & (self.probabilities > 0)
        sources, targets = np.nonzero(possible)[0], self.next_states[possible]
        return bool(reachable(self.terminal, targets, sources).all())

    def _generator(self) -> "np.random.Generator":
        if self._rng is None:
            self._rng = np.random.default_rng()
        return self._rng

    def _draw(self, limits: list[float]) -> int:
        if not self._uniforms:
            self._uniforms = self._generator().random(BLOCK).tolist()
        return bisect_right(limits, self._uniforms.pop())

    def _move(self, action: int) -> Move:
        if self._state is None:
            raise RuntimeError("no episode is running: call reset() before step()") from None
        if not 0 <= action < self.n_legal[self._state]:
            raise ValueError(f"action {action} is not legal in state {self._state}") from None
        state = self._state
        parts = self.probabilities, self.next_states, self.rewards, self.noise
        rows = [each[state].tolist() for each in parts]
        ends = self.terminal[self.next_states[state]].tolist()
        self._moves[state] = {
            at: (thresholds(chances), list(zip(states, rewards, ending, strict=True)), noise)
            for at, chances, states, rewards, noise, ending in zip(
                range(self.n_legal[state]), *rows, ends, strict=False
            )
        }
        return self._moves[state][action]

    def _states(self, name: str, value: ArrayLike) -> Integers:
        states = finite_array(name, value)
        wrong = (states < 0) | (states >= self.n_states) | (states % 1 != 0)
        if wrong.any():
            raise ValueError(
                f"{name} holds {states[wrong][0]:g}, but the states are 0 to {self.n_states - 1}"
            )
        return states.astype(np.int64)

    def _terminal_mask(self, terminal: ArrayLike) -> Mask:
        mask = np.asarray(terminal)
        if mask.dtype != bool:
            return np.isin(np.arange(self.n_states), self._states("terminal", terminal))
        if mask.shape != (self.n_states,):
            raise ValueError(f"a terminal mask needs one entry for each of {self.n_states} states")
        return mask

    def _start_distribution(self, start: ArrayLike) -> Table:
        if np.ndim(start) == 0:
            start = np.arange(self.n_states) == self._states("start", start)
        if np.shape(start) != (self.n_states,):
            raise ValueError(f"start must be a state, or {self.n_states} probabilities")
        distribution = distributions("start", start)
        if distribution[self.terminal].any():
            raise ValueError("an episode cannot start in a terminal state")
        return distribution


def thresholds(probabilities: list[float]) -> list[float]:
    """Where a uniform number passes from one outcome to the next, for `bisect_right`."""
    if len(probabilities) == 1:
        return []
    *totals, whole = accumulate(probabilities)
    return [total / whole for total in totals]


def reachable(origins: Mask, sources: Integers, targets: Integers) -> Mask:
    """The states that edges sources[i] -> targets[i] lead to from `origins`, and the origins."""
    neighbours: list[list[int]] = [[] for _ in origins]
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        neighbours[source].append(target)
    seen, queue = origins.tolist(), np.flatnonzero(origins).tolist()
    for state in queue:
        for neighbour in neighbours[state]:
            if not seen[neighbour]:
                seen[neighbour] = True
                queue.append(neighbour)
    return np.array(seen)


def _earlier_repeats(keys: Integers) -> Integers:
    """For each key, how often it has come before."""
    order = np.argsort(keys, kind="stable")
    repeats = np.empty_like(keys)
    repeats[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return repeats


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A read-only copy, so that model and sampler cannot drift apart.

    Column-major order makes sums over outcomes and maxima over actions several times faster.
    """
    copy = np.array(array, order="F")
    copy.flags.writeable = False
    return copy


def _count_legal(legal: Mask) -> tuple[int, ...]:
    counts = legal.sum(axis=1)
    missing = ~legal & (np.arange(legal.shape[1]) < np.maximum(counts, 1)[:, None])
    if missing.any():
        state, action = np.argwhere(missing)[0]
        raise ValueError(
            f"state {state} has no outcome for action {action}: "
            "number its actions from 0 without gaps, or make it terminal"
        )
    return tuple(counts.tolist())


def _names(name: str, names: Sequence[str], count: int) -> tuple[str, ...]:
    if len(names) not in (0, count):
        raise ValueError(f"{name} must hold {count} names, not {len(names)}")
    return tuple(names) or tuple(map(str, range(count)))
