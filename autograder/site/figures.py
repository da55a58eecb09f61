"""A student's figures: those saved in their notebook, or else those drawn from their code."""

import re
from contextlib import suppress
from typing import NamedTuple

import msgspec

from autograder.classroom.folder import ClassFolder
from autograder.course.assignment import EXPERIMENT_FILE
from autograder.course.edition import hash_files
from autograder.course.kit import files_under
from autograder.grade.figures import Figure, figure_names
from autograder.intake.outputs import cells_of
from rlcheck.reading.files import is_notebook

MOST_FIGURES = 24
_PNG = "iVBORw0KGgo"  # how every PNG begins, in base64
_EXPERIMENT = re.compile(r"experiment\.(\w+)")


class Commission(NamedTuple):
    """Figures that are still to be drawn."""

    digest: str  # of the student's files
    graded_file: str
    fact: str  # the name under which the store keeps them


class Gallery(NamedTuple):
    figures: list[Figure]
    was_saved: bool = False  # by the student
    commission: Commission | None = None


def gallery_of(folder: ClassFolder, attempt: int | None) -> Gallery:
    result, assignment = folder.result(attempt or 0), folder.assignment
    with folder.ledger(slip_days=False) as ledger:
        work = ledger.attempts.get(attempt or 0)
    if not work or not result or not result.graded_file:
        return Gallery([])
    if saved := saved_figures(folder.store.files(work.digest), result.graded_file):
        return Gallery(saved, was_saved=True)
    fact = f"figures {work.digest} {hash_files(files_under(assignment.folder, EXPERIMENT_FILE))}"
    drawn = folder.store.fact(fact, list[Figure], [])
    is_whole = len(drawn) >= len(figure_names(assignment))
    return Gallery(
        drawn, False, None if is_whole else Commission(work.digest, result.graded_file, fact)
    )


def saved_figures(files: dict[str, bytes], graded_file: str) -> list[Figure]:
    """The last first. Only PNG, since an SVG or HTML output can hold a script."""
    found = []
    for path in sorted(filter(is_notebook, files), key=lambda path: path != graded_file):
        with suppress(msgspec.MsgspecError, ValueError, RecursionError):
            for number, cell in enumerate(cells_of(files[path]), 1):
                named = _EXPERIMENT.search("".join(cell.source))
                title = named[1][:80] if named else f"cell {number}"
                images = (
                    "".join(output.data.png).strip() for output in cell.outputs if output.data
                )
                found += [Figure(title, each) for each in images if each.startswith(_PNG)]
        if found:
            break
    return found[::-1][:MOST_FIGURES]
