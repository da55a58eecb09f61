"""Baird's counterexample. You may import this module."""

import numpy as np

from rlenv import Episode

GAMMA = 0.99
# A row for each of seven states. Every reward is 0, so w = 0 would be exactly right.
FEATURES = np.array(
    [
        [2.0, 0, 0, 0, 0, 0, 0, 1],
        [0, 2, 0, 0, 0, 0, 0, 1],
        [0, 0, 2, 0, 0, 0, 0, 1],
        [0, 0, 0, 2, 0, 0, 0, 1],
        [0, 0, 0, 0, 2, 0, 0, 1],
        [0, 0, 0, 0, 0, 2, 0, 1],
        [0, 0, 0, 0, 0, 0, 1, 2],
    ]
)
FIRST_WEIGHTS = (1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 10.0, 1.0)
# The policy goes to state 6 from everywhere. One pass is a cut-off step from each state in turn.
ONE_PASS = [Episode([state, 6], [0], [0.0], terminated=False) for state in range(7)]
