"""Worker processes on this machine. Pebble replaces any that dies."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.context import SpawnContext, SpawnProcess
from pathlib import Path
from typing import Any

from pebble import CONSTS, ProcessExpired, ProcessPool

from autograder.classroom import worker
from autograder.classroom.worker import Setup, Task
from autograder.errors import InputError
from autograder.grade.result import Result

# Each core has a worker of its own. The current folder may hold a student's random.py.
_WORKERS_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"}
DEATHS = (ProcessExpired, BrokenProcessPool)
CONSTS.sleep_unit = 0.02  # how long Pebble may take to notice that it should stop
_starting = threading.Lock()


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Task], Future[Result]]
    size: int  # how many tasks run at once
    deaths: tuple[type[Exception], ...] = DEATHS  # worth another try


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local_pool(setup: Setup, size: int) -> Iterator[Pool]:
    with closing(Workers(setup, size)) as workers:
        yield Pool(workers.submit, size)


class Workers:
    def __init__(self, setup: Setup, size: int) -> None:
        self._setup, self._size = setup, size
        self._lock = threading.Lock()
        if sys.platform != "win32":
            with _workers_environment():
                resource_tracker.ensure_running()
        self._pool = self._new_pool()

    def submit(self, task: Task) -> Future[Result]:
        with self._lock:
            if not self._pool.active:  # Pebble gives up when a worker dies between two tasks
                self.close()
                self._pool = self._new_pool()
            future: Future[Result] = self._pool.schedule(worker.grade, [task])
        return future

    def close(self) -> None:
        self._pool.stop()
        self._pool.join()

    def _new_pool(self) -> Any:
        pool = ProcessPool(self._size, 0, worker.start, [self._setup], _Context())
        pool.schedule(int)  # Pebble starts its workers at the first task
        return pool


class _Process(SpawnProcess):
    def start(self) -> None:
        with _workers_environment():
            super().start()


class _Context(SpawnContext):
    Process = _Process


@contextmanager
def _workers_environment() -> Iterator[None]:
    """multiprocessing has no other way to give a process an environment."""
    if sys.version_info < (3, 11):  # which knows no PYTHONSAFEPATH
        for path in (*Path().glob("*.py"), *(p.parent for p in Path().glob("*/__init__.py"))):
            if path.stem in sys.stdlib_module_names:
                raise InputError(f"Python would run {path} by mistake. Work in another folder.")
    with _starting:
        added = _WORKERS_ENVIRONMENT.keys() - os.environ.keys()
        os.environ.update({name: _WORKERS_ENVIRONMENT[name] for name in added})
        try:
            yield
        finally:
            for name in added:
                del os.environ[name]
