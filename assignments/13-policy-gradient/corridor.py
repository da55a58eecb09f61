"""The short corridor as an actor sees it. You may import this module."""

import math

import numpy as np

import rlenv
from rlenv import Episode, Table

# Every state has the same features, so θ holds one preference for left and one for right.
ACTION_FEATURES = np.array([np.eye(2)] * 4)


def theta_for(p_right: float) -> Table:
    """Weights with which the policy goes right with this probability."""
    return np.array([0.0, math.log(p_right / (1 - p_right))])


def replay(moves: str) -> Episode:
    """The episode with these moves, such as "RLR"."""
    env = rlenv.Recorder(rlenv.short_corridor())
    env.reset()
    for move in moves:
        env.step("LR".index(move))
    return env.episode()
