"""What experiment.py needs of other assignments' answers."""

from typing import Any

import rlenv
from rlenv.reference import exact_values


def data() -> dict[str, Any]:
    walk = rlenv.jumping_walk()
    return {
        "true_values": exact_values(walk, rlenv.uniform_policy(walk), 1)[1:-1].round(4).tolist()
    }
