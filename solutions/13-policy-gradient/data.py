"""What experiment.py needs of other assignments' answers."""

from typing import Any

import rlenv
from rlenv.reference import exact_values


def data() -> dict[str, Any]:
    env, chances = rlenv.short_corridor(), [k / 100 for k in range(4, 99)]
    values = [exact_values(env, [[1 - p, p]] * 4, 1).round(3).tolist() for p in chances]
    return {"p_right": chances, "values": values}
