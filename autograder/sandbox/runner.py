"""Runs one submission, in as many processes as its failures call for."""

from __future__ import annotations

import pickle
import signal
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.sandbox import wire
from autograder.sandbox.process import Launcher, Process, failure
from autograder.sandbox.watch import Allowance, Watch, out_of_memory
from autograder.sandbox.wire import Loan
from rlcheck.calls import STOPPED, TIMED_OUT, Call, Error, Outline, Reply
from rlcheck.errors import StaffFault, Stopped
from rlcheck.reading.program import Program, Source
from rlcheck.running.retry import PATIENCE, LeftOut
from rlcheck.running.timer import TOO_LONG

if TYPE_CHECKING:
    from autograder.course.limits import Limits

LOADING_SHARE = 1 / 4  # of `total_seconds`, after which slow top-level code is left out
HURRIED_SHARE = 1 / 10  # of `load_seconds`, which a statement may then take
SLEEPING_SHARE = 1 / 10  # of `cpu_seconds`: the least that one call may sleep
# Confined code cannot send signals, so these come from outside, as when memory runs short.
FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP")


class WorkerBroke(Stopped):
    """Our own code failed in the student's process. Either side may be to blame."""


class TimedOut(Stopped):
    """The process's own fuse ended it."""


class KilledFromOutside(Exception):
    """So the call is made again."""


