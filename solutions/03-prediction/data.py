"""What experiment.py needs of other assignments' answers."""

from typing import Any

import rlenv
from rlenv.reference.on_policy_control import exponential_decay
from rlenv.reference.planning import policy_evaluation


def data() -> dict[str, Any]:
    env = rlenv.random_walk()
    true_values = policy_evaluation(env, rlenv.uniform_policy(env), 1.0, 1e-12)
    return {
        "true_values": true_values.round(8).tolist(),
        "alphas": [round(float(exponential_decay(0.5, 0.01, 250, k)), 8) for k in range(500)],
    }
