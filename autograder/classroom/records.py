"""What a class folder stores, besides decisions and the files themselves."""

import re
import zlib
from datetime import datetime

from msgspec import Struct

from autograder.grade.result import Result
from autograder.intake.people import Person
from autograder.intake.roster import Member
from autograder.intake.spreadsheets import Spreadsheet
from autograder.intake.times import Timing
from autograder.report.standing import Cause
from rlcheck.judging.marks import Mark, total

# In place of the fingerprint of our tests, for a result that was not worked out here.
IMPORTED = "imported"
CARRIED_OVER = "format 1"  # in place of the layout, for an attempt whose files were not kept


class Attempt(Struct, frozen=True, omit_defaults=True):
    id: int
    source: str  # the name that downloads file it under, made safe as a folder's name
    layout: str  # that of its download
    people: tuple[Person, ...]
    group: str
    digest: str  # of its files
    added_at: datetime
    timing: Timing = Timing()
    unreadable: str = ""  # why it has no files
    override: float | None = None  # a score that was changed by hand on Gradescope
    percent_taken: float | None = None  # the late penalty that Gradescope gave
    changed_at: datetime | None = None  # Moodle's time, if it is later than these files
    came_again: bool = False  # a later download held it, though there was a newer attempt


class DownloadRecord(Struct, frozen=True):
    id: int
    name: str  # its path, as seen from the class folder
    added_at: datetime
    attempts: list[int]
    stray_files: list[str]


class Summary(Struct, frozen=True, omit_defaults=True):
    """The part of a `Result` that a standing needs."""

    tests: str  # the fingerprint of those that gave it, or IMPORTED
    points: dict[str, float] = {}
    worth: dict[str, float] = {}
    answers: dict[str, int] = {}  # a checksum of each written answer that was found
    causes: tuple[Cause, ...] = ()
    wrong_choices: dict[str, str] = {}
    has_work: bool = False
    notes: str = ""
    fault: str = ""
    held: str = ""
    rose_at: datetime | None = None  # when a regrade last raised its score

    @property
    def earns_points(self) -> bool:
        return any(self.points.values())

    @classmethod
    def of(cls, result: Result, tests: str) -> "Summary":
        names = dict.fromkeys(mark.exercise for mark in result.marks)
        marks = {name: [mark for mark in result.marks if mark.exercise == name] for name in names}
        points = {name: total(mark.score for mark in marks[name]) for name in names}
        answers = {name: text.split() for name, text in result.written.items() if text}
        return cls(
            tests,
            points,
            {name: total(mark.max_score for mark in marks[name]) for name in names},
            {name: zlib.crc32(ascii(words).encode()) for name, words in answers.items()},
            tuple(filter(None, map(_cause, marks.values()))),
            {m.exercise: m.choice for m in result.marks if m.choice and m.status == "failed"},
            result.graded_file is not None,
            "" if result.graded_file and any(points.values()) else " ".join(result.notes)[:1000],
            (result.fault or "")[-1000:],
            result.held or "",
        )


def _cause(marks: list[Mark]) -> Cause | None:
    """One for each exercise, so that a class's causes add up to its failures."""
    for mark in marks:
        if mark.mistake:
            return Cause(mark.exercise, mark.mistake, mark.misunderstanding or "")
    found = [
        Cause(each.exercise, each.diagnosis.kind, _first_sentence(each.diagnosis.text))
        for each in marks
        if each.diagnosis
    ]
    return min(found, key=lambda cause: cause.name == "observed", default=None)


def _first_sentence(diagnosis: str) -> str:
    """It names the cause. The rest has numbers, which differ from student to student."""
    paragraph = " ".join(diagnosis.partition("\n\n")[0].split())
    return re.split(r"(?<=[.?!]) ", paragraph)[0]


def fault(assignment: str, why: str) -> Result:
    return Result(assignment, "", None, [], fault=why)


class Listing(Struct, frozen=True):
    """Someone whom a roster or a gradebook has listed. Their id never changes."""

    id: str
    member: Member
    current: bool = True  # the latest lists still have them


class StoredGradebook(Struct, frozen=True):
    sheet: Spreadsheet
    canvas: bool  # or else Moodle
    column: int  # where the grades go
    maximum: float | None


class CanvasLink(Struct, frozen=True):
    url: str  # of the assignment's page
    charges_lateness: bool


class State(Struct, frozen=True, omit_defaults=True):
    """Paths are as seen from the class folder, so that a copy of the course reads its own files."""

    synthetic: bool = False
    roster_file: str = ""
    gradebook_file: str = ""
    column: str = ""
    marks_files: tuple[str, ...] = ()
    gone_files: tuple[str, ...] = ()
    canvas: CanvasLink | None = None
    tests: str = ""  # a result from any others is out of date
    regrades: int = 0  # once there has been one, an export's own results are no longer used
    regrade_unfinished: bool = False
