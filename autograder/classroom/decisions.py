"""What staff can decide about a student. Of two decisions in one slot, the later counts."""

from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from autograder.course.deadlines import counted
from autograder.course.settings import suggest
from autograder.errors import InputError
from autograder.report.concerns import Concern
from autograder.report.standing import Scheme
from rlcheck.judging.marks import show_points

WHOLE_CLASS = ""  # in place of a student


class _Change(Struct, frozen=True, tag=True):
    """The name of each subclass, and of its fields, is part of the stored format."""

    @property
    def slot(self) -> str:
        return type(self).__name__


class SetScore(_Change, frozen=True):
    """The mark for a written answer, or a score in place of the one that the tests give."""

    exercise: str
    points: float
    items: tuple[int, ...] = ()  # of the rubric. If there are any, the points follow theirs

    @property
    def slot(self) -> str:
        return f"SetScore {self.exercise}"

    def points_now(self, scheme: Scheme) -> float | None:
        """None if all its items have been removed from the rubric, so that it is no mark."""
        return scheme.rubric_points(self.exercise, self.items) if self.items else self.points

    def __str__(self) -> str:
        how = " by the rubric" if self.items else ""
        return f"{show_points(self.points)} for {self.exercise}{how}"


class Remark(_Change, frozen=True):
    """A comment on one exercise, which the student reads beside it."""

    exercise: str
    text: str

    @property
    def slot(self) -> str:
        return f"Remark {self.exercise}"

    def __str__(self) -> str:
        return f'the comment "{self.text}" on {self.exercise}'


class Adjust(_Change, frozen=True):
    amount: float
    in_percent: bool = False  # of the raw score

    def __str__(self) -> str:
        return f"an adjustment of {show_points(self.amount)}{'%' if self.in_percent else ''}"


class Comment(_Change, frozen=True):
    text: str

    def __str__(self) -> str:
        return f'the comment "{self.text}"'


class Excuse(_Change, frozen=True):
    excused: bool = True

    def __str__(self) -> str:
        return "excused" if self.excused else "not excused"


class Extend(_Change, frozen=True):
    until: datetime  # with a time zone

    def __str__(self) -> str:
        return f"an extension until {self.until.isoformat(' ', 'minutes')}"


class SetLateness(_Change, frozen=True):
    """Either the days late, or the time of handing in, in place of what the LMS says."""

    days: int | None = None
    submitted_at: datetime | None = None  # with a time zone

    def __str__(self) -> str:
        if self.submitted_at:
            return f"handed in at {self.submitted_at.isoformat(' ', 'minutes')}"
        return f"{counted(self.days or 0, 'day')} late"


class ChooseAttempt(_Change, frozen=True):
    attempt: int

    def __str__(self) -> str:
        return f"attempt {self.attempt} counts"


class Match(_Change, frozen=True):
    """Whose work it is that downloads file under `source`, which is an `Attempt.source`."""

    source: str
    students: tuple[str, ...]

    @property
    def slot(self) -> str:
        return f"Match {self.source}"

    def __str__(self) -> str:
        return f"{self.source} is the work of {' and '.join(self.students)}"


class Withdraw(_Change, frozen=True):
    """Leave out a download that was added by mistake."""

    download: int

    @property
    def slot(self) -> str:
        return f"Withdraw {self.download}"

    def __str__(self) -> str:
        return f"download {self.download} is left out"


class Accept(_Change, frozen=True):
    """Settles a concern and changes nothing. It comes back if its facts change."""

    kind: str
    who: str
    detail: str
    attempt: int | None

    @classmethod
    def of(cls, concern: Concern) -> "Accept":
        return cls(concern.kind.slug, concern.who, concern.detail, concern.attempt)

    @property
    def slot(self) -> str:
        return f"Accept {self.kind} {self.attempt} {self.detail} {'' if self.attempt else self.who}"

    def __str__(self) -> str:
        return f"accepted {self.kind}{self.detail and f' ({self.detail})'}"


Change = (
    SetScore
    | Remark
    | Adjust
    | Comment
    | Excuse
    | Extend
    | SetLateness
    | ChooseAttempt
    | Match
    | Withdraw
    | Accept
)


class Signature(NamedTuple):
    by: str
    at: datetime
    why: str = ""

    def __str__(self) -> str:
        return f"by {self.by} at {self.at:%Y-%m-%d %H:%M} UTC{self.why and f' ({self.why})'}"


class Decision(NamedTuple):
    id: int
    student: str  # their id at the time, or WHOLE_CLASS
    change: Change
    attempt: int | None  # the one that counted at the time
    file: str  # the marks file that it was read from, if any
    made: Signature
    undone: Signature | None


def in_force(decisions: list[Decision]) -> dict[str, Decision]:
    """By slot, from decisions that are in the order in which they were made."""
    return {each.change.slot: each for each in decisions if not each.undone}


def check(change: Change, scheme: Scheme) -> None:
    """Raises InputError for a change that cannot be meant."""
    worth = scheme.automatic | scheme.written
    match change:
        case SetScore(name, _) | Remark(name, _) if name not in worth:
            raise InputError(f"{scheme.name} has no exercise {name}. {suggest(name, list(worth))}")
        case SetScore(name, points) if not 0 <= points <= worth[name]:
            raise InputError(
                f"This gives {show_points(points)} for {name}, which is worth "
                f"{show_points(worth[name])}. Change the mark, or the points in assignment.toml, "
                "or give an adjustment."
            )
        case Adjust(amount, percent) if not abs(amount) <= (100 if percent else scheme.max_score):
            raise InputError(
                f"There cannot be {change}: it is more than the "
                f"{show_points(scheme.max_score)} points that the assignment is worth."
            )
        case SetLateness(days, time) if (days is None) == (time is None) or (days or 0) < 0:
            raise InputError("Give either the days late, from 0 up, or the time of handing in.")
        case Extend(time) | SetLateness(_, time) if time and not time.tzinfo:
            raise InputError(f"{time} has no time zone.")
