"""The numbers in a case: their names, and the same case with other numbers."""

import copy
import dataclasses
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rlcheck.diagnosis.algebra import Symbol
from rlcheck.scripted import ScriptedEnv
from rlenv import Episode, Table, TabularEnv

Arguments = dict[str, Any]

RATES = {"alpha": "α", "beta": "β", "gamma": "γ", "lam": "λ", "epsilon": "ε", "kappa": "κ"}
DISTRIBUTIONS = ("pi", "b", "probabilities")
# A formula is shown as rewards and values, each times a weight that is made of these.
WEIGHTS = {*RATES, *DISTRIBUTIONS, "rho", "temperature", "c", "counts", "count", "t", "decay_steps"}
NUDGE = 0.004  # small enough to keep the order of numbers that have one decimal


def find(arguments: Arguments, kind: Any) -> Any:
    """The first argument of this type, or None."""
    return next((each for each in arguments.values() if isinstance(each, kind)), None)


def path_of(arguments: Arguments) -> Episode | ScriptedEnv | None:
    """The states and rewards that the case goes through."""
    path: Episode | ScriptedEnv | None = find(arguments, Episode | ScriptedEnv)
    return path


def by_state(arguments: Arguments) -> bool:
    """Whether its tables have a row for each state, as V and Q do. A bandit's q has not."""
    return any(name[0].isupper() or name in DISTRIBUTIONS for name in arguments)


def sweeps(arguments: Arguments) -> bool:
    """Whether the case asks for sweeps over a model, until the values settle."""
    return "theta" in arguments and find(arguments, TabularEnv) is not None


def numbers(arguments: Arguments) -> dict[Symbol, float]:
    return {
        Symbol(name, place): value
        for holder, name in _holders(arguments, whole=True)
        for array in [np.asarray(holder[name], dtype=float)]
        for place, value in zip(np.ndindex(array.shape), array.ravel().tolist(), strict=True)
    }


def distinct(arguments: Arguments, whole: bool) -> Arguments:
    """With each number moved a little, so that a value tells which input it is.

    Zeros stay, and so do ties for the best action. `whole` moves whole numbers too.
    """
    draw = random.Random(0)
    tables = path_of(arguments) is not None or find(arguments, TabularEnv) is not None

    def nudge(name: str, array: Table) -> Table:
        shifts = np.reshape([draw.uniform(0.1, 1) for _ in range(array.size)], array.shape)
        moved: Table = array - NUDGE * shifts * np.clip(array, -1, 1)
        if name not in WEIGHTS and name != "rewards" and array.ndim > tables:
            best = array == array.max(axis=-1, keepdims=True)
            moved = np.where(best, moved.max(axis=-1, keepdims=True), moved)
        return moved

    return _changed(arguments, nudge, whole)


def fresh(arguments: Arguments, values: float = 1.37, weights: float = 0.93) -> Arguments:
    """With quite other numbers, which leave the same actions best and the same entries 0."""

    def scale(name: str, array: Table) -> Table:
        if name in DISTRIBUTIONS:
            return array ** (1 / weights)
        return array * (weights if name in WEIGHTS else values)

    return _changed(arguments, scale, whole=False)


def rearranged(arguments: Arguments) -> Arguments:
    """With fresh numbers, other best actions, and other counts of legal actions in an episode."""
    draw = random.Random(1)

    def shuffle(name: str, array: Table) -> Table:
        if name in WEIGHTS or not array.ndim:
            return array
        entries, shuffled = array[array != 0].tolist(), array.copy()
        shuffled[array != 0] = draw.sample(entries, len(entries))
        return shuffled

    if sweeps(arguments):  # other rewards could keep the values from settling
        return fresh(arguments)
    arguments = _changed(fresh(distinct(arguments, whole=False)), shuffle, whole=False)
    episode = find(arguments, Episode)
    if episode is not None and "n_legal" in arguments:
        least, most = [1] * len(arguments["n_legal"]), max(arguments["n_legal"])
        for state, action in zip(episode.states, episode.actions, strict=False):
            least[state] = max(least[state], action + 1)
        arguments["n_legal"] = [draw.randint(each, most) for each in least]
    return arguments


def unrolled(arguments: Arguments) -> Arguments | None:
    """With a new state for each revisit, so that S₁ and S₃ cannot be confused. None if none is."""
    path, table = path_of(arguments), find(arguments, np.ndarray)
    if path is None or table is None or len(set(path.states)) == len(path.states):
        return None
    if (
        not by_state(arguments)
        or max(path.states) >= len(table)
        or getattr(path, "n_states", len(table)) != len(table)
    ):
        return None
    rows, states = list(range(len(table))), list[int]()
    for state in path.states:
        if state in states:
            rows.append(state)
        states.append(len(rows) - 1 if state in states else state)
    arguments = copy.deepcopy(arguments)
    for name, value in arguments.items():
        if isinstance(value, np.ndarray | list | tuple) and len(value) == len(table):
            longer = [value[row] for row in rows]
            arguments[name] = np.array(longer) if isinstance(value, np.ndarray) else longer
        elif isinstance(value, Episode):
            arguments[name] = dataclasses.replace(value, states=states)
        elif isinstance(value, ScriptedEnv):
            value.states, value.n_states = states, len(rows)
            value.n_legal = [value.n_legal[row] for row in rows]
    return arguments


def _changed(arguments: Arguments, change: Callable[[str, Table], Table], whole: bool) -> Arguments:
    arguments = copy.deepcopy(arguments)
    for holder, name in _holders(arguments, whole):
        before = np.asarray(holder[name], dtype=float)
        after = change(name, before)
        if name in DISTRIBUTIONS and before.ndim:
            totals = after.sum(axis=-1, keepdims=True)
            after *= before.sum(axis=-1, keepdims=True) / np.where(totals, totals, 1)
        holder[name] = after if isinstance(holder[name], np.ndarray) else after.tolist()
    return arguments


def _holders(arguments: Arguments, whole: bool) -> Iterator[tuple[dict[str, Any], str]]:
    """Each quantity, as the dict that holds it and its name there."""
    for name, value in arguments.items():
        if isinstance(value, TabularEnv):
            yield from ((vars(value), part) for part in ("rewards", "probabilities"))
        elif isinstance(value, Episode | ScriptedEnv):
            yield vars(value), "rewards"
        elif isinstance(value, np.ndarray | list | float) and name != "theta":
            if np.size(value) and np.asarray(value).dtype.kind == "f" and np.isfinite(value).all():
                yield arguments, name
        elif whole and type(value) is int:
            yield arguments, name
