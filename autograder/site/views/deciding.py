"""Making decisions, undoing them, and the record of both."""

from itertools import groupby

import msgspec
from flask import Blueprint, request
from werkzeug import Response

from autograder.classroom.decisions import WHOLE_CLASS, Accept, Decision, Match, Withdraw
from autograder.course.deadlines import counted
from autograder.errors import InputError
from autograder.site import forms
from autograder.site.views.common import IN_ASSIGNMENT, Page, back, decide, marker, opened, render

blueprint = Blueprint("deciding", __name__, url_prefix=IN_ASSIGNMENT)


@blueprint.post("/decide")
def make() -> Response:
    changes = forms.changes(opened().folder)
    is_general = isinstance(changes[0], Match | Withdraw)
    attempts: dict[str, int | None] = {WHOLE_CLASS: None} if is_general else _students()
    made = decide(attempts, changes, forms.text("why"))
    whom = f" for {counted(len(attempts), 'student')}" if len(attempts) > 1 else ""
    return back(f"Saved{whom}: {' and '.join(map(str, changes))}.", made)


@blueprint.post("/undo")
def undo() -> Response:
    first, _, last = forms.text("decisions").partition("-")
    numbers = range(forms.whole_number(first), forms.whole_number(last or first) + 1)
    folder = opened().folder
    with folder.store.transaction():
        standing = [each for each in folder.decisions() if each.id in numbers and not each.undone]
        if not standing:
            raise InputError("That has been undone already.")
        for each in reversed(standing):
            folder.undo(each.id, marker())
    return back("Undone.")


@blueprint.get("/history")
def history() -> str:
    every = sorted(opened().folder.decisions(), key=lambda each: each.id)
    runs = [list(run) for _, run in groupby(every, _likeness)]
    return render("history.html", page=Page(runs[::-1], 50))


def _likeness(decision: Decision) -> object:
    """What was decided for a whole group at once is shown, and undone, as one."""
    change, made = decision.change, decision.made
    what = change.kind if isinstance(change, Accept) else change
    return what, made.by, made.why or decision.id, decision.file, bool(decision.undone)


def _students() -> dict[str, int | None]:
    try:
        return msgspec.json.decode(request.form["students"], type=dict[str, int | None])
    except msgspec.MsgspecError:
        raise InputError("This form names no student. Reload the page.") from None
