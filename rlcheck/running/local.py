"""Runs code in this process, for its own author. It works on every platform."""

import ctypes
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rlcheck.calls import Call, Outline, Reply
from rlcheck.errors import Stopped
from rlcheck.reading.program import Program
from rlcheck.running.execute import Console, Interrupted, describe_error, execute
from rlcheck.running.loader import load

T = TypeVar("T")
WALL_CLOCK = 10  # limits are on CPU time; this many times as long also ends code that sleeps


class LocalRunner:
    """A `Runner` for functions that are already loaded. `seconds=None` sets no time limit."""

    def __init__(
        self, namespace: dict[str, Any], outline: Outline, console: Console, seconds: float | None
    ) -> None:
        self._namespace = namespace
        self._outline = outline
        self._console = console
        self._seconds = seconds

    @classmethod
    def loading(
        cls, program: Program, exercises: Sequence[str], console: Console, seconds: float | None
    ) -> "LocalRunner":
        left_out: dict[str, str] = {}
        reached: list[str] = []
        while True:
            try:
                namespace, outline = within(
                    seconds, lambda: load(program, exercises, console, left_out, reached.append)
                )
                return cls(namespace, outline, console, seconds)
            except Stopped as stopped:
                if not reached or reached[-1] in left_out:  # reading the text is what is slow
                    return cls({}, Outline(notes=[str(stopped)]), console, seconds)
                left_out[reached[-1]] = str(stopped)

    def outline(self) -> Outline:
        return self._outline

    def begin(self, exercise: str, fresh: bool) -> None:
        """Nothing to do: one's own code is not reloaded."""

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        packed = [call.packed for call in calls]
        try:
            with warnings.catch_warnings():
                return within(
                    self._seconds, lambda: list(execute(self._namespace, packed, self._console))
                )
        except Stopped as stopped:
            where = describe_error(stopped.__cause__ or stopped, self._namespace).trace
            raise Stopped(f"{stopped} It was at:\n{where}" if where else str(stopped)) from None


def within(seconds: float | None, work: Callable[[], T]) -> T:
    """Do the work, or raise `Stopped`. Signals would not reach it on Windows or in a thread."""
    if seconds is None:
        return work()
    done, lock = threading.Event(), threading.Lock()
    thread = ctypes.c_ulong(threading.get_ident())
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    start, patience = time.process_time(), time.monotonic() + WALL_CLOCK * seconds

    def watch() -> None:
        while not done.wait(0.05):  # again and again, in case a bare `except:` swallows it
            with lock:
                late = time.process_time() - start > seconds or time.monotonic() > patience
                if late and not done.is_set():
                    interrupt(thread, ctypes.py_object(Interrupted))

    try:
        threading.Thread(target=watch, daemon=True).start()
        try:
            return work()
        finally:
            with lock:
                done.set()
    except Interrupted as interruption:
        done.set()
        message = f"It timed out after {seconds:g} seconds. Does a loop never end?"
        raise Stopped(message) from interruption
