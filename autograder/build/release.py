"""Builds and proves one assignment's release."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from autograder.build.contents import (
    Files,
    gradescope_files,
    inside,
    solution_files,
    student_files,
)
from autograder.build.handout_page import PAGE_FILE
from autograder.build.leaks import find_answers, find_leaks
from autograder.build.otter_zip import otter_files
from autograder.build.rehearsal import rehearse
from autograder.build.verification import find_problems
from autograder.course.course import Course
from autograder.grade.grader import Grader, own_code_confinement
from autograder.parallel import on_all_cores
from autograder.writing import zipped
from rlcheck.errors import StaffFault
from rlcheck.manifest import Manifest


@dataclass(frozen=True)
class Release:
    manifest: Manifest
    files: Files


def build_releases(course: Course, names: Sequence[str], otter: bool = False) -> Iterator[Release]:
    course.seed()  # made once, before the workers ask for it
    return on_all_cores(partial(build_release, course, otter=otter), names)


def build_release(course: Course, name: str, otter: bool = False) -> Release:
    """Raises `StaffFault`, with every reason, rather than return one that is unsound."""
    with Grader(course, name, own_code_confinement()) as grader:
        edition = grader.edition
        student = student_files(edition, course, grader.plan)
        solved = solution_files(edition, student)
        for_otter = otter_files(edition, student, course.seed()) if otter else {}
        problems = [
            *find_problems(grader, solved),
            *find_leaks(student, edition, course, course.seed()),
            *find_answers(inside("otter.zip", for_otter), course),
        ]
    problems = problems or rehearse(edition, student)
    if problems:
        listed = "".join(f"\n- {problem}" for problem in dict.fromkeys(problems))
        raise StaffFault(f"{edition.assignment.name} was not released, because:{listed}")
    zips = {
        "student.zip": zipped(student),
        "solution.zip": zipped(solved),
        "gradescope.zip": zipped(gradescope_files(edition, course)),
    }
    if otter:
        zips["otter.zip"] = zipped(for_otter)
    # Thirteen downloads that are all called student.zip could not be told apart.
    downloads = zips | {PAGE_FILE: student[PAGE_FILE]}
    named = {f"{edition.manifest.assignment}-{file}": downloads[file] for file in downloads}
    ignored = {".gitignore": b"# It holds the course's seed.\n*gradescope.zip\n"}
    return Release(edition.manifest, inside("student", student) | zips | named | ignored)
