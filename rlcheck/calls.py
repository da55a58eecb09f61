"""What the tests ask of a student's code, and what comes back."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol


@dataclass(frozen=True, eq=False)
class Call:
    function: str
    arguments: dict[str, Any]  # in the order of the function's parameters
    draws: int = 0  # if positive, call this many times and reply with the list of values

    @cached_property
    def packed(self) -> bytes:
        """The call as `execute` takes it. Pickles only ever travel towards the student's code."""
        return pickle.dumps((self.function, tuple(self.arguments.values()), self.draws))


@dataclass
class Error:
    kinds: list[str]  # the exception's class, then its bases
    message: str
    function: str = ""  # the innermost of the student's functions
    trace: str = ""  # the student's own lines


@dataclass
class Reply:
    value: Any = None  # plain data: None, bool, int, float, str, and lists and dicts of those
    error: Error | None = None
    actions: list[int] = field(default_factory=list)  # taken in a scripted environment
    printed: str = ""


@dataclass
class Outline:
    """What loading a program showed."""

    places: dict[str, str] = field(default_factory=dict)  # function -> "n_step.py:41"
    notes: list[str] = field(default_factory=list)  # top-level code that failed or was left out


class Runner(Protocol):
    """Runs one program: in this process for its author, confined for a grader."""

    def outline(self) -> Outline:
        """What the first load showed. No call can have influenced it."""

    def begin(self, exercise: str, fresh: bool) -> None:
        """Charge the next calls to this exercise. `fresh` asks for a newly loaded program."""

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        """One reply for each call. Raises `Stopped` if the code breaks a limit."""
