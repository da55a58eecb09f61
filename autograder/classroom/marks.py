"""Marks files. Each filled cell becomes a decision, or else the whole file is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.decisions import (
    Adjust,
    Change,
    Comment,
    Decision,
    Excuse,
    Extend,
    SetLateness,
    SetScore,
    Signature,
    check,
)
from autograder.classroom.directory import Directory
from autograder.classroom.facts import Facts, History
from autograder.classroom.store import Store
from autograder.course.deadlines import read_moment
from autograder.errors import InputError
from autograder.intake.roster import IDENTITY_HEADINGS, members_of
from autograder.intake.spreadsheets import Row, Spreadsheet, heading, read_sheet
from autograder.report.standing import Scheme, StudentRecord

MARKS = "marks.csv"
COMMENT = ("comment", "comments", "feedback")
DECISIONS = ("adjustment", "comment", "excused", "extension", "days_late", "submitted_at", "reason")
FOR_STAFF_ONLY = ("notes", "group")
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "x", "ex", "1"), True)
_YES_OR_NO |= dict.fromkeys(("no", "n", "false", "0"), False)
_TAKEN_OUT = "the marks file no longer gives it"


class Cell(NamedTuple):
    change: Change
    place: str
    why: str


Cells = dict[tuple[str, str], Cell]  # by student and slot


def blank_marks(scheme: Scheme, students: list[StudentRecord]) -> Iterator[list[str]]:
    columns = [*(name for name in scheme.written if name in scheme.points), "adjustment"]
    yield ["student", "name", *columns, "comment"]
    for student in students:
        yield [student.id, student.person.name, *[""] * len(columns), ""]


def read_marks(paths: dict[str, Path], facts: Facts) -> dict[str, Cells]:
    """Each file's cells, under the name that it is given. Two that clash are an error."""
    files: dict[str, Cells] = {name: {} for name in paths}
    everywhere: Cells = {}
    directory = Directory(facts.enrolment)
    for name, path in paths.items():
        for student, cell in _cells(path, facts, directory):
            key = student, cell.change.slot
            first = everywhere.setdefault(key, cell)
            if first.change != cell.change:
                raise InputError(
                    f"{first.place} and {cell.place} both mark {student}: {first.change}, and "
                    f"{cell.change}. Keep one."
                )
            files[name][key] = cell
    return files


def import_marks(store: Store, facts: Facts, paths: dict[str, Path], by: Signature) -> None:
    """Only a cell that has changed makes a decision, so an old file reverses nothing newer."""
    files = read_marks(paths, facts)
    imported: dict[tuple[str, str, str], Decision] = {
        (each.file, student, each.change.slot): each
        for student, history in facts.decisions.items()
        for each in history
        if each.file and not (each.undone and each.undone.why == _TAKEN_OUT)
    }
    given = {key for cells in files.values() for key in cells}
    taken_out = set()
    for (file, student, slot), decision in imported.items():
        if file in files:
            cell = files[file].get((student, slot))
            is_out = not cell or cell.change != decision.change
        else:  # the file is gone, and its marks stand until another gives them
            is_out = (student, slot) in given
        if is_out and not decision.undone:
            taken_out.add(decision.id)
    for number in sorted(taken_out):
        store.undo(number, by._replace(why=_TAKEN_OUT))
    for file, cells in files.items():
        saved = paths[file].stat().st_mtime
        for (student, slot), cell in cells.items():
            known = imported.get((file, student, slot))
            if not known or known.change != cell.change or known.id in taken_out:
                attempt = _attempt_marked(History(facts, student), saved)
                store.add_decision(student, cell.change, attempt, by._replace(why=cell.why), file)


def _attempt_marked(history: History, saved: float) -> int | None:
    """A file is about the work that the folder held when it was saved, not a later download's."""
    if not history.attempt:
        return None
    seen = [each for each in history.attempts if each.added_at.timestamp() <= saved]
    return seen[-1].id if seen and history.attempt not in seen else history.attempt.id


def _cells(path: Path, facts: Facts, directory: Directory) -> Iterator[tuple[str, Cell]]:
    exercises = [*facts.scheme.automatic, *facts.scheme.written]
    wanted = [*exercises, *DECISIONS]
    known = IDENTITY_HEADINGS | set(map(heading, (*wanted, *COMMENT, *FOR_STAFF_ONLY)))
    sheet = read_sheet(
        path,
        lambda headings: len(headings & known) if headings & IDENTITY_HEADINGS else 0,
        'a "student" column and a column of marks',
    )
    _refuse_unknown_columns(sheet, known, wanted)
    columns = {name: sheet.column(name) for name in wanted} | {"comment": sheet.column(*COMMENT)}
    named = {row.place: member for row, member in members_of(sheet)}
    for row in sheet.rows:
        changes = list(_changes(row, columns, exercises, facts))
        if not changes:
            continue
        if row.place not in named:
            raise InputError(f"{row.place} has a mark or a comment, but names no student.")
        with _at(row):
            for change in changes:
                check(change, facts.scheme)
            students = directory.whose(named[row.place])
        why = row.text(columns["reason"])
        yield from ((who, Cell(each, row.place, why)) for who in students for each in changes)


def _changes(
    row: Row, columns: dict[str, int | None], exercises: list[str], facts: Facts
) -> Iterator[Change]:
    text = {name: row.text(column) for name, column in columns.items()}
    for name in exercises:
        if (points := row.number(columns[name])) is not None:
            yield SetScore(name, points)
    if (amount := row.number(columns["adjustment"], unit="%")) is not None:
        yield Adjust(amount, text["adjustment"].endswith("%"))
    if text["comment"]:
        yield Comment(text["comment"])
    days, zone = row.number(columns["days_late"]), facts.policy.zone
    with _at(row):
        if text["excused"]:
            if text["excused"].lower() not in _YES_OR_NO:
                raise InputError(f'excused is "{text["excused"]}". Write yes or no.')
            yield Excuse(_YES_OR_NO[text["excused"].lower()])
        if text["extension"]:
            yield Extend(read_moment(text["extension"], zone, "extension"))
        if days is not None:
            if not days.is_integer():
                raise InputError("days_late must be a whole number. Each day begun counts.")
            yield SetLateness(int(days))
        if text["submitted_at"]:
            yield SetLateness(None, read_moment(text["submitted_at"], zone, "submitted_at"))


@contextmanager
def _at(row: Row) -> Iterator[None]:
    try:
        yield
    except (InputError, ValueError) as error:
        raise InputError(f"{row.place}: {error}") from None


def _refuse_unknown_columns(sheet: Spreadsheet, known: frozenset[str], wanted: list[str]) -> None:
    for column, title in enumerate(sheet.header):
        if heading(title) not in known and any(row.text(column) for row in sheet.rows):
            raise InputError(
                f'{sheet.path} has a column headed "{title}", which would be ignored. Marks go '
                f'under {", ".join(wanted)}; anything for staff alone goes under "notes".'
            )
