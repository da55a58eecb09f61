"""CSV files as spreadsheet programs save them, and as they must be written to stay text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.course.deadlines import comparable
from autograder.errors import InputError

MAX_MEGABYTES = 50
MAX_TITLE_ROWS = 30
SAVE_AS = 'In your spreadsheet program, save it as "CSV UTF-8"'
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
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
        return "" if column is None else self.cells[column].strip().removeprefix("'")

    def number(self, column: int | None, unit: str = "") -> float | None:
        """None for an empty cell. Points never reach thousands, so a comma is a decimal mark."""
        text = self.text(column).replace("−", "-").removesuffix(unit).strip()
        if text and not _NUMBER.fullmatch(text):
            raise InputError(f'{self.place}: "{text}" is not a number. Write one such as 2 or 1.5.')
        return float(text.replace(",", ".")) if text else None


@dataclass
class Sheet:
    path: Path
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


def read_sheet(path: Path, likeness: Callable[[set[str]], int], expected: str) -> Sheet:
    """The header is the early row whose headings have most `likeness`. `expected` describes it."""
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise InputError(f"{path} is larger than {MAX_MEGABYTES} MB, the limit for a spreadsheet.")
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. {SAVE_AS}.") from None
    most, found = 0, None
    for delimiter in ",;\t":
        with suppress(InputError):  # with the right delimiter, it is raised again below
            for at, row in enumerate(islice(_rows(path, text, delimiter), MAX_TITLE_ROWS)):
                if (like := likeness(set(map(heading, row.cells)))) > most:
                    most, found = like, (delimiter, at)
    if found is None:
        raise InputError(f"{path} has no header row with {expected}. {SAVE_AS}, with such a row.")
    delimiter, at = found
    header, *rows = islice(_rows(path, text, delimiter), at, None)
    return _tidy(Sheet(path, header.cells, rows), delimiter)


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(f"{path}, line {reader.line_num}", cells)
    except csv.Error as error:
        place = f"{path}, line {reader.line_num}"
        raise InputError(f"{place}: {error}. Look for a stray quotation mark.") from None


def _tidy(sheet: Sheet, delimiter: str) -> Sheet:
    """Drop repeated headers and empty columns at the end; fill up short rows."""
    header = [cell.strip() for cell in sheet.header]
    while not header[-1]:
        header.pop()
    rows = []
    for row in sheet.rows:
        if "".join(row.cells[len(header) :]).strip():
            raise InputError(
                f"{row.place} has more cells than the header. Give each column a heading, "
                f'and put quotes around any cell that holds "{delimiter}".'
            )
        if row.cells != sheet.header:
            rows.append(Row(row.place, (row.cells + [""] * len(header))[: len(header)]))
    return Sheet(sheet.path, header, rows)


def csv_lines(rows: Iterable[Iterable[str]]) -> Iterable[str]:
    """Each row as a line in which a spreadsheet program finds no formula."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(_as_text, row))
        yield line.getvalue()


def _as_text(cell: str) -> str:
    cell = cell.replace("\0", "")
    # Where the list separator is a semicolon, Excel starts a new cell after each one.
    cell = re.sub(r'([;\t][\s"]*)(?=[=+@-])', r"\1'", cell)
    harmless = cell.strip() == "-" or _NUMBER.fullmatch(cell.strip())
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) and not harmless else cell
