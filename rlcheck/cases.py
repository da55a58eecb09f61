"""What tests are written with: an input for an exercise, and a test's weight."""

from collections.abc import Callable
from typing import Any, TypeVar

TestFunction = TypeVar("TestFunction", bound=Callable[..., None])


class Case:
    """The arguments of one call, by name.

    What the call should return comes from the model solution. `expected` states it as well, where
    a table in the test is worth reading: a value or an exception class, which the solution is then
    held to. When several cases fail, the first with a `title` is shown, or else the smallest.
    """

    def __init__(self, title: str = "", /, *, expected: Any = None, **arguments: Any) -> None:
        self.title = title
        self.expected = expected
        self.arguments = arguments


def weight(times: int) -> Callable[[TestFunction], TestFunction]:
    """`@weight(3)` makes a test count three times in its exercise's points."""
    if not isinstance(times, int) or times < 1:
        raise ValueError(f"a test's weight is a whole number, 1 or more, and not {times!r}")

    def weigh(test: TestFunction) -> TestFunction:
        vars(test)["weight"] = times
        return test

    return weigh
