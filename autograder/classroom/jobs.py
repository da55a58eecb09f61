"""What passes between a run and its workers."""

import json
from dataclasses import dataclass
from pathlib import Path

from autograder.course.course import Course
from autograder.grade.result import Result
from autograder.report.pages import feedback_page
from autograder.report.results_json import to_gradescope
from autograder.report.standing import Outline, Student, standing
from autograder.sandbox import Confinement


@dataclass(frozen=True)
class Setup:
    course: Course | dict[str, bytes]  # or its files, for a machine that lacks its folder
    assignment: str
    confinement: Confinement
    secrets: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Job:
    outline: Outline
    fingerprint: str  # of the tests that the result will be stored under
    students: list[Student]
    work: dict[str, bytes] | str  # the files, or why they cannot be read


@dataclass(frozen=True)
class Outcome:
    result: Result
    files: dict[str, str]  # path in the output folder -> text


def outcome(outline: Outline, students: list[Student], result: Result) -> Outcome:
    files = {}
    for student in students:
        folder = f"students/{student.id}"
        page = feedback_page(outline, standing(outline, student, result), result)
        files[f"{folder}/feedback.html"] = page
        files[results_file(student)] = json.dumps(to_gradescope(result, student.penalty))
        if result.code:
            files[f"{folder}/{outline.module}.py"] = result.code
    return Outcome(result, files)


def results_file(student: Student) -> str:
    return f"students/{student.id}/results.json"


def fault(outline: Outline, why: str) -> Result:
    return Result(outline.name, "", None, [], fault=why)
