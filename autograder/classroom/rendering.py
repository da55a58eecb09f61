"""The last step: every file in a class folder is written from the store."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from autograder.classroom.gradebooks import Upload
from autograder.classroom.marks import MARKS, blank_marks
from autograder.classroom.moodle_feedback import Parcel
from autograder.classroom.store import STATE_FOLDER, Store
from autograder.course.assignment import Assignment
from autograder.course.edition import hash_files
from autograder.course.kit import ROOT, files_under
from autograder.errors import InputError
from autograder.grade.result import Result
from autograder.intake.spreadsheets import csv_lines, exact_csv_lines
from autograder.report import pages
from autograder.report.concerns import Kind
from autograder.report.grades_csv import grade_rows
from autograder.report.overview import Overview
from autograder.report.questions import Questions
from autograder.report.results_json import to_gradescope
from autograder.report.standing import Scheme, Standing
from autograder.writing import OutputFolder, zipped_in_turn

GRADES, REPORT, GRADEBOOK = "grades.csv", "report.html", "gradebook.csv"
WRITTEN, JUNIT, SUMMARY = "written.html", "junit.xml", "summary.md"
MOODLE_FEEDBACK = "moodle-feedback.zip"


@dataclass(frozen=True)
class Extras:
    """What the files need besides the overview, as of the same moment."""

    upload: Upload | None
    result_revisions: dict[int, int]
    for_moodle: list[Parcel]


def feedback_file(student: str) -> str:
    return f"students/{student}/feedback.html"


def output_folder(path: Path) -> OutputFolder:
    return OutputFolder(path, path / STATE_FOLDER / "written.json")


def refuse_foreign(output: OutputFolder, names: Iterable[str]) -> None:
    for name in filter(output.is_foreign, names):
        raise InputError(
            f"{output.path / name} was not written by this command, or has been edited since, "
            "so it is left as it is. Move it away and run again, or choose another --out. "
            "Marks and comments of your own belong in the marks file."
        )


def write_folder(
    path: Path, store: Store, assignment: Assignment, overview: Overview, extras: Extras
) -> None:
    output, scheme = output_folder(path), overview.scheme
    current: set[str] = set()
    questions = Questions(assignment)

    def write(name: str, chunks: Iterable[str] | bytes) -> None:
        refuse_foreign(output, [name])
        current.add(name)
        encoded = [chunks] if isinstance(chunks, bytes) else map(_encoded, chunks)
        output.write(name, encoded)

    # A student's files are written again only if what they show has changed. A run that is cut
    # short leaves no stamps, since it may have replaced any of the files.
    before = store.fact("pages", dict[str, tuple[str, list[str]]], {})
    store.note("pages", {})
    common = hash_files({_renderer(): ascii((scheme, questions.wordings)).encode()})
    stamps = {}
    for each in filter(_has_feedback, overview.standings):
        shown = (common, replace(each, concerns=()), each.is_final)
        revision = extras.result_revisions.get(each.attempt or 0)
        stamp = hashlib.sha256(ascii((shown, revision)).encode()).hexdigest()[:16]
        old_stamp, names = before.get(each.student.id, ("", []))
        if stamp == old_stamp and all((path / name).is_file() for name in names):
            refuse_foreign(output, names)
            current.update(names)
        else:
            files = _students_files(scheme, questions, each, store.result(each.attempt or 0))
            names = list(files)
            for name, text in files.items():
                write(name, [text])
        stamps[each.student.id] = stamp, names

    write(GRADES, csv_lines(grade_rows(overview)))
    is_anonymous = any(each.kind is Kind.ANONYMOUS for each in overview.concerns)
    if extras.upload and (extras.upload.grades or not is_anonymous):
        write(GRADEBOOK, exact_csv_lines(extras.upload.rows))
    if extras.for_moodle:
        feedback = (
            (f"{each.folder}/feedback.html", _moodle_page(path, store, scheme, questions, each))
            for each in extras.for_moodle
        )
        write(MOODLE_FEEDBACK, zipped_in_turn(feedback))
    if scheme.written:
        write(WRITTEN, _written_page(store, overview, questions))
    write(JUNIT, pages.junit_xml(overview))
    write(SUMMARY, pages.job_summary(overview))
    write(REPORT, pages.report_page(overview, questions))
    output.finish(current)
    store.note("pages", stamps)
    if not (path / MARKS).exists() and not store.state().marks_files:
        blank = blank_marks(scheme, [each.student for each in overview.standings])
        (path / MARKS).write_bytes(_encoded("".join(["\ufeff", *csv_lines(blank)])))


def _has_feedback(standing: Standing) -> bool:
    has_words = bool(standing.comment or standing.remarks)
    return standing.attempt is not None or standing.score is not None or has_words


def _students_files(
    scheme: Scheme, questions: Questions, standing: Standing, result: Result | None
) -> dict[str, str]:
    shown = result or Result(scheme.name, "", None, [])
    folder = f"students/{standing.student.id}"
    files = {
        feedback_file(standing.student.id): pages.feedback_page(scheme, questions, standing, shown)
    }
    if result:
        files[f"{folder}/results.json"] = json.dumps(to_gradescope(result, standing.late))
    if shown.code:
        files[f"{folder}/{scheme.module}.py"] = shown.code
    return files


def _moodle_page(
    path: Path, store: Store, scheme: Scheme, questions: Questions, parcel: Parcel
) -> bytes:
    standing = parcel.standing
    if not parcel.is_shared:
        return (path / feedback_file(standing.student.id)).read_bytes()
    files = _students_files(scheme, questions, standing, store.result(standing.attempt or 0))
    return _encoded(files[feedback_file(standing.student.id)])


def _written_page(store: Store, overview: Overview, questions: Questions) -> Iterator[str]:
    def answers(question: str) -> Iterator[tuple[Standing, str]]:
        for each in overview.graded:  # read one at a time, so that memory stays flat
            yield each, store.written(each.attempt or 0).get(question, "")

    return pages.written_page(overview.scheme, questions, answers)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


@cache
def _renderer() -> str:
    return hash_files(files_under(ROOT / "autograder/report", "*.py", "templates/*"))
