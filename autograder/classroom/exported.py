"""The results that a Gradescope export already holds."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from autograder.classroom.records import IMPORTED, Summary, fault
from autograder.course.deadlines import GradescopeDates
from autograder.errors import InputError
from autograder.grade.result import Result
from autograder.intake.times import Timing
from autograder.report.results_json import from_gradescope
from autograder.report.standing import Scheme
from rlcheck.reading.definitions import defined_names
from rlcheck.reading.submission import Wanted, gather

REGRADE = "Use --regrade to grade the class here."
Exported = dict[str, Any] | None  # a submission's results.json


def exported_result(results: Exported, files: dict[str, bytes], scheme: Scheme) -> Result:
    """No student code is run: their files are only read, for the copy beside the feedback."""
    if not results:
        return fault(scheme.name, f"The export holds no results for this submission. {REGRADE}")
    try:
        result = from_gradescope(results)
    except InputError as error:
        return fault(scheme.name, f"{error} {REGRADE}")
    if result.assignment != scheme.name:
        raise InputError(
            f"This export was graded as {result.assignment}, not {scheme.name}. "
            "Name that assignment, or give another export."
        )
    if result.fault:
        return replace(result, fault=f"{result.fault}\n{REGRADE}")
    if Summary.of(result, IMPORTED).worth != scheme.automatic:
        return fault(
            scheme.name, f"The exercises or points have changed since it was graded. {REGRADE}"
        )
    names = [*scheme.automatic, *scheme.written]
    wanted = Wanted(scheme.name, scheme.module, tuple(defined_names(names)))
    result.code = gather(files, wanted).text
    return result


def with_dates(timing: Timing, results: Exported) -> Timing:
    """Gradescope's deadlines, as they stood when it graded this."""
    with suppress(KeyError, TypeError, msgspec.ValidationError):
        dates = msgspec.convert((results or {})["extra_data"]["rlcourse"]["dates"], GradescopeDates)
        return msgspec.structs.replace(timing, due=dates.due, extended_to=dates.extended_to)
    return timing


def percent_taken_off(results: Exported) -> float | None:
    """The late penalty that was given on Gradescope, or None if the results do not tell."""
    with suppress(KeyError, TypeError, ZeroDivisionError):
        ours = (results or {})["extra_data"]["rlcourse"]
        return float(round(100 * ours["late_penalty"] / ours["raw_score"], 6))
    return None
