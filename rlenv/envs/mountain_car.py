"""Mountain Car (S&B 10.1), whose state is two real numbers."""

import math
import random
from operator import index
from typing import Any

from rlenv.aliases import Point
from rlenv.arguments import whole_number
from rlenv.envs.tabular import STEP_LIMIT

ENGINE, GRAVITY = 0.001, 0.0025


class MountainCar:
    """A car in a valley, too weak to drive straight up to the goal on the right.

    The state is (position, velocity), between `low` and `high`. The actions are reverse, coast and
    forward, and each step pays -1. An episode is truncated after `max_steps` steps.
    """

    n_actions = 3
    action_names = ("reverse", "coast", "forward")
    low, high = (-1.2, -0.07), (0.6, 0.07)
    goal = 0.5

    def __init__(self, max_steps: int = STEP_LIMIT) -> None:
        self.max_steps = whole_number("max_steps", max_steps)
        self._random = random.Random()
        self._state: Point | None = None  # None between episodes
        self._steps = 0

    def __repr__(self) -> str:
        return f"MountainCar(max_steps={self.max_steps})"

    @staticmethod
    def height(position: float) -> float:
        """The hill's shape, for drawing it."""
        return math.sin(3 * position)

    def reset(self, *, seed: int | None = None) -> tuple[Point, dict[str, Any]]:
        """Start at rest near the bottom. A seed fixes this start and all later ones."""
        if seed is not None:
            self._random.seed(index(seed))
        self._state, self._steps = (self._random.uniform(-0.6, -0.4), 0.0), 0
        return self._state, {}

    def step(self, action: int) -> tuple[Point, float, bool, bool, dict[str, Any]]:
        """Take an action. Returns (next_state, reward, terminated, truncated, info)."""
        if self._state is None:
            raise RuntimeError("no episode is running: call reset() before step()")
        if not 0 <= index(action) < self.n_actions:
            raise ValueError(f"action {action} is not legal: the actions are 0, 1 and 2")
        position, velocity = self._state
        velocity += (index(action) - 1) * ENGINE - GRAVITY * math.cos(3 * position)
        velocity = min(max(velocity, self.low[1]), self.high[1])
        position = min(max(position + velocity, self.low[0]), self.high[0])
        if position == self.low[0]:
            velocity = max(velocity, 0.0)  # the wall on the left stops the car
        self._steps += 1
        terminated = position >= self.goal
        truncated = self._steps == self.max_steps and not terminated
        self._state = None if terminated or truncated else (position, velocity)
        return (position, velocity), -1.0, terminated, truncated, {}
