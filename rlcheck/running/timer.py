"""Interrupts code that has used up its time. Signals would not do so on Windows or in a thread."""

import ctypes
import math
import sys
import threading
import time
from collections.abc import Callable
from traceback import walk_stack
from typing import TypeVar

from rlcheck.errors import Stopped

T = TypeVar("T")
TICK = 0.01
IDLE_TICKS = 50  # after which the watching thread ends
WALL_CLOCK = 10  # limits are on CPU time; this many times as long also ends code that sleeps
# No figure is given: it follows the model's time, and so differs a little from run to run.
TOO_LONG = "Your code timed out: it took far longer than the work needs. Does a loop never end?"


class Interrupted(BaseException):
    """Raised inside the student's code from outside, to end it."""


class Timer:
    """Times one piece of work after another.

    The first `import_seconds` spent importing are free: a library is slow to import only once.
    `fuse` is told each new number of CPU seconds left, and None at the end. With one, somebody
    else watches the process from outside, so the wall clock is left to them.
    """

    def __init__(
        self, import_seconds: float = 0, fuse: Callable[[float | None], None] | None = None
    ) -> None:
        self._import_seconds = import_seconds
        self._fuse = fuse
        self._lock = threading.Lock()
        self._watching = False
        self._thread: int | None = None  # the one that is at work
        self._deadline = self._wall_deadline = self._checked_at = 0.0

    def run(self, seconds: float | None, work: Callable[[], T]) -> T:
        """Do the work, or raise `Stopped` with the interruption as its cause."""
        if seconds is None:
            return work()
        try:
            try:
                self._start(seconds)
                return work()
            finally:
                self._stop()
        except Interrupted as interruption:
            self._stop()
            raise Stopped(TOO_LONG) from interruption

    def _start(self, seconds: float) -> None:
        with self._lock:
            self._checked_at = time.process_time()
            self._allow(seconds)
            patience = math.inf if self._fuse else WALL_CLOCK * max(seconds, 1)
            self._wall_deadline = time.monotonic() + patience
            self._thread = threading.get_ident()
            if not self._watching:
                threading.Thread(target=self._watch, daemon=True).start()
                self._watching = True

    def _stop(self) -> None:
        with self._lock:
            self._thread = None
        self._allow(None)  # an interruption that is on its way arrives in this call at the latest

    def _allow(self, seconds: float | None) -> None:
        self._deadline = self._checked_at + (seconds or 0)
        if self._fuse:
            self._fuse(seconds)

    def _watch(self) -> None:
        idle = 0
        while True:
            time.sleep(TICK)
            with self._lock:
                idle = 0 if self._thread else idle + 1
                if self._thread:
                    self._check(self._thread)
                elif idle > IDLE_TICKS:
                    self._watching = False
                    return

    def _check(self, thread: int) -> None:
        before, self._checked_at = self._checked_at, time.process_time()
        if self._import_seconds > 0 and _is_importing(thread):
            self._import_seconds -= self._checked_at - before
            self._allow(max(TICK, self._deadline - before))
        elif self._checked_at > self._deadline or time.monotonic() > self._wall_deadline:
            # It comes again shortly, in case a bare `except:` swallows it.
            self._deadline, self._wall_deadline = self._checked_at + TICK, time.monotonic() + 1
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread), ctypes.py_object(Interrupted)
            )


def _is_importing(thread: int) -> bool:
    for frame, _ in walk_stack(sys._current_frames()[thread]):
        if frame.f_code is Timer.run.__code__:
            break
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
    return False
