"""One input for an exercise."""

from typing import Any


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
