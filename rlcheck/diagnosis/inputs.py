"""The numbers in a case: their names, and the same case with other numbers."""

import copy
import dataclasses
import math
import random
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from rlcheck.cases import MethodCalls
from rlcheck.diagnosis.algebra import Symbol
from rlcheck.scripted import ScriptedEnv
from rlenv import Episode, Table, TabularEnv

Arguments = dict[str, Any]

RATES = {"alpha": "α", "beta": "β", "gamma": "γ", "lam": "λ", "epsilon": "ε", "kappa": "κ"}
RATES |= {"alpha_w": "α_w", "alpha_theta": "α_θ"}
DISTRIBUTIONS = ("pi", "b", "probabilities")
FEATURES = ("features", "action_features")
_BY_STATE = ("rho", "counts", "baseline", "n_legal")
# A formula is shown as rewards and values, each times a weight that is made of these.
WEIGHTS = {*RATES, *DISTRIBUTIONS, *FEATURES, "rho"} | {
    "temperature",
    "c",
    "counts",
    "count",
    "t",
    "decay_steps",
}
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
    return any(has_states(name) for name in arguments if name != "counts")


def has_states(name: str) -> bool:
    """Whether the table of this name has a row for each state, in a case that is `by_state`."""
    return name[0].isupper() or name in (*DISTRIBUTIONS, *FEATURES, *_BY_STATE)


def is_plain(arguments: Arguments) -> bool:
    """Whether it holds only numbers and arrays: no episode, model or script."""
    return find(arguments, Episode | ScriptedEnv | TabularEnv | MethodCalls) is None


def sweeps(arguments: Arguments) -> bool:
    """Whether the case asks for sweeps over a model, until the values settle."""
    return isinstance(arguments.get("theta"), float) and find(arguments, TabularEnv) is not None


def numbers(arguments: Arguments) -> dict[Symbol, float]:
    return {
        Symbol(name, prefix + place): value
        for holder, name, prefix in _holders(arguments, whole=True)
        for array in [np.asarray(holder[name], dtype=float)]
        for place, value in zip(np.ndindex(array.shape), array.ravel().tolist(), strict=True)
    }


def distinct(arguments: Arguments, whole: bool) -> Arguments:
    """With each number moved a little, so that a value tells which input it is.

    Zeros stay, and so do ties for the best action. `whole` moves counts too.
    """
    draw = random.Random(0)
    tables = not is_plain(arguments)

    def nudge(name: str, array: Table) -> Table:
        shifts = np.reshape([draw.uniform(0.1, 1) for _ in range(array.size)], array.shape)
        if name == "counts" and not whole:
            return array
        moved: Table = array - NUDGE * shifts * np.clip(array, -1, 1)
        if name not in WEIGHTS and name != "rewards" and array.ndim > tables:
            best = array == array.max(axis=-1, keepdims=True)
            moved = np.where(best, moved.max(axis=-1, keepdims=True), moved)
        return moved

    return _changed(arguments, nudge, whole and not tables)


def fresh(arguments: Arguments, values: float = 1.37, weights: float = 0.93) -> Arguments:
    """With quite other numbers, which leave the same actions best and the same entries 0."""

    def scale(name: str, array: Table) -> Table:
        if name == "counts" and not np.any(array % 1):
            return array
        if _holds_chances(name, array):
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
    env = find(arguments, ScriptedEnv)
    if env is not None and len(set(env.n_legal)) > 1:
        env.n_legal = [draw.randint(1, env.n_actions) for _ in env.n_legal]
    return arguments


def unrolled(arguments: Arguments) -> Arguments | None:
    """With a new state for each revisit, so that S₁ and S₃ cannot be confused. None if none is."""
    path = path_of(arguments)
    table = find({name: arguments[name] for name in arguments if has_states(name)}, np.ndarray)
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
        if has_states(name) and np.shape(value)[:1] == table.shape[:1]:
            longer = [value[row] for row in rows]
            arguments[name] = np.array(longer) if isinstance(value, np.ndarray) else longer
        elif isinstance(value, Episode):
            arguments[name] = dataclasses.replace(value, states=states)
        elif isinstance(value, ScriptedEnv):
            value.states, value.n_states = states, len(rows)
            value.n_legal = [value.n_legal[row] for row in rows]
    return arguments


def _holds_chances(name: str, array: Table) -> bool:
    return name in DISTRIBUTIONS and array.ndim > 0 and bool(array.min() >= 0)


def _changed(arguments: Arguments, change: Callable[[str, Table], Table], whole: bool) -> Arguments:
    arguments = copy.deepcopy(arguments)
    for holder, name, _ in _holders(arguments, whole):
        before = np.asarray(holder[name], dtype=float)
        after = change(name, before)
        if _holds_chances(name, before):
            totals = after.sum(axis=-1, keepdims=True)
            after *= before.sum(axis=-1, keepdims=True) / np.where(totals, totals, 1)
        kind = type(holder[name])
        holder[name] = (
            after
            if kind is np.ndarray
            else tuple(after.tolist())
            if kind is tuple
            else after.tolist()
        )
    return arguments


class _Holder(NamedTuple):
    owner: dict[str, Any]
    name: str
    prefix: tuple[int, ...] = ()  # the number of the method call that it is given to


def _holders(arguments: Arguments, whole: bool) -> Iterator[_Holder]:
    for name, value in arguments.items():
        if isinstance(value, MethodCalls):
            for call, (_, given) in enumerate(value.steps, start=1):
                for each in _holders(given, whole=False):
                    yield each._replace(prefix=(call,)) if each.owner is given else each
        elif isinstance(value, TabularEnv):
            yield from (_Holder(vars(value), part) for part in ("rewards", "probabilities"))
        elif isinstance(value, Episode | ScriptedEnv):
            yield _Holder(vars(value), "rewards")
        elif _is_quantity(name, value) or (whole and type(value) is int):
            yield _Holder(arguments, name)


def _is_quantity(name: str, value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value) and name != "theta"  # a tolerance is in no formula
    if isinstance(value, list | tuple) and all(isinstance(each, float) for each in value):
        value = np.array(value)
    is_table = isinstance(value, np.ndarray) and value.dtype.kind == "f"
    return is_table and bool(value.size and np.isfinite(value).all())
