"""Draws an assignment's figures with a student's code, which is as confined as in grading."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from autograder.course.assignment import EXPERIMENT_FILE, Assignment
from autograder.course.course import Course
from autograder.course.edition import read_edition
from autograder.course.handout import EXPERIMENT
from autograder.course.solution import experiment_data
from autograder.sandbox import Confinement, Sandbox
from rlcheck.calls import Call
from rlcheck.reading.program import Source
from rlcheck.reading.submission import Wanted, gather

SECONDS = 60  # of computing, for each figure
MEMORY_MB = 1500  # of address space, of which Matplotlib reserves much
_PAINTER = "rlcourse_figure"
_PAINTERS_CODE = f"""
def {_PAINTER}(name, data):
    import base64, json
    import experiment
    from rlenv.experiments import Code, Lab, png
    figure = getattr(experiment, name)(Lab(Code(globals()), json.loads(data)))
    return base64.b64encode(png(figure)).decode()
"""


class Figure(NamedTuple):
    title: str
    encoded: str = ""  # a PNG file in base64, by the student's word
    problem: str = ""  # why there is none


def figure_names(assignment: Assignment) -> list[str]:
    """Those that the handout asks for, the last first: written questions tend to be about that."""
    is_drawn = (assignment.folder / EXPERIMENT_FILE).is_file()
    return list(dict.fromkeys(EXPERIMENT.findall(assignment.handout())))[::-1] if is_drawn else []


def draw_figures(
    course: Course,
    assignment: Assignment,
    files: dict[str, bytes],
    graded_file: str | None,
    confinement: Confinement,
    secrets: Iterable[Path] = (),
) -> Iterator[Figure]:
    """From the graded file, read from top to bottom."""
    edition = read_edition(assignment)
    supplies = edition.solution.supplies
    copies = gather(files, Wanted.of(edition.manifest, supplies), graded_file).copies
    if not copies:
        yield from (Figure(name, problem="There is no code.") for name in figure_names(assignment))
        return
    program = copies[0].program
    program = replace(program, sources=(*program.sources, Source(_PAINTER, _PAINTERS_CODE)))
    supplies = supplies | {EXPERIMENT_FILE: (assignment.folder / EXPERIMENT_FILE).read_bytes()}
    limits = msgspec.structs.replace(assignment.limits, cpu_seconds=SECONDS, memory_mb=MEMORY_MB)
    data, names = json.dumps(experiment_data(assignment)), [*assignment.names, _PAINTER]
    with (
        Sandbox(confinement, assignment.libraries, [*course.secrets(), *secrets]) as sandbox,
        sandbox.runner(program, names, limits, supplies) as runner,
    ):
        for name in figure_names(assignment):
            runner.begin(name, fresh=False)
            [reply] = runner.run([Call(_PAINTER, {"name": name, "data": data})])
            if error := reply.error:
                yield Figure(name, problem=f"{error.kinds[0]}: {error.message}")
            else:
                yield Figure(name, str(reply.value))
