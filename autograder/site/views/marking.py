"""Marking written answers, one question at a time."""

from itertools import islice

from flask import Blueprint, abort, flash, redirect, request, session, url_for
from werkzeug import Response

from autograder.classroom.decisions import Change, Decision, Remark, SetScore, in_force
from autograder.course.deadlines import counted
from autograder.errors import InputError
from autograder.site import forms, rubrics
from autograder.site.answers import Claims, WrittenAnswer, answers_to
from autograder.site.figures import gallery_of
from autograder.site.views.common import (
    IN_ASSIGNMENT,
    StaffPage,
    back,
    decide,
    marker,
    opened,
    refuse_if_changed,
    render,
    site,
)
from autograder.site.views.rubric import rubric_of

blueprint = Blueprint("marking", __name__, url_prefix=f"{IN_ASSIGNMENT}/marking")
DRAWN_AHEAD = 2  # answers, whose figures are drawn while this one is read


@blueprint.get("/")
def questions() -> str | Response:
    """Straight to the first question that has answers left to mark."""
    scheme = opened().folder.scheme
    if not scheme.written:
        return render("error.html", message="This assignment has no written questions.")
    worth_points = (name for name, worth in scheme.written.items() if worth)
    left = (name for name in worth_points if not all(each.is_marked for each in _answers(name)))
    return redirect(url_for(".question", question=next(left, next(iter(scheme.written)))))


@blueprint.get("/<question>")
def question(question: str) -> str:
    every, item = _answers(question), request.args.get("item", type=int)
    given = [each.authors[0].rubric_items.get(question, ()) for each in every]
    numbered = [(at + 1, each) for at, each in enumerate(every) if not item or item in given[at]]
    store, rubric = opened().folder.store, rubric_of(question)
    return render(
        "question.html",
        question=question,
        answers=every,
        marked=sum(each.is_marked for each in every),
        page=StaffPage(numbered, 50),
        item=item,
        rubric=rubric,
        uses={each.id: sum(each.id in items for items in given) for each in rubric},
        edits=rubrics.edits(store, question),
        taken=_claims(question).of_others(),
        written=store.written,
    )


@blueprint.get("/<question>/<int:attempt>")
def answer(question: str, attempt: int) -> str:
    every, folder, claims = _answers(question), opened().folder, _claims(question)
    at = _position(every, attempt)
    claims.take_first([attempt], marker())
    taken = claims.of_others()
    coming = (each for each in _unmarked_after(every, attempt) if each not in taken)
    galleries = [gallery_of(folder, each) for each in (attempt, *islice(coming, DRAWN_AHEAD))]
    site().jobs.draw(opened().name, [each.commission for each in galleries if each.commission])
    previous = request.args.get("after", every[at - 1].attempt, int)
    return render(
        "answer.html",
        question=question,
        answer=every[at],
        text=folder.store.written(attempt).get(question, ""),
        gallery=galleries[0],
        number=at + 1,
        total=len(every),
        marked=sum(each.is_marked for each in every),
        previous=previous,
        following=every[(at + 1) % len(every)].attempt,
        rubric=rubric_of(question),
        mark=_mark_of(every[at]),
        taken_by=taken.get(attempt),
    )


@blueprint.post("/<question>/next")
def next_unmarked(question: str) -> Response:
    after = request.form.get("after", type=int)
    with opened().folder.store.transaction():
        left = _unmarked_after(_answers(question), after)
        attempt = _claims(question).take_first(left, marker())
    if attempt:
        return redirect(url_for(".answer", question=question, attempt=attempt, after=after), 303)
    elsewhere = f"Other markers have the last {counted(len(left), 'answer')} open."
    flash(elsewhere if left else "Every answer to this question is marked.", "")
    return redirect(url_for(".question", question=question), 303)


@blueprint.post("/<question>/<int:attempt>")
def mark(question: str, attempt: int) -> Response:
    folder, pressed = opened().folder, request.form["do"]
    if pressed == "points" and not forms.text("points"):
        return back()
    with folder.store.transaction():
        every = _answers(question)
        found = every[_position(every, attempt)]
        attempts = {each.student.id: each.attempt for each in found.authors}
        change = None if pressed == "undo" else _change(found, pressed)
        if change:
            decide(attempts, [change])
            return back()
        slot = SetScore(question, 0).slot
        refuse_if_changed(folder, attempts, [slot])
        for student in attempts:
            marks = [e for e in folder.decisions(student) if e.change.slot == slot and not e.undone]
            # With its last item taken off, an answer is unmarked. That is not a zero.
            for each in marks[-1:] if pressed == "undo" else marks:
                folder.undo(each.id, marker())
    return back()


@blueprint.post("/names")
def toggle_names() -> Response:
    session["shows_names"] = not session.get("shows_names")
    return back()


def _change(answer: WrittenAnswer, pressed: str) -> Change | None:
    question, folder = answer.question, opened().folder
    if pressed == "remark":
        return Remark(question, forms.text("remark"))
    if not folder.scheme.written[question]:
        raise InputError("This question is worth no points, so it cannot be marked.")
    if pressed in ("none", "points"):
        return SetScore(question, forms.number(forms.text("points")) if pressed == "points" else 0)
    if pressed == "keep" and (kept := _mark_of(answer)):
        return kept.change
    rubric = rubric_of(question)
    if pressed == "all":
        chosen = {each.id for each in rubric if each.points > 0}
    elif (toggled := forms.whole_number(pressed)) in (each.id for each in rubric):
        chosen = {*answer.authors[0].rubric_items.get(question, ())} ^ {toggled}
    else:
        abort(409, "That item has just been removed from the rubric, so nothing was saved.")
    if not (items := tuple(each.id for each in rubric if each.id in chosen)):
        return None
    if question not in folder.scheme.rubrics:
        folder.store.put_rubric(question, rubric)
    return SetScore(question, folder.scheme.rubric_points(question, items) or 0, items)


def _mark_of(answer: WrittenAnswer) -> Decision | None:
    history = opened().folder.decisions(answer.authors[0].student.id)
    return in_force(history).get(SetScore(answer.question, 0).slot)


def _answers(question: str) -> list[WrittenAnswer]:
    if question not in opened().folder.scheme.written:
        abort(404, "There is no such written question.")
    return answers_to(opened().folder, question)


def _unmarked_after(answers: list[WrittenAnswer], attempt: int | None) -> list[int]:
    """Round the whole list, so that it ends with this one if that is unmarked."""
    start = next((at + 1 for at, each in enumerate(answers) if each.attempt == attempt), 0)
    return [each.attempt for each in answers[start:] + answers[:start] if not each.is_marked]


def _position(answers: list[WrittenAnswer], attempt: int) -> int:
    attempts = [each.attempt for each in answers]
    if attempt not in attempts:
        abort(410, "This answer no longer counts: newer work came in, or its author was excused.")
    return attempts.index(attempt)


def _claims(question: str) -> Claims:
    return Claims(opened().folder.store, question, session["browser"])
