"""The true values that experiment.py measures errors against."""

from typing import Any

import rlenv
from rlenv.reference.planning import value_iteration


def data() -> dict[str, Any]:
    optimal_values = value_iteration(rlenv.slippery_walk(), 0.99, 1e-14)
    return {"optimal_values": optimal_values.round(12).tolist()}
