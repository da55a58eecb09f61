"""An assignment's tests as plain records: each case, with what it is expected to give."""

from collections.abc import Callable
from dataclasses import dataclass

from rlcheck.cases import METHOD_CALLS
from rlcheck.judging.checks import Check
from rlcheck.judging.fixtures import Send
from rlcheck.judging.key import Key
from rlcheck.manifest import Exercise, Manifest

PUBLIC_FILE, HIDDEN_FILE = "test_public.py", "test_hidden.py"


@dataclass(eq=False)
class Test:
    name: str  # as pytest has it: "test_public.py::test_sarsa__cut_off"
    exercise: Exercise
    hidden: bool
    title: str
    weight: int
    checks: list[Check]
    # A test that calls the student's code itself cannot be planned ahead. This runs it on one
    # program, and gives its checks and the assertion that failed, if one did.
    run_live: Callable[[Send], tuple[list[Check], str | None]] | None = None

    @property
    def idea(self) -> str:
        return self.name.partition("::")[2].partition("[")[0].partition("__")[2]


@dataclass
class Plan:
    manifest: Manifest
    key: Key
    tests: list[Test]

    def tests_of(self, exercise: Exercise, hidden: bool) -> list[Test]:
        return [test for test in self.tests if test.exercise is exercise and test.hidden == hidden]

    def methods_called_by_tests(self, exercise: Exercise) -> list[str]:
        """The exercises that a method's scripts may call to set its cases up."""
        tests = [test for test in self.tests if test.exercise is exercise and exercise.method]
        scripts = (check.call.arguments[METHOD_CALLS] for test in tests for check in test.checks)
        methods = {method for script in scripts for method, _ in script.steps}
        return [each.name for each in self.manifest.exercises if each.method in methods]
