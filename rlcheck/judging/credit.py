"""Turns verdicts into points. No score is decided anywhere else."""

from dataclasses import replace

from rlcheck.judging.checks import FormCheck, ValueCheck, letters
from rlcheck.judging.display import wrap
from rlcheck.judging.marks import Mark, share, total
from rlcheck.judging.open_ended import NumberFormCheck, as_number
from rlcheck.judging.verdicts import Verdict


def earned_weight(verdict: Verdict) -> int:
    """Changing an argument costs as much as failing an ordinary test."""
    passed = sum(attempt.test.weight for attempt in verdict.attempts if attempt.passed)
    return max(0, passed - bool(verdict.changed))


def mark_of(verdict: Verdict) -> Mark:
    """What the program earns by itself. A failure's feedback is still to be added."""
    exercise = verdict.exercise
    points = exercise.hidden_points if verdict.hidden else exercise.public_points
    tests = [(attempt.test.title, attempt.passed) for attempt in verdict.attempts]
    mark = Mark(exercise.name, verdict.hidden, points, points, "passed", tests)
    if exercise.kind == "question" and verdict.answers:
        check, reply, _ = verdict.answers[0]
        if isinstance(check, FormCheck | ValueCheck):
            mark.choice = letters(reply.value)[:26] or None
        elif isinstance(check, NumberFormCheck) and verdict.passed:
            mark.choice = f"{as_number(reply.value):.6g}"
    if verdict.passed:
        return mark
    if verdict.changed:
        tests.append((f"Leaves {_listed(verdict.changed)} unchanged", False))
    weights = sum(attempt.test.weight for attempt in verdict.attempts)
    mark.score = share(points, earned_weight(verdict), weights)
    mark.status = "not started" if verdict.absence == "not started" else "failed"
    return mark


def public_mark(verdict: Verdict) -> Mark:
    """What a student sees at once. If the exercise waits, its points go to the hidden mark."""
    mark = mark_of(verdict)
    if not verdict.waits:
        return mark
    helpers = _listed(verdict.failed_helpers)
    why = f"It waits for {helpers}, on which it builds. A mistake there costs it nothing."
    return replace(mark, score=0.0, max_score=0.0, status="waiting", feedback=wrap(why))


def rejudged_mark(shown: Mark, public: Verdict, hidden: Verdict, lent: list[str]) -> Mark:
    """The hidden mark of an exercise that was judged again, with the model's `lent` helpers.

    It holds all that the second run adds to the public mark that was `shown`. That one cannot
    change, because students see it early, and it would tell them about the model's code.
    """
    marks = mark_of(public), mark_of(hidden)
    passed = public.passed and hidden.passed
    most = total([*(mark.max_score for mark in marks), -shown.max_score])
    if public.absence:
        return replace(marks[1], max_score=most, status="not started")
    listed = [(f"{title} (public)", ok) for title, ok in marks[0].tests] + marks[1].tests
    return Mark(
        shown.exercise,
        hidden=True,
        score=max(0.0, total([*(mark.score for mark in marks), -shown.score])),
        max_score=most,
        status="passed" if passed else "failed",
        tests=listed,
        feedback=wrap(
            f"Judged with the model's {_listed(lent)} in place of yours, so that a mistake there "
            f"costs nothing here. {'This is right' if passed else 'It has a mistake of its own'}."
        ),
    )


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
