"""grades.csv: one row for each student."""

from collections.abc import Iterator

from autograder.report.overview import Overview
from rlcheck.judging.marks import show_points


def cell(points: float | None) -> str:
    return "" if points is None else show_points(points)


def grade_rows(overview: Overview) -> Iterator[list[str]]:
    scheme = overview.scheme
    exercises = list(scheme.points)
    yield [
        *("student", "score", "max_score", "status", "raw_score", "penalty", "adjustment"),
        *exercises,
        *("name", "email", "sid", "group", "submitted_at", "days_late", "comment"),
        *("slip_days_spent", "overridden", "held_back"),
    ]
    for each in overview.standings:
        student, person = each.student, each.student.person
        yield [
            *(student.id, cell(each.score), cell(scheme.max_score), each.status),
            *(cell(each.raw_score), cell(each.penalty), cell(each.adjustment)),
            *(cell(each.points.get(name)) for name in exercises),
            *(person.name, person.email, person.sid, student.group),
            each.submitted_at.isoformat() if each.submitted_at else "",
            str(each.late.days) if each.late else "",
            each.comment,
            str(each.late.slip_days) if each.late and each.late.slip_days else "",
            ", ".join(each.overridden(scheme)),
            "; ".join(concern.kind.title for concern in each.holds),
        ]
