"""grades.csv: one row for each student."""

from collections.abc import Iterator

from autograder.report.overview import Overview
from rlcheck.judging.marks import show_points


def cell(points: float | None) -> str:
    return "" if points is None else show_points(points)


def grade_rows(overview: Overview) -> Iterator[list[str]]:
    outline = overview.outline
    exercises = list(outline.points)
    yield [
        *("student", "score", "max_score", "status", "raw_score", "penalty", "adjustment"),
        *exercises,
        *("name", "email", "sid", "group", "submitted_at", "days_late", "comment"),
    ]
    for each in overview.standings:
        student, person = each.student, each.student.person
        yield [
            *(student.id, cell(each.score), cell(outline.max_score), each.status),
            *(cell(each.raw_score), cell(each.penalty), cell(each.adjustment)),
            *(cell(each.points.get(name)) for name in exercises),
            *(person.name, person.email, person.sid, student.group),
            student.submitted_at.isoformat() if student.submitted_at else "",
            str(student.penalty.days) if student.penalty else "",
            student.manual.comment,
        ]
