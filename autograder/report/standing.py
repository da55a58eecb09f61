"""Where each student stands: the one sum behind every report of a class."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from autograder.course.deadlines import Penalty
from autograder.grade.result import Result
from autograder.intake.people import Person
from rlcheck.judging.marks import total

Status = Literal["graded", "nothing to grade", "to mark", "missing", "staff fault"]


@dataclass(frozen=True)
class Outline:
    """What the reports say of the assignment."""

    course: str
    name: str
    title: str
    module: str
    automatic: dict[str, float]  # exercise -> points
    written: dict[str, float]
    synthetic: bool = False  # the students are made up

    @property
    def points(self) -> dict[str, float]:
        return self.automatic | {name: worth for name, worth in self.written.items() if worth}

    @property
    def max_score(self) -> float:
        return total(self.points.values())


@dataclass(frozen=True, slots=True)
class Manual:
    """One row of the instructor's marks file."""

    points: dict[str, float] = field(default_factory=dict)  # written question -> points
    adjustment: float = 0
    comment: str = ""
    in_percent: bool = False  # the adjustment is a share of the raw score


@dataclass(slots=True)
class Student:
    id: str  # the `student` column of grades.csv, and the folder under students/
    person: Person
    login: str = ""
    group: str = ""
    submitted_at: datetime | None = None
    late_flag: bool = False  # the download says "late", without a time
    penalty: Penalty | None = None
    manual: Manual = Manual()


class Mistake(NamedTuple):
    exercise: str
    name: str
    misunderstanding: str


@dataclass(slots=True)
class Standing:
    """Kept for every student at once, so it holds no feedback, answers or code."""

    student: Student
    status: Status
    points: dict[str, float] = field(default_factory=dict)  # lacks what has no mark
    mistakes: tuple[Mistake, ...] = ()
    problem: str = ""  # why the status is not "graded", or no test passed
    writing: int = 0  # a checksum of the written answers
    doubts: tuple["Concern", ...] = ()  # points that staff may wish to give back

    @property
    def raw_score(self) -> float | None:
        """None where there is nothing to base a score on: that is not a zero."""
        unmarked = not self.points and not self.student.manual.adjustment
        if self.status == "staff fault" or (self.status == "missing" and unmarked):
            return None
        return total(self.points.values())

    @property
    def penalty(self) -> float:
        late = self.student.penalty
        return late.points(self.raw_score or 0) if late else 0

    @property
    def adjustment(self) -> float:
        manual = self.student.manual
        share = (self.raw_score or 0) / 100 if manual.in_percent else 1
        return round(manual.adjustment * share, 9) + 0.0  # never -0.0

    @property
    def score(self) -> float | None:
        raw = self.raw_score
        if raw is None:
            return None
        return max(0.0, total([raw, -self.penalty, self.adjustment]))

    def failed(self, outline: Outline) -> list[str]:
        return [name for name, worth in outline.automatic.items() if self.points[name] < worth]


class Concern(NamedTuple):
    """Something for staff to look at."""

    kind: str
    who: str  # a student's id, or the name of a file
    detail: str = ""


class Move(NamedTuple):
    student: str
    before: float | None
    after: float | None


def standing(outline: Outline, student: Student, result: Result | None) -> Standing:
    """`result` is None if the student handed nothing in."""
    by_hand = student.manual.points
    if result is None:
        return Standing(student, "missing", by_hand)
    if result.fault:
        return Standing(student, "staff fault", problem=result.fault[-1000:])
    points = {
        name: total(mark.score for mark in result.marks if mark.exercise == name)
        for name in outline.automatic
    }
    unanswered = {name: 0.0 for name in outline.written if not result.written.get(name)}
    points |= {name: 0.0 for name in unanswered if name in outline.points} | by_hand
    mistakes = {
        Mistake(mark.exercise, mark.mistake, mark.misunderstanding or "")
        for mark in result.marks
        if mark.mistake
    }
    found = Standing(student, "graded", points, tuple(sorted(mistakes)))
    found.writing = zlib.crc32(ascii(" ".join(result.written.values()).split()).encode())
    found.doubts = tuple(_doubts(outline, student, result)) if result.graded_file else ()
    if unmarked := [name for name in outline.points if name not in points]:
        found.status, found.problem = "to mark", ", ".join(unmarked)
    elif result.graded_file is None:
        found.status, found.problem = "nothing to grade", " ".join(result.notes)[:1000]
    elif not result.score:  # most often a syntax error, which staff may choose to forgive
        found.problem = " ".join(result.notes)[:1000] or "every test failed"
    return found


def _doubts(outline: Outline, student: Student, result: Result) -> Iterator[Concern]:
    if result.passed_over and result.score < result.max_score:
        files = f"graded {result.graded_file}, and not {', '.join(result.passed_over)}"
        yield Concern("Lost points, and has work in another file", student.id, files[:1000])
    for name, worth in outline.written.items():
        if worth and not result.written.get(name) and name not in student.manual.points:
            yield Concern("No written answer found, so it earns 0", student.id, name)
