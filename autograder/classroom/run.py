"""One run over a class, from the download to the reports."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from autograder.classroom import reports
from autograder.classroom.exported import exported_result
from autograder.classroom.gradebooks import Gradebook, read_gradebook
from autograder.classroom.grading import Grading
from autograder.classroom.jobs import Outcome, Setup, outcome
from autograder.classroom.lateness import apply_penalties
from autograder.classroom.marks import apply_marks, blank_marks
from autograder.classroom.memory import Memory, open_database
from autograder.classroom.output import STATE_FOLDER, Output
from autograder.classroom.pool import Pool, cores, local_pool
from autograder.classroom.students import ClassList, combine, list_class
from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.errors import InputError
from autograder.grade.grader import fingerprint
from autograder.intake.downloads import open_download
from autograder.intake.roster import Roster, members_of, read_roster
from autograder.intake.spreadsheets import csv_lines
from autograder.report.overview import Overview
from autograder.report.standing import Outline, Standing, Student, standing
from autograder.sandbox import Confinement

MARKS = "marks.csv"
REMEMBERED = ("roster", "marks", "gradebook")  # of the options


@dataclass(frozen=True)
class Options:
    confinement: Confinement = "auto"
    roster: Path | None = None
    marks: Path | None = None
    gradebook: Path | None = None
    column: str | None = None  # of a Canvas gradebook
    regrade: bool = False
    scheduler: str | None = None
    jobs: int | None = None
    synthetic: bool = False  # says on every page that the students are made up


@dataclass(frozen=True)
class Graded:
    report: Path
    marks: Path
    options: Options  # with the files that earlier runs named
    overview: Overview
    submissions: int
    run: int | None  # how many were graded just now; None if an export held the results

    @property
    def faults(self) -> list[Standing]:
        return [each for each in self.overview.standings if each.status == "staff fault"]


def grade_class(
    course: Course, name: str, path: Path, out: Path, options: Options | None = None
) -> Graded:
    """Write everything under `out`. A fault that spares other students ends up in `.faults`."""
    options = options or Options()
    assignment = course.assignment(name)
    outline = _outline(course, assignment, options.synthetic)
    if out.resolve().is_relative_to(path.resolve()):
        raise InputError(f"{out} is inside {path}, where it would pass for a student's work.")
    with ExitStack() as stack:
        download = stack.enter_context(open_download(path))
        database = stack.enter_context(open_database(out / STATE_FOLDER / "class.sqlite"))
        memory, output = Memory(database), Output(out, database)
        memory.claim(outline.name, out)
        for each in (reports.GRADES, reports.REPORT):
            output.check(each)
        options = _with_earlier_files(options, memory, out)
        roster, gradebook = _read_lists(outline, options)
        listing = list_class(download, roster)
        marks = options.marks or out / MARKS
        if marks.exists():
            apply_marks(marks, outline, listing.students)
        _remember_files(options, memory, out)
        late = gradebook.late() if gradebook else set()
        for student in listing.students:
            student.late_flag |= listing.lms_ids.get(student.id) in late
        concerns = listing.concerns + apply_penalties(course.late, outline.name, listing)

        # Once an export is regraded, its older results must never come back.
        if download.layout == "gradescope" and not (options.regrade or memory.fact("regrade")):
            standings, run = _record(_from_export(listing, outline), listing, outline, output), None
        else:
            tests = fingerprint(course, outline.name)
            if options.regrade:
                memory.begin_regrade()
            private = [path, out, marks, options.roster, options.gradebook]
            secrets = tuple(each.resolve() for each in private if each)
            setup = Setup(course, outline.name, options.confinement, secrets)
            # A rerun may need no worker at all, so it starts them only when it must.
            early = len(listing.work) if options.regrade or not memory.fact("scores") else 0
            with _pool(course, setup, options, out, early) as pool:
                grading = Grading(outline, tests, memory, pool)
                standings = _record(grading.outcomes(listing.work), listing, outline, output)
            run = grading.sent

        if gradebook:
            ids = listing.lms_ids
            concerns += gradebook.fill(outline, {ids.get(s.student.id): s for s in standings})
        concerns = [*reports.status_concerns(standings), *memory.stale_marks(standings), *concerns]
        overview = Overview(outline, standings, concerns, memory.moves(standings))
        reports.write_reports(output, overview, assignment, gradebook)
        if not options.marks:
            output.give(MARKS, ["\ufeff", *csv_lines(blank_marks(outline, listing.students))])
        output.remove_stale()
        memory.finish(standings)
    return Graded(out / reports.REPORT, marks, options, overview, len(listing.work), run)


def _outline(course: Course, assignment: Assignment, synthetic: bool) -> Outline:
    written = {each.name: each.points for each in assignment.exercises if each.kind == "written"}
    automatic = {each.name: each.points for each in assignment.exercises if each.kind != "written"}
    names = (course.title, assignment.name, assignment.title, assignment.module)
    return Outline(*names, automatic, written, synthetic)


def _read_lists(outline: Outline, options: Options) -> tuple[Roster, Gradebook | None]:
    listed = read_roster(options.roster) if options.roster else []
    if not options.gradebook:
        return Roster(listed), None
    gradebook = read_gradebook(options.gradebook, outline, options.column)
    return combine(listed, [member for _, member in members_of(gradebook.sheet)]), gradebook


def _with_earlier_files(options: Options, memory: Memory, out: Path) -> Options:
    """A file that was once named goes on counting, so that no rerun drops a mark or a group."""
    earlier: dict[str, Any] = {"column": options.column or memory.fact("column") or None}
    for name in REMEMBERED:
        if not getattr(options, name) and memory.fact(name):
            path = earlier[name] = (out / memory.fact(name)).resolve()
            if not path.exists():
                raise InputError(
                    f"The {name} file {path} is gone. Say where it is now with --{name}."
                )
    return replace(options, **earlier)


def _remember_files(options: Options, memory: Memory, out: Path) -> None:
    """Relative to the output, so that a copy of the course reads its own files."""
    memory.note("column", options.column or "")
    for name in REMEMBERED:
        if path := getattr(options, name):
            path, start = path.resolve(), out.resolve()
            same_drive = path.anchor == start.anchor
            memory.note(name, os.path.relpath(path, start) if same_drive else str(path))


def _pool(
    course: Course, setup: Setup, options: Options, out: Path, early: int
) -> AbstractContextManager[Pool]:
    if not options.scheduler:
        size = options.jobs or cores()
        return local_pool(setup, size, min(size, early))
    from autograder.classroom.cluster import cluster_pool

    portable = Setup(course.bundle(setup.assignment), setup.assignment, setup.confinement)
    return cluster_pool(portable, options.scheduler, out)


def _from_export(listing: ClassList, outline: Outline) -> Iterator[tuple[list[Student], Outcome]]:
    for entry, students in listing.work:
        yield students, outcome(outline, students, exported_result(entry, outline))


def _record(
    outcomes: Iterable[tuple[list[Student], Outcome]],
    listing: ClassList,
    outline: Outline,
    output: Output,
) -> list[Standing]:
    standings = [standing(outline, student, None) for student in listing.missing]
    progress = tqdm(outcomes, "Grading", len(listing.work), leave=False, unit="", disable=None)
    with progress:
        for students, done in progress:
            for name, text in done.files.items():
                output.write(name, [text])
            standings += [standing(outline, student, done.result) for student in students]
    return sorted(standings, key=lambda each: each.student.id.casefold())
