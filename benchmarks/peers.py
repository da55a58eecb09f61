"""An assignment as nbgrader and Otter would have it: our cases and values, as plain asserts.

They get the easier job: the student's code in one cell, no handout, and no mistakes to name.
"""

import dataclasses
import json
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import nbformat
import numpy as np

from autograder.course.edition import Edition
from autograder.demo.students import SyntheticStudent
from autograder.grade.preparation import prepare
from benchmarks.bench import Bench, remover, student_id, write
from benchmarks.timing import Command, require
from rlcheck.judging.checks import Check, FormCheck, ValueCheck, letters

IMPORTS = """\
from math import inf

import numpy as np
from numpy.testing import assert_allclose, assert_raises

from rlenv import Episode
"""
SCRIPTED = "from rlcheck.scripted import *\n"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
v4: Any = nbformat.v4


@dataclasses.dataclass(frozen=True)
class PlainTest:
    exercise: str
    hidden: bool
    points: float
    asserts: str


class Peers:
    def __init__(self, bench: Bench, edition: Edition) -> None:
        self._bench, self._edition = bench, edition
        self.tests = list(_plain_tests(edition, bench.course.seed()))
        scripted = any("Scripted" in test.asserts for test in self.tests)
        self._imports = IMPORTS + SCRIPTED * scripted

    def nbgrader_course(self, students: Sequence[SyntheticStudent]) -> Path:
        """A course folder, with the assignment "task" released and these students' work in."""
        folder = self._bench.folder()
        solution = f"### BEGIN SOLUTION\n{self._edition.solution.text()}\n### END SOLUTION"
        cells = [_cell(solution, "answer", solution=True), _cell(self._imports, "imports")]
        for number, test in enumerate(self.tests):
            hidden = f"### BEGIN HIDDEN TESTS\n{test.asserts}\n### END HIDDEN TESTS"
            source = hidden if test.hidden else test.asserts
            cells.append(_cell(source, f"test-{number}", grade=True, points=test.points))
        write(folder / "source/task/task.ipynb", _notebook(cells))
        write(folder / "nbgrader_config.py", 'c.CourseDirectory.course_id = "bench"\n')
        Command(["nbgrader", "generate_assignment", "task"], folder).run()
        released = json.loads((folder / "release/task/task.ipynb").read_bytes())
        for number, student in enumerate(students):
            released["cells"][0]["source"] = _code(student)
            write(folder / f"submitted/{student_id(number)}/task/task.ipynb", json.dumps(released))
        return folder

    def write_otter_tests(self, folder: Path, with_hidden: bool) -> None:
        """A file for each exercise, in Otter's exception format."""
        for name in dict.fromkeys(test.exercise for test in self.tests):
            text = f"{self._imports}from otter.test_files import test_case\n\n"
            text += f"OK_FORMAT = False\nname = {name!r}\n"
            for number, test in enumerate(self.tests):
                if test.exercise == name and (with_hidden or not test.hidden):
                    text += f"\n@test_case(points={test.points}, hidden={test.hidden})\n"
                    text += f"def test_{number}({name}):\n{textwrap.indent(test.asserts, '    ')}\n"
            write(folder / "tests" / f"{name}.py", text)

    def otter_zip(self) -> Path:
        folder = self._bench.folder()
        self.write_otter_tests(folder, with_hidden=True)
        Command(["otter", "generate", "-o", "autograder.zip"], folder).run()
        return folder / "autograder.zip"

    def otter_submission(self, student: SyntheticStudent) -> Path:
        code, path = _code(student), self._bench.folder() / student.file_name
        return write(path, code if path.suffix == ".py" else _notebook([v4.new_code_cell(code)]))


def nbgrader_autograde(folder: Path) -> Command:
    return Command(["nbgrader", "autograde", "task"], folder, reset=remover(folder / "autograded"))


def _cell(source: str, name: str, **settings: Any) -> Any:
    kind = {"grade": False, "solution": False, "task": False, "schema_version": 3} | settings
    metadata = {"nbgrader": kind | {"grade_id": name, "locked": not kind["solution"]}}
    return v4.new_code_cell(source, metadata=metadata)


def _notebook(cells: list[Any]) -> str:
    return str(v4.writes(v4.new_notebook(cells=cells, metadata=KERNEL)))


def _code(student: SyntheticStudent) -> str:
    """Without the cells that draw figures or call our checker."""
    if student.file_name.endswith(".py"):
        return student.content.decode()
    cells = json.loads(student.content)["cells"]
    own = (cell for cell in cells if cell["id"].startswith(("imports", "given", "answer")))
    return "\n\n".join("".join(cell["source"]) for cell in own)


def _plain_tests(edition: Edition, seed: str) -> Iterator[PlainTest]:
    plan = prepare(edition, seed)
    for test in plan.tests:
        exercise = test.exercise
        require(test.checks, f"{test.name} is not a list of cases, as the peers need")
        points = exercise.hidden_points if test.hidden else exercise.public_points
        weights = sum(each.weight for each in plan.tests_of(exercise, test.hidden))
        share = points * test.weight / weights
        asserts = "\n".join(line for check in test.checks for line in _asserts(check))
        yield PlainTest(exercise.name, test.hidden, share, asserts)


def _asserts(check: Check) -> Iterator[str]:
    name, arguments = check.call.function, check.call.arguments
    env = arguments.get("env")
    if env is not None:
        yield f"env = {_literal(env, None)}"
    listed = ", ".join(_literal(value, env) for value in arguments.values())
    call = f"{name}({listed})"
    if isinstance(check, FormCheck):
        yield f"assert {call} and set({call}.upper()) <= set({check.options + ', '!r})"
        return
    plain = isinstance(check, ValueCheck) and check.view in (None, letters)
    require(plain, f"a check of {name} has no form as a plain assert. Try another --assignment.")
    assert isinstance(check, ValueCheck)
    expected, close = check.expected, check.tolerance
    if expected.error:
        yield f"assert_raises({check.case.expected.__name__}, {name}, {listed})"
    elif check.view:
        yield f"assert set({call}.upper()) - set(', ') == set({expected.value!r})"
    else:
        yield f"assert_allclose({call}, {expected.value}, rtol={close}, atol={close})"
    if expected.actions:
        yield f"assert env.taken == {expected.actions}"


def _literal(value: Any, env: Any) -> str:
    if env is not None and value is env:
        return "env"
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(_literal(each, env) for each in value)}]"
    if dataclasses.is_dataclass(value):
        fields = (getattr(value, field.name) for field in dataclasses.fields(value))
        return f"{type(value).__name__}({', '.join(_literal(each, env) for each in fields)})"
    return repr(value.item() if isinstance(value, np.generic) else value)
