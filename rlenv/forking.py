"""`map` on every core, for functions that cannot be pickled, such as a notebook's."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
T = TypeVar("T")
BATCHES_A_CORE = 16
_work: list[Callable[[Any], Any]] = []  # in a worker, the function that it inherited


def forked_map(work: Callable[[Item], T], items: Sequence[Item]) -> Iterator[T]:
    """The results in order. Only Linux can fork safely; elsewhere this uses one core."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if cores == 1:
        yield from map(work, items)
        return
    import multiprocessing

    with multiprocessing.get_context("fork").Pool(cores, _work.append, [work]) as pool:
        yield from pool.imap(_do, items, 1 + len(items) // (cores * BATCHES_A_CORE))


def _do(item: Any) -> Any:
    return _work[-1](item)
