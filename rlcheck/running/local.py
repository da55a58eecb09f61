"""Runs code in this process, for its own author. It works on every platform."""

import sys
import warnings
from collections.abc import Collection, Sequence
from typing import Any

from rlcheck.calls import Call, Outline, Reply
from rlcheck.errors import Stopped
from rlcheck.reading.program import Program
from rlcheck.running.execute import Console, execute
from rlcheck.running.loader import load
from rlcheck.running.reach import exercises_called
from rlcheck.running.retry import PATIENCE, LeftOut
from rlcheck.running.timer import Timer


class LocalRunner:
    """A `Runner` for functions that are already loaded. `seconds=None` sets no time limit."""

    def __init__(
        self,
        namespace: dict[str, Any],
        outline: Outline,
        console: Console,
        seconds: float | None,
        exercises: Collection[str] = (),
    ) -> None:
        outline.calls = exercises_called(namespace, exercises)
        self.namespace = namespace
        self._outline = outline
        self._console = console
        self._seconds = seconds
        self._timer = Timer(import_seconds=seconds or 0)

    @classmethod
    def loading(
        cls, program: Program, exercises: Sequence[str], console: Console, seconds: float | None
    ) -> "LocalRunner":
        left_out = LeftOut()
        limit = seconds * PATIENCE if seconds and program.patient else seconds
        try:
            namespace, outline = left_out.load(
                lambda announce: Timer().run(
                    limit, lambda: load(program, exercises, console, left_out, announce)
                )
            )
        except Stopped as stopped:
            namespace, outline = {}, Outline(notes=[str(stopped)], stopped=True)
        outline.too_slow = left_out.too_slow
        return cls(namespace, outline, console, seconds, exercises)

    def outline(self) -> Outline:
        return self._outline

    def begin(self, account: str, fresh: bool) -> None:
        """Nothing to do: one's own code is not reloaded."""

    def run(self, calls: Sequence[Call], seconds: Sequence[float] = ()) -> list[Reply]:
        limits: Sequence[float | None]
        limits = seconds if seconds and self._seconds else [self._seconds] * len(calls)
        console = self._console
        if _debugger_is_attached():  # it may stop in the student's code, for as long as they like
            limits, console = [None] * len(calls), Console(None, interruptible=True)
        requests = zip((call.packed for call in calls), limits, strict=True)
        with warnings.catch_warnings():
            return list(execute(self.namespace, requests, console, self._timer))


def _debugger_is_attached() -> bool:
    """pdb, or that of JupyterLab, VS Code or PyCharm. Coverage and profilers trace too."""
    tracer = sys.gettrace()
    by_tracing = getattr(tracer, "__module__", None) or type(tracer).__module__
    monitoring = getattr(sys, "monitoring", None)  # from Python 3.12
    by_monitoring = monitoring and monitoring.get_tool(monitoring.DEBUGGER_ID)
    return bool(by_monitoring) or by_tracing.endswith(("bdb", "pdb")) or "pydevd" in by_tracing
