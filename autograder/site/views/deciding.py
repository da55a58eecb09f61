"""Making decisions, undoing them, and the record of both."""

import msgspec
from flask import Blueprint, request
from werkzeug import Response

from autograder.classroom.decisions import WHOLE_CLASS, Decision, Match, Signature, Withdraw
from autograder.classroom.store import now
from autograder.course.deadlines import counted
from autograder.errors import InputError
from autograder.site import forms
from autograder.site.views.common import (
    IN_ASSIGNMENT,
    StaffPage,
    back,
    decide,
    marker,
    opened,
    render,
)

blueprint = Blueprint("deciding", __name__, url_prefix=IN_ASSIGNMENT)


@blueprint.post("/decide")
def make() -> Response:
    changes = forms.changes(opened().folder)
    is_general = isinstance(changes[0], Match | Withdraw)
    attempts: dict[str, int | None] = {WHOLE_CLASS: None} if is_general else _students()
    made = decide(attempts, changes, forms.text("why"))
    whom = counted(len(attempts), "student") if len(attempts) != 1 else made[0].student
    return back(f"Saved for {whom or 'the class'}: {' and '.join(map(str, changes))}.", made)


@blueprint.post("/undo")
def undo() -> Response:
    first, _, last = forms.text("decisions").partition("-")
    numbers = range(forms.whole_number(first), forms.whole_number(last or first) + 1)
    folder = opened().folder
    with folder.store.transaction():
        standing = [each for each in folder.decisions() if each.id in numbers and not each.undone]
        if not standing:
            raise InputError("That has been undone already.")
        signature = Signature(marker(), now())
        for each in reversed(standing):
            folder.store.undo(each.id, signature)
    return back("Undone.")


@blueprint.get("/history")
def history() -> str:
    runs: list[list[Decision]] = []
    for each in sorted(opened().folder.decisions(), key=lambda each: each.id):
        if runs and _were_made_together(runs[-1][-1], each):
            runs[-1].append(each)
        else:
            runs.append([each])
    return render("history.html", page=StaffPage(runs[::-1], 50))


def _were_made_together(first: Decision, second: Decision) -> bool:
    """What was decided for a whole group at once is shown, and undone, as one."""
    return first.made == second.made and first.undone == second.undone


def _students() -> dict[str, int | None]:
    try:
        return msgspec.json.decode(request.form["students"], type=dict[str, int | None])
    except msgspec.MsgspecError:
        raise InputError("This form names no student. Reload the page.") from None
