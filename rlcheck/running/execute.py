"""Makes calls on a loaded program and turns what happens into plain data."""

import builtins
import io
import numbers
import pickle
import random
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from rlcheck.calls import Error, Reply
from rlcheck.scripted import ScriptedEnv

LONGEST_MESSAGE = 500
LONGEST_TRACE = 2000
MOST_FRAMES = 4
_MUTABLE = (np.ndarray, list)


class Interrupted(BaseException):
    """Raised inside the student's code from outside, to end it."""


class Console(io.TextIOBase):
    """While entered, keeps the start of what is printed and refuses to wait for a keyboard.

    With `limit=None` it leaves the real console alone, for debugging.
    """

    def __init__(self, limit: int | None, interruptible: bool = False) -> None:
        self._limit = limit
        self._interruptible = interruptible
        self._kept = ""

    def write(self, text: str) -> int:
        if self._limit and len(self._kept) < self._limit:
            self._kept += text[: self._limit - len(self._kept)]
        return len(text)

    def close(self) -> None:
        """Later calls print here too."""

    def take(self) -> str:
        kept, self._kept = self._kept, ""
        return kept

    def let_interruptions_through(self, raised: BaseException) -> None:
        if self._interruptible and isinstance(raised, Interrupted | KeyboardInterrupt):
            raise raised

    def __enter__(self) -> "Console":
        self._real = sys.stdout, sys.stderr, builtins.input, sys.breakpointhook
        if self._limit is not None:
            sys.stdout = sys.stderr = self
            builtins.input, sys.breakpointhook = _refuse("input()"), _refuse("breakpoint()")
        return self

    def __exit__(self, *exception: object) -> None:
        sys.stdout, sys.stderr, builtins.input, sys.breakpointhook = self._real


def _refuse(name: str) -> Callable[..., NoReturn]:
    def refuse(*arguments: object, **options: object) -> NoReturn:
        raise RuntimeError(f"{name} waits for a keyboard, and tests have none. Remove the call.")

    return refuse


def seed_global_generators() -> None:
    """Code that uses them then scores the same on every regrade."""
    random.seed(0)
    np.random.seed(0)


def execute(
    namespace: dict[str, Any], packed_calls: Iterable[bytes], console: Console
) -> Iterator[Reply]:
    """Reply to each `Call.packed`. Unpickling gives every call its own copy of the arguments."""
    seed_global_generators()
    for packed in packed_calls:
        name, arguments, draws = pickle.loads(packed)
        reply = Reply()
        try:
            with console:
                reply.value = plain(_call(namespace, name, arguments, draws))
        except BaseException as raised:
            console.let_interruptions_through(raised)
            reply.error = describe_error(raised, namespace)
        for argument in arguments:
            if isinstance(argument, ScriptedEnv):
                reply.actions = argument.taken
        reply.printed = console.take()
        yield reply


def _call(namespace: dict[str, Any], name: str, arguments: tuple[Any, ...], draws: int) -> Any:
    if name not in namespace:
        raise NameError(f"there is no function named {name}")
    function = namespace[name]
    if not draws:
        return function(*arguments)
    return [
        function(*[each.copy() if isinstance(each, _MUTABLE) else each for each in arguments])
        for _ in range(draws)
    ]


def plain(value: Any) -> Any:
    """Lists, tuples, arrays and NumPy scalars all become the same plain data."""
    if value is None or type(value) in (float, bool, str):
        return value
    if isinstance(value, int):
        return int(value) if -(2**63) <= value < 2**63 else float(value)
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "f":
            return value.astype(float, copy=False).tolist()
        return value.tolist() if value.dtype.kind in "biuU" else plain(value.tolist())
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Sequence):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(plain(item) for item in value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, numbers.Real):
        return float(value)
    raise TypeError(
        f"the function returned a {type(value).__name__}. Return numbers, lists or arrays."
    )


def describe_error(raised: BaseException, namespace: dict[str, Any]) -> Error:
    """The exception, with the student's own frames and none of ours or a library's."""
    own = [
        (frame, line)
        for frame, line in traceback.walk_tb(raised.__traceback__)
        if frame.f_globals is namespace or _is_helper(str(frame.f_globals.get("__file__")))
    ]
    shown = traceback.StackSummary.extract(iter(own[-MOST_FRAMES:]))
    trace = "\n".join(
        f"{Path(frame.filename).name}:{frame.lineno}, in {frame.name}\n"
        f"    {(frame.line or '')[:200]}"
        for frame in shown
    )
    try:
        message = str(raised)[:LONGEST_MESSAGE]
    except (Exception, SystemExit):  # __str__ is the student's code too
        message = ""
    if isinstance(raised, SystemExit):
        message = "the code called sys.exit(). Return a value instead."
    elif isinstance(raised, MemoryError):
        message = f"the code ran out of memory. {message}"
    kinds = [kind.__name__[:100] for kind in type(raised).__mro__[:-2]] or ["BaseException"]
    return Error(kinds, message, shown[-1].name[:100] if shown else "", trace[:LONGEST_TRACE])


def _is_helper(filename: str) -> bool:
    path = Path(filename)
    return path.is_absolute() and path.parent == Path.cwd()
