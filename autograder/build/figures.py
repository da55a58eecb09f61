"""Draws the assignments' figures from their model solutions."""

import importlib.util
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType

from autograder.course.assignment import EXPERIMENT_FILE, Assignment
from autograder.course.solution import assemble, experiment_data
from autograder.course.supplies import make_importable, supplies
from autograder.parallel import on_all_cores
from rlcheck.errors import StaffFault
from rlenv.experiments import Code, Lab, png

HANDOUT_FOLDER = "figures"


def draw_figures(assignments: Sequence[Assignment], out: Path, full: bool) -> Iterator[Path]:
    """Draw every figure and diagram into `out/<assignment>/`, and yield each file when done."""
    jobs = [
        (assignment, name, out / assignment.name)
        for assignment in assignments
        for name in _names(assignment, "FIGURES") + _names(assignment, "DIAGRAMS")
    ]
    return on_all_cores(partial(_draw, full=full), jobs)


def draw_diagrams(assignments: Sequence[Assignment]) -> Iterator[Path]:
    """Rewrite the handouts' pictures. They hold no experiment, whose result is to be found out."""
    for assignment in assignments:
        for name in _names(assignment, "DIAGRAMS"):
            yield _draw((assignment, name, assignment.folder / HANDOUT_FOLDER), full=False)


def _names(assignment: Assignment, group: str) -> list[str]:
    if not (assignment.folder / EXPERIMENT_FILE).exists():
        return []
    return [experiment.__name__ for experiment in getattr(_experiments(assignment), group, ())]


def _experiments(assignment: Assignment) -> ModuleType:
    make_importable(assignment, supplies(assignment))
    path = assignment.folder / EXPERIMENT_FILE
    spec = importlib.util.spec_from_file_location("experiment", path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise StaffFault(f"{path} could not be loaded: {error!r}") from error
    return module


def _draw(job: tuple[Assignment, str, Path], full: bool) -> Path:
    assignment, name, folder = job
    experiment = getattr(_experiments(assignment), name)
    code = Code(assemble(assignment).load())
    lab = Lab(code, experiment_data(assignment), full, broadcasts=True)
    try:
        image = png(experiment(lab))
    except Exception as error:
        place = assignment.folder / EXPERIMENT_FILE
        raise StaffFault(f"{name} in {place} could not be drawn: {error!r}") from error
    path = folder / f"{name}.png"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image)
    return path
