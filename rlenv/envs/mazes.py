"""The mazes of planning and learning (S&B 8). Only the step into the goal pays, and it pays 1."""

from typing import Any

from rlenv.aliases import Step
from rlenv.arguments import whole_number
from rlenv.envs.grids import gridworld
from rlenv.envs.tabular import Grid, TabularEnv


class ChangingMaze:
    """The maze `before`, and then `after` in each episode that starts after `change_at` steps.

    `steps` counts over all episodes, and `maze` is the one being played. The episode that reaches
    step `stop_at` is truncated there, so that runs of one length can be compared.
    """

    def __init__(self, before: TabularEnv, after: TabularEnv, change_at: int, stop_at: int) -> None:
        if before.n_legal != after.n_legal:
            raise ValueError("before and after must have the same states and actions")
        self.before, self.after, self.maze = before, after, before
        self.change_at = whole_number("change_at", change_at, least=0)
        self.stop_at = whole_number("stop_at", stop_at)
        self.n_states, self.n_actions = before.n_states, before.n_actions
        self.n_legal = before.n_legal
        self.steps = 0

    def reset(self, *, seed: int | None = None) -> tuple[int, dict[str, Any]]:
        self.maze = self.after if self.steps >= self.change_at else self.before
        return self.maze.reset(seed=seed)

    def step(self, action: int) -> Step:
        state, reward, terminated, truncated, info = self.maze.step(action)
        self.steps += 1
        stopped = self.steps == self.stop_at and not terminated
        return state, reward, terminated, truncated or stopped, info


def dyna_maze() -> TabularEnv:
    """6 x 9, from (2, 0) to (0, 8), round three walls."""
    walls = ((1, 2), (2, 2), (3, 2), (4, 5), (0, 7), (1, 7), (2, 7))
    return gridworld(Grid((6, 9), walls=walls), (2, 0), (0, 8), step_reward=0, goal_reward=1)


def blocking_maze(change_at: int = 1000, stop_at: int = 3000) -> ChangingMaze:
    """The gap in the wall moves from its right end, near the goal, to its left end."""
    return ChangingMaze(_walled(range(8)), _walled(range(1, 9)), change_at, stop_at)


def shortcut_maze(change_at: int = 3000, stop_at: int = 6000) -> ChangingMaze:
    """The gap at the wall's left end stays, and a second opens at its right end."""
    return ChangingMaze(_walled(range(1, 9)), _walled(range(1, 8)), change_at, stop_at)


def _walled(columns: range) -> TabularEnv:
    grid = Grid((6, 9), walls=tuple((3, column) for column in columns))
    return gridworld(grid, (5, 3), (0, 8), step_reward=0, goal_reward=1)
