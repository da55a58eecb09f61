"""One assignment's folders and its `assignment.toml`."""

import keyword
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from autograder.course.handout import sections
from autograder.course.limits import Limits
from autograder.course.settings import convert, read_text, read_toml
from autograder.errors import InputError
from rlcheck.manifest import Kind, label_of
from rlcheck.reading.imports import PROVIDED

SETTINGS_FILE = "assignment.toml"
HANDOUT_FILE = "README.md"
ANSWERS_FILE = "answers.py"
EXPERIMENT_FILE = "experiment.py"

Points = Annotated[float, Meta(ge=0, le=10_000)]


class ExerciseSettings(Struct, frozen=True, forbid_unknown_fields=True):
    name: str  # its key in [exercises]
    points: Points = 0
    kind: Kind = "code"
    hint: str = ""  # shown when a failure matches no known mistake
    explanation: str = ""  # of a question's answer; shown only with hidden feedback
    answered_by: list[str] = []  # earlier exercises whose model would give this one's answer


class _Settings(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    exercises: dict[str, Any]
    public_share: Annotated[float, Meta(ge=0, le=1)] = 0.3
    given: list[str] = []  # helpers of the solution that students receive whole
    libraries: list[str] = []
    limits: Limits = Limits()


@dataclass(frozen=True)
class Assignment:
    name: str
    folder: Path
    solution_folder: Path
    title: str
    exercises: list[ExerciseSettings]
    public_share: float
    given: list[str]
    libraries: list[str]
    limits: Limits
    course_seed: Callable[[], str] | None = field(default=None, compare=False, repr=False)

    @property
    def module(self) -> str:
        return module_name(self.name)

    @property
    def names(self) -> list[str]:
        return [exercise.name for exercise in self.exercises]

    def handout(self) -> str:
        return read_text(self.folder / HANDOUT_FILE)

    def dropped(self) -> list[str]:
        """The exercises whose settings were deleted.

        Their sections in the handout tell that apart from a misspelt name in a test.
        """
        described = (section.exercise for section in sections(self.handout()))
        return [name for name in described if name and name not in self.names]

    def rubric(self) -> str:
        """For the written questions, in Markdown."""
        path = self.solution_folder / "rubric.md"
        return read_text(path) if path.exists() else ""


def module_name(assignment: str) -> str:
    """04-n-step has n_step.py."""
    module = re.sub(r"^\d+[-_]", "", assignment).replace("-", "_")
    taken = module in PROVIDED or keyword.iskeyword(module)
    if taken or not re.fullmatch(r"[A-Za-z]\w*", module, re.ASCII):
        raise InputError(
            f"An assignment cannot be called {assignment}, because {module}.py could not be "
            "imported. Use a name such as 10-sarsa-lambda."
        )
    return module


def read_assignment(root: Path, name: str) -> Assignment:
    folder = root / "assignments" / name
    path = folder / SETTINGS_FILE
    settings = convert(read_toml(path), _Settings, path)
    exercises = [_exercise(key, table, path) for key, table in settings.exercises.items()]
    if not exercises:
        raise InputError(f"{path}: exercises is empty. Add a line such as name = {{ points = 5 }}.")
    for both in sorted(settings.exercises.keys() & settings.given):
        raise InputError(f"{path}: given: {both} is also an exercise. Remove it from one of them.")
    for each in exercises:
        for unknown in sorted(set(each.answered_by) - {*settings.exercises, *settings.given}):
            if f"`{unknown}`" not in read_text(folder / HANDOUT_FILE):  # it may have been dropped
                raise InputError(f"{path}: {each.name}.answered_by: {unknown} is no exercise.")
    return Assignment(
        name,
        folder,
        root / "solutions" / name,
        settings.title,
        exercises,
        settings.public_share,
        settings.given,
        settings.libraries,
        settings.limits,
    )


def _exercise(name: str, table: object, path: Path) -> ExerciseSettings:
    if isinstance(table, dict) and any(isinstance(each, dict) for each in table.values()):
        raise InputError(
            f'{path}: exercises.{name}: put a method in quotes: "{name}.{min(table)}" = ...'
        )
    label = label_of(name)
    if not isinstance(table, dict) or not label.isidentifier() or "__" in label:
        raise InputError(
            f"{path}: exercises.{name}: write function_name = {{ points = 5 }}, with no double "
            "underscore in the name. Other settings go above [exercises]."
        )
    exercise = convert(table | {"name": name}, ExerciseSettings, path, "exercises", name)
    if "points" not in table and exercise.kind != "written":
        raise InputError(f"{path}: exercises.{name}: points is missing. Add points = ...")
    return exercise
