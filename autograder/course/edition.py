"""An assignment as it now stands, with everything that follows from its files."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain

from autograder.course.assignment import (
    EXPERIMENT_FILE,
    SETTINGS_FILE,
    Assignment,
    ExerciseSettings,
)
from autograder.course.handout import as_written
from autograder.course.kit import student_kit
from autograder.course.mistakes import Mistake, read_mistakes
from autograder.course.settings import read_text
from autograder.course.solution import Solution, assemble
from autograder.course.styles import Style, read_styles
from autograder.errors import InputError
from rlcheck.manifest import MODEL, Exercise, Manifest

Calls = dict[str, dict[str, list[str]]]  # exercise -> style -> the exercises that it calls


@dataclass(frozen=True)
class Edition:
    assignment: Assignment
    solution: Solution
    mistakes: list[Mistake]
    styles: dict[str, Style]
    manifest: Manifest

    def varied(self, variant: Collection[str]) -> Solution:
        """The solution with these mistakes and styles."""
        made = (mistake for mistake in self.mistakes if mistake.known.name in variant)
        solution = self.solution.with_bodies({each.known.exercise: each.body for each in made})
        for name in sorted(self.styles.keys() & variant):
            solution = self.styles[name].applied_to(solution)
        return solution


def read_edition(assignment: Assignment) -> Edition:
    for library in assignment.libraries:
        _require_installed(library, assignment)
    solution = assemble(assignment)
    dropped = assignment.dropped()
    mistakes = read_mistakes(solution, dropped)
    styles = read_styles(solution, dropped)
    calls = _calls(solution, styles)
    shipped = (SETTINGS_FILE, "test_public.py", EXPERIMENT_FILE)
    paths = [path for name in shipped if (path := assignment.folder / name).exists()]
    handout = as_written(assignment.handout())
    inputs = "".join([solution.text(), repr([mistakes, calls]), handout, *map(read_text, paths)])
    manifest = Manifest(
        assignment=assignment.name,
        title=assignment.title,
        module=assignment.module,
        version=hash_files(student_kit() | {"": inputs.encode()})[:8],
        cpu_seconds=assignment.limits.cpu_seconds,
        output_characters=assignment.limits.output_characters,
        exercises=[_exercise(each, solution, calls) for each in assignment.exercises],
        mistakes=[mistake.known for mistake in mistakes],
        dropped=dropped,
    )
    return Edition(solution.assignment, solution, mistakes, styles, manifest)


def hash_files(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(f"{name}\0{len(content)}\0".encode() + content)
    return digest.hexdigest()


def _require_installed(library: str, assignment: Assignment) -> None:
    from importlib import metadata

    try:
        metadata.distribution(library)
    except (metadata.PackageNotFoundError, ValueError):
        raise InputError(
            f'{assignment.folder / SETTINGS_FILE}: libraries: "{library}" is not installed. '
            "Install it beside rlcourse, and name it as pip does, with no version."
        ) from None


def _calls(solution: Solution, styles: dict[str, Style]) -> Calls:
    """A style is listed if it builds on earlier exercises, and so inherits their mistakes."""
    names = solution.assignment.names

    def called(source: Solution, name: str) -> list[str]:
        reached = source.uses(name, unopened=set(names) - {name})
        return [each for each in names if each in reached]

    calls = {name: {MODEL: called(solution, name)} for name in names}
    for label, style in styles.items():
        name = style.exercise
        helpers = called(style.applied_to(solution), name)
        earlier = all(names.index(each) < names.index(name) for each in helpers)
        circular = any(name in _uses(each, calls) for each in helpers)
        if helpers and earlier and not circular:
            calls[name][label] = helpers
    return calls


def _uses(name: str, calls: Calls) -> list[str]:
    found = [name]
    for each in found:
        found += [
            helper for helper in dict.fromkeys(chain(*calls[each].values())) if helper not in found
        ]
    return found[1:]


def _exercise(settings: ExerciseSettings, solution: Solution, calls: Calls) -> Exercise:
    assignment = solution.assignment
    automatic = Decimal(str(settings.points if settings.kind != "written" else 0))
    # A question's public test sees only the form of the answer, which earns nothing.
    share = Decimal(str(assignment.public_share if settings.kind == "code" else 0))
    public = automatic if share == 1 else round(automatic * share, 2)
    return Exercise(
        name=settings.name,
        kind=settings.kind,
        points=settings.points,
        public_points=float(public),
        hidden_points=float(automatic - public),
        parameters=list(solution.definitions[settings.name].parameters),
        calls=calls[settings.name],
        uses=_uses(settings.name, calls),
        hint=settings.hint,
    )
