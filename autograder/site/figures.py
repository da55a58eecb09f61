"""The figures that were saved in a student's notebook."""

import base64
import re
from contextlib import suppress
from typing import NamedTuple

import msgspec

from autograder.intake.outputs import cells_of
from rlcheck.reading.files import is_notebook

MOST_FIGURES = 24
_PNG = "iVBORw0KGgo"  # how every PNG begins, in base64
_EXPERIMENT = re.compile(r"experiment\.(\w+)")


class Figure(NamedTuple):
    title: str
    encoded: str

    def png(self) -> bytes:
        with suppress(ValueError):
            return base64.b64decode(self.encoded)
        return b""


def saved_figures(files: dict[str, bytes], graded_file: str | None) -> list[Figure]:
    """Only PNG, since an SVG or HTML output can hold a script."""
    found = []
    for path in sorted(filter(is_notebook, files), key=lambda path: path != graded_file):
        with suppress(msgspec.MsgspecError, ValueError, RecursionError):
            for number, cell in enumerate(cells_of(files[path]), 1):
                named = _EXPERIMENT.search("".join(cell.source))
                title = named[1][:80] if named else f"cell {number}"
                images = ("".join(output.data.png).strip() for output in cell.outputs)
                found += [Figure(title, each) for each in images if each.startswith(_PNG)]
        if found:
            break
    return found[:MOST_FIGURES]
