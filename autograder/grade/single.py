"""Grades one file, folder or zip."""

from pathlib import Path

from autograder.course.course import Course
from autograder.errors import InputError
from autograder.grade.grader import Grader, describe_fault
from autograder.grade.result import Result
from autograder.intake.files import Unreadable, read_files
from autograder.sandbox import Confinement


def grade_path(
    course: Course, name: str, path: Path, out: Path, confinement: Confinement
) -> Result:
    """A fault in the tests or the kit comes back in `Result.fault`."""
    try:
        with Grader(course, name, confinement, secrets=[out]) as grader:
            try:
                return grader.grade(read_files(path))
            except Unreadable as reason:
                return grader.unreadable(str(reason))
    except InputError:
        raise
    except Exception as error:
        return faulty(name, error)


def faulty(name: str, error: Exception) -> Result:
    return Result(name, "", None, [], fault=describe_fault(error))
