"""Cases, differences and errors as text for a student."""

import re
import reprlib
import textwrap
from collections.abc import Sequence
from typing import Any

from rlcheck.calls import STOPPED, TIMED_OUT, Call, Error
from rlcheck.judging.compare import Place, first_difference
from rlcheck.judging.pasting import as_python

WIDTH = 92
MOST_COLUMNS = 8
PASTE = "# To run this case, paste it below your code."
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str) -> str:
    """With every character that could steer a terminal or spoil a file spelled out."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def indent(text: str, spaces: int = 2) -> str:
    """A case stays at the margin, since Python would refuse it if it were indented."""
    paragraphs = text.split("\n\n")
    return "\n\n".join(
        each if each.startswith(PASTE) else textwrap.indent(each, " " * spaces)
        for each in paragraphs
    )


def wrap(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False)


def show_arguments(call: Call) -> str:
    """The call as Python that can be pasted and run. It must be a paragraph of its own."""
    return f"{PASTE}\n{as_python(call)}"


def show_difference(
    expected: Any, actual: Any, place: Place, tolerance: float, labels: Sequence[str] = ()
) -> str:
    """The row that holds the first difference, with a mark under each entry that differs."""
    wanted, got = _at(expected, place), _at(actual, place)
    index = "".join(f"[{each!r}]" for each in place)
    if _shape(wanted) != _shape(got):
        where = f"At {index}, expected" if place else "Expected"
        missing = " Is a return statement missing?" if actual is None else ""
        return (
            f"{where} {_shape(wanted)}, but yours is {_shape(got)}.{missing}\n"
            f"expected  {_brief(wanted)}\nyours     {_brief(got)}"
        )
    digits = 6 if _brief(wanted, 6) != _brief(got, 6) else 12
    if not place or isinstance(place[-1], str):
        heading = f"At {index}:\n" if place else ""
        return f"{heading}expected  {_brief(wanted, digits)}\nyours     {_brief(got, digits)}"

    wanted_row, got_row = _at(expected, place[:-1]), _at(actual, place[:-1])
    start = max(0, min(place[-1] - 2, len(wanted_row) - MOST_COLUMNS))
    row_name = "".join(f"[{each!r}]" for each in place[:-1])
    columns = [["", "expected", "yours", ""]]
    for at in range(start, min(start + MOST_COLUMNS, len(wanted_row))):
        differs = first_difference(wanted_row[at], got_row[at], tolerance) is not None
        label = labels[at] if labels and not row_name else f"{row_name}[{at}]"
        if label or differs:
            cells = [_brief(row[at], digits) for row in (wanted_row, got_row)]
            columns.append([label or f"[{at}]", *cells, "^" if differs else ""])
    return show_table(columns)


def show_table(columns: list[list[str]]) -> str:
    """The first column names the rows."""
    width = max(7, *(len(cell) for column in columns[1:] for cell in column)) + 2
    return "\n".join(
        (name.ljust(8) + "".join(cell.rjust(width) for cell in cells)).rstrip()
        for name, *cells in zip(*columns, strict=True)
    )


def _at(value: Any, place: Place) -> Any:
    for index in place:
        value = value[index]
    return value


def _shape(value: Any) -> str:
    if isinstance(value, list):
        return f"a list or array of length {len(value)}"
    if isinstance(value, dict):
        return f"a dict with keys {reprlib.repr(sorted(value))}"
    return "None" if value is None else "text" if isinstance(value, str) else "a single value"


def _brief(value: Any, digits: int = 6, depth: int = 2) -> str:
    if isinstance(value, float):
        return f"{value + 0.0:.{digits}g}"
    if isinstance(value, list) and depth:
        items = [_brief(item, digits, depth - 1) for item in value[:MOST_COLUMNS]]
        return textwrap.shorten(
            f"[{', '.join(items + ['...'] * (len(value) > MOST_COLUMNS))}]", WIDTH - 10
        )
    return reprlib.repr(value)


def show_error(error: Error) -> str:
    if error.kinds[0] in (TIMED_OUT, STOPPED):
        return f"{error.message} It was at:\n{error.trace}" if error.trace else error.message
    headline = f"{error.kinds[0]}: {error.message}" if error.message else error.kinds[0]
    return f"{error.trace}\n{headline}".lstrip("\n")
