"""Timing, memory and tables. This also runs in bettermdptools' environment."""

import contextlib
import gc
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeVar

import psutil

T = TypeVar("T")
MB = 2**20
NOISE = 1.5  # how much faster than the job a time may grow before it is marked


@dataclass(frozen=True)
class Time:
    wall: float
    cpu: float  # of this process and of all that it waited for


def require(condition: object, problem: str) -> None:
    if not condition:
        sys.exit(f"No figures, because {problem}")


def timed(work: Callable[[], T]) -> tuple[Time, T]:
    gc.collect()  # or one piece of work may pay for another's garbage
    wall, cpu = time.perf_counter(), _cpu()
    result = work()
    return Time(time.perf_counter() - wall, _cpu() - cpu), result


def _cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def median(times: Iterable[Time]) -> Time:
    walls, cpus = zip(*((each.wall, each.cpu) for each in times), strict=True)
    return Time(statistics.median(walls), statistics.median(cpus))


def repeated(work: Callable[[], T], runs: int) -> tuple[Time, T]:
    """The median time, and the last result."""
    times, results = zip(*(timed(work) for _ in range(runs)), strict=True)
    return median(times), results[-1]


def allocated(work: Callable[[], object]) -> float:
    """The most MB that Python and NumPy held for `work`, in a run of its own."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / MB


@dataclass(frozen=True)
class Command:
    """A whole process. Every run must succeed and pass `check`, which is given what it printed."""

    words: Sequence[object]
    folder: Path
    check: Callable[[str], object] = lambda printed: True
    reset: Callable[[], object] = lambda: None  # removes what an earlier run could leave to reuse
    status: int = 0

    def run(self) -> Time:
        with self._attempt() as log:
            took, process = timed(lambda: self._start(log, wait=True))
            self._verify(process, log)
        return took

    def time(self, runs: int) -> Time:
        return median(self.run() for _ in range(runs))

    def watch(self, every: float = 0.005) -> tuple[float, float]:
        """Seconds, and the peak MB of the process tree. Frequent looks slow the command down."""
        with self._attempt() as log:
            start, peak, process = time.perf_counter(), 0, self._start(log, wait=False)
            while process.poll() is None:
                peak = max(peak, _tree_memory(process.pid))
                time.sleep(every)
            seconds = time.perf_counter() - start
            self._verify(process, log)
        return seconds, peak / MB

    @contextlib.contextmanager
    def _attempt(self) -> Iterator[IO[str]]:
        self.reset()
        with tempfile.TemporaryFile("w+") as log:
            yield log

    def _start(self, log: IO[str], wait: bool) -> "subprocess.Popen[bytes]":
        words = list(map(str, self.words))
        process = subprocess.Popen(
            words, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        if wait:
            process.wait()
        return process

    def _verify(self, process: "subprocess.Popen[bytes]", log: IO[str]) -> None:
        log.seek(0)
        printed, name = log.read(), " ".join(map(str, self.words))
        require(process.returncode == self.status, f"`{name}` failed:\n{printed[-3000:]}")
        require(self.check(printed), f"`{name}` gave the wrong result:\n{printed[-3000:]}")


def _tree_memory(pid: int) -> int:
    """Proportional set sizes, so that a page which forked processes share counts once."""
    root, total = psutil.Process(pid), 0
    for process in (root, *root.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total


def figure(number: float) -> str:
    """Three significant digits, or the whole number."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:.3g}"


def at_least(ratio: float, target: float) -> list[str]:
    return [f"{figure(ratio)}×", f"at least {target:g}×: {'met' if ratio >= target else 'MISSED'}"]


def at_most(ratio: float, target: float) -> list[str]:
    return [f"{figure(ratio)}×", f"at most {target:g}×: {'met' if ratio <= target else 'MISSED'}"]


def growth(seconds: Callable[[int], float], small: int, large: int, job: float = 0) -> str:
    """`job` is how many times larger the large job is, where that is not large / small."""
    before, after = seconds(small), seconds(large)
    text = f"{figure(before)} → {figure(after)} ({figure(after / before)}×)"
    return f"**{text}, FASTER**" if after / before > NOISE * (job or large / small) else text


def table(title: str, note: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    lines = [headings, ["---"] * len(headings), *rows]
    print(f"\n## {title}\n\n{note}\n")
    for line in lines:
        cells = [figure(cell) if isinstance(cell, float) else str(cell) for cell in line]
        print("|", " | ".join(cells + [""] * (len(headings) - len(cells))), "|", flush=True)
