"""`mistakes.toml`: each known mistake, as the lines in which it differs from the solution."""

from dataclasses import dataclass

from msgspec import Struct

from autograder.course.settings import convert, read_toml, suggest
from autograder.course.solution import Solution
from autograder.errors import InputError
from rlcheck.manifest import KnownMistake

MISTAKES_FILE = "mistakes.toml"


class _Entry(Struct, forbid_unknown_fields=True):
    does: str
    hint: str
    edits: list[tuple[str, str]]  # text in the function's body, and what replaces it


@dataclass(frozen=True)
class Mistake:
    known: KnownMistake  # the part that students receive
    body: str


def read_mistakes(solution: Solution, dropped: list[str]) -> list[Mistake]:
    path = solution.assignment.solution_folder / MISTAKES_FILE
    exercises = solution.assignment.names
    mistakes = []
    for exercise, entries in (read_toml(path) if path.exists() else {}).items():
        if exercise in dropped:
            continue
        if exercise not in exercises:
            raise InputError(f"{path}: {exercise} is no exercise. {suggest(exercise, exercises)}")
        for label, table in convert(entries, dict, path, exercise).items():
            entry = convert(table, _Entry, path, exercise, label)
            name, body = f"{exercise}.{label}", solution.definitions[exercise].body
            for old, new in entry.edits:
                if body.count(old) != 1:
                    raise InputError(
                        f"{path}: {name}.edits: {old!r} is in the body of {exercise} "
                        f"{body.count(old)} times. Quote text that is there exactly once."
                    )
                body = body.replace(old, new)
            mistakes.append(Mistake(KnownMistake(name, exercise, entry.does, entry.hint), body))
    return mistakes
