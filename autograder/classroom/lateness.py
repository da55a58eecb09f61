"""The course's late policy, applied to what a download says."""

import math
from collections import defaultdict
from datetime import datetime

from autograder.classroom.exported import gradescope_dates, percent_taken_off
from autograder.classroom.students import ClassList
from autograder.course.deadlines import LatePolicy
from autograder.errors import InputError
from autograder.intake.downloads import Entry
from autograder.intake.people import Person
from autograder.intake.roster import Member
from autograder.report.standing import Concern, Student
from rlcheck.judging.marks import show_points


def apply_penalties(policy: LatePolicy, assignment: str, listing: ClassList) -> list[Concern]:
    concerns = []
    named: dict[str, dict[Person, str]] = defaultdict(dict)  # extension -> whom it fits
    for entry, students in [*listing.work, *((None, [each]) for each in listing.missing)]:
        identities = [name for student in students for name in _identities(student)]
        extensions = {}
        for student in students:
            for who, time in policy.extensions_for(assignment, _identities(student)).items():
                extensions[who], named[who][student.person] = time, student.id
        if entry is None:
            continue
        dates = gradescope_dates(entry)
        penalty = policy.penalty(
            assignment, identities, entry.submitted_at, dates.due, dates.extended_to
        )
        for student in students:
            student.penalty = penalty
        concerns += _doubts(entry, students[0], extensions)

    if assignment in policy.deadlines and not any(e.submitted_at for e, _ in listing.work):
        why = 'no times, so no penalty. Use an "adjustment" such as -10% in the marks file'
        concerns.append(Concern("Lateness is unknown", "this download", why))
    for who in policy.extensions.get(assignment, {}):
        if len(named[who]) > 1:
            raise InputError(
                f'course.toml: late.extensions.{assignment}: "{who}" could be '
                f"{' or '.join(named[who].values())}. Name the student by their email or ID."
            )
        if not named[who]:
            detail = "matches 0 students. Check course.toml, or give a --roster that has it"
            concerns.append(Concern("Extension in doubt", who, detail))
    return concerns


def _identities(student: Student) -> list[str]:
    last, _, first = student.person.name.partition(",")  # as Canvas writes it
    return [
        student.id,
        f"{first} {last}".strip(),
        *Member(student.person, student.login).identities,
    ]


def _doubts(entry: Entry, student: Student, extensions: dict[str, datetime]) -> list[Concern]:
    if student.late_flag and not entry.submitted_at:
        kind, detail = "Marked late, with no time", "no penalty is applied"
        if extensions:
            kind = "Marked late, but has an extension"
            detail = f"until {max(extensions.values()):%Y-%m-%d %H:%M %Z}"
        return [Concern(kind, student.id, detail)]
    taken = None if extensions else percent_taken_off(entry)
    percent = student.penalty.percent if student.penalty else 0
    if taken is None or math.isclose(taken, percent, abs_tol=1e-3):
        return []
    detail = (
        f"{show_points(percent)}% here and {show_points(taken)}% there. "
        "The late settings have changed since Gradescope graded it"
    )
    return [Concern("Late penalty differs from Gradescope's", student.id, detail)]
