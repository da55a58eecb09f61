"""An assignment as it now stands, with everything that follows from its files."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from autograder.course.assignment import (
    EXPERIMENT_FILE,
    SETTINGS_FILE,
    Assignment,
    ExerciseSettings,
)
from autograder.course.contract import protected_parameters
from autograder.course.handout import as_written
from autograder.course.kit import student_kit
from autograder.course.mistakes import Mistake, read_mistakes
from autograder.course.settings import read_text
from autograder.course.solution import Solution, assemble
from autograder.course.styles import Style, read_styles
from autograder.errors import InputError
from rlcheck.manifest import Exercise, Manifest


@dataclass(frozen=True)
class Edition:
    assignment: Assignment
    solution: Solution
    mistakes: list[Mistake]
    manifest: Manifest

    @cached_property
    def styles(self) -> dict[str, Style]:
        """Grading never reads them."""
        return read_styles(self.solution, self.manifest.dropped)

    def with_mistakes(self, names: Collection[str]) -> Solution:
        made = (mistake for mistake in self.mistakes if mistake.known.name in names)
        return self.solution.with_bodies({each.known.exercise: each.body for each in made})


def read_edition(assignment: Assignment) -> Edition:
    for library in assignment.libraries:
        _require_installed(library, assignment)
    solution = assemble(assignment)
    dropped = assignment.dropped()
    mistakes = read_mistakes(solution, dropped)
    exercises = [_exercise(each, solution) for each in assignment.exercises]
    manifest = Manifest(
        assignment=assignment.name,
        title=assignment.title,
        module=assignment.module,
        version=_version(solution, exercises),
        cpu_seconds=assignment.limits.cpu_seconds,
        output_characters=assignment.limits.output_characters,
        exercises=exercises,
        mistakes=[mistake.known for mistake in mistakes],
        dropped=dropped,
    )
    return Edition(solution.assignment, solution, mistakes, manifest)


def hash_files(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(f"{name}\0{len(content)}\0".encode() + content)
    return digest.hexdigest()


def _version(solution: Solution, exercises: list[Exercise]) -> str:
    """It changes only with what students would need a corrected release for."""
    assignment = solution.assignment
    shipped = [assignment.folder / name for name in ("test_public.py", EXPERIMENT_FILE)]
    inputs = [
        solution.text(),
        repr([assignment.libraries, [replace(each, points=0) for each in exercises]]),
        as_written(assignment.handout()),
        *(read_text(path) for path in shipped if path.exists()),
    ]
    return hash_files(student_kit() | solution.supplies | {"": "".join(inputs).encode()})[:8]


def _require_installed(library: str, assignment: Assignment) -> None:
    from importlib import metadata

    try:
        metadata.distribution(library)
    except (metadata.PackageNotFoundError, ValueError):
        raise InputError(
            f'{assignment.folder / SETTINGS_FILE}: libraries: "{library}" is not installed. '
            "Install it beside rlcourse, and name it as pip does, with no version."
        ) from None


def _exercise(settings: ExerciseSettings, solution: Solution) -> Exercise:
    assignment, definition = solution.assignment, solution.definitions[settings.name]
    automatic = Decimal(str(settings.points if settings.kind != "written" else 0))
    # A question's public test sees only the form of the answer, which earns nothing.
    share = Decimal(str(assignment.public_share if settings.kind in ("code", "puzzle") else 0))
    public = automatic if share == 1 else round(automatic * share, 2)
    uses = solution.uses(settings.name)
    return Exercise(
        name=settings.name,
        kind=settings.kind,
        points=settings.points,
        public_points=float(public),
        hidden_points=float(automatic - public),
        parameters=list(definition.parameters),
        returns=definition.returns,
        protected=protected_parameters(definition.docstring, definition.parameters),
        may_use=_may_use(settings, solution),
        uses=[name for name in assignment.names if name in uses],
        hint=settings.hint,
    )


def _may_use(settings: ExerciseSettings, solution: Solution) -> list[str]:
    """The coding exercises that come before it, less any whose model would give its answer.

    A question or a puzzle may be answered by running any of them.
    """
    coding = [each.name for each in solution.assignment.exercises if each.kind == "code"]
    if settings.kind == "written":
        return []
    order: list[str] = []

    def place(name: str) -> None:
        """Wherever it is listed, a helper of the model's comes before whatever needs it."""
        for helper in solution.uses(name):
            if helper in coding and helper not in order and name not in solution.uses(helper):
                place(helper)
        order.append(name)

    for name in coding:
        if name not in order:
            place(name)
    answers = {settings.name, *settings.answered_by}
    earlier = order[: order.index(settings.name)] if settings.name in order else order
    return [name for name in earlier if answers.isdisjoint([name, *solution.uses(name)])]
