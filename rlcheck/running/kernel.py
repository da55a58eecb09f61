"""Tests the functions that a running notebook holds."""

import contextlib
import random
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rlcheck.calls import Call, Outline, Reply
from rlcheck.manifest import Manifest
from rlcheck.running.execute import Console
from rlcheck.running.local import LocalRunner

# A kernel names each cell's code after a hash, which means nothing to the student.
CELL_FILE = r"(?:(?:[A-Z]:)?[/\\][^\s(]*[/\\])?(?:\b\d+\.py|<?ipython-input-[\w.>-]+)"


class KernelRunner(LocalRunner):
    def __init__(self, namespace: dict[str, Any], manifest: Manifest) -> None:
        console = Console(manifest.output_characters, interruptible=True)
        super().__init__(namespace, Outline(), console, manifest.cpu_seconds, manifest.names)

    def run(self, calls: Sequence[Call], seconds: Sequence[float] = ()) -> list[Reply]:
        with own_random_state():
            replies = super().run(calls, seconds)
        for reply in replies:
            reply.printed = name_cells(reply.printed)  # a warning gives its place
            if reply.error:
                reply.error.trace = name_cells(reply.error.trace)
        return replies


def name_cells(text: str) -> str:
    return re.sub(rf"{CELL_FILE}:(\d+)", r"line \1 of its cell", text)


@contextlib.contextmanager
def own_random_state() -> Iterator[None]:
    """Tests seed the global generators, which must not make the student's next cell repeat."""
    plain, numpy = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(plain)
        np.random.set_state(numpy)
