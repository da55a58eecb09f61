"""The environments of this assignment's study and puzzles. You may import this module."""

import rlenv
from rlenv import Chooser, Grid, TabularEnv

EPISODES, GAMMA = 10, 0.9  # of each run on the small grid
FALL = -10
# Each route's length, its prize and whether it runs along a ledge.
ROUTES = {
    "near ledge": (2, 3, True),
    "near road": (4, 3, False),
    "far ledge": (5, 10, True),
    "far road": (9, 10, False),
}


def small_grid(cost: float = 1) -> TabularEnv:
    """A windy 4 x 6 grid, where each step pays -cost. An episode is cut off after 200 steps."""
    grid = Grid((4, 6), wind=(0, 0, 1, 1, 1, 0))
    env = rlenv.gridworld(grid, (2, 0), (2, 4), step_reward=-cost, goal_reward=-cost)
    env.max_steps = 200
    return env


def explorer(seed: int) -> Chooser:
    """A `choose_action` for four actions that explores on one step in ten."""
    return rlenv.rank_chooser([0.025, 0.025, 0.025, 0.925], seed)


def route_values(gamma: float, slip: float, step_reward: float) -> dict[str, float]:
    """The expected return of each route."""
    values = {}
    for name, (length, prize, ledge) in ROUTES.items():
        fall = slip if ledge else 0
        lasts = gamma * (1 - fall)
        steps = sum(lasts**k for k in range(length))
        values[name] = steps * (step_reward + fall * FALL)
        values[name] += lasts ** (length - 1) * (1 - fall) * prize
    return values
