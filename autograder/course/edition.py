"""An assignment as it now stands, with everything that follows from its files."""

import hashlib
from dataclasses import dataclass
from decimal import Decimal

from autograder.course.assignment import HANDOUT_FILE, SETTINGS_FILE, Assignment, ExerciseSettings
from autograder.course.kit import student_kit
from autograder.course.mistakes import Mistake, read_mistakes
from autograder.course.settings import read_text
from autograder.course.solution import Solution, assemble
from rlcheck.manifest import Exercise, Manifest


@dataclass(frozen=True)
class Edition:
    assignment: Assignment
    solution: Solution
    mistakes: list[Mistake]
    manifest: Manifest


def read_edition(assignment: Assignment) -> Edition:
    solution = assemble(assignment)
    dropped = assignment.dropped()
    mistakes = read_mistakes(solution, dropped)
    shipped = (SETTINGS_FILE, HANDOUT_FILE, "test_public.py", "experiment.py")
    paths = [path for name in shipped if (path := assignment.folder / name).exists()]
    inputs = "".join([solution.text(), repr(mistakes), *map(read_text, paths)])
    manifest = Manifest(
        assignment=assignment.name,
        title=assignment.title,
        module=assignment.module,
        version=hash_files(student_kit() | {"": inputs.encode()})[:8],
        cpu_seconds=assignment.limits.cpu_seconds,
        output_characters=assignment.limits.output_characters,
        exercises=[_exercise(each, solution) for each in assignment.exercises],
        mistakes=[mistake.known for mistake in mistakes],
        dropped=dropped,
    )
    return Edition(solution.assignment, solution, mistakes, manifest)


def hash_files(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(f"{name}\0{len(content)}\0".encode() + content)
    return digest.hexdigest()


def _exercise(settings: ExerciseSettings, solution: Solution) -> Exercise:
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
        uses=[name for name in solution.uses(settings.name) if name in assignment.names],
        hint=settings.hint,
    )
