"""Tables as spreadsheet programs save them, and as they must be written to stay text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from autograder.course.deadlines import comparable
from autograder.errors import InputError

MAX_MEGABYTES = 50
MAX_TITLE_ROWS = 30
SAVE_AS = 'In your spreadsheet program, save it as "CSV UTF-8"'
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
_TEXT_MARK = re.compile(r"^'(?=[=+@\d-])")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx; the older .xls
_FORMULA_STARTS = ("=", "+", "-", "@")


def heading(text: str) -> str:
    """The same for "E-mail Address", "email_address" and "EmailAddress"."""
    return re.sub(r"[\W_]", "", comparable(text))


@dataclass
class Row:
    place: str  # "marks.csv, line 7"
    cells: list[str]

    def text(self, column: int | None) -> str:
        """The cell without surrounding space, or the apostrophe that marks it as text."""
        return "" if column is None else _TEXT_MARK.sub("", self.cells[column].strip())

    def number(self, column: int | None, unit: str = "") -> float | None:
        """None for an empty cell. Points never reach thousands, so a comma is a decimal mark."""
        text = comparable(self.text(column)).replace("−", "-").removesuffix(unit).strip()
        if text and not _NUMBER.fullmatch(text):
            typed = self.text(column)
            raise InputError(f'{self.place}: "{typed}" is not a number. Write one such as 1.5.')
        return float(text.replace(",", ".")) if text else None


@dataclass
class Spreadsheet:
    path: str
    header: list[str]
    rows: list[Row]  # none is empty, and each is as long as the header

    def column(self, *names: str) -> int | None:
        """The column with the first of these headings that the sheet has."""
        headings = [heading(cell) for cell in self.header]
        for name in names:
            if headings.count(heading(name)) > 1:
                raise InputError(f'{self.path} has two columns headed "{name}". Remove one.')
            if heading(name) in headings:
                return headings.index(heading(name))
        return None


def read_sheet(path: Path, likeness: Callable[[set[str]], int], expected: str) -> Spreadsheet:
    """The header is the early row whose headings have most `likeness`. `expected` describes it."""
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise InputError(f"{path} is larger than {MAX_MEGABYTES} MB, the limit for a spreadsheet.")
    most, found = 0, []
    for rows in _readings(path):
        with suppress(InputError):  # with the right delimiter, it is raised again below
            for at, row in enumerate(islice(rows(), MAX_TITLE_ROWS)):
                if (like := likeness(set(map(heading, row.cells)))) > most:
                    most, found = like, [(rows, at)]
    if not found:
        raise InputError(f"{path} has no header row with {expected}. {SAVE_AS}, with such a row.")
    [(rows, at)] = found
    header, *body = islice(rows(), at, None)
    return _tidy(Spreadsheet(str(path), header.cells, body))


def _readings(path: Path) -> list[Callable[[], Iterator[Row]]]:
    """One for each delimiter that a text file could have, or else a workbook's one."""
    content = path.read_bytes()
    if content.startswith(_WORKBOOK_STARTS):
        from autograder.intake.workbooks import workbook_rows

        rows = workbook_rows(path, content).items()
        return [lambda: (Row(f"{path}, row {number}", cells) for number, cells in rows)]
    from bs4 import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return [partial(_rows, path, text or "", delimiter) for delimiter in ",;\t"]


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(f"{path}, line {reader.line_num}", cells)
    except csv.Error as error:
        place = f"{path}, line {reader.line_num}"
        raise InputError(f"{place}: {error}. Look for a stray quotation mark.") from None


def _tidy(sheet: Spreadsheet) -> Spreadsheet:
    """Drop repeated headers and empty columns at the end; fill up short rows."""
    header = [cell.strip() for cell in sheet.header]
    while not header[-1]:
        header.pop()
    rows = []
    for row in sheet.rows:
        if "".join(row.cells[len(header) :]).strip():
            raise InputError(
                f"{row.place} has more cells than the header. Give each column a heading, "
                "and put quotes around any cell that holds a comma or a semicolon."
            )
        if row.cells != sheet.header:
            rows.append(Row(row.place, (row.cells + [""] * len(header))[: len(header)]))
    return Spreadsheet(sheet.path, header, rows)


def csv_lines(rows: Iterable[Iterable[str]]) -> Iterator[str]:
    """Each row as a line in which a spreadsheet program finds no formula."""
    return exact_csv_lines(map(_as_text, row) for row in rows)


def exact_csv_lines(rows: Iterable[Iterable[str]]) -> Iterator[str]:
    """For an LMS, which takes any changed cell for an edit."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(row)
        yield line.getvalue()


def _as_text(cell: str) -> str:
    cell = cell.replace("\0", "")
    # Where the list separator is a semicolon, Excel starts a new cell after each one.
    cell = re.sub(r'([;\t][\s"]*)(?=[=+@-])', r"\1'", cell)
    harmless = cell.strip() == "-" or _NUMBER.fullmatch(cell.strip())
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) and not harmless else cell
