"""What experiment.py needs of other assignments' answers."""

from typing import Any

import numpy as np

import rlenv
from rlenv.reference.planning import q_from_v


def data() -> dict[str, Any]:
    env = rlenv.slippery_bandit_walk()
    return {"walk_values": q_from_v(env, np.zeros(env.n_states), 1.0)[env.start_state].tolist()}
