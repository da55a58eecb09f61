"""The instructor's own Canvas gradebook or Moodle worksheet, and the file to upload."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from autograder.classroom.records import StoredGradebook
from autograder.errors import InputError
from autograder.intake.roster import is_canvas, is_points_possible, members_of
from autograder.intake.spreadsheets import Row, Spreadsheet, heading, read_sheet
from autograder.report.concerns import Concern, Kind
from autograder.report.standing import Scheme, Standing
from rlcheck.judging.marks import show_points

_CANVAS_ID = re.compile(r"\s*[(（]\d+[)）]$")


@dataclass
class Upload:
    rows: list[list[str]] = field(default_factory=list)  # the header first
    grades: int = 0  # how many of them hold a grade of ours
    concerns: list[Concern] = field(default_factory=list)


def scaled(score: float, scheme: Scheme, maximum: float | None) -> float:
    """To the LMS's maximum, in hundredths. A half goes up, as on paper."""
    full = scheme.max_score
    if not maximum or not full or maximum == full:
        return score
    return float(Decimal(f"{score * maximum / full:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))


def by_lms_id(standings: Iterable[Standing]) -> dict[str, Standing]:
    listed = (each for each in standings if each.student.listed and each.student.person.lms_id)
    return {each.student.person.lms_id: each for each in listed}


class Gradebook:
    def __init__(self, stored: StoredGradebook) -> None:
        self.sheet, self.is_canvas = stored.sheet, stored.canvas
        self._column, self._maximum = stored.column, stored.maximum
        self._comments = None if self.is_canvas else self.sheet.column("feedback comments")
        self._unlocked = self.sheet.column("grade can be changed")
        self._ids = {row.place: member.person.lms_id for row, member in members_of(self.sheet)}

    def upload(self, scheme: Scheme, standings: Iterable[Standing]) -> Upload:
        """Canvas takes every cell for an edit, even an empty one, so it gets only those that are
        ours. Moodle skips a row that has no grade or has changed since, so its rows all stay."""
        upload, standing_of = Upload(), by_lms_id(standings)
        name = Path(self.sheet.path).name
        if not self._maximum:
            upload.concerns.append(Concern(Kind.NOT_SCALED, name, "it gives no maximum"))
        elif self._maximum != scheme.max_score:
            maxima = f"{show_points(scheme.max_score)} to {show_points(self._maximum)}"
            upload.concerns.append(Concern(Kind.SCALED, name, f"from a maximum of {maxima}"))
        rows = [self.sheet.header]
        for row in self.sheet.rows:
            standing = standing_of.get(self._ids.get(row.place, ""))
            filled = self._filled(row, standing, scheme, upload.concerns) if standing else None
            upload.grades += bool(filled)
            if filled or not self.is_canvas or is_points_possible(row):
                rows.append(filled or row.cells)
        if self.is_canvas:
            kept = [*_leading_columns(self.sheet), self._column]
            rows = [[cells[at] for at in kept] for cells in rows]
        upload.rows = rows
        return upload

    def _filled(
        self, row: Row, standing: Standing, scheme: Scheme, concerns: list[Concern]
    ) -> list[str] | None:
        def report(kind: Kind, detail: str) -> None:
            concerns.append(Concern(kind, standing.student.id, detail, standing.attempt))

        cells, before = list(row.cells), row.text(self._column)
        is_excused = standing.status == "excused"
        if not (standing.is_final or is_excused) or (is_excused and before.upper() == "EX"):
            return None
        if reason := self._reason_to_leave(row, is_excused):
            report(Kind.NOT_FILLED, reason)
            return None
        grade = scaled(standing.score or 0, scheme, self._maximum)
        if self._maximum and grade > self._maximum:
            report(Kind.ABOVE_MAXIMUM, show_points(grade))
            grade = grade if self.is_canvas else self._maximum
        cells[self._column] = "EX" if is_excused else show_points(grade)
        if before and (is_excused or not _is_same(row, self._column, grade)):
            report(Kind.REPLACES, f"{before} becomes {cells[self._column]}")
        if self._comments is not None and standing.comment:
            lines = (html.escape(line, quote=False) for line in standing.comment.splitlines())
            cells[self._comments] = f"<p>{'<br>'.join(lines)}</p>"
            if row.text(self._comments) not in ("", cells[self._comments]):
                report(Kind.REPLACES_COMMENT, row.text(self._comments))
        return cells

    def _reason_to_leave(self, row: Row, is_excused: bool) -> str:
        if row.text(self._column).upper() in ("EX", "N/A"):
            return "excused, or not given this assignment"
        if is_excused and not self.is_canvas:
            return "a worksheet cannot excuse anyone. Exclude the grade in Moodle's gradebook"
        return "the grade is locked" if heading(row.text(self._unlocked)) == "no" else ""

    def excused(self) -> set[str]:
        """The IDs of those whom the LMS has excused."""
        rows = (row for row in self.sheet.rows if row.text(self._column).upper() == "EX")
        return {self._ids[row.place] for row in rows if row.place in self._ids}


def _leading_columns(sheet: Spreadsheet) -> list[int]:
    """In the one order that Canvas takes. It refuses an SIS ID without a login beside it."""
    names = ["student"] if sheet.column("student") is not None else ["lastname", "firstname"]
    sis = ["sis user id", "sis login id"] if sheet.column("sis login id") is not None else []
    found = map(sheet.column, [*names, "id", *sis, "section"])
    return [column for column in found if column is not None]


def _is_same(row: Row, column: int, grade: float) -> bool:
    try:
        return abs((row.number(column) or 0) - grade) < 0.01
    except InputError:  # such as a letter grade
        return False


def read_gradebook(path: Path, scheme: Scheme, column: str | None) -> StoredGradebook:
    sheet = read_sheet(
        path,
        lambda headings: is_canvas(headings) or "identifier" in headings,
        'Canvas\'s "Student", "ID" and "Section", or Moodle\'s "Identifier" (in English)',
    )
    if is_canvas(set(map(heading, sheet.header))):
        grades = _canvas_column(sheet, scheme, column)
        maxima = (row.number(grades) for row in sheet.rows if is_points_possible(row))
        return StoredGradebook(sheet, True, grades, next(maxima, None))
    grade, maximum = sheet.column("grade"), sheet.column("maximum grade")
    if grade is None or maximum is None:
        raise InputError(
            f'{path} lacks a "Grade" or a "Maximum Grade" column. In Moodle, set the '
            "assignment's grade type to Point and download the worksheet again."
        )
    maxima = (row.number(maximum) for row in sheet.rows)
    return StoredGradebook(sheet, False, grade, next(filter(None, maxima), None))


def _canvas_column(sheet: Spreadsheet, scheme: Scheme, wanted: str | None) -> int:
    """Only a heading that names this assignment will do: any other holds other grades."""
    titles = {at: title for at, title in enumerate(sheet.header) if _CANVAS_ID.search(title)}
    names = {heading(name) for name in ([wanted] if wanted else [scheme.name, scheme.title])}
    found = [
        at
        for at, title in enumerate(sheet.header)
        if {heading(title), heading(_CANVAS_ID.sub("", title))} & names
    ]
    if not found and not wanted:  # such as "Homework 4: n-step methods (1234)"
        found = [at for at, title in titles.items() if any(n in heading(title) for n in names)]
    if len(found) != 1:
        choices = ", ".join(f'"{title}"' for title in titles.values()) or "none yet"
        raise InputError(
            f'Cannot tell which column of {sheet.path} is "{wanted or scheme.title}". '
            f"Name it with --column. Its assignments: {choices}."
        )
    return found[0]
