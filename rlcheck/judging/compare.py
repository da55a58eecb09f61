"""When two pieces of plain data count as equal."""

import math
from typing import Any

TOLERANCE = 1e-9  # relative and absolute

Place = tuple[int | str, ...]


def first_difference(expected: Any, actual: Any, tolerance: float = TOLERANCE) -> Place | None:
    """The indices of the first entry that differs, or None. Shapes must match exactly."""
    if expected == actual:
        return None
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        indices: Any = range(len(expected))
    elif isinstance(expected, dict) and isinstance(actual, dict) and set(expected) == set(actual):
        indices = expected
    else:
        return None if _close(expected, actual, tolerance) else ()
    for index in indices:
        inside = first_difference(expected[index], actual[index], tolerance)
        if inside is not None:
            return (index, *inside)
    return None


def _close(expected: Any, actual: Any, tolerance: float) -> bool:
    try:
        # Only a known mistake can expect NaN: a solution that returns it is refused.
        both_nan = math.isnan(expected) and math.isnan(actual)
        return both_nan or math.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance)
    except (TypeError, OverflowError):
        return False
