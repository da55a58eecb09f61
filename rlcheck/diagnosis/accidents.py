"""Why a call crashed, and slips that Python lets pass."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from rlcheck.diagnosis.evidence import Failure, Finding
from rlcheck.diagnosis.formulas import setting
from rlcheck.diagnosis.inputs import path_of
from rlcheck.diagnosis.notation import LETTERS, counted, indexed, listed, number
from rlenv import TabularEnv

FIELDS = {"rewards": ("R", 1), "states": ("S", 0), "actions": ("A", 0)}
MODEL_FIELDS = ("probabilities", "next_states", "rewards", "legal", "terminal", "n_legal")
RETURNS = {"step": "(next_state, reward, terminated, truncated, info)", "reset": "(state, info)"}
# Python's own words for a slip, and ours. The message itself is shown below the diagnosis.
SLIPS = {
    r"'float' object cannot be interpreted as an integer|cannot convert float infinity": (
        "needs a whole number where it has a float"
    ),
    r"'NoneType'|None\b": "uses None as if it were a value, such as a call that returns nothing",
    r"truth value of an array": "tests a whole array where one number is needed",
    r"could not be broadcast|could not broadcast|not aligned|mismatch in its core": (
        "combines arrays of different shapes"
    ),
    r"inhomogeneous shape": "builds an array from rows of different lengths",
    r"setting an array element with a sequence": "stores a whole row where one number belongs",
    r"read-only": "writes into an array that may only be read, such as the environment's",
    r"Cannot cast ufunc .* to dtype\('int": "adds fractions to an array of integers",
    r"referenced before assignment|not associated with a value": (
        "uses a variable before it has been given a value"
    ),
    r"^name .* is not defined": "uses a name that is not defined",
    r"empty sequence|zero-size array|from (an )?empty|(is|be) empty": "finds no item to take",
    r"required positional argument|positional arguments? but": (
        "defines or calls a function with the wrong number of arguments"
    ),
    r"maximum recursion depth": (
        "nests its calls more deeply than Python allows, which is about 1,000. Either nothing ends "
        "the recursion, or this case takes so many steps that it needs a loop"
    ),
    r"math domain error": "takes the logarithm or root of a number that has none",
    r"math range error": "computes a number too large for a float",
    r"can't multiply sequence|can only concatenate|'list' and '|' and 'list'": (
        "computes with a list as if it were an array"
    ),
    r"is not callable": "calls something that is not a function",
    r"is not subscriptable|invalid index to scalar": "takes an entry of something that has none",
    r"object has no attribute": "asks an object for an attribute that it does not have",
    r"^axis -?\d+ is out of bounds": "names an axis that the array does not have",
    r"values to unpack|cannot unpack": "unpacks a value into the wrong number of names",
    r"unsupported operand type\(s\) for \^|'bitwise_xor'": "uses ^, but a power is **",
    r"unsupported operand": "uses an operator on a kind of value that does not support it",
    r"does not support item assignment|cannot assign to field": "assigns to what cannot change",
    r"unexpected keyword argument": "has a function that is given an argument it does not take",
    r"only (0-dimensional|size-1|length-1) arrays": "gives an array where one number is needed",
    r"^action -?\d+ is not legal": "takes an action that is not legal",
    r"^step\(\) was called after the episode term": "steps on after the episode has terminated",
    r"^step\(\) was called after the episode was": "steps on after the episode has been cut off",
    r"probabilities do not sum to 1": "draws with probabilities that do not sum to 1",
    r"^[ab] <= 0|beta must be > 0": "draws from a distribution with a parameter of 0 or less",
}


def crash(failure: Failure) -> Iterator[Finding]:
    error, oddities = failure.reply.error, failure.oddities
    if error is None or failure.reply.stopped:
        return
    if error.kinds[0] == "KeyError":
        yield Finding("Yours looks up a key that its dict does not hold.", "", failure)
    elif "episode" in oddities:
        yield _bad_episode(failure, oddities["episode"][0])
    elif "index" in oddities and error.kinds[0] in ("IndexError", "TypeError"):
        yield from _bad_index(failure, *oddities["index"])
    elif error.kinds[0] == "ZeroDivisionError":
        zeros = [
            LETTERS.get(n, n) for n, v in failure.arguments.items() if type(v) is float and not v
        ]
        yield Finding(
            "Yours divides by 0.", f"Here {' = '.join(zeros)} = 0." * bool(zeros), failure
        )
    elif "values to unpack" in error.message and (method := _last_call(failure)):
        detail = f"It returns {RETURNS[method]}."
        yield Finding(
            f"Yours unpacks env.{method}() into the wrong number of names.", detail, failure
        )
    elif "refused" in oddities:
        count, table = oddities["refused"]
        detail = f"That is at call number {int(count)} of that function"
        if table:
            detail += (
                f", which is given the table {np.array(table, dtype=float).round(2).tolist()[:6]}"
            )
        yield Finding("Yours gives another function a case that it refuses.", f"{detail}.", failure)
    else:
        said = (
            words for pattern, words in SLIPS.items() if re.search(f"(?i){pattern}", error.message)
        )
        if words := next(said, None):
            yield Finding(f"Yours {words}.", "", failure)


def _last_call(failure: Failure) -> str | None:
    line = failure.reply.error.trace.rpartition("\n")[2] if failure.reply.error else ""
    return next((each for each in RETURNS if f".{each}(" in line), None)


def slips(failure: Failure) -> Iterator[Finding]:
    """Things that Python allows, and that nobody means."""
    if "identity" in failure.oddities:
        headline = "Yours tests a NumPy boolean with `is`, which never matches True or False."
        yield Finding(headline, "", failure)
    if swapped := failure.oddities.get("swapped"):
        given, parameter = (next(n for n in failure.arguments if n == each) for each in swapped)
        headline = "Yours passes its arguments to another function in the wrong order."
        detail = f"That function gets {given} for its parameter {parameter}."
        yield Finding(headline, detail, failure, explains_all=True)
    # Where the model has no formula, as for a tile's number, rounding may be part of the task.
    smooth = any(each.symbols() for each in failure.model.outputs.values())
    if "floor" in failure.oddities and smooth:
        yield Finding("Yours divides with //, which rounds down.", "", failure, explains_all=True)
    if (
        "whole" in failure.oddities
        and smooth
        and not failure.yours.outputs
        and not failure.reply.error
    ):
        lost = float(failure.oddities["whole"][0])
        detail = f"It does so to a value of about {number(round(lost, 2))}."
        yield Finding("Yours rounds a fraction, as int and round do.", detail, failure)
    if "truncated" in failure.oddities:
        lost = float(failure.oddities["truncated"][0])
        detail = f"A value of about {number(round(lost, 2))} becomes {math.trunc(lost)}."
        yield Finding(
            "Yours stores fractions in an array of integers.", detail, failure, explains_all=True
        )


def _bad_episode(failure: Failure, episode: dict[str, Any]) -> Finding:
    sizes = [counted(len(episode[name]), name[:-1]) for name in ("states", "actions", "rewards")]
    detail = f"It gives {listed(sizes)}, with terminated = {bool(episode['terminated'])}."
    env, steps = path_of(failure.arguments), len(failure.reply.actions)
    if episode["terminated"] and env is not None and not (env.terminated and steps == len(env)):
        return Finding(
            "Yours builds an Episode marked as terminated before it has.", detail, failure
        )
    if episode["terminated"] and len(episode["actions"]) == len(episode["states"]):
        return Finding(
            "Yours builds an Episode with an action for its terminal state.", detail, failure
        )
    return Finding("Yours builds an Episode from lists whose lengths do not fit.", detail, failure)


def _bad_index(
    failure: Failure, name: str, shape: list[int], parts: list[Any]
) -> Iterator[Finding]:
    owner, _, field = name.partition(".")
    known = owner in failure.arguments and field in ("", *FIELDS, *MODEL_FIELDS)
    name = name if known else "a list or array of its own"
    if "dict" in parts:
        headline = "Yours uses the whole pair (state, info) from env.reset() as the state."
        yield Finding(headline, "", failure)
    elif "float" in parts:
        yield Finding(f"Yours indexes {name} with a float, not a whole number.", "", failure)
    elif len(parts) > len(shape):
        yield Finding(f"Yours gives {name} more indices than it has axes.", "", failure)
    for axis, (index, length) in enumerate(zip(parts, map(int, shape), strict=False)):
        if type(index) is int and not -length <= index < length:
            detail = f"it asks for index {index}"
            detail += f" on axis {axis}" * (len(shape) > 1)
            if length and index < 0:
                detail = setting(failure, f"{detail}, but the lowest is {-length}.")
                yield Finding(f"Yours reads before the start of {name}.", detail, failure)
                return
            detail += f", but the last is {length - 1}" if length else ", but it is empty"
            detail += _meaning(failure, field if known else "", name, axis, index, length)
            yield Finding(f"Yours reads past the end of {name}.", setting(failure, detail), failure)
            return


def _meaning(failure: Failure, field: str, name: str, axis: int, index: int, length: int) -> str:
    path = path_of(failure.arguments)
    if isinstance(failure.arguments.get(name.partition(".")[0]), TabularEnv):
        return f". That axis counts {('states', 'actions', 'outcomes')[axis]}."
    if field in FIELDS and path is not None and length:
        letter, offset = FIELDS[field]
        text = f", which holds {indexed(letter, length - 1 + offset)}."
        return text + " A terminal state has no action." * (field == "actions" and path.terminated)
    if path is not None and name[0].isupper() and not axis and index not in path.states:
        return f". {name} is indexed by state, and the episode has no state {index}."
    return "."
