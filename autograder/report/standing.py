"""Where each student stands: the one sum behind every report of a class."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from autograder.course.assignment import Assignment
from autograder.course.deadlines import Penalty
from autograder.intake.people import Person
from autograder.report.concerns import Concern
from rlcheck.judging.marks import total

Status = Literal[
    "graded", "nothing to grade", "to mark", "held", "excused", "missing", "to grade", "staff fault"
]


class RubricItem(NamedTuple):
    id: int  # never used again within its question
    text: str
    points: float


@dataclass(frozen=True)
class Scheme:
    """What the reports say of the assignment."""

    course: str
    name: str
    title: str
    module: str
    automatic: dict[str, float]  # exercise -> points
    written: dict[str, float]
    synthetic: bool = False  # the students are made up
    rubrics: dict[str, tuple[RubricItem, ...]] = field(default_factory=dict)  # once they are in use

    @classmethod
    def of(cls, course: str, assignment: Assignment, synthetic: bool = False) -> "Scheme":
        points = {each.name: each.points for each in assignment.exercises}
        written = {e.name: points.pop(e.name) for e in assignment.exercises if e.kind == "written"}
        names = (course, assignment.name, assignment.title, assignment.module)
        return cls(*names, points, written, synthetic)

    @cached_property
    def points(self) -> dict[str, float]:
        return self.automatic | {name: worth for name, worth in self.written.items() if worth}

    @cached_property
    def max_score(self) -> float:
        return total(self.points.values())

    def rubric_points(self, question: str, items: tuple[int, ...]) -> float | None:
        """What these items add up to, kept between 0 and the question's worth."""
        given = [each.points for each in self.rubrics.get(question, ()) if each.id in items]
        return max(0.0, min(total(given), self.written.get(question, 0))) if given else None


@dataclass(frozen=True, slots=True)
class StudentRecord:
    id: str  # the `student` column of grades.csv, and the folder under students/
    person: Person
    login: str = ""
    group: str = ""
    listed: bool = False  # a roster or a gradebook has them


class Cause(NamedTuple):
    """Why an exercise failed. Students with the same one misunderstood the same thing."""

    exercise: str
    name: str  # the catalogue's name for it, or else its kind: "formula" or "observed"
    misunderstanding: str


@dataclass(slots=True)
class Standing:
    """Kept for every student at once, so it holds no feedback, answers or code.

    score = raw_score - penalty + adjustment, and at least 0.
    """

    student: StudentRecord
    status: Status
    attempt: int | None = None  # the id of the one that counts
    submitted_at: datetime | None = None
    points: dict[str, float] = field(default_factory=dict)  # lacks what has no mark
    by_hand: dict[str, float] = field(default_factory=dict)  # those of the points that staff set
    by_tests: dict[str, float] = field(default_factory=dict)  # what the tests gave
    override: float | None = None  # Gradescope's, in place of the tests' points and the penalty
    raw_score: float | None = None
    late: Penalty | None = None
    penalty: float = 0
    adjustment: float = 0
    score: float | None = None  # None where there is nothing to base it on: that is not a zero
    comment: str = ""
    remarks: dict[str, str] = field(default_factory=dict)  # exercise -> staff's comment on it
    rubric_items: dict[str, tuple[int, ...]] = field(default_factory=dict)  # question -> ids
    slip_days_left: int | None = None  # after this assignment; None if the course has none
    causes: tuple[Cause, ...] = ()
    wrong_choices: dict[str, str] = field(default_factory=dict)  # question -> letters
    concerns: tuple[Concern, ...] = ()  # those that are not settled

    @property
    def holds(self) -> list[Concern]:
        return [concern for concern in self.concerns if concern.kind.holds]

    @property
    def is_final(self) -> bool:
        """Whether the score may go to a gradebook."""
        return self.score is not None and not self.holds

    @property
    def problem(self) -> str:
        return self.concerns[0].detail if self.concerns else ""

    def overridden(self, scheme: Scheme) -> list[str]:
        """The exercises whose score is not the tests', or "score" if Gradescope's replaces all."""
        if self.override is not None:
            return ["score"]
        return [name for name in self.by_hand if name in scheme.automatic]

    def failed(self, scheme: Scheme) -> list[str]:
        return [name for name, full in scheme.automatic.items() if self.points.get(name, 0) < full]


class Move(NamedTuple):
    student: str
    before: float | None
    after: float | None
