"""Loads a program again, without each top-level statement that stops it."""

from collections import deque
from collections.abc import Callable
from typing import TypeVar

from rlcheck.errors import Stopped

T = TypeVar("T")
MOST_LEFT_OUT = 100
PATIENCE = 6  # how many times as long top-level code may take, in a `Program` that is `patient`


class LeftOut(dict[str, str]):
    """The place of each statement that stopped a load, and why."""

    def load(self, attempt: Callable[[Callable[[str], None]], T]) -> T:
        """`attempt` announces each statement first. Raises `Stopped` if none is to blame."""
        while True:
            reached: deque[str] = deque(maxlen=1)
            try:
                return attempt(reached.append)
            except Stopped as stop:
                if not reached or reached[-1] in self or len(self) >= MOST_LEFT_OUT:
                    raise Stopped(f"Your file could not be loaded. {stop}") from None
                self[reached[-1]] = str(stop)

    @property
    def too_slow(self) -> list[str]:
        return [place for place, why in self.items() if "timed out" in why]
