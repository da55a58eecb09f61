"""The first page: what is left to do in the whole term."""

from typing import NamedTuple

from flask import Blueprint, session
from werkzeug import Response

from autograder.classroom.slip_days import term_order
from autograder.errors import InputError
from autograder.report.overview import Overview
from autograder.site import forms
from autograder.site.views.assignment import Chore, chores
from autograder.site.views.common import back, render, site

blueprint = Blueprint("term", __name__)


class AssignmentRow(NamedTuple):
    name: str
    title: str = ""
    overview: Overview | None = None
    chores: tuple[Chore, ...] = ()
    error: str = ""


@blueprint.get("/")
def page() -> str:
    return render("term.html", rows=list(map(_row, term_order(site().classes.course))))


@blueprint.post("/name")
def set_name() -> Response:
    session["name"] = " ".join(forms.text("name").split())[:60]
    return back()


def _row(name: str) -> AssignmentRow:
    classes = site().classes
    try:
        if found := classes.get(name):
            return AssignmentRow(
                name, found.folder.assignment.title, found.overview(), chores(found)
            )
        return AssignmentRow(name, classes.course.assignment(name).title)
    except InputError as error:  # one broken assignment must not hide the others
        return AssignmentRow(name, error=str(error))
