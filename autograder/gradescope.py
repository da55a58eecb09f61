"""What Gradescope's `run_autograder` runs: python -m autograder.gradescope ROOT ASSIGNMENT."""

import sys
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.course.course import Course, open_course
from autograder.course.deadlines import GradescopeDates
from autograder.errors import STAFF_FAULT_STATUS
from autograder.grade.single import faulty, grade_path
from autograder.startup import collect_garbage_seldom


class _Dates(Struct):
    due_date: datetime | None = None


class _User(Struct):
    name: str | None = None
    email: str | None = None
    sid: str | int | None = None
    assignment: _Dates | None = None  # this student's own dates


class _Metadata(Struct):
    created_at: datetime | None = None
    assignment: _Dates | None = None
    users: list[_User] = []

    def dates(self) -> GradescopeDates:
        own = [u.assignment.due_date for u in self.users if u.assignment and u.assignment.due_date]
        due = self.assignment.due_date if self.assignment else None
        return GradescopeDates(due, max(own, default=None))

    def identities(self) -> list[str]:
        return [str(each) for u in self.users for each in (u.email, u.sid, u.name) if each]


def _read_metadata(path: Path, course: Course) -> _Metadata:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Metadata)
    except (OSError, msgspec.DecodeError):
        if course.late.percent_per_day:
            raise
        return _Metadata()  # Gradescope may change this file, and no grade depends on it


def main(root: Path, name: str) -> int:
    penalty = dates = None
    try:
        course = open_course(root / "source" / "course")
        metadata = _read_metadata(root / "submission_metadata.json", course)
        dates = metadata.dates()
        # By the time of handing in, never the clock: a regrade runs later.
        penalty = course.late.penalty(
            name, metadata.identities(), metadata.created_at, dates.due, dates.extended_to
        )
        result = grade_path(course, name, root / "submission", root / "results", "auto")
    except Exception as error:
        result = faulty(name, error)

    # This imports NumPy, which would have held up the sandbox's start.
    from autograder.report.results_json import to_gradescope, write_results

    write_results(root / "results", to_gradescope(result, penalty, dates))
    if result.held:  # Gradescope shows this output to staff alone
        print(f"Staff should check this grade: {result.held}", file=sys.stderr)
    if result.fault:
        print(f"Fault in the course or the grader: {result.fault}", file=sys.stderr)
    if result.held:  # Gradescope shows this stream only to staff
        print(f"This score is not final. {result.held}", file=sys.stderr)
    return STAFF_FAULT_STATUS if result.fault else 0


if __name__ == "__main__":
    collect_garbage_seldom()
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
