"""Makes calls on a loaded program and turns what happens into plain data."""

import builtins
import inspect
import io
import numbers
import pickle
import random
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from rlcheck.calls import TIMED_OUT, Error, Reply
from rlcheck.cases import METHOD_CALLS
from rlcheck.errors import Stopped
from rlcheck.reading.magics import RUN
from rlcheck.running.timer import Interrupted, Timer
from rlcheck.scripted import ScriptedEnv
from rlenv import Episode, TabularEnv

LONGEST_MESSAGE = 500
LONGEST_TRACE = 2000
MOST_FRAMES = 4
_DRAWING = ("experiment.py", "scenes.py")  # released beside their own modules
_MUTABLE = (np.ndarray, list)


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
        by_hand = self._interruptible and isinstance(raised, KeyboardInterrupt)
        if by_hand or isinstance(raised, Interrupted):
            raise raised

    def __enter__(self) -> "Console":
        self._real = sys.stdout, sys.stderr, builtins.input, sys.breakpointhook
        if self._limit is not None:
            sys.stdout = sys.stderr = self
            builtins.input, sys.breakpointhook = _refuse_input, _pass_over_breakpoint
        return self

    def __exit__(self, *exception: object) -> None:
        sys.stdout, sys.stderr, builtins.input, sys.breakpointhook = self._real


def _refuse_input(*arguments: object) -> NoReturn:
    raise RuntimeError("input() waits for a keyboard, and tests have none. Remove the call.")


def _pass_over_breakpoint(*arguments: object, **options: object) -> None:
    print("(breakpoint() stops only under `python -m rlcheck debug` or grader.debug)")


def seed_global_generators() -> None:
    """Code that uses them then scores the same on every regrade."""
    random.seed(0)
    np.random.seed(0)


def execute(
    namespace: dict[str, Any],
    requests: Iterable[tuple[bytes, float | None]],
    console: Console,
    timer: Timer,
) -> Iterator[Reply]:
    """Reply to each `Call.packed` within its seconds, and end with the first that runs out."""
    seed_global_generators()
    for packed, seconds in requests:
        name, arguments, draws, through = pickle.loads(packed)  # so every call has its own copy
        given = _given(name, arguments)
        before = [_contents(value) for _, value in given]
        perform = partial(_perform, namespace, name, draws)
        work = partial(through, perform, arguments) if through else partial(perform, arguments)
        reply, start = Reply(), time.thread_time()
        try:
            with console:
                reply.value = timer.run(seconds, work)
            pairs = zip(given, before, strict=True)
            reply.changed = sorted({key for (key, now), was in pairs if _contents(now) != was})
        except Stopped as stopped:
            where = describe_error(stopped.__cause__ or stopped, namespace)
            reply.error = Error([TIMED_OUT], str(stopped), where.function, where.trace)
        except BaseException as raised:
            console.let_interruptions_through(raised)
            reply.error = describe_error(raised, namespace)
        reply.seconds = time.thread_time() - start
        reply.actions = [
            a for _, each in given if isinstance(each, ScriptedEnv) for a in each.taken
        ]
        reply.printed = console.take()
        yield reply
        if reply.stopped:
            return


def find(namespace: Mapping[str, Any], name: str) -> Any:
    """The function or the method of that name, or None."""
    owner, _, method = name.partition(".")
    return getattr(namespace.get(owner), method, None) if method else namespace.get(name)


def _require(namespace: dict[str, Any], name: str) -> Any:
    if (found := find(namespace, name)) is None:
        raise NameError(f"there is no function named {name}")
    return found


def _given(name: str, arguments: dict[str, Any]) -> list[tuple[str, Any]]:
    """The arguments that the exercise itself receives."""
    method = name.partition(".")[2]
    if METHOD_CALLS not in arguments or method == "__init__":
        return list(arguments.items())
    steps = arguments[METHOD_CALLS].steps
    return [pair for each, named in steps if each == method for pair in named.items()]


def _perform(
    namespace: dict[str, Any],
    name: str,
    draws: int,
    arguments: dict[str, Any],
    wrap: Callable[[Any], Any] = lambda function: function,
) -> Any:
    """Each function or method is called as `wrap` returns it."""
    if METHOD_CALLS in arguments:
        return _play(namespace, name, arguments, wrap)
    return _call(wrap(_require(namespace, name)), tuple(arguments.values()), draws)


def _play(
    namespace: dict[str, Any], name: str, arguments: dict[str, Any], wrap: Callable[[Any], Any]
) -> list[dict[str, Any]]:
    kind, calls = _require(namespace, name.partition(".")[0]), arguments[METHOD_CALLS]
    _require(namespace, name)
    made = kind(**{key: value for key, value in arguments.items() if key != METHOD_CALLS})

    def seen(returned: Any) -> dict[str, Any]:
        return {"returned": plain(returned)} | {n: plain(attrgetter(n)(made)) for n in calls.read}

    replies = []
    for method, named in calls.steps:
        bound = getattr(made, method)
        # A student may have given the parameters other names.
        renamed = not named.keys() <= inspect.signature(bound).parameters.keys()
        returned = wrap(bound)(*named.values()) if renamed else wrap(bound)(**named)
        replies.append(seen(None if method in calls.quiet else returned))
    return replies or [seen(None)]


def _call(function: Any, arguments: tuple[Any, ...], draws: int) -> Any:
    if not draws:
        return plain(function(*arguments))
    # Only the last draw gets the arguments themselves, which then show whether it changes them.
    earlier = [
        function(*[each.copy() if isinstance(each, _MUTABLE) else each for each in arguments])
        for _ in range(draws - 1)
    ]
    return plain([*earlier, function(*arguments)])


def _contents(value: Any) -> Any:
    """An argument's data, to tell whether a call changed it. Scripts and generators have none."""
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, list | tuple):
        return [item if type(item) in (int, float) else _contents(item) for item in value]
    if isinstance(value, dict):
        return {key: _contents(item) for key, item in value.items()}
    if isinstance(value, Episode):
        return _contents([value.states, value.actions, value.rewards])
    if isinstance(value, TabularEnv):
        model = value.probabilities, value.next_states, value.rewards, value.legal, value.terminal
        return _contents(model)
    if isinstance(value, set):
        return set(value)
    return value if isinstance(value, numbers.Number | str) else None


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
    frames = traceback.walk_tb(raised.__traceback__)
    own = [(frame, line) for frame, line in frames if is_own_frame(frame, namespace)]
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


def is_own_frame(frame: FrameType, namespace: Mapping[str, Any]) -> bool:
    """Whether it runs a function that the student wrote."""
    return frame.f_globals is namespace or is_own_module(frame.f_globals)


def is_own_module(module_globals: dict[str, Any]) -> bool:
    """Whether it is a module that the student wrote."""
    path = Path(str(module_globals.get("__file__")))
    beside = path.is_absolute() and path.parent == Path.cwd() and path.name not in _DRAWING
    return RUN in module_globals or beside
