"""Measures a student's process from outside, and kills it when it breaks a limit."""

from __future__ import annotations

import math
import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.sandbox.process import Process
from rlcheck.errors import StaffFault

if TYPE_CHECKING:
    from autograder.course.limits import Limits

TICK = 0.02
MOST_THREADS = 64
SCRATCH_MB = 16
SMALLEST_FILE = 2**15  # what even an empty file counts as, which bounds their number
# Wall-clock seconds for each second of `total_seconds`: enough for half a processor.
WALL_CLOCK_FACTOR = 2.5
LEAST_WALL_CLOCK = 60


@dataclass
class Allowance:
    """Time spent computing or sleeping counts. Time spent queueing for a processor does not."""

    seconds: float
    computed: float = 0
    slept: float = 0

    @property
    def used(self) -> float:
        return self.computed + self.slept

    def complaint(self) -> str | None:
        if self.used <= self.seconds:
            return None
        if self.slept > self.computed:
            return (
                f"Your code timed out: it was still sleeping or waiting after {self.seconds:g} s."
            )
        return (
            f"Your code timed out after {self.seconds:g} s of CPU time. "
            "Look for a loop that never ends."
        )


class Watch:
    """Follows each process of one submission in turn, on a thread of its own."""

    def __init__(self, limits: Limits) -> None:
        self.broken: str | None = None  # why the current process was killed
        self.total = Allowance(limits.total_seconds)
        self._limits = limits
        self._wall_clock = 0.0
        self._sleep_left = math.inf
        self._process: Process | None = None
        self._allowance: Allowance | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._patrol, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def follow(self, process: Process) -> None:
        with self._lock:
            self.first = self._last = process.usage()
            self._scratch_room = sum(_file_sizes(process.scratch)) + SCRATCH_MB * 2**20
            self._process, self._allowance, self.broken = process, None, None
            self._measured_at = time.monotonic()

    def let_go(self) -> None:
        with self._lock:
            self._measure()
            self._process = None

    def charge(self, allowance: Allowance | None) -> None:
        """Settle the time so far, and charge what follows to `allowance`."""
        with self._lock:
            self._measure()
            self._allowance, self._sleep_left = allowance, math.inf

    def allow_sleep(self, seconds: float) -> None:
        """From now until the next reply. The process keeps its own time only while it computes."""
        self._sleep_left = seconds

    def require_a_fair_machine(self) -> None:
        if self._starved:
            raise StaffFault("The machine was too busy to run this submission. Grade it again.")

    @property
    def _starved(self) -> bool:
        return self._wall_clock > max(LEAST_WALL_CLOCK, self.total.seconds * WALL_CLOCK_FACTOR)

    def out_of_time(self) -> str | None:
        total = self.total
        if total.used > total.seconds:
            return f"Your code timed out: the whole submission may take {total.seconds:g} s."
        return "The machine was too busy." if self._starved else None

    def has_leftovers(self) -> bool:
        """Whether the process holds threads or memory that another exercise should not pay for."""
        grown = self._last.memory_mb - self.first.memory_mb
        threads = self._last.threads - self.first.threads - 1  # one is the timer's
        return threads > 0 or grown > self._limits.memory_mb / 2

    def _patrol(self) -> None:
        while not self._closed.wait(TICK):
            with self._lock:
                self._measure(waited=TICK)
                if self._process and _exceeds(self._process.scratch, self._scratch_room):
                    self._stop(f"Your code wrote too many files, or more than {SCRATCH_MB} MB.")

    def _measure(self, waited: float = 0) -> None:
        if self._process is None:
            return
        before, now = self._last, time.monotonic()
        with suppress(OSError):  # whoever reads its replies will find that it has gone
            self._last = self._process.usage()
        usage = self._last
        elapsed, self._measured_at = now - self._measured_at, now
        computed = usage.cpu_seconds - before.cpu_seconds
        self.total.computed += computed
        if allowance := self._allowance:
            allowance.computed += computed
            self._wall_clock += min(elapsed, 1)  # any longer, and the machine was suspended
            if usage.asleep:
                slept = max(0, waited - computed)
                allowance.slept += slept
                self.total.slept += slept
                self._sleep_left -= slept
            if self._sleep_left < 0:
                self._stop("Your code timed out: it was sleeping, or waiting for something.")
            self._stop(allowance.complaint())
        self._stop(self.out_of_time())
        if usage.memory_mb - self.first.memory_mb > self._limits.memory_mb:
            self._stop(out_of_memory(self._limits))
        if usage.threads > MOST_THREADS:
            self._stop(f"Your code started more than {MOST_THREADS} threads.")

    def _stop(self, reason: str | None) -> None:
        if reason and self._process and not self.broken:
            self.broken = reason
            self._process.kill()


def out_of_memory(limits: Limits) -> str:
    return f"Your code ran out of memory: it may use {limits.memory_mb} MB."


def _exceeds(folder: Path, room: int) -> bool:
    for size in _file_sizes(folder):
        room -= size
        if room < 0:
            return True
    return False


def _file_sizes(folder: Path | str) -> Iterator[int]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):  # it was deleted meanwhile
                yield max(entry.stat(follow_symlinks=False).st_size, SMALLEST_FILE)
                if entry.is_dir(follow_symlinks=False):
                    yield from _file_sizes(entry.path)
