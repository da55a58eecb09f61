"""Results as text for a terminal or a CI log."""

from autograder.grade.result import Result
from rlcheck.judging.display import clean
from rlcheck.judging.marks import show_points
from rlcheck.judging.summary import show_mark


def printable(text: str) -> str:
    """Text that can steer neither a terminal nor GitHub Actions, which obeys `::` and `##[`."""
    lines = clean(text).replace("##[", "## [").split("\n")
    return "\n".join(
        line.replace("::", "\\::", 1) if line.lstrip().startswith("::") else line for line in lines
    )


def show_result(result: Result) -> str:
    width = max(len(mark.exercise) for mark in result.marks) + len(" (hidden)")
    # A hidden failure is spelled out only where no public one is: they usually say the same.
    explained = {
        mark.exercise for mark in result.marks if mark.status == "failed" and not mark.hidden
    }
    lines = [
        show_mark(mark, width).partition("\n")[0]
        if mark.hidden and mark.exercise in explained and mark.status == "failed"
        else show_mark(mark, width)
        for mark in result.marks
        if mark.max_score or mark.status != "passed"  # a question's form is not worth a line
    ]
    graded = (
        [f"Graded {result.graded_file}", "\n".join(lines).rstrip()] if result.graded_file else []
    )
    score = f"Score: {show_points(result.score)} / {show_points(result.max_score)}"
    held = [f"This score is not final. {result.held}"] if result.held else []
    return printable("\n\n".join([*graded, *result.notes, score, *held]))
