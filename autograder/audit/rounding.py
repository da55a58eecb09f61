"""Finds cases whose answer hangs on rounding, as when two values tie only on paper."""

import copy
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from rlcheck.calls import Call
from rlcheck.judging.checks import ValueCheck
from rlcheck.judging.display import show_arguments
from rlcheck.judging.plan import Plan

NUDGE = 1e-13
TRIES = 4  # a nudge breaks a tie the wrong way about half of the time


def fragile_cases(plan: Plan) -> Iterator[str]:
    for test in plan.tests:
        checks = [check for check in test.checks if isinstance(check, ValueCheck)]
        for attempt in range(1, TRIES + 1):
            replies = plan.key.replies([_nudged(check.call, attempt) for check in checks])
            for check, reply in zip(checks, replies, strict=True):
                if not check.accepts(reply):
                    case = show_arguments(check.call)
                    yield f"rounding decides a case of {test.name}:\n{case}"


def _nudged(call: Call, attempt: int) -> Call:
    """Equal numbers stay equal, and 0 stays 0, so that a tie that is meant stays a tie."""

    def nudge(values: Any) -> Any:
        finite = np.nan_to_num(values, posinf=0, neginf=0)
        return np.asarray(values) * (1 + NUDGE * np.sin(1e5 * math.sqrt(attempt) * finite))

    arguments = copy.deepcopy(call.arguments)
    for name, value in arguments.items():
        if isinstance(value, np.ndarray) and value.dtype == float:
            arguments[name] = nudge(value)
        elif isinstance(getattr(value, "rewards", None), list):
            value.rewards[:] = nudge(value.rewards).tolist()
    return Call(call.function, arguments)
