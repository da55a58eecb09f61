"""What the checker knows of an assignment. Students receive all of it."""

from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal["code", "puzzle", "question", "written"]


@dataclass(frozen=True)
class Exercise:
    name: str  # "sarsa", or "DynaQ.plan" for a method
    kind: Kind
    points: float
    public_points: float
    hidden_points: float
    parameters: list[str]  # without a method's `self`
    returns: bool  # False if the model returns nothing, and only changes things
    protected: list[str]  # the parameters that its docstring forbids it to change
    may_use: list[
        str
    ]  # the exercises that it may build on, and whose mistakes then cost it nothing
    uses: list[str]  # the exercises that the model solution builds on
    hint: str  # shown when no cause of a failure is found

    @property
    def method(self) -> str:
        """ "plan" for "DynaQ.plan", and "" for a function."""
        return self.name.partition(".")[2]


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

    @property
    def prose(self) -> list[str]:
        return [exercise.name for exercise in self.exercises if exercise.kind == "written"]

    def exercise(self, name: str) -> Exercise:
        return self.exercises[self.names.index(name)]


def label_of(exercise: str) -> str:
    """Its name within that of a test or a style: DynaQ_plan, or DynaQ_init for the constructor."""
    return exercise.replace(".__init__", "_init").replace(".", "_")
