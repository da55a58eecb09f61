"""What every page needs: the site's state, the current class, and ways to answer a form."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from flask import abort, current_app, flash, g, redirect, request, session, url_for
from werkzeug import Response
from werkzeug.exceptions import Conflict

from autograder.classroom.decisions import Change, Decision, in_force
from autograder.classroom.folder import ClassFolder, user_name
from autograder.classroom.store import now
from autograder.grade.result import Result
from autograder.report.pages import showable
from autograder.report.standing import Standing
from autograder.site import forms
from autograder.site.classes import Classes, OpenClass
from autograder.site.jobs import Jobs

T = TypeVar("T")
IN_ASSIGNMENT = "/assignments/<assignment>"


@dataclass(frozen=True)
class Site:
    classes: Classes
    jobs: Jobs


def site() -> Site:
    found: Site = current_app.extensions["rlcourse"]
    return found


def opened() -> OpenClass:
    """The class that the address names."""
    found: OpenClass = g.opened or abort(redirect(url_for("assignment.page")))
    return found


def standing_of(student: str) -> Standing:
    try:
        return opened().folder.standing(student)
    except KeyError:
        abort(404, "There is no such student. Their work may have been matched to someone else.")


def result_of(standing: Standing) -> Result:
    return opened().folder.result(standing.attempt or 0) or Result(opened().name, "", None, [])


def marker() -> str:
    return str(session.get("name") or user_name())


def render(template: str, **values: object) -> str:
    course, jobs = site().classes.course, site().jobs
    shared = {"course": course, "jobs": jobs, "is_grading": g.is_grading, "marker": marker()}
    if g.opened:
        shared |= {"scheme": opened().folder.scheme, "questions": opened().questions}
    return showable(current_app.jinja_env.get_template(template).render(shared | values))


def back(message: str = "", made: Sequence[Decision] = ()) -> Response:
    """To the page that held the form, with a way to undo what it did."""
    if message:
        flash(message[:300], f"{made[0].id}-{made[-1].id}" if made else "")
    address = request.form.get("back", "")
    return redirect(
        address if address.startswith(f"{request.script_root}/") else url_for("term.page"), 303
    )


def decide(
    attempts: dict[str, int | None], changes: Iterable[Change], why: str = ""
) -> list[Decision]:
    """For all of these students or for none. `attempts` are those that the page showed."""
    folder, changes = opened().folder, list(changes)
    with folder.store.transaction():
        refuse_if_changed(folder, attempts, {each.slot for each in changes})
        signature = marker(), why, now()
        return [folder.decide(who, each, *signature) for who in attempts for each in changes]


def refuse_if_changed(
    folder: ClassFolder, attempts: dict[str, int | None], slots: Collection[str]
) -> None:
    """Nobody overwrites a decision, or judges work, that their page did not show."""
    for student, attempt in attempts.items():
        if student and standing_of(student).attempt != attempt:
            abort(
                410, "Other work counts now than this page shows, so nothing was saved. Reload it."
            )
    for each in reversed(folder.store.decisions(forms.whole_number(forms.text("seen")))):
        if each.student in attempts and each.change.slot in slots:
            counts = in_force(folder.decisions(each.student)).get(each.change.slot)
            raise Conflict(
                f"Nothing was saved: {(each.undone or each.made).by} changed this just now, "
                f"to {counts.change if counts else 'nothing'}. Do it again to replace that."
            )


class StaffPage(Generic[T]):
    """The part of a long list that the address asks for."""

    def __init__(self, every: Sequence[T], size: int) -> None:
        self.total, self.count = len(every), max(1, math.ceil(len(every) / size))
        self.number = min(max(1, request.args.get("page", 1, int)), self.count)
        self.start = (self.number - 1) * size
        self.rows = every[self.start : self.start + size]
