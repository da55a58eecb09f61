"""The instructor's own file of marks and comments."""

from collections.abc import Iterator
from pathlib import Path

from autograder.errors import InputError
from autograder.intake.people import Person
from autograder.intake.roster import IDENTITY_HEADINGS, Member, Roster, members_of
from autograder.intake.spreadsheets import Row, Sheet, heading, read_sheet
from autograder.report.standing import Manual, Outline, Student
from rlcheck.judging.marks import show_points

COMMENT = ("comment", "comments", "feedback")
FOR_STAFF_ONLY = ("notes", "group")


def blank_marks(outline: Outline, students: list[Student]) -> Iterator[list[str]]:
    columns = [*(name for name in outline.written if name in outline.points), "adjustment"]
    yield ["student", "name", *columns, "comment"]
    for student in students:
        yield [student.id, student.person.name, *[""] * len(columns), ""]


def apply_marks(path: Path, outline: Outline, students: list[Student]) -> None:
    """Give each student their row. A mark that cannot be placed is an error, never dropped."""
    wanted = [*outline.written, "adjustment", "comment"]
    known = IDENTITY_HEADINGS | set(map(heading, (*wanted, *COMMENT, *FOR_STAFF_ONLY)))
    sheet = read_sheet(
        path,
        lambda headings: len(headings & known) if headings & IDENTITY_HEADINGS else 0,
        'a "student" column and a column of marks',
    )
    _refuse_unknown_columns(sheet, known, wanted)
    questions = {name: sheet.column(name) for name in outline.written}
    adjustment, comment = sheet.column("adjustment"), sheet.column(*COMMENT)
    named = {row.place: member for row, member in members_of(sheet)}
    directory = _Directory(students)
    marked_at: dict[int, str] = {}
    for row in sheet.rows:
        points = _written_points(row, questions, outline)
        in_percent = row.text(adjustment).endswith("%")
        amount = row.number(adjustment, unit="%") or 0
        manual = Manual(points, amount, row.text(comment), in_percent)
        if manual == Manual():
            continue
        if abs(amount) > (100 if in_percent else outline.max_score):
            raise InputError(
                f"{row.place}: the adjustment, {row.text(adjustment)}, is more than the "
                f"{show_points(outline.max_score)} points that the assignment is worth."
            )
        if row.place not in named:
            raise InputError(f"{row.place} has a mark or a comment, but names no student.")
        for position in directory.whose(row, named[row.place]):
            student = students[position]
            if position in marked_at and student.manual != manual:
                raise InputError(
                    f"{marked_at[position]} and {row.place} both mark {student.id}. Keep one row."
                )
            student.manual, marked_at[position] = manual, row.place


def _refuse_unknown_columns(sheet: Sheet, known: frozenset[str], wanted: list[str]) -> None:
    for column, title in enumerate(sheet.header):
        if heading(title) not in known and any(row.text(column) for row in sheet.rows):
            raise InputError(
                f'{sheet.path} has a column headed "{title}", which would be ignored. Marks go '
                f'under {", ".join(wanted)}; anything for staff alone goes under "notes".'
            )


def _written_points(
    row: Row, questions: dict[str, int | None], outline: Outline
) -> dict[str, float]:
    given = {name: row.number(column) for name, column in questions.items()}
    points = {name: mark for name, mark in given.items() if mark is not None}
    for name, mark in points.items():
        if not 0 <= mark <= outline.written[name]:
            raise InputError(
                f"{row.place} gives {show_points(mark)} for {name}, which is worth "
                f"{show_points(outline.written[name])}. Change the mark, or the question's "
                'points in assignment.toml, or use the "adjustment" column.'
            )
    return points


class _Directory:
    def __init__(self, students: list[Student]) -> None:
        self._ids = [student.id for student in students]
        self._by_id = {name: position for position, name in enumerate(self._ids)}
        # Each is listed twice: as grades.csv names them, and by their login.
        self._roster = Roster(
            Member(each.person, label, each.group)
            for each in students
            for label in (each.id, each.login)
        )

    def whose(self, row: Row, member: Member) -> list[int]:
        """The position of one student, or of every member of a group."""
        found = self._find(row, member)
        by_name = _once_each(self._roster.find(Member(Person(member.person.name))))
        if by_name and set(by_name).isdisjoint(found):
            raise InputError(
                f'{row.place}: "{member.identities[0]}" and "{member.person.name}" are different '
                "students. Correct one of them."
            )
        return found

    def _find(self, row: Row, member: Member) -> list[int]:
        label = member.identities[0]
        if label in self._by_id:
            return [self._by_id[label]]
        # Where there is a student column it decides, and the name beside it is only checked.
        person = Person() if member.login else member.person
        found = _once_each(self._roster.find(Member(person, label)))
        if len(found) > 1:
            names = " or ".join(self._ids[position] for position in found[:5])
            raise InputError(f'{row.place}: "{label}" could be {names}. Write one of these.')
        if found := found or _once_each(self._roster.group(label)):
            return found
        raise InputError(
            f'{row.place}: "{label}" is no student in this download or roster. Write them as the '
            '"student" column of grades.csv does, or list them in a --roster.'
        )


def _once_each(listings: list[int]) -> list[int]:
    return sorted({listing // 2 for listing in listings})
