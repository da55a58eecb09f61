"""What the checker knows of an assignment. Students receive all of it."""

from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["code", "question", "written"]
MODEL = ""  # the model solution, among an exercise's styles


@dataclass(frozen=True)
class Exercise:
    name: str
    kind: Kind
    points: float
    public_points: float
    hidden_points: float
    parameters: list[str]
    calls: dict[str, list[str]]  # a correct style -> the other exercises that it calls
    uses: list[str]  # all that those lead to
    hint: str  # shown when a failure matches no known mistake


@dataclass(frozen=True)
class KnownMistake:
    name: str
    exercise: str
    does: str  # completes "Your numbers match a solution that ..."
    hint: str


@dataclass(frozen=True)
class Manifest:
    assignment: str
    title: str
    module: str
    version: str
    cpu_seconds: float
    output_characters: int
    exercises: list[Exercise]
    mistakes: list[KnownMistake]
    dropped: list[str]  # exercises that this course leaves out; their tests are ignored

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Manifest":
        nested: dict[str, Any] = {
            "exercises": [Exercise(**each) for each in fields["exercises"]],
            "mistakes": [KnownMistake(**each) for each in fields["mistakes"]],
        }
        return cls(**fields | nested)

    @property
    def names(self) -> list[str]:
        return [exercise.name for exercise in self.exercises]

    def helpers_first(self) -> list[Exercise]:
        return sorted(self.exercises, key=lambda exercise: len(exercise.uses))
