"""What tests are written with: inputs for an exercise, and a test's weight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

TestFunction = TypeVar("TestFunction", bound=Callable[..., None])
METHOD_CALLS = "method_calls"  # their name among the arguments of a `Script`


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


@dataclass(frozen=True)
class MethodCalls:
    """What is done with an object once it is made. Each call's reply is a dict.

    The dict holds what was "returned", and each attribute in `read` as it then stands.
    """

    steps: Sequence[tuple[str, dict[str, Any]]]  # a method's name, and its arguments
    read: Sequence[str] = ()
    quiet: Sequence[str] = ()  # methods that need return nothing, so whatever they do is ignored

    def __len__(self) -> int:
        return len(self.steps)

    def prefix(self, steps: int) -> "MethodCalls":
        return replace(self, steps=self.steps[:steps])


class Script(Case):
    """A case for a method: the constructor's arguments, and then one call after another.

    Script(dict(alpha=0.5), ("start", dict(state=1)), ("step", dict(reward=2)), read=["Q"])
    """

    def __init__(
        self,
        constructor: dict[str, Any],
        /,
        *steps: tuple[str, dict[str, Any]],
        read: Sequence[str] = (),
        title: str = "",
        expected: Any = None,
    ) -> None:
        super().__init__(title, expected=expected)
        self.arguments = {METHOD_CALLS: MethodCalls(steps, tuple(read)), **constructor}


def weight(times: int) -> Callable[[TestFunction], TestFunction]:
    """`@weight(3)` makes a test count three times in its exercise's points."""
    if not isinstance(times, int) or times < 1:
        raise ValueError(f"a test's weight is a whole number, 1 or more, and not {times!r}")

    def weigh(test: TestFunction) -> TestFunction:
        vars(test)["weight"] = times
        return test

    return weigh
