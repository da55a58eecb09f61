"""The one record behind every report of an exercise."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

Status = Literal["passed", "failed", "not started", "waiting"]


@dataclass(frozen=True)
class Diagnosis:
    """The cause of a failure. Its text quotes nothing that the student's code said."""

    kind: Literal["known", "formula", "observed"]
    text: str


@dataclass
class Mark:
    """How an exercise did on its public tests, or on its hidden ones.

    Only the sum of the two is the exercise's score: points that depend on the model's helpers are
    always in the hidden one.
    """

    exercise: str
    hidden: bool
    score: float
    max_score: float
    status: Status
    tests: list[tuple[str, bool]] = field(default_factory=list)  # each title, and if it passed
    feedback: str = ""  # plain text for a fixed-width font; it may quote the student's output
    mistake: str | None = None  # the name of the catalogued mistake that the outputs match
    misunderstanding: str | None = None  # that mistake in words: "adds up n rewards and stops"
    diagnosis: Diagnosis | None = None
    doubt: str | None = None  # why a person should check this score
    choice: str | None = None  # the letters, or in public the number, given for a question


def total(points: Iterable[float]) -> float:
    """Add as on paper: ten times 0.1 is exactly 1."""
    return float(sum(Decimal(str(each)) for each in points))


def share(points: float, passed: int, tests: int) -> float:
    """Rounded down to a hundredth, so that only passing everything earns everything."""
    return math.floor(Decimal(str(points)) * 100 * passed / tests) / 100


def show_points(points: float) -> str:
    return f"{points:.10g}"
