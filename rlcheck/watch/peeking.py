"""Finds the table inside a function that is still running.

A learner may work on a copy of its table, under any name. Its working table is the local variable
that it ends by returning.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FrameType
from typing import Any

import numpy as np

from rlenv import Table

Variable = tuple[CodeType, str]
DEEPEST = 3  # how many calls down a planner's loop is looked for
MOST_VERSIONS = 20_000


def frames_below(outer: FrameType) -> Iterator[FrameType]:
    """The running functions that `outer` has called, except those of this package."""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame is not outer:
        if frame.f_globals.get("__package__") != __package__:
            yield frame
        frame = frame.f_back


def holder(frames: list[FrameType], returned: Any) -> Variable | None:
    """Among the locals that these finished frames were left with, the one that was returned."""
    candidates = [(frame.f_code, *local) for frame in frames for local in frame.f_locals.items()]
    same = [(code, name) for code, name, value in candidates if value is returned]
    equal = (
        (code, name)
        for code, name, value in candidates
        if np.array_equal(as_table(value, np.shape(returned)), returned)
    )
    return same[0] if same else next(equal, None)


def named(frames: list[FrameType], name: str) -> Variable | None:
    return next(((frame.f_code, name) for frame in frames if name in frame.f_locals), None)


def as_table(value: Any, shape: tuple[int, ...]) -> Any:
    """The value as an array of floats, or None unless it is numbers of this shape.

    A dict may give rows or entries by their indices, and those that it lacks are 0.
    """
    try:
        if isinstance(value, dict) and value:
            table = np.zeros(shape)
            for index, entry in value.items():
                table[index] = entry
            return table
        if isinstance(value, np.ndarray | list) and len(value) == shape[0]:
            table = np.asarray(value, float)
            return table if table.shape == shape else None
    except (TypeError, ValueError, IndexError):
        pass
    return None


def peek(outer: FrameType, variables: Mapping[str, Variable | None]) -> dict[str, Any]:
    """What each of the variables now holds, if its function is running."""
    return {
        table: frame.f_locals[variable[1]]
        for frame in frames_below(outer)
        for table, variable in variables.items()
        if variable and variable[0] is frame.f_code and variable[1] in frame.f_locals
    }


def versions(plan: Callable[[], Any], shapes: list[tuple[int, ...]]) -> list[Table]:
    """Each version of a planner's table, line by line, ending with the one that it returns."""
    for depth in range(1, DEEPEST + 1):
        result, histories = _trace(plan, shapes, depth)
        final = np.asarray(result, float)
        near = 0.05 * np.abs(final).max(initial=0)  # the last sweep may not have been copied back
        found = [
            history
            for history in histories
            if len(history) > 1
            and history[-1].shape == final.shape
            and np.abs(history[-1] - final).max() <= near
        ]
        if found:
            # With two arrays, one is filled anew in each sweep. The other changes less often.
            # Of those that keep pace with it, the longest also holds the table at the start.
            fewest = min(map(len, found))
            history = max((each for each in found if len(each) <= fewest + 2), key=len)
            return history if np.array_equal(history[-1], final) else [*history, final]
    return [final]


def _trace(
    plan: Callable[[], Any], shapes: list[tuple[int, ...]], depth: int
) -> tuple[Any, list[list[Table]]]:
    histories: dict[tuple[object, ...], list[Table]] = {}
    outer, before = sys._getframe(), sys.gettrace()

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        for name, value in frame.f_locals.items():
            for shape in shapes if isinstance(value, np.ndarray | list | dict) else ():
                if (table := as_table(value, shape)) is not None:
                    history = histories.setdefault((frame.f_code, name, shape), [])
                    if not history or table.tobytes() != history[-1].tobytes():
                        history[MOST_VERSIONS:] = []
                        history.append(table.copy())
        return on_line

    def on_call(frame: FrameType, event: str, _: Any) -> Any:
        theirs = (each for each in frames_below(outer) if not _is_library(each))
        return on_line if not _is_library(frame) and len(list(theirs)) == depth else None

    sys.settrace(on_call)
    try:
        return plan(), list(histories.values())
    finally:
        sys.settrace(before)


def _is_library(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(("numpy", "rlenv", "rlcheck"))
