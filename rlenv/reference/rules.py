"""What a single argument must be, by the name of its parameter.

A rule takes (name, value), and returns the value in the form that the algorithms expect.
"""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from rlenv import Episode, as_env
from rlenv.arguments import distributions, finite_array, float_array, whole_number

Rule = Callable[[str, Any], Any]


def _number(wanted: str, holds: Callable[[Any], Any]) -> Rule:
    """A rule for a number, or for an array of them: one for each column of a table."""

    def rule(name: str, value: Any) -> Any:
        if isinstance(value, float | int):
            number: Any = value
            fits = math.isfinite(number) and holds(number)
        else:
            number = np.asarray(value)
            fits = number.dtype.kind in "iuf" and np.all(np.isfinite(number) & holds(number))
        if not fits:
            raise ValueError(f"{name} must be {wanted}, not {value!r}")
        return number

    return rule


def _steps(name: str, value: Any) -> float:
    steps = float(value) if isinstance(value, Real) else math.nan
    if not (steps == math.inf or (steps >= 1 and steps.is_integer())):
        raise ValueError(f"{name} must be a whole number, at least 1, or math.inf, not {value!r}")
    return steps if steps == math.inf else int(steps)


def _table(name: str, value: Any) -> Any:
    # Not held to be finite: a step size that diverges is a result, not a bad argument.
    table = float_array(name, value)
    if table.ndim == 0 or table.size == 0:
        raise ValueError(f"{name} must be an array with at least one entry, not {value!r}")
    return table


def _vector(name: str, value: Any) -> Any:
    vector = _table(name, value)
    if vector.ndim != 1:
        raise ValueError(f"{name} must be a list of numbers, not an array of shape {vector.shape}")
    return vector


def _counts(name: str, value: Any) -> Any:
    counts = _table(name, value)
    if not (counts >= 0).all():
        raise ValueError(f"{name} must hold counts, which are at least 0")
    return counts


def _policy(name: str, value: Any) -> Any:
    policy = distributions(name, value)
    if policy.ndim != 2:
        raise ValueError(f"{name} must have one row per state and one column per action")
    return policy


def _episode(name: str, value: Any) -> Episode:
    if not isinstance(value, Episode):
        raise TypeError(f"{name} must be an rlenv.Episode, not {type(value).__name__}")
    return value


def _function(name: str, value: Any) -> Any:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {value!r}")
    return value


_GROUPS: dict[str, Rule] = {
    "alpha alpha_theta alpha_w epsilon gamma lam": _number(
        "between 0 and 1", lambda x: (x >= 0) & (x <= 1)
    ),
    "temperature theta": _number("above 0", lambda x: x > 0),
    "c end floor kappa power start threshold": _number("at least 0", lambda x: x >= 0),
    "count": _number("at least 1", lambda x: x >= 1),
    "mean mean_y reward value": _number("a finite number", lambda x: True),
    "decay_steps n_arms steps weight": whole_number,
    "n_actions n_groups n_states n_tiles n_tilings": whole_number,
    "action episodes first planning_steps state t": partial(whole_number, least=0),
    "last": partial(whole_number, least=-1),
    "n": _steps,
    "E Q Q1 Q2 V evaluate_q next_q q select_q true_values w": _table,
    "counts failures successes": _counts,
    "action_features baseline features scores x y": finite_array,
    "high low point": lambda name, value: tuple(_vector(name, value).tolist()),
    "seeds settings": lambda name, value: list(value),
    "agent self": lambda name, value: value,
    "b pi": _policy,
    "actions n_legal terminal": lambda name, value: np.asarray(value),
    "control_variate first_visit replacing": lambda name, value: bool(value),
    "choose_action choose_pairs error flip run tiles": _function,
    "episode": _episode,
    "env": lambda name, value: as_env(value),
    "rng": lambda name, value: np.random.default_rng(value),
}
RULES = {name: rule for names, rule in _GROUPS.items() for name in names.split()}
# The book's θ is a tolerance in planning, and a policy's weights here.
POLICY_RULES = RULES | {"theta": _vector, "preferences": _vector, "w": _vector}
