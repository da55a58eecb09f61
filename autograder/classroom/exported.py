"""The results that a Gradescope export already holds."""

from contextlib import suppress
from dataclasses import replace

import msgspec

from autograder.classroom.jobs import fault
from autograder.course.deadlines import GradescopeDates
from autograder.errors import InputError
from autograder.grade.result import Result
from autograder.intake.downloads import Entry
from autograder.intake.files import Unreadable
from autograder.report.results_json import from_gradescope
from autograder.report.standing import Outline
from rlcheck.judging.marks import total
from rlcheck.reading.submission import Wanted, gather

REGRADE = "Use --regrade to grade the class here."


def exported_result(entry: Entry, outline: Outline) -> Result:
    """No student code is run: their files are only read, for the copy beside the feedback."""
    results = entry.results
    if not results:
        return fault(outline, f"The export holds no results for this submission. {REGRADE}")
    try:
        result = from_gradescope(results)
    except InputError as error:
        return fault(outline, f"{error} {REGRADE}")
    if result.assignment != outline.name:
        raise InputError(
            f"This export was graded as {result.assignment}, not {outline.name}. "
            "Name that assignment, or give another export."
        )
    if result.fault:
        return replace(result, fault=f"{result.fault}\n{REGRADE}")
    worth = {
        name: total(mark.max_score for mark in result.marks if mark.exercise == name)
        for name in {mark.exercise for mark in result.marks}
    }
    if worth != outline.automatic:
        return fault(
            outline, f"The exercises or points have changed since it was graded. {REGRADE}"
        )
    with suppress(Unreadable):
        wanted = Wanted(outline.name, outline.module, (*outline.automatic, *outline.written))
        result.code = gather(entry.files(), wanted).text
    return result


def gradescope_dates(entry: Entry) -> GradescopeDates:
    """As they stood when Gradescope graded this."""
    with suppress(KeyError, TypeError, msgspec.ValidationError):
        stored = (entry.results or {})["extra_data"]["rlcourse"]["dates"]
        return msgspec.convert(stored, GradescopeDates)
    return GradescopeDates()


def percent_taken_off(entry: Entry) -> float | None:
    """The late penalty that was given on Gradescope, or None if the results do not tell."""
    with suppress(KeyError, TypeError, ZeroDivisionError):
        ours = (entry.results or {})["extra_data"]["rlcourse"]
        return float(round(100 * ours["late_penalty"] / ours["raw_score"], 6))
    return None
