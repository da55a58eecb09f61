"""The list of students, and each one's page."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, abort, request
from werkzeug import Response

from autograder.classroom.decisions import in_force
from autograder.report import pages
from autograder.report.concerns import Concern, Kind
from autograder.report.listing import CodeListing
from autograder.report.search import names_text, search, search_text
from autograder.report.standing import Standing
from autograder.site.figures import gallery_of
from autograder.site.views.attention import entries
from autograder.site.views.common import (
    IN_ASSIGNMENT,
    StaffPage,
    opened,
    render,
    result_of,
    standing_of,
)

blueprint = Blueprint("students", __name__, url_prefix=IN_ASSIGNMENT)


@blueprint.get("/students")
def table() -> str:
    order = request.args.get("sort", "Student")
    found = search(request.args.get("find", ""), opened().folder.standings(), search_text)
    found.sort(key=_sort_key(order.removeprefix("-")), reverse=order.startswith("-"))
    return render("students.html", page=StaffPage(found, 100), order=order)


@blueprint.get("/students/<student>")
def page(student: str) -> str:
    folder, standing = opened().folder, standing_of(student)
    with folder.ledger() as ledger:
        attempts, summaries = ledger.facts.attempts(student), ledger.facts.summaries
        authors = ledger.facts.enrolment.authors.get(standing.attempt or 0, [])
        team = [ledger.standing(each) for each in authors]
    shown, asked = standing, request.args.get("attempt", standing.attempt, int)
    if asked != standing.attempt:
        if all(each.id != asked for each in attempts):
            abort(404, "This student has no such attempt.")
        summary = summaries.get(asked or 0)
        shown = Standing(
            standing.student, "graded", asked, points=summary.points if summary else {}
        )
    result, history = result_of(shown), folder.decisions(student)

    def is_theirs(concern: Concern) -> bool:
        is_twin = concern.kind is Kind.NEAR_COPY and student in concern.others
        return concern.who == student or is_twin

    return render(
        "student.html",
        standing=standing,
        shown=shown,
        result=result,
        listing=CodeListing(result),
        gallery=gallery_of(folder, shown.attempt),
        attempts=attempts,
        summaries=summaries,
        team=team,
        history=history,
        in_force=in_force(history),
        entries=entries(filter(is_theirs, opened().overview().concerns)),
    )


@blueprint.get("/students/<student>/feedback")
def feedback(student: str) -> Response:
    found, standing = opened(), standing_of(student)
    scheme = found.folder.scheme
    return Response(
        pages.feedback_page(scheme, found.questions, standing, result_of(standing)),
        mimetype="text/html",
    )


def _sort_key(column: str) -> Callable[[Standing], Any]:
    keys: dict[str, Callable[[Standing], Any]] = {
        "Student": lambda each: names_text(each.student),
        "Status": lambda each: each.status,
        "Score": lambda each: -1 if each.score is None else each.score,
        "Penalty": lambda each: each.penalty,
        "Adjustment": lambda each: each.adjustment,
    }
    return keys.get(column, lambda each: each.points.get(column, -1))
