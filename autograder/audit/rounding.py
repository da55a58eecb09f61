"""Finds cases whose answer hangs on rounding, as when two values tie only on paper."""

import copy
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from rlcheck.calls import Call
from rlcheck.judging.display import show_arguments
from rlcheck.judging.suite import Suite

NUDGE = 1e-13
TRIES = 4  # a nudge breaks a tie the wrong way about half of the time


def fragile_cases(suite: Suite) -> Iterator[str]:
    for test in suite.tests:
        checks = test.value_checks
        for attempt in range(1, TRIES + 1):
            replies = suite.key.replies([_nudged(check.call, attempt) for check in checks])
            for check, reply in zip(checks, replies, strict=True):
                if not check.accepts(reply):
                    case = show_arguments(check.call)
                    yield f"rounding decides a case of {test.item.nodeid}:\n{case}"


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
