"""The ways in which one script or notebook may have been run, the likeliest first."""

import ast
import builtins
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from rlcheck.reading.definitions import defined_names
from rlcheck.reading.needs import needed, statements_in
from rlcheck.reading.program import Program, Source
from rlcheck.reading.statements import Statement
from rlcheck.reading.submission import Copy

# A kernel remembers these after the cell that imported them is changed or deleted.
_USUAL_IMPORTS = {
    "np": "import numpy as np",
    "rlenv": "import rlenv",
    **{name: f"import {name}" for name in ("copy", "itertools", "math", "numpy", "random")},
    **{name: f"from collections import {name}" for name in ("defaultdict", "deque")},
}
_STARRED = re.compile(r"from (numpy|pylab|math) import \*")


@dataclass(frozen=True)
class Reading:
    program: Program
    how: str = ""  # completes "It was run ...", unless it is the usual way


def orders(copy: Copy) -> list[Reading]:
    """As the kernel ran the cells; then with the others too; and then from top to bottom."""
    cells, ran = copy.document.sources, copy.document.ran
    if not ran:
        return [Reading(copy.program)]
    has_run = set(ran)
    rest = tuple(cell for cell in cells if cell not in has_run)
    return [
        Reading(replace(copy.program, sources=ran)),
        Reading(replace(copy.program, sources=ran + rest), "with the cells that you had not run"),
        Reading(copy.program, "from top to bottom"),
    ]


def variations(
    copy: Copy, program: Program, exercise: str, exercises: Collection[str]
) -> Iterator[Reading]:
    """Other ways to run `program`, for an exercise that fails its public tests."""
    steps = needed(statements_in(program), [exercise], exercises, program)
    [defined] = defined_names([exercise])
    yield Reading(replace(program, as_main=not program.as_main), _as_main(not program.as_main))
    yield Reading(replace(program, thorough=True))
    yield from _without(program, _shadowing(program, steps))
    # In a script the last definition counts, as it does for Python. Cells can be run again.
    if copy.document.of_cells:
        yield from _with_usual_imports(program, steps)
        yield from _without(program, [step for step in steps if _STARRED.fullmatch(step.text)])
        own = [at for at, step in enumerate(steps) if defined in step.binds | step.sets]
        later = steps[own[-1] + 1 :] if own else []
        yield from _without(program, [step for step in later if not step.only_defines])
        yield from _without(program, [step for step in later if not _adds_a_name(step)])
        for name in dict.fromkeys([defined, *(name for s in steps for name in sorted(s.binds))]):
            binders = [step for step in steps if name in step.binds]
            for at in reversed(range(1, len(binders))):
                maybe_not_reached = binders[at].label in copy.document.cut_short
                if maybe_not_reached or not _in_one_cell(binders[at - 1], binders[at]):
                    yield from _without(program, binders[at:])


def effect(program: Program, exercise: str, exercises: Collection[str]) -> tuple[object, ...]:
    """The same for two readings that cannot differ on this exercise."""
    steps = needed(statements_in(program), [exercise], exercises, program)
    reaches_modules = program.thorough and bool(program.modules)
    return *(step.place for step in steps), reaches_modules, program.patient


def _as_main(as_main: bool) -> str:
    return f'with{"" if as_main else "out"} the code under `if __name__ == "__main__"`'


def _without(program: Program, steps: list[Statement]) -> Iterator[Reading]:
    if steps:
        places = sorted(program.without | {step.place for step in steps})
        more = f" and {len(places) - 3} more" if len(places) > 3 else ""
        how = f"without {'; '.join(places[:3])}{more}"
        yield Reading(replace(program, without=frozenset(places)), how)


def _with_usual_imports(program: Program, steps: list[Statement]) -> Iterator[Reading]:
    bound = {name for step in steps for name in step.binds}
    unbound = {name for step in steps for name in step.reads} - bound
    if lines := [line for name, line in _USUAL_IMPORTS.items() if name in unbound]:
        sources = (*program.sources, Source("the missing imports", "\n".join(lines)))
        yield Reading(replace(program, sources=sources), f"with `{'; '.join(lines)}`")


def _shadowing(program: Program, steps: list[Statement]) -> list[Statement]:
    """Trials such as `sum = 0`, which take the name of a built-in, an import or a function."""
    taken = {name for each in statements_in(program) if each.only_defines for name in each.binds}
    taken.update(vars(builtins))
    return [
        step
        for step in steps
        if step.binds & taken and not step.only_defines and not _makes_a_function(step)
    ]


def _adds_a_name(step: Statement) -> bool:
    """Unlike `def min(...)` or `from numpy import *`, which change what a name already means."""
    return step.only_defines and bool(step.binds) and not step.binds & vars(builtins).keys()


def _makes_a_function(step: Statement) -> bool:
    kinds = (ast.Lambda, ast.FunctionDef, ast.Import, ast.ImportFrom)
    renames = isinstance(step.node, ast.Assign) and isinstance(step.node.value, ast.Name)
    return renames or any(isinstance(part, kinds) for part in ast.walk(step.node))


def _in_one_cell(first: Statement, second: Statement) -> bool:
    return first.label == second.label and ", cell " in first.label