class ConfinedRunner:
    """A `rlcheck.calls.Runner`."""

    def __init__(
        self,
        launcher: Launcher,
        program: Program,
        exercises: Collection[str],
        limits: Limits,
        supplies: Mapping[str, bytes],
    ) -> None:
        own = {path: text for path, text in program.modules.items() if path not in supplies}
        program, self._supplies = replace(program, modules=own), supplies
        self._launcher, self._program, self._limits = launcher, program, limits
        self._exercises = list(exercises)
        self._watch = Watch(limits)
        self._process: Process | None = None
        self._called = False  # whether this process has been sent a call
        self._outline: Outline | None = None
        self._left_out = LeftOut()
        self._unloadable: str | None = None
        self._loading = Allowance(limits.total_seconds * LOADING_SHARE)
        self._account = ""
        self._loan: Loan | None = None
        self._killed_before = False
        self._allowances: dict[str, Allowance] = defaultdict(lambda: Allowance(limits.cpu_seconds))
        self._replied: Counter[str] = Counter()

    def close(self) -> None:
        self._watch.close()
        self._end()

    def outline(self) -> Outline:
        if self._outline is None:
            try:
                self._outline = self._load()[1]
            except Stopped as stop:
                self._outline = Outline(notes=[str(stop)], stopped=True)
        return self._outline

    def begin(self, account: str, fresh: bool) -> None:
        self._account = account
        if self._process and self._called:
            wanted = fresh or self._watch.has_leftovers()
            if self._watch.broken or (wanted and not self._loading.complaint()):
                self._end()

    @contextmanager
    def borrowing(self, loan: Loan) -> Iterator[None]:
        """Meanwhile, calls go to new processes, which hold these functions of the model's."""
        self.outline()
        self._end()
        self._loan = loan
        try:
            yield
        finally:
            self._loan = None
            self._end()

    def run(self, calls: Sequence[Call], seconds: Sequence[float] = ()) -> list[Reply]:
        self.outline()  # fixed before any call can influence it
        limits = seconds or [self._limits.cpu_seconds] * len(calls)
        replies: list[Reply] = []
        try:
            # One by one, so that those before a fatal call are kept.
            for reply in self._ask(calls, limits):
                replies.append(reply)
        except KilledFromOutside:
            return self.run(calls, seconds)
        except Stopped as stop:
            self._watch.require_a_fair_machine()
            if isinstance(stop, WorkerBroke):
                self._check_calls_arrive(calls)
            kind = TIMED_OUT if isinstance(stop, TimedOut) else STOPPED
            # A limit may be found broken only after the last reply.
            replies = [*replies[: len(calls) - 1], Reply(error=Error([kind], str(stop)))]
        return replies

    def _ask(self, calls: Sequence[Call], seconds: Sequence[float]) -> Iterator[Reply]:
        limits, allowance = self._limits, self._allowances[self._account]
        if reason := allowance.complaint() or self._watch.out_of_time():
            raise Stopped(reason)
        process = self._process or self._load()[0]
        self._called = True
        with self._exchange(allowance):
            _send(process, [(c.packed, limit) for c, limit in zip(calls, seconds, strict=True)])
            for limit in seconds:
                self._watch.allow_sleep(max(limit, limits.cpu_seconds * SLEEPING_SHARE))
                room = limits.reply_kb * 1024 - self._replied[self._account]
                reply, size = wire.read_reply(process.replies, room, limits.output_characters)
                self._replied[self._account] += size
                if reply.error and wire.ran_out_of_memory(reply):
                    raise Stopped(f"{out_of_memory(limits)}\n{reply.error.trace}".strip())
                yield reply
                if reply.stopped:
                    break

    def _check_calls_arrive(self, calls: Sequence[Call]) -> None:
        """If the same calls break a process that holds no student's code, the fault is ours."""
        empty = ConfinedRunner(
            self._launcher, Program((Source("", ""),)), (), self._limits, self._supplies
        )
        try:
            list(empty._ask(calls, [self._limits.cpu_seconds] * len(calls)))
        except WorkerBroke:
            raise StaffFault(
                f"The arguments for {calls[0].function} cannot be rebuilt in the sandbox. Pass "
                "only plain data, arrays and objects from rlcheck, the students' part of rlenv, or "
                "a module of the assignment's that test_public.py imports."
            ) from None
        finally:
            empty.close()

    def _load(self) -> tuple[Process, Outline]:
        """Load the program in a new process, again without each statement that stops it."""
        if reason := self._unloadable or self._watch.out_of_time():
            raise Stopped(reason)
        try:
            process, outline = self._left_out.load(self._load_once)
        except Stopped as stop:
            self._unloadable = str(stop)
            raise
        (self._outline or outline).too_slow = self._left_out.too_slow
        return process, outline

    def _load_once(self, announce: Callable[[str], None]) -> tuple[Process, Outline]:
        if reason := self._watch.out_of_time():
            raise Stopped(reason)
        process, before = self._start(), self._watch.total.used
        try:
            with self._exchange(self._statement_allowance()):
                while isinstance(message := wire.read_loading(process.replies), str):
                    announce(message)
                    self._watch.charge(self._statement_allowance())
                # Only now, since what loading reports may be shown before grades are published.
                _send(process, self._loan and tuple(self._loan))
            return process, message
        except KilledFromOutside:
            return self._load_once(announce)
        except Stopped:
            self._watch.require_a_fair_machine()
            raise
        finally:
            self._loading.computed += self._watch.total.used - before

    def _statement_allowance(self) -> Allowance:
        share = HURRIED_SHARE if self._loading.complaint() else 1
        return Allowance(
            self._limits.load_seconds * share * (PATIENCE if self._program.patient else 1)
        )

    def _start(self) -> Process:
        process = self._process = self._launcher.start()
        self._called, limits = False, self._limits
        _write_files({**self._program.data, **self._supplies}, process.scratch)
        try:
            self._watch.follow(process)
            job = wire.FirstRequest(
                self._program,
                self._exercises,
                dict(self._left_out),
                limits.output_characters,
                self._watch.first.mapped_mb,
                limits.memory_mb,
                limits.cpu_seconds,
                limits.total_seconds,
            )
            _send(process, tuple(job))
            wire.read_loading(process.replies)  # READY: it is confined, and has proved so
        except (EOFError, OSError):
            self._end()
            raise failure(self._launcher.workspace) from None
        return process

    @contextmanager
    def _exchange(self, allowance: Allowance) -> Iterator[None]:
        """Talk to the process. Whatever goes wrong ends it, and raises `Stopped`."""
        watch = self._watch
        watch.charge(allowance)
        try:
            yield
            watch.charge(None)
            if watch.broken:
                raise Stopped(watch.broken)
        except (EOFError, OSError):
            ended = self._process is not None and self._process.has_ended()
            code = self._end()
            raise Stopped(watch.broken) if watch.broken else self._death(code, ended) from None
        except Stopped:
            self._end()
            raise

    def _end(self) -> int:
        process, self._process = self._process, None
        self._watch.let_go()
        return process.end() if process else 0

    def _death(self, code: int, ended_by_itself: bool) -> Exception:
        name = {-each.value: each.name for each in signal.Signals}.get(code)
        if name == "SIGPROF":
            return TimedOut(TOO_LONG)
        if name in FROM_OUTSIDE and not ended_by_itself:  # that signal was ours
            return Stopped("Your code closed the pipe through which the tests reach it.")
        if name in FROM_OUTSIDE:
            if self._killed_before:
                return StaffFault(
                    f"The student's process was ended from outside ({name}), twice. The machine "
                    "may be short of memory. Grade this submission again."
                )
            self._killed_before = True
            return KilledFromOutside()
        if code == wire.OUT_OF_MEMORY:
            return Stopped(out_of_memory(self._limits))
        if code == wire.BROKEN:
            return WorkerBroke("Your code broke a part of Python that the tests rely on.")
        if 0 <= code < 256:
            return Stopped(f"Your code ended its process, as os._exit({code}) does.")
        cause = signal.strsignal(-code) if code < 0 else f"error {code:#x}"  # as Windows has it
        return Stopped(f"Your code crashed Python ({cause}).")


def _send(process: Process, request: object) -> None:
    process.requests.write(pickle.dumps(request))
    process.requests.flush()


def _write_files(files: Mapping[str, bytes], scratch: Path) -> None:
    for name, content in files.items():
        # A name that this file system refuses cannot be opened either.
        with suppress(OSError, ValueError):
            path = (scratch / name).resolve()
            if scratch in path.parents:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                for each in [path, *path.parents[: len(path.parents) - len(scratch.parts)]]:
                    each.chmod(0o755)  # a jailed user must read it, whatever the umask
