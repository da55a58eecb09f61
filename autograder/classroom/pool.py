"""Worker processes on this machine. One that dies is replaced, and its job is tried again."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from autograder.classroom.jobs import Job, Outcome, Setup
from rlcheck.errors import StaffFault

ATTEMPTS = 3
# Our import path and not the current folder, which may hold a student's numpy.py.
_START = "import sys; sys.path = sys.argv[1:]; from autograder.classroom.worker import main; main()"


class Died(Exception):
    """The worker's process ended in the middle of a job."""


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Job], Future[Outcome]]
    size: int  # how many jobs run at once
    deaths: tuple[type[Exception], ...] = (Died,)  # errors that concern one job alone


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local_pool(setup: Setup, size: int, started_early: int) -> Iterator[Pool]:
    # The threads only wait on pipes. Closing the workers first is what ends that wait.
    with ThreadPoolExecutor(size) as threads, closing(Workers(setup)) as workers:
        workers.start(started_early)
        yield Pool(lambda job: threads.submit(workers.grade, job), size)


class Workers:
    """As many processes as there are threads in `grade` at once."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._lock = threading.Lock()
        self._all: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._closed = False

    def start(self, count: int) -> None:
        self._idle += [self._take() for _ in range(count)]

    def grade(self, job: Job) -> Outcome:
        for _ in range(ATTEMPTS):
            worker = self._take()
            with suppress(Died):
                outcome = worker.grade(job)
                self._idle.append(worker)
                return outcome
            worker.stop()
        if not worker.ready:
            raise StaffFault("The workers end as soon as they start. Any message is above.")
        raise Died

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._all:
            worker.ask_to_stop(busy=worker not in self._idle)
        for worker in self._all:
            worker.stop()

    def _take(self) -> "_Worker":
        with self._lock:
            if self._closed:
                raise Died
            if self._idle:
                return self._idle.pop()
            self._all.append(_Worker(self._setup))
            return self._all[-1]


class _Worker:
    def __init__(self, setup: Setup) -> None:
        self.ready = False
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *filter(None, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each core has a worker of its own
            start_new_session=True,  # Ctrl-C must not reach student code and pass for its crash
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        with suppress(OSError):  # its first job finds that it is dead
            self._send(setup)

    def grade(self, job: Job) -> Outcome:
        try:
            if not self.ready:
                self._receive()
                self.ready = True
            self._send(job)
            outcome: Outcome = self._receive()
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise Died from None
        return outcome

    def ask_to_stop(self, busy: bool) -> None:
        if busy:
            self._process.terminate()
        with suppress(OSError):
            self._requests.close()

    def stop(self) -> None:
        self.ask_to_stop(busy=False)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=5)
        self._process.kill()
        self._process.wait()
        self._replies.close()

    def _send(self, message: Setup | Job) -> None:
        pickle.dump(message, self._requests)
        self._requests.flush()

    def _receive(self) -> Any:
        reply = pickle.load(self._replies)  # from our worker: student code never holds this pipe
        if isinstance(reply, Exception):
            raise reply
        return reply
