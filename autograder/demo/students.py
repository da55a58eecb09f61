"""Synthetic students, whose work is made of an assignment's known mistakes and other styles."""

import random
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from autograder.build.handout import student_handout
from autograder.build.notebook import notebook
from autograder.course.definitions import Definition
from autograder.course.edition import Edition
from autograder.course.solution import Solution
from rlcheck.manifest import Exercise

_OPTION = re.compile(r"^\s*([A-Z]): ", re.MULTILINE)


@dataclass(frozen=True)
class SyntheticStudent:
    name: str
    email: str
    file_name: str
    content: bytes
    flaws: dict[str, str]  # exercise -> a known mistake's name, "not started" or "wrong answer"


def synthetic_students(
    edition: Edition, count: int, seed: int = 0, notebook_share: float = 0.25
) -> Iterator[SyntheticStudent]:
    """No two hand in the same code. A larger class begins with the same students."""
    handout = student_handout(edition)
    for number in range(1, count + 1):
        rng = random.Random(f"{seed}/{number}")
        work, flaws = _work(edition, number, rng)
        if rng.random() < notebook_share:
            suffix, content = "ipynb", notebook(edition, work, handout)
        else:
            suffix, content = "py", work.text(edition.manifest.version).encode()
        yield SyntheticStudent(
            f"Synthetic Student {number:02}",
            f"student{number:02}@example.edu",
            f"{edition.manifest.module}.{suffix}",
            content,
            flaws,
        )


def _work(edition: Edition, number: int, rng: random.Random) -> tuple[Solution, dict[str, str]]:
    solution, stub = edition.solution, edition.solution.stub()
    slip_rate = rng.choice([0, 0.15, 0.3, 0.6])
    answers, flaws = [], {}
    for exercise in edition.manifest.exercises:
        name = exercise.name
        answer = solution.definitions[name]
        if rng.random() >= slip_rate:
            own = [each.definition for each in edition.styles.values() if each.exercise == name]
            answer = _renamed(rng.choice([answer, *own]), name)
        else:
            unstarted = "not started", stub.definitions[name].body
            flaws[name], body = _slip(edition, exercise, rng) or unstarted
            answer = replace(answer, body=body)
        if exercise.kind == "written" and name not in flaws:
            answer = replace(answer, body=_in_part(solution.model_answer(name), number))
        answers.append(answer)
    answers[0] = replace(answers[0], body=f"    synthetic_student = {number}\n{answers[0].body}")
    helpers = {n: d for n, d in solution.definitions.items() if n not in edition.manifest.names}
    return replace(solution, definitions=helpers).including(answers), flaws


def _slip(edition: Edition, exercise: Exercise, rng: random.Random) -> tuple[str, str] | None:
    """A flaw and its code, or None to leave the exercise undone."""
    name = exercise.name
    mistakes = [each for each in edition.mistakes if each.known.exercise == name]
    if mistakes and rng.random() < 0.9:
        # As in a real class, a few mistakes are much more common than the rest.
        [mistake] = rng.choices(mistakes, [1 / rank**2 for rank in range(1, len(mistakes) + 1)])
        return mistake.known.name, mistake.body
    if exercise.kind == "question":
        right = edition.solution.model_answer(name).upper()
        options = _OPTION.findall(edition.solution.definitions[name].docstring)
        if wrong := [option for option in options if option != right]:
            return "wrong answer", f'    return "{rng.choice(wrong)}"\n'
    return None


def _in_part(model_answer: str, number: int) -> str:
    """Some of its sentences, so that answers earn different marks."""
    rng, sentences = random.Random(number), re.split(r"(?<=\.)\s+(?=[A-Z])", model_answer)
    kept = [each for each in sentences if rng.random() < 0.7] or sentences[:1]
    text = textwrap.indent(textwrap.fill(" ".join(kept), 92), "    ")
    return f'    return r"""\n{text}\n    """\n'


def _renamed(function: Definition, name: str) -> Definition:
    old, new = re.compile(rf"\b{re.escape(function.name)}\b"), name.rpartition(".")[2]
    return replace(
        function,
        name=name,
        head=old.sub(new, function.head),
        body=old.sub(new, function.body),
        body_needs=tuple(need for need in function.body_needs if need != function.name),
    )
