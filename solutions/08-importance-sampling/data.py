"""What experiment.py needs of other assignments' answers."""

from typing import Any

import numpy as np

import rlenv
from rlenv.reference.exact import exact_values
from rlenv.reference.planning import q_from_v


def data() -> dict[str, Any]:
    env, gamma = rlenv.slippery_walk(), 0.99
    pi = np.tile([0.1, 0.9], (env.n_states, 1))
    V = exact_values(env, pi, gamma)
    return {
        "gamma": gamma,
        "pi": pi.tolist(),
        "true_V": V.round(8).tolist(),
        "true_Q": q_from_v(env, V, gamma).round(8).tolist(),
    }
