"""What the tests ask of a student's code, and what comes back."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

# The `kinds` of an error that the code did not raise: it ran out of time, or broke another limit.
TIMED_OUT, STOPPED = "TimedOut", "Stopped"


@dataclass(frozen=True, eq=False)
class Call:
    function: str
    arguments: dict[str, Any]  # in the order of the function's parameters
    draws: int = 0  # if positive, call this many times and reply with the list of values
    # If given, the reply's value is `through(perform, arguments)`. Diagnosis records calls so.
    through: Callable[..., Any] | None = None

    @cached_property
    def packed(self) -> bytes:
        """The call as `execute` takes it. Pickles only ever travel towards the student's code."""
        return pickle.dumps((self.function, self.arguments, self.draws, self.through))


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
    changed: list[str] = field(default_factory=list)  # the arguments that the call changed
    seconds: float = field(default=0, compare=False, repr=False)  # of CPU time, by its own word

    @property
    def stopped(self) -> bool:
        return self.error is not None and self.error.kinds[0] in (TIMED_OUT, STOPPED)


@dataclass
class Outline:
    """What loading a program showed."""

    places: dict[str, str] = field(default_factory=dict)  # function -> "n_step.py:41"
    notes: list[str] = field(default_factory=list)  # top-level code that failed or was left out
    calls: dict[str, list[str]] = field(default_factory=dict)  # exercise -> the others it may call
    keeps_state: bool = True  # if not, loading it anew would change nothing
    too_slow: list[str] = field(default_factory=list)  # the places that were left out for that
    stopped: bool = False  # whether a limit ended the load, as the only note then says


class Runner(Protocol):
    """Runs one program: in this process for its author, confined for a grader."""

    def outline(self) -> Outline:
        """What the first load showed. No call can have influenced it."""

    def begin(self, account: str, fresh: bool) -> None:
        """Charge the next calls to this account, such as an exercise's name.

        `fresh` asks for a newly loaded program.
        """

    def run(self, calls: Sequence[Call], seconds: Sequence[float] = ()) -> list[Reply]:
        """One reply for each call, up to and including the first that is `stopped`.

        `seconds` holds the CPU time for each call. Without it, each may take an exercise's whole.
        """
