"""`pytest assignments/NAME`: its public and hidden tests, run against the model solution."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from autograder.course.assignment import read_assignment
from autograder.course.edition import Edition, read_edition
from autograder.course.supplies import make_importable
from autograder.errors import InputError
from autograder.grade.live_key import LiveKey
from autograder.grade.preparation import prove
from rlcheck.calls import Runner
from rlcheck.errors import StaffFault
from rlcheck.judging.plan import HIDDEN_FILE, PUBLIC_FILE
from rlcheck.judging.planning import Planner, collect

# Sound tests hold under any seed, so editing them needs no secret.
SEED = "for editing tests"


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if module_path.name not in (PUBLIC_FILE, HIDDEN_FILE):
        return None
    return GraderFile.from_parent(parent, path=module_path)


class GraderFile(pytest.File):
    """Collected as the grader collects it, since every assignment's files have the same names."""

    def collect(self) -> Iterator[pytest.Item]:
        try:
            edition = read_edition(read_assignment(self.path.parents[2], self.path.parent.name))
            key = LiveKey(edition)
            solution = key.runner()
            planner = Planner(edition.manifest, key, SEED)
            items = list(filter(planner.exercise_of, collect(planner, [self.path])))
        except (InputError, StaffFault) as error:
            raise self.CollectError(str(error)) from None
        if not items:
            names = ", ".join(edition.manifest.names)
            raise self.CollectError(f"No test here is named test_<exercise>__<idea>, for {names}.")
        for item in items:
            yield GraderTest.from_parent(
                self, name=item.name, proof=(planner, item, solution), edition=edition
            )


class GraderTest(pytest.Item):
    def __init__(
        self, *, proof: tuple[Planner, pytest.Item, Runner], edition: Edition, **arguments: Any
    ) -> None:
        super().__init__(**arguments)
        self._planner, self._item, self._solution = proof
        self._edition = edition

    def runtest(self) -> None:
        make_importable(self._edition.assignment, self._edition.solution.supplies)
        try:
            plan = self._planner.plan([self._item], whole=False)
            return prove(plan, plan.tests[0], self._solution)
        except StaffFault as fault:
            problem = str(fault)
        pytest.fail(problem, pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, self._item.location[1], self.name
