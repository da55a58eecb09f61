"""The demo: release, grade three submissions, grade a class, then set up a term."""

import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.build.release import build_releases
from autograder.classroom.folder import ClassFolder
from autograder.classroom.grading import GradingOptions
from autograder.classroom.rendering import REPORT
from autograder.classroom.run import Inputs, grade_class
from autograder.course.course import Course, built_in_course
from autograder.course.edition import Edition, read_edition
from autograder.course.seed import make_seed
from autograder.demo.samples import DOWNLOAD, ROSTER, late_policy, sample_class, sample_scripts
from autograder.demo.term import DOWNLOADS, NAMES, TO_COME, make_term
from autograder.errors import InputError
from autograder.grade.grader import Grader, own_code_confinement
from autograder.writing import write_files
from rlcheck.errors import StaffFault
from rlcheck.judging.marks import show_points
from rlcheck.judging.summary import show_mark

SHOWCASE = "04-n-step"
TERM = "term"
MARKER = "ABOUT-THIS-DEMO.txt"
ABOUT = "Written by `rlcourse demo`. Every student here is synthetic. It holds the solutions.\n"


def tour(out: Path) -> Iterator[str]:
    """Does each step, and yields what to say of it."""
    _claim(out)
    make_seed(out)  # without the usual advice to keep it
    course = built_in_course(out)
    yield "1. Releases, each proved on its model solution and its stub\n"
    for name, release in zip(course.names, build_releases(course, course.names), strict=True):
        yield from _write(out / "releases" / name, release.files)
        yield f"   {name:26}{release.manifest.title}"

    edition = read_edition(course.assignment(SHOWCASE))
    yield f"\n2. Three synthetic submissions to {SHOWCASE}\n"
    yield from _grade_samples(course, edition, out / "samples")
    yield f"3. A synthetic class's work on {SHOWCASE}\n"
    yield from _grade_class(replace(course, late=late_policy(SHOWCASE)), edition, out)
    yield f"\n4. A synthetic term of {len(NAMES)} assignments, with marking and settling left to do"
    if not make_term(out / TERM):
        yield f"   It is as you left it. To start afresh, delete {out / TERM}."
    yield _ending(out)


def _claim(out: Path) -> None:
    """In any other folder, real releases and grades could pass for the last demo's."""
    if (out / MARKER).exists():
        return
    out.mkdir(parents=True, exist_ok=True)
    if any(out.iterdir()):
        raise InputError(f"{out} holds files that are not a demo's. Choose another --out.")
    (out / MARKER).write_text(ABOUT, encoding="utf-8")


def _write(folder: Path, files: dict[str, bytes]) -> list[str]:
    return [f"   Kept a file that had been changed, as {at}" for at in write_files(folder, files)]


def _grade_samples(course: Course, edition: Edition, folder: Path) -> Iterator[str]:
    scripts, file_name = sample_scripts(edition), f"{edition.manifest.module}.py"
    yield from _write(folder, {f"{name}/{file_name}": code for name, code in scripts.items()})
    with Grader(course, SHOWCASE, own_code_confinement()) as grader:
        results = {name: grader.grade({file_name: code}) for name, code in scripts.items()}
    for name, result in results.items():
        if result.fault:
            raise StaffFault(result.fault)
        yield f"   {name:14}{show_points(result.score):>6} / {show_points(result.max_score)}"
    failure = next(mark for mark in results["partly-right"].marks if mark.status == "failed")
    yield "\n   The partly right student reads:\n"
    yield textwrap.indent(show_mark(failure), "   ")


def _grade_class(course: Course, edition: Edition, out: Path) -> Iterator[str]:
    inputs = out / "class"
    yield from _write(inputs, sample_class(edition))
    options = GradingOptions(own_code_confinement(), regrade=True)
    with ClassFolder(course, out / "graded", SHOWCASE) as folder:
        folder.store.change_state(synthetic=True)
        graded = grade_class(folder, Inputs(inputs / DOWNLOAD, inputs / ROSTER), options)
    if graded.faults:
        raise StaffFault(graded.faults[0].problem)

    overview = graded.overview
    late = sum(bool(each.late) for each in overview.standings)
    missing = sum(each.status == "missing" for each in overview.standings)
    yield (
        f"   {len(overview.standings)} students, {late} late and {missing} missing. The mean is "
        f"{overview.mean} out of {show_points(overview.scheme.max_score)}. Most common mistakes:"
    )
    for mistake, makers in overview.causes[:3]:
        yield f"   {len(makers):3}  {mistake.exercise} {mistake.misunderstanding}"


def _ending(out: Path) -> str:
    beside_python = Path(sys.executable).with_name("rlcourse")  # its environment may not be active
    program = shutil.which(str(beside_python)) or "rlcourse"
    return (
        f"\nAll the files are in {out}:\n"
        "   releases/   student.zip, gradescope.zip and solution.zip for each assignment\n"
        "   samples/    the three submissions\n"
        "   class/      the class's download and roster\n"
        f"   graded/     grades.csv, {REPORT}, and a feedback page for each student\n"
        f"   {TERM}/       a course folder; its {DOWNLOADS}/{TO_COME}.zip is yours to drop in\n"
        "\nOpen the staff site on the synthetic term:\n"
        f"   {shlex.join([program, 'serve', '--course', str((out / TERM).resolve())])}"
    )
