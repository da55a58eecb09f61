"""A `Result` as Gradescope's results.json, and back."""

import json
from pathlib import Path
from typing import Any

import msgspec

from autograder.course.deadlines import GradescopeDates, Penalty
from autograder.errors import InputError
from autograder.grade.result import Result
from rlcheck.judging.display import clean
from rlcheck.judging.marks import Mark, show_points, total
from rlcheck.judging.summary import show_tests

FORMAT = 1
FAULT_NOTICE = (
    "The autograder failed, and not because of your submission. This is not your grade. "
    "Please tell the course staff, who can see the cause."
)


def write_results(folder: Path, results: dict[str, Any]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "results.json"
    path.write_text(json.dumps(results, indent=1, allow_nan=False))
    return path


def to_gradescope(
    result: Result, penalty: Penalty | None = None, dates: GradescopeDates | None = None
) -> dict[str, Any]:
    """Outside the hidden tests' entries, nothing that is displayed depends on a hidden case."""
    lost = penalty.points(result.score) if penalty else 0.0
    ours = {
        "format": FORMAT,
        "assignment": result.assignment,
        "version": result.version,
        "graded_file": result.graded_file,
        "passed_over": result.passed_over,
        "held": result.held,
        "notes": result.notes,
        "written": result.written,
        "fault": result.fault,
        "raw_score": result.score,
        "late_penalty": lost,
        "dates": msgspec.to_builtins(dates or GradescopeDates()),
    }
    fault = {"name": "Autograder fault", "status": "failed", "output": FAULT_NOTICE, "tags": []}
    results = {
        "score": total([result.score, -lost]),
        "output": FAULT_NOTICE if result.fault else _overview(result, penalty),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"rlcourse": ours},
        "tests": [fault] if result.fault else [_test(mark) for mark in result.marks],
    }
    return dict(_cleaned(results))


def _overview(result: Result, penalty: Penalty | None) -> str:
    graded = f"Graded {result.graded_file}" if result.graded_file else "Nothing was graded"
    parts = [f"{graded} ({result.assignment}, release {result.version}).", *result.notes]
    public = [mark for mark in result.marks if not mark.hidden]
    hidden = total(mark.max_score for mark in result.marks if mark.hidden)
    points = [total(mark.score for mark in public), total(mark.max_score for mark in public)]
    parts.append(f"Public tests: {' / '.join(map(show_points, points))} points.")
    if hidden:
        parts[-1] += (
            f" Hidden tests, on other cases, are worth {show_points(hidden)} more and are shown "
            "once grades are published."
        )
    if waiting := [mark.exercise for mark in public if mark.status == "waiting"]:
        parts[-1] += (
            f" That includes all the points of {' and '.join(waiting)}, which will be judged with "
            "right helpers in place of yours."
        )
    for name, answer in result.written.items():
        parts.append(f"{name}: {'staff will read your answer' if answer else 'not answered'}.")
    return "\n\n".join([*parts, *([f"Handed in {penalty}."] if penalty else [])])


def _test(mark: Mark) -> dict[str, Any]:
    return {
        "name": f"{mark.exercise} ({'hidden' if mark.hidden else 'public'} tests)",
        "score": mark.score,
        "max_score": mark.max_score,
        "status": "passed" if mark.status == "passed" else "failed",
        "output": show_tests(mark),
        "tags": [mark.exercise],
        "visibility": "after_published" if mark.hidden else "visible",
        "extra_data": msgspec.to_builtins(mark),
    }


def _cleaned(value: Any) -> Any:
    """A file name or a note can hold anything, such as a NUL."""
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_cleaned(item) for item in value]
    return clean(value) if isinstance(value, str) else value


def from_gradescope(results: dict[str, Any]) -> Result:
    try:
        ours = results["extra_data"]["rlcourse"]
        if ours["format"] != FORMAT:
            raise InputError(
                f"These results are in format {ours['format']}, which a newer rlcourse wrote. "
                "Upgrade to read them."
            )
        marks = [] if ours["fault"] else [test["extra_data"] for test in results["tests"]]
        return msgspec.convert(ours | {"marks": marks}, Result)
    except (KeyError, TypeError, msgspec.ValidationError):
        raise InputError("These results were not written by rlcourse.") from None
