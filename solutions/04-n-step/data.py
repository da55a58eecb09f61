"""What experiment.py needs of other assignments' answers."""

from typing import Any

import rlenv
from rlenv.reference.planning import policy_evaluation


def data() -> dict[str, Any]:
    env = rlenv.chain(19)
    true_values = policy_evaluation(env, rlenv.uniform_policy(env), 1.0, 1e-12)
    return {"true_values": true_values.round(8).tolist()}
