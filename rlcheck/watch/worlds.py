"""What the page must know to draw a world. It is all read from the environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlenv import ChangingMaze, MountainCar, TabularEnv
from rlenv.envs.grids import MOVES

World = dict[str, Any]
NO_WORLD: World = {"kind": "none", "states": [], "actions": []}
SAMPLES = 12, 16  # the rows and columns of points at which a plane of states is shown


def world_of(env: Any) -> World:
    """A grid if it has one, a bandit if only one state acts, and otherwise a row of states."""
    if isinstance(env, ChangingMaze):  # the film has its walls
        return world_of(env.before) | {"walls": []}
    if isinstance(env, MountainCar):
        return _valley(env)
    if not isinstance(env, TabularEnv):
        return row_of_states([*map(str, range(env.n_states))], [*map(str, range(env.n_actions))])
    world = row_of_states(env.state_names, env.action_names, np.flatnonzero(env.terminal).tolist())
    world |= {"legal": list(env.n_legal), "start": np.flatnonzero(env.start).tolist()}
    if env.grid:
        rows, columns = env.grid.shape
        return world | {
            "kind": "grid",
            "shape": [rows, columns],
            "cliff": [row * columns + column for row, column in env.grid.cliff],
            "walls": [row * columns + column for row, column in env.grid.walls],
            "wind": list(env.grid.wind),
            "moves": [_move(env, action, columns) for action in range(env.n_actions)],
        }
    if np.count_nonzero(~env.terminal) == 1:
        payments = (env.probabilities * env.rewards)[env.start_state]
        return world | {"kind": "bandit", "means": payments.sum(axis=1).tolist()}
    return world


def row_of_states(
    states: Sequence[str], actions: Sequence[str], terminal: Sequence[int] = ()
) -> World:
    return {
        "kind": "row",
        "states": list(states),
        "actions": list(actions),
        "terminal": list(terminal),
        "moves": [MOVES.get(name) for name in actions],
    }


def sample_points(env: MountainCar) -> list[tuple[float, float]]:
    """A table for a plane of states has a row for each of these: the middle of each cell."""
    across, up = (
        (low + (np.arange(count) + 0.5) * (high - low) / count).tolist()
        for low, high, count in zip(env.low, env.high, SAMPLES[::-1], strict=True)
    )
    return [(x, y) for y in reversed(up) for x in across]


def _valley(env: MountainCar) -> World:
    names = [f"({x:.2f}, {y:.3f})" for x, y in sample_points(env)]
    axes = zip(("position", "velocity"), env.low, env.high, strict=True)
    return row_of_states(names, env.action_names) | {
        "kind": "grid",
        "shape": SAMPLES,
        "moves": [(0, -1), (0, 0), (0, 1)],
        "axes": [{"name": name, "low": low, "high": high} for name, low, high in axes],
        "ground": [round(env.height(x), 3) for x in np.linspace(env.low[0], env.high[0], 61)],
    }


def _move(env: TabularEnv, action: int, columns: int) -> Sequence[int]:
    """The (rows down, columns right) of an action: by its name, or else by what it mostly does."""
    if env.action_names[action] in MOVES:
        return MOVES[env.action_names[action]]
    states = np.flatnonzero(env.legal[:, action] & ~env.terminal)
    likeliest = env.next_states[states, action, env.probabilities[states, action].argmax(axis=1)]
    moves = np.subtract(np.divmod(likeliest, columns), np.divmod(states, columns)).T
    # Walls stop many moves in a maze, so standing still counts only if it does nothing else.
    kinds, counts = np.unique(np.sign(moves[moves.any(axis=1)]), axis=0, return_counts=True)
    return kinds[counts.argmax()].tolist() if len(kinds) else (0, 0)
