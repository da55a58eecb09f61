"""Marks as text: the same in a terminal, a notebook and Gradescope."""

from collections.abc import Mapping, Sequence

from rlcheck.judging.display import indent, wrap
from rlcheck.judging.marks import Mark, show_points, total
from rlcheck.manifest import Manifest

NOT_YOUR_FAULT = "The tests cannot run, and not because of your answers:"


def show_tests(mark: Mark) -> str:
    """Which tests passed, and the feedback."""
    if mark.status == "not started":
        return "Not started."
    if mark.status == "waiting":
        return mark.feedback
    listed = "\n".join(f"{'ok' if passed else 'FAILED':8}{title}" for title, passed in mark.tests)
    return f"{listed}\n\n{mark.feedback}".strip()


def show_mark(mark: Mark, width: int = 0, question: bool = False) -> str:
    """One line, and under it the details of a failure."""
    name = f"{mark.exercise} (hidden)" if mark.hidden else mark.exercise
    points = f"{show_points(mark.score)} / {show_points(mark.max_score)}" if mark.max_score else ""
    answered = question and mark.status == "passed"
    status = "answered (checked after you hand in)" if answered else mark.status
    line = f"{name:{width}}   {points:11} {status}"
    details = show_tests(mark) if mark.status == "failed" else mark.feedback
    return f"{line}\n{indent(details)}\n" if details else line


def show_public_marks(manifest: Manifest, marks: Sequence[Mark], written: Mapping[str, str]) -> str:
    """Each exercise, the total, and what is still to be graded."""
    width = max(map(len, manifest.names))
    questions = {each.name for each in manifest.exercises if each.kind == "question"}
    lines = [show_mark(mark, width, mark.exercise in questions) for mark in marks]
    for name, answer in written.items():
        status = "answered (read by staff)" if answer else "not started"
        lines.append(f"{name:{width}}   {'':11} {status}")
    shown = [manifest.exercise(mark.exercise) for mark in marks]
    hidden = total(each.hidden_points for each in shown)
    score, most = total(mark.score for mark in marks), total(each.public_points for each in shown)
    closing = f"Public tests: {show_points(score)} / {show_points(most)} points."
    if hidden and not most:
        closing = f"Hidden tests, once you hand in, are worth {show_points(hidden)}."
    elif hidden:
        closing += f" Hidden tests, on other cases, are worth {show_points(hidden)} more."
    return "\n".join(lines).rstrip() + (f"\n\n{wrap(closing)}" if marks else "")


def next_to_do(marks: Sequence[Mark], written: Mapping[str, str]) -> str | None:
    """The first exercise that is failing, or else the first that is not started or is waiting."""
    statuses = ("failed", "not started", "waiting")
    left = [mark.exercise for status in statuses for mark in marks if mark.status == status]
    return next(iter(left + [name for name in written if not written[name]]), None)
