"""An assignment's pytest files, collected once and then run against any number of programs."""

import contextlib
import inspect
import io
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from rlcheck.calls import Reply, Runner
from rlcheck.draw import Draw
from rlcheck.errors import StaffFault, Stopped
from rlcheck.judging.checks import Check, ValueCheck
from rlcheck.judging.fixtures import Functions, Student
from rlcheck.judging.key import Key
from rlcheck.manifest import Exercise, Manifest

PUBLIC_FILE, HIDDEN_FILE = "test_public.py", "test_hidden.py"
HIDDEN_DECIMALS = 6
NO_SETTINGS = str(Path(__file__).with_name("empty.ini"))
UNUSED_PLUGINS = (
    "cacheprovider capture doctest faulthandler junitxml legacypath logging pastebin setuponly "
    "setupplan stepwise subtests threadexception unittest unraisableexception warnings"
)


@dataclass
class Run:
    """What a test's body did."""

    checks: list[Check]
    replies: list[Reply] = field(default_factory=list)  # to the calls that it made itself
    failure: str | None = None


@dataclass(eq=False)
class Test:
    item: pytest.Function
    exercise: Exercise
    hidden: bool
    title: str
    run: Run | None = None  # kept if it made no call itself: it is then the same for everyone

    @property
    def value_checks(self) -> list[ValueCheck]:
        """Those of its kept cases that are compared with the solution."""
        return [c for c in (self.run.checks if self.run else []) if isinstance(c, ValueCheck)]


class Suite:
    """Also the pytest plugin that provides the fixtures."""

    def __init__(self, manifest: Manifest, key: Key, seed: str = "") -> None:
        self.manifest = manifest
        self.key = key
        self.tests: list[Test] = []
        self._seed = seed
        self._running: tuple[Test, Student] | None = None
        self._raised: list[BaseException] = []

    def collect(self, files: Iterable[Path]) -> None:
        """Outside a pytest run. No conftest.py, settings file or installed plugin has a say."""
        paths = [path.resolve() for path in files]
        collector = _Collector()
        options = ["-c", NO_SETTINGS, "--noconftest", "--disable-plugin-autoload"]
        options += ["--tb=short", "--color=no", f"--rootdir={paths[0].parent}"]
        options += [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
        printed = io.StringIO()
        with _on_their_own(paths[0].parent), contextlib.redirect_stdout(printed):
            status = pytest.main([*options, *map(str, paths)], plugins=[self, collector])
        if collector.errors or status not in (0, pytest.ExitCode.NO_TESTS_COLLECTED):
            details = "\n".join(collector.errors) or printed.getvalue()
            raise StaffFault(f"the tests of {self.manifest.assignment} do not load:\n{details}")
        self.add(collector.items)

    def add(self, items: Iterable[pytest.Item]) -> None:
        exercises = {exercise.name: exercise for exercise in self.manifest.exercises}
        for item in items:
            assert isinstance(item, pytest.Function)
            if item.path.name == HIDDEN_FILE and item.obj.__module__ == Path(PUBLIC_FILE).stem:
                continue  # brought in by `from test_public import *`
            name, _, idea = item.originalname.removeprefix("test_").partition("__")
            if name in exercises:
                described = (inspect.getdoc(item.obj) or "").partition("\n")[0].rstrip(".")
                title = described or idea.replace("_", " ") or name
                title += item.name.removeprefix(item.originalname).replace("[", " [", 1)
                self.tests.append(Test(item, exercises[name], item.path.name == HIDDEN_FILE, title))
            elif name not in self.manifest.dropped:
                raise StaffFault(
                    f"{item.nodeid} belongs to no exercise. Name it test_<exercise>__<idea>, "
                    f"with one of: {', '.join(exercises)}."
                )

    def tests_of(self, exercise: Exercise, hidden: bool) -> list[Test]:
        return [test for test in self.tests if test.exercise is exercise and test.hidden == hidden]

    def run(self, test: Test, runner: Runner) -> Run:
        if test.run:
            return test.run
        student = Student(self.manifest, test.exercise, runner, self.key)
        self._running, self._raised = (test, student), []
        try:
            runtestprotocol(test.item, log=False)
        finally:
            self._running = None
        raised = self._raised[0] if self._raised else None
        if isinstance(raised, Stopped | StaffFault):
            raise raised
        if student.replies:
            return Run(student.checks, student.replies, _describe(raised) if raised else None)
        if raised or not student.checks:
            why = _where(raised, test.item.path) if raised else "it checks nothing"
            raise StaffFault(f"the test is broken: {why}")
        test.run = Run(student.checks)
        return test.run

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport | None:
        """Keep the exception. A skip is one too, so only a test that ends normally passes."""
        if not self._running or call.when == "collect":
            return None
        if call.excinfo:
            self._raised.append(call.excinfo.value)
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, None, call.when)

    @pytest.fixture
    def student(self) -> Student:
        return self._current()[1]

    @pytest.fixture
    def reference(self) -> Functions:
        """The model solution. Students get the outputs that the public tests ask it for."""
        return Functions(self.manifest, self.key.replies)

    @pytest.fixture
    def draw(self) -> Draw:
        """Each test has a stream of its own. Only hidden ones depend on the course's seed."""
        test = self._current()[0]
        if not test.hidden:
            return Draw(test.item.name)
        draw = Draw(f"{self._seed}/{self.manifest.assignment}/{test.item.name}")
        draw.decimals = HIDDEN_DECIMALS
        return draw

    def _current(self) -> tuple[Test, Student]:
        if not self._running:
            pytest.fail(f"This fixture is for {PUBLIC_FILE}. Import your functions to test them.")
        return self._running


class _Collector:
    def __init__(self) -> None:
        self.items: list[pytest.Item] = []
        self.errors: list[str] = []

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.errors.append(report.longreprtext)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.items = session.items
        return True


@contextlib.contextmanager
def _on_their_own(folder: Path) -> Iterator[None]:
    """Every assignment's files have the same names, so none may stay imported."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [str(folder), *sys.path])
        for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            patch.delenv(variable, raising=False)
        try:
            yield
        finally:
            for file in (PUBLIC_FILE, HIDDEN_FILE):
                sys.modules.pop(Path(file).stem, None)


def _describe(raised: BaseException) -> str:
    return str(raised)[:2000] or type(raised).__name__


def _where(raised: BaseException, file: Path) -> str:
    frames = traceback.extract_tb(raised.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).parent == file.parent]
    missing = getattr(raised, "argname", None)  # a fixture that pytest could not find
    text = f"no fixture {missing}" if missing else f"{type(raised).__name__}: {raised}"
    return f"line {lines[-1]}: {text}" if lines else text
