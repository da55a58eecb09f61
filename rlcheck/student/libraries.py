"""Finds imports that work for the student, and would not for the grader."""

import sys
from collections.abc import Iterator

from rlcheck.reading.imports import SHIPPED_SCRIPTS, imports_of, module_name
from rlcheck.reading.needs import needed, steps_of
from rlcheck.reading.program import Program, Source
from rlcheck.reading.statements import statements_of
from rlcheck.student.release import FOLDER, read_contents


def missing_imports(program: Program, exercises: list[str]) -> Iterator[str]:
    """A warning for each module that an exercise needs. Other code may import anything."""
    released = read_contents(FOLDER)
    supplied = (path for path in released.files if module_name(path) not in SHIPPED_SCRIPTS)
    there = [*program.modules, *(path for path in supplied if path.endswith(".py"))]
    own = {module_name(path).partition(".")[0] for path in there}
    known = {"", "IPython", *sys.stdlib_module_names, *released.libraries, *own}
    steps = steps_of(program, exercises)
    used = {word for step in steps for word in step.words} | set(exercises)
    for module in program.modules.items():
        steps += needed(statements_of(Source(*module), False), used, exercises, program)
    # Not an import under `try` or `if`, which may have a way round, nor `import *`.
    texts = (step.text for step in steps if step.only_defines and step.binds)
    for name in sorted({dotted.partition(".")[0] for dotted in imports_of(texts)} - known):
        yield (
            f"An exercise uses {name}, which the grader will not have, so it may pass here and "
            f"fail there. Write it without {name}."
        )
