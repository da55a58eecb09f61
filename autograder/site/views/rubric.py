"""Editing a rubric."""

from flask import Blueprint, abort, request
from werkzeug import Response

from autograder.classroom.store import now
from autograder.errors import InputError
from autograder.report.standing import RubricItem
from autograder.site import forms, rubrics
from autograder.site.rubrics import MOST_ITEMS, Edit, Rubric
from autograder.site.views.common import IN_ASSIGNMENT, back, marker, opened
from rlcheck.judging.marks import show_points

blueprint = Blueprint("rubric", __name__, url_prefix=IN_ASSIGNMENT)


def rubric_of(question: str) -> Rubric:
    """Until it is used or edited, it follows the assignment's rubric.md."""
    scheme = opened().folder.scheme
    if question in scheme.rubrics:
        return scheme.rubrics[question]
    return rubrics.suggested(opened().questions.rubric(question), scheme.written[question])


@blueprint.post("/rubrics/<question>")
def edit(question: str) -> Response:
    folder = opened().folder
    if not folder.scheme.written.get(question):
        abort(404, "There is no such question, or it is worth no points.")
    with folder.store.transaction():
        before, edits = rubric_of(question), rubrics.edits(folder.store, question)
        if forms.text("edits") != str(len(edits)):
            abort(410, "Someone has just changed the rubric, so nothing was saved. Reload it.")
        after = edits[-1].before if edits and "undo" in request.form else _typed(question, before)
        if after != before:
            rubrics.save(folder.store, question, Edit(before, after, marker(), now()))
    return back("Saved the rubric. Every mark that uses it has followed.")


def _typed(question: str, before: Rubric) -> Rubric:
    """An item whose words were deleted is removed."""
    folder, items = opened().folder, []
    worth = folder.scheme.written[question]
    fields = {str(each.id): each.id for each in before}
    for field, number in (
        fields | {"new": rubrics.unused_id(folder.store, question, before)}
    ).items():
        if text := " ".join(forms.text(f"text-{field}").split()):
            if not forms.text(f"points-{field}"):
                raise InputError(f'Give the points for "{text[:60]}". They may be 0.')
            items.append(RubricItem(number, text, forms.number(forms.text(f"points-{field}"))))
    if not 0 < len(items) <= MOST_ITEMS:
        raise InputError(f"A rubric has from 1 to {MOST_ITEMS} items.")
    if any(abs(each.points) > worth for each in items):
        raise InputError(f"No item can count for more than the question's {show_points(worth)}.")
    return tuple(items)
