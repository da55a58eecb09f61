"""Finds imports that work for the student, and would not for the grader."""

import ast
import contextlib
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path

from rlcheck.manifest import Manifest
from rlcheck.reading.imports import imports_of
from rlcheck.reading.statements import Statement, needed_by, statements_of
from rlcheck.student.release import read_contents
from rlcheck.student.work import Work


def missing_imports(folder: Path, work: Work, manifest: Manifest) -> tuple[list[str], list[str]]:
    """Warnings of the modules that an exercise needs, and of the others."""
    program = work.program
    own = {path.removesuffix(".py").partition("/")[0] for path in work.files}
    # The last two serve a notebook's figures and checks, which are not graded.
    known = {*sys.stdlib_module_names, *read_contents(folder).libraries, "experiment", "otter"}

    def lacking(texts: Iterable[str]) -> set[str]:
        return {name.partition(".")[0] for name in imports_of(texts)} - known - own - {""}

    anywhere = lacking([*(source.text for source in program.sources), *program.helpers.values()])
    # Not an import under `try` or `if`, which may have a way round.
    needed = anywhere and lacking(
        ast.unparse(each.node) for each in _needed(work, manifest) if each.only_defines
    )
    return (
        [
            f"An exercise uses {name}, which the grader will not have, so it may pass here and "
            f"fail there. Write it without {name}."
            for name in sorted(needed)
        ],
        [
            f"The grader will not have {name}. That is fine, unless an exercise uses it."
            for name in sorted(anywhere - needed)
        ],
    )


def _needed(work: Work, manifest: Manifest) -> set[Statement]:
    statements: list[Statement] = []
    for source in work.program.sources:
        with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the loader reports what is wrong with the text
            statements += list(statements_of(source))
    return needed_by(statements, set(manifest.names))
