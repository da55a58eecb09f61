"""Checks of arguments that several parts of the library take."""

from numbers import Integral
from typing import Any

import numpy as np

from rlenv.aliases import Table


def whole_number(name: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}")
    return int(value)


def float_array(name: str, value: Any) -> Table:
    """`value` as an array of floats: the same object, if it is one already."""
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a number or a rectangular array of numbers") from None


def finite_array(name: str, value: Any) -> Table:
    array = float_array(name, value)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must hold only finite numbers")
    return array


def distributions(name: str, value: Any, where: Any = True) -> Table:
    """`value` as an array whose last axis holds probabilities, in the rows that `where` marks."""
    array = finite_array(name, value)
    if array.ndim == 0 or (array < 0).any():
        raise ValueError(f"{name} must be an array of probabilities, none of them negative")
    totals = array.sum(axis=-1)
    wrong = (np.abs(totals - 1) > 1e-6) & where
    if wrong.any():
        row = np.argwhere(wrong)[0].tolist()
        raise ValueError(f"{name}{row or ''} must sum to 1, not {totals[tuple(row)]:.9g}")
    return array


def policy_for(env: Any, name: str, value: Any) -> Table:
    """`value` as a table of probabilities over the legal actions of each state of `env`."""
    policy = distributions(name, value)
    shape = (env.n_states, env.n_actions)
    if policy.shape != shape:
        raise ValueError(f"{name} must have shape {shape} (states, actions), not {policy.shape}")
    illegal = (policy > 0) & (np.arange(env.n_actions) >= np.array(env.n_legal)[:, None])
    if illegal.any():
        state, action = np.argwhere(illegal)[0]
        raise ValueError(f"{name} takes action {action} in state {state}, where it is not legal")
    return policy
