"""To and from Gymnasium, which is imported only by `to_gymnasium`."""

from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from rlenv.aliases import Env, Step, Table
from rlenv.envs.tabular import STEP_LIMIT, TabularEnv, reachable

if TYPE_CHECKING:
    import gymnasium

AMBIGUOUS_END = (
    "reaching state {} sometimes ends the episode and sometimes does not, "
    "so it cannot be a terminal state with value 0"
)


def from_gymnasium(env: Any) -> TabularEnv:
    """The table of a Gymnasium environment that has one: FrozenLake, Taxi or CliffWalking.

    Only the table, the start distribution and the step limit carry over, not what wrappers add.
    """
    inner = getattr(env, "unwrapped", env)
    if not hasattr(inner, "P") or not hasattr(inner, "initial_state_distrib"):
        raise ValueError(f"{env} has no transition table (P and initial_state_distrib)")
    if getattr(inner, "fickle_passenger", False):
        raise ValueError("Taxi's table leaves out its fickle passenger, so it cannot be copied")
    rows = _rows(inner.P)
    sources, targets, ends = rows[:, 0].astype(int), rows[:, 3].astype(int), rows[:, 5] > 0
    table = TabularEnv.from_transitions(
        rows[:, :5],
        terminal=targets[ends],
        start=inner.initial_state_distrib,
        max_steps=_step_limit(env),
    )
    if table.terminal[targets[~ends]].any():
        # Taxi's table disagrees with itself, but only in states that no episode reaches.
        ambiguous = table.terminal & reachable(table.start > 0, sources[~ends], targets[~ends])
        if ambiguous.any():
            raise ValueError(AMBIGUOUS_END.format(ambiguous.argmax()))
    return table


def _rows(P: dict[int, dict[int, list[Any]]]) -> Table:
    """(state, action, probability, next state, reward, ended), with no tuple made for each."""
    flat = chain.from_iterable
    listed = list(flat(actions.values() for actions in P.values()))
    states = np.repeat(list(P), list(map(len, P.values())))
    pairs = np.column_stack([states, list(flat(P.values()))])
    outcomes = np.fromiter(flat(flat(listed)), float).reshape(-1, 4)
    rows = np.hstack([pairs.repeat(list(map(len, listed)), axis=0), outcomes])
    possible: Table = rows[outcomes[:, 0] > 0]
    return possible


def to_gymnasium(env: TabularEnv) -> "gymnasium.Env[Any, Any]":
    """A `gymnasium.Env` that plays a copy of `env`."""
    try:
        from rlenv.envs.gymnasium_env import GymnasiumEnv
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("to_gymnasium needs Gymnasium: pip install gymnasium") from error
    return GymnasiumEnv(env)


def as_env(env: Any) -> Env:
    """`env` as learners expect it, whether it is one of ours or a discrete Gymnasium one."""
    ready: Env = env if hasattr(env, "n_legal") else _Discrete(env)
    return ready


class _Discrete:
    """Steps a Gymnasium environment itself, so it needs no table and its wrappers apply."""

    def __init__(self, env: Any) -> None:
        spaces = [getattr(env, name, None) for name in ("observation_space", "action_space")]
        if any(getattr(space, "start", None) != 0 or not hasattr(space, "n") for space in spaces):
            raise ValueError(
                "env must be a TabularEnv, or a Gymnasium environment whose observations and "
                f"actions are Discrete and start at 0, not {env!r}"
            )
        self.n_states, self.n_actions = int(env.observation_space.n), int(env.action_space.n)
        self.n_legal = (self.n_actions,) * self.n_states
        self._env, self._limit, self._steps = env, _step_limit(env), 0
        self._is_terminal: dict[int, bool] = {}

    def reset(self, *, seed: int | None = None) -> tuple[int, dict[str, Any]]:
        state, info = self._env.reset(seed=seed)
        self._steps = 0
        return self._arrive(int(state), False), info

    def step(self, action: int) -> Step:
        state, reward, ended, truncated, info = self._env.step(int(action))
        self._steps += 1
        truncated = not ended and bool(truncated or self._steps == self._limit)
        return self._arrive(int(state), bool(ended)), float(reward), bool(ended), truncated, info

    def _arrive(self, state: int, terminated: bool) -> int:
        if self._is_terminal.setdefault(state, terminated) != terminated:
            raise ValueError(AMBIGUOUS_END.format(state))
        return state


def _step_limit(env: Any) -> int:
    """The tightest of the wrappers' limits. One that was added by hand is in no `spec`."""
    limits = []
    while env is not None:
        limits.append(vars(env).get("_max_episode_steps"))
        env = vars(env).get("env")
    return min(filter(None, limits), default=STEP_LIMIT)
