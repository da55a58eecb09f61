"""bettermdptools' side, in its own environment: python -m benchmarks.mdp_peer JOB.json.

The reply replaces the job in that file.
"""

import itertools
import json
import math
import sys
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from bettermdptools.algorithms.planner import Planner
from bettermdptools.algorithms.rl import RL

from benchmarks.timing import allocated, repeated, timed


def control(
    env: str, learner: str, episodes: int, alpha: float, epsilon: float, gamma: float
) -> dict[str, Any]:
    agent, steps = RL(gymnasium.make(env)), itertools.count()
    agent.callbacks.on_env_step = lambda caller: next(steps)
    settings = {"init_alpha": alpha, "min_alpha": alpha, "gamma": gamma, "seed": 0}
    settings |= {"init_epsilon": epsilon, "min_epsilon": epsilon, "n_episodes": episodes}
    np.random.seed(0)
    took, (*_, rewards) = timed(partial(getattr(agent, learner), **settings))
    return {"rate": next(steps) / took.wall, "rewards": rewards.tolist()}


def planning(lake: list[str], gamma: float, theta: float, runs: int) -> dict[str, Any]:
    model: Any = gymnasium.make("FrozenLake-v1", desc=lake).unwrapped
    # It sets aside a table for each sweep that it may make, so it is told the most that it needs.
    sweeps = math.ceil(math.log(theta, gamma)) + 2
    solve = partial(Planner(model.P).value_iteration_vectorized, gamma, sweeps, theta, np.float64)
    took, values = repeated(lambda: solve()[0], runs)
    return {"seconds": took.wall, "memory": allocated(solve), "values": values.tolist()}


if __name__ == "__main__":
    path = Path(sys.argv[1])
    name, job = json.loads(path.read_bytes())
    path.write_text(json.dumps(globals()[name](**job)))
