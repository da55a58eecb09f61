"""The one step that turns an assignment's pytest files into a `Plan`."""

import contextlib
import inspect
import io
import sys
import traceback
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import pytest

from rlcheck.calls import Call, Reply
from rlcheck.draw import Draw
from rlcheck.errors import StaffFault
from rlcheck.judging.checks import Check
from rlcheck.judging.fixtures import Functions, Send, Student
from rlcheck.judging.key import Key
from rlcheck.judging.plan import HIDDEN_FILE, PUBLIC_FILE, Plan, Test
from rlcheck.manifest import Exercise, Manifest, label_of

NO_SETTINGS = str(Path(__file__).with_name("empty.ini"))
UNUSED_PLUGINS = (
    "cacheprovider capture doctest faulthandler junitxml legacypath logging pastebin setuponly "
    "setupplan stepwise subtests threadexception unittest unraisableexception warnings"
)


def make_plan(manifest: Manifest, key: Key, files: Iterable[Path], seed: str = "") -> Plan:
    planner = Planner(manifest, key, seed)
    return planner.plan(collect(planner, files))


def collect(planner: "Planner", files: Iterable[Path]) -> list[pytest.Item]:
    """Outside a pytest run. No conftest.py, settings file or installed plugin has a say."""
    paths = [path.resolve() for path in files]
    collector = _Collector()
    options = ["-c", NO_SETTINGS, "--noconftest", "--disable-plugin-autoload"]
    options += ["--tb=short", "--color=no", f"--rootdir={paths[0].parent}"]
    options += [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
    printed = io.StringIO()
    with _on_their_own(paths[0].parent), contextlib.redirect_stdout(printed):
        status = pytest.main([*options, *map(str, paths)], plugins=[planner, collector])
    if collector.errors or status not in (0, pytest.ExitCode.NO_TESTS_COLLECTED):
        details = "\n".join(collector.errors) or printed.getvalue()
        raise StaffFault(f"the tests of {paths[0].parent.name} do not load:\n{details}")
    return collector.items


class Planner:
    """Runs each test's body once to list its cases. Also the pytest plugin with the fixtures."""

    def __init__(self, manifest: Manifest, key: Key, seed: str = "") -> None:
        self._manifest = manifest
        self._key = key
        self._seed = seed
        self._student: Student | None = None  # of the test that is running

    def plan(self, items: Iterable[pytest.Item], *, whole: bool = True) -> Plan:
        """Unless the items are `whole` files, an `unless_failed` may name a test outside them."""
        tests: list[Test] = []
        for item in items:
            if exercise := self.exercise_of(item):
                assert isinstance(item, pytest.Function)
                try:
                    test = self._plan_test(item, exercise)
                    if whole:
                        _require_earlier_tests(test, tests)
                    tests.append(test)
                except StaffFault as fault:
                    where = f"{self._manifest.assignment}/{item.nodeid}"
                    raise StaffFault(f"{where}: {fault}") from fault
        return Plan(self._manifest, self._key, tests)

    def exercise_of(self, item: pytest.Item) -> Exercise | None:
        """None for what is not to be run."""
        if not isinstance(item, pytest.Function):
            return None
        if item.path.name == HIDDEN_FILE and item.obj.__module__ == Path(PUBLIC_FILE).stem:
            return None  # brought in by `from test_public import *`
        name = item.originalname.removeprefix("test_").partition("__")[0]
        exercises = {label_of(each.name): each for each in self._manifest.exercises}
        if name in exercises or name in map(label_of, self._manifest.dropped):
            return exercises.get(name)
        raise StaffFault(
            f"{item.nodeid} belongs to no exercise. Name it test_<exercise>__<idea>, "
            f"with one of: {', '.join(exercises)}."
        )

    def _plan_test(self, item: pytest.Function, exercise: Exercise) -> Test:
        hidden, weight = item.path.name == HIDDEN_FILE, getattr(item.obj, "weight", 1)
        test = Test(item.nodeid, exercise, hidden, _title(item), weight, [])
        checks, raised = self._run(item, exercise, _no_program)
        if isinstance(raised, _NeedsProgram):
            test.run_live = partial(self._run_live, item, exercise)
        elif raised or not checks:
            why = _where(raised, item.path) if raised else "it checks nothing"
            raise StaffFault(f"the test is broken: {why}")
        else:
            test.checks = self._with_expected(checks)
        return test

    def _run_live(
        self, item: pytest.Function, exercise: Exercise, send: Send
    ) -> tuple[list[Check], str | None]:
        # An item holds on to its fixtures once it has run, so it is collected anew.
        assert isinstance(item.parent, pytest.Collector)
        again = next(each for each in item.parent.collect() if each.name == item.name)
        assert isinstance(again, pytest.Function)
        checks, raised = self._run(again, exercise, send)
        failure = (str(raised)[:2000] or type(raised).__name__) if raised else None
        return self._with_expected(checks), failure

    def _run(
        self, item: pytest.Function, exercise: Exercise, send: Send
    ) -> tuple[list[Check], BaseException | None]:
        """A skip is an exception too, so only a test that ends normally passes."""
        student = self._student = Student(self._manifest, exercise, send)
        try:
            item.ihook.pytest_runtest_setup(item=item)
            item.runtest()
        except (StaffFault, KeyboardInterrupt):
            raise
        except BaseException as raised:
            return student.checks, raised
        finally:
            self._student = None
            item.ihook.pytest_runtest_teardown(item=item, nextitem=None)
        return student.checks, None

    def _with_expected(self, checks: list[Check]) -> list[Check]:
        asked = [check for check in checks if check.asks_model]
        for check, reply in zip(asked, self._key.replies([c.call for c in asked]), strict=True):
            check.expect(reply)
        return checks

    @pytest.fixture
    def student(self) -> Student:
        if not self._student:
            pytest.fail(f"This fixture is for {PUBLIC_FILE}. Import your functions to test them.")
        return self._student

    @pytest.fixture
    def reference(self) -> Functions:
        """The model solution. Students get the outputs that the public tests ask it for."""
        return Functions(self._manifest, self._key.replies)

    @pytest.fixture
    def draw(self, request: pytest.FixtureRequest) -> Draw:
        """Each test has a stream of its own. Only hidden ones depend on the course's seed."""
        if request.path.name != HIDDEN_FILE:
            return Draw(request.node.name)
        return Draw.hidden(request.node.name, f"{self._seed}/{self._manifest.assignment}")


def _require_earlier_tests(test: Test, earlier: list[Test]) -> None:
    """Those that its `unless_failed` names. Some case must count even if they all fail."""
    named = {check.unless_failed for check in test.checks}
    beside = (t for t in earlier if t.exercise is test.exercise and t.hidden == test.hidden)
    for idea in sorted(named - {"", *(each.idea for each in beside)}):
        raise StaffFault(
            f"no test_{test.exercise.name}__{idea} comes before it. Correct its unless_failed, "
            "or remove that."
        )
    if named and "" not in named:
        raise StaffFault("every case has unless_failed. Add one that always counts.")


class _NeedsProgram(BaseException):
    """The test calls the student's code itself."""


def _no_program(calls: list[Call]) -> list[Reply]:
    raise _NeedsProgram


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


def _title(item: pytest.Function) -> str:
    name, _, idea = item.originalname.removeprefix("test_").partition("__")
    described = (inspect.getdoc(item.obj) or "").partition("\n")[0].rstrip(".")
    parameters = item.name.removeprefix(item.originalname).replace("[", " [", 1)
    return (described or idea.replace("_", " ") or name) + parameters


def _where(raised: BaseException, file: Path) -> str:
    frames = traceback.extract_tb(raised.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).parent == file.parent]
    missing = getattr(raised, "argname", None)  # a fixture that pytest could not find
    text = f"no fixture {missing}" if missing else f"{type(raised).__name__}: {raised}"
    return f"line {lines[-1]}: {text}" if lines else text
