"""What Gradescope's `run_autograder` runs: python -m autograder.gradescope ROOT ASSIGNMENT."""

import sys
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.course.course import Course, open_course
from autograder.course.deadlines import Penalty
from autograder.errors import STAFF_FAULT_STATUS
from autograder.grade.single import faulty, grade_path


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


def late_penalty(course: Course, name: str, metadata_file: Path) -> Penalty | None:
    """By the time of handing in, never the clock: a regrade runs later."""
    if not course.late.percent_per_day:
        return None
    metadata = msgspec.json.decode(metadata_file.read_bytes(), type=_Metadata)
    users = metadata.users
    identities = [str(each) for user in users for each in (user.email, user.sid, user.name) if each]
    own_dates = [u.assignment.due_date for u in users if u.assignment and u.assignment.due_date]
    due = metadata.assignment.due_date if metadata.assignment else None
    return course.late.penalty(
        name, identities, metadata.created_at, due, max(own_dates, default=None)
    )


def main(root: Path, name: str) -> int:
    try:
        course = open_course(root / "source" / "course")
        penalty = late_penalty(course, name, root / "submission_metadata.json")
        result = grade_path(course, name, root / "submission", root / "results", "auto")
    except Exception as error:
        result, penalty = faulty(name, error), None

    # This imports NumPy, which would have held up the sandbox's start.
    from autograder.report.results_json import write_results

    write_results(root / "results", result, penalty)
    if result.fault:
        print(f"Fault in the course or the grader: {result.fault}", file=sys.stderr)
    return STAFF_FAULT_STATUS if result.fault else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
