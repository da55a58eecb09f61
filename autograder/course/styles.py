"""`styles.py`: other correct answers, each a function named <exercise>__<style>."""

from dataclasses import dataclass, replace

from autograder.course.definitions import Definition, bindings
from autograder.course.settings import suggest
from autograder.course.solution import Solution
from autograder.errors import InputError
from rlcheck.manifest import label_of

STYLES_FILE = "styles.py"


@dataclass(frozen=True)
class Style:
    exercise: str
    definition: Definition

    def applied_to(self, solution: Solution) -> Solution:
        name, method = self.definition.name, self.exercise.partition(".")[2]
        if method:
            head = self.definition.head.replace(name, method, 1)
            return solution.including([replace(self.definition, name=self.exercise, head=head)])
        alias = Definition(
            self.exercise,
            self.definition.path,
            1,
            "",
            f"{self.exercise} = {name}\n",
            (),
            (),
            (name,),
        )
        both = solution.including([self.definition])
        others = {each: found for each, found in both.definitions.items() if each != self.exercise}
        return replace(both, definitions=others | {self.exercise: alias})


def read_styles(solution: Solution, dropped: list[str]) -> dict[str, Style]:
    path = solution.assignment.solution_folder / STYLES_FILE
    exercises = {label_of(name): name for name in solution.assignment.names}
    styles = {}
    for name, found in (bindings(path) if path.exists() else {}).items():
        exercise, _, style = name.partition("__")
        if (
            exercise
            and style
            and isinstance(found, Definition)
            and exercise not in map(label_of, dropped)
        ):
            if exercise not in exercises:
                raise InputError(
                    f"{path}: {name} is named for no exercise. {suggest(exercise, [*exercises])}"
                )
            styles[name] = Style(exercises[exercise], found)
    return styles
