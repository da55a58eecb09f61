"""The instructor's own Canvas gradebook or Moodle worksheet, filled in."""

import html
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from autograder.errors import InputError
from autograder.intake.roster import is_canvas, is_points_possible, members_of
from autograder.intake.spreadsheets import Row, Sheet, heading, read_sheet
from autograder.report.standing import Concern, Outline, Standing
from rlcheck.judging.marks import show_points

NOT_FILLED = "Left as it was in the gradebook"
_CANVAS_ID = re.compile(r"\s*\(\d+\)$")


@dataclass
class Gradebook:
    sheet: Sheet
    canvas: bool  # or else Moodle
    column: int  # where the grades go
    maximum: float | None

    def fill(self, outline: Outline, by_lms_id: dict[str | None, Standing]) -> list[Concern]:
        """Write each final score into its row. Any other cell stays as it is."""
        concerns = []
        scale = self.maximum / outline.max_score if self.maximum and outline.max_score else 1
        if scale != 1:
            maxima = f"{show_points(outline.max_score)} to {show_points(self.maximum or 0)}"
            concerns.append(Concern("Scaled", self.sheet.path.name, f"from a maximum of {maxima}"))
        elif not self.maximum:
            concerns.append(Concern("Not scaled", self.sheet.path.name, "it gives no maximum"))
        comments = None if self.canvas else self.sheet.column("feedback comments")
        unlocked = self.sheet.column("grade can be changed")
        for row, member in members_of(self.sheet):
            standing = by_lms_id.get(member.person.lms_id)
            if standing is None or standing.score is None:
                continue
            student = standing.student
            if reason := self._reason_to_leave(row, standing, unlocked):
                concerns.append(Concern(NOT_FILLED, student.id, reason))
                continue
            grade = standing.score if scale == 1 else _to_hundredths(standing.score * scale)
            if self.maximum and grade > self.maximum:
                if self.canvas:
                    concerns.append(Concern("Above the maximum", student.id, show_points(grade)))
                else:
                    grade, why = self.maximum, "Moodle skips a grade above its maximum"
                    concerns.append(Concern("Capped", student.id, why))
            if (held := row.text(self.column)) and not _is_same(row, self.column, grade):
                change = f"{held} becomes {show_points(grade)}"
                concerns.append(Concern("Replaces a grade in the gradebook", student.id, change))
            row.cells[self.column] = show_points(grade)
            if comments is not None and student.manual.comment:
                lines = student.manual.comment.splitlines()
                comment = f"<p>{'<br>'.join(map(html.escape, lines))}</p>"
                if (held := row.text(comments)) not in ("", comment):
                    concerns.append(Concern("Replaces a comment in Moodle", student.id, held))
                row.cells[comments] = comment
        return concerns

    def late(self) -> set[str]:
        """The IDs of those whose status Moodle gives as, say, "Submitted - 1 day 2 hours late"."""
        status, members = self.sheet.column("status"), members_of(self.sheet)
        return {each.person.lms_id for row, each in members if "late" in row.text(status).split()}

    def rows(self) -> list[list[str]]:
        return [self.sheet.header, *(row.cells for row in self.sheet.rows)]

    def _reason_to_leave(self, row: Row, standing: Standing, unlocked: int | None) -> str:
        if standing.status == "to mark":
            return "written answers are still to be marked"
        if row.text(self.column).upper() in ("EX", "N/A"):
            return "excused, or not given this assignment"
        return "the grade is locked" if heading(row.text(unlocked)) == "no" else ""


def _to_hundredths(grade: float) -> float:
    """A half goes up, as on paper."""
    return float(Decimal(f"{grade:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))


def _is_same(row: Row, column: int, grade: float) -> bool:
    try:
        return abs((row.number(column) or 0) - grade) < 0.01
    except InputError:  # such as a letter grade
        return False


def read_gradebook(path: Path, outline: Outline, column: str | None) -> Gradebook:
    sheet = read_sheet(
        path,
        lambda headings: is_canvas(headings) or "identifier" in headings,
        'Canvas\'s "Student", "ID" and "Section", or Moodle\'s "Identifier" (in English)',
    )
    if is_canvas(set(map(heading, sheet.header))):
        order = [heading(title) for title in sheet.header[:3]]
        if order[:2] != ["student", "id"] and order != ["lastname", "firstname", "id"]:
            raise InputError(
                f'Canvas would reject {path}: it must begin with "Student" and "ID". '
                "Export the gradebook again."
            )
        grades = _canvas_column(sheet, outline, column)
        maxima = (row.number(grades) for row in sheet.rows if is_points_possible(row))
        return Gradebook(sheet, True, grades, next(maxima, None))
    grade, maximum = sheet.column("grade"), sheet.column("maximum grade")
    if grade is None or maximum is None:
        raise InputError(
            f'{path} lacks a "Grade" or a "Maximum Grade" column. In Moodle, set the '
            "assignment's grade type to Point and download the worksheet again."
        )
    maxima = (row.number(maximum) for row in sheet.rows)
    return Gradebook(sheet, False, grade, next(filter(None, maxima), None))


def _canvas_column(sheet: Sheet, outline: Outline, wanted: str | None) -> int:
    """Only a heading that names this assignment will do: any other holds other grades."""
    titles = {at: title for at, title in enumerate(sheet.header) if _CANVAS_ID.search(title)}
    names = {heading(name) for name in ([wanted] if wanted else [outline.name, outline.title])}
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
            f'Cannot tell which column of {sheet.path} is "{wanted or outline.title}". '
            f"Name it with --column. Its assignments: {choices}."
        )
    return found[0]
