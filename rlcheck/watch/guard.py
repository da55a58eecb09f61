"""Runs a student's code for a picture, where it must not hang or flood the screen."""

import sys
import time
from collections.abc import Callable
from itertools import takewhile
from traceback import walk_stack
from types import FrameType
from typing import Any, TypeVar

from rlcheck.errors import Stopped
from rlcheck.judging.display import clean, show_error
from rlcheck.running.execute import Console, describe_error, is_own_frame
from rlcheck.running.kernel import name_cells
from rlcheck.running.timer import WALL_CLOCK, Timer
from rlenv.experiments import NotDrawn, NotWritten

T = TypeVar("T")
CALL_SECONDS = 10
STUDY = 12  # a call that runs many others through the experiment gets this many times as long
MOST_PRINTED = 2000


class NeverEnds(NotDrawn):
    """A call was stopped, and the next picture would wait for it as well."""


class Interruption(KeyboardInterrupt):
    """The student's own Ctrl-C or stop button. A notebook shows its text, and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]

    @classmethod
    def of(cls, raised: KeyboardInterrupt, namespace: dict[str, Any]) -> "Interruption":
        where = name_cells(describe_error(raised, namespace).trace)
        ending = f" Your code was at:\n{where}" if where else ""
        return raised if isinstance(raised, cls) else cls(f"Interrupted.{ending}")


class Guard:
    """However long the picture takes, no one call of the student's code may outlast `seconds`."""

    def __init__(self, namespace: dict[str, Any], seconds: float | None = None) -> None:
        self._namespace = namespace
        self._seconds = seconds or CALL_SECONDS
        self._console = Console(MOST_PRINTED)

    def run(self, work: Callable[[], T]) -> T:
        """Raises `NotDrawn`, with what went wrong in the student's own lines."""
        try:
            with self._console:
                return _CallTimer(self._namespace, self._seconds).run(self._seconds, work)
        except KeyboardInterrupt as raised:
            raise Interruption.of(raised, self._namespace) from None
        except NotDrawn:
            raise
        except Stopped as stopped:
            where = describe_error(stopped.__cause__ or stopped, self._namespace).trace
            raise NeverEnds(
                f"One call of your code was stopped after {self._seconds:g} seconds.\n"
                f"Does a loop never end? It was at:\n{name_cells(where)}"
            ) from stopped
        except (Exception, SystemExit) as raised:
            error = describe_error(raised, self._namespace)
            if isinstance(raised, NotImplementedError) and error.function:
                raise NotWritten(f"{error.function} is not written yet.") from raised
            opening = "Your code failed:" if error.trace else "The public tests may show the cause."
            raise NotDrawn(clean(f"{opening}\n{name_cells(show_error(error))}")) from raised

    def printed(self) -> str:
        """The start of what the code printed."""
        text = self._console.take()
        more = "\n(Your code printed more, which is left out.)" if len(text) >= MOST_PRINTED else ""
        return clean(name_cells(text.rstrip())) + more


class _CallTimer(Timer):
    """Starts again whenever it finds another call running. It costs those calls nothing."""

    def __init__(self, namespace: dict[str, Any], seconds: float) -> None:
        super().__init__()
        self._namespace, self._seconds = namespace, seconds
        self._outer: FrameType | None = None
        self._inner: FrameType | None = None
        self._outer_began = 0.0

    def _check(self, thread: int) -> None:
        calls, now = self._calls(thread), time.process_time()
        if not calls or calls[-1] is not self._outer:
            self._outer, self._outer_began = calls[-1] if calls else None, now
            self._start_again(now)
        elif len(calls) > 1 and calls[0] is not self._inner:
            self._inner = calls[0]
            if now - self._outer_began < STUDY * self._seconds:
                self._start_again(now)
        super()._check(thread)

    def _calls(self, thread: int) -> list[FrameType]:
        """The running functions of the student's that ours have called, innermost first."""
        frames = (frame for frame, _ in walk_stack(sys._current_frames()[thread]))
        inside = list(takewhile(lambda frame: frame.f_code is not Timer.run.__code__, frames))
        own = [is_own_frame(frame, self._namespace) for frame in inside] + [False]
        return [frame for at, frame in enumerate(inside) if own[at] and not own[at + 1]]

    def _start_again(self, now: float) -> None:
        self._checked_at = now
        self._allow(self._seconds)
        self._wall_deadline = time.monotonic() + WALL_CLOCK * max(self._seconds, 1)
