"""Staff's own jobs, such as one for each assignment, on every core."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

Job = TypeVar("Job")
T = TypeVar("T")


def on_all_cores(work: Callable[[Job], T], jobs: Sequence[Job]) -> Iterator[T]:
    """The results, in order. The first error ends it."""
    if len(jobs) == 1:
        yield work(jobs[0])
        return
    # Forking is unsafe once NumPy has started threads.
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        yield from pool.map(work, jobs)
