"""What `pytest` does in a student's folder: the public tests, with points."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from rlcheck.display import clean, wrap
from rlcheck.errors import StaffFault
from rlcheck.execute import Console
from rlcheck.local import LocalRunner
from rlcheck.manifest import Manifest
from rlcheck.marking import Marking
from rlcheck.marks import Mark
from rlcheck.program import Program
from rlcheck.release import read_key, read_manifest
from rlcheck.sources import read_sources
from rlcheck.suite import PUBLIC_FILE, Suite
from rlcheck.summary import next_to_do, show_public_marks
from rlcheck.written import written_answers

FOLDER = Path(__file__).parent.parent


def pytest_configure(config: pytest.Config) -> None:
    suite = Suite(read_manifest(FOLDER), read_key(FOLDER))
    config.pluginmanager.register(suite)
    config.pluginmanager.register(PublicTests(suite))


class PublicTests:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._report = ""

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """Points are for whole exercises, so keep every test, however few were asked for."""
        report = yield
        if collector.path.name == PUBLIC_FILE:
            self._suite.add(each for each in report.result if isinstance(each, pytest.Function))
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        """`-k sarsa` means that exercise, and not n_step_sarsa as well."""
        keyword = config.option.keyword
        exact = keyword in self._suite.manifest.names
        wanted = [t.item for t in self._suite.tests if not exact or t.exercise.name == keyword]
        items[:] = [item for item in items if item in wanted or item.path.name != PUBLIC_FILE]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        option, manifest = session.config.option, self._suite.manifest
        chosen = [test for test in self._suite.tests if test.item in session.items]
        if option.collectonly or session.testsfailed:
            return None
        if not chosen and option.keyword not in manifest.names:
            return None
        everything = len(chosen) == len(self._suite.tests)
        only = None if everything else {option.keyword, *(test.exercise.name for test in chosen)}
        try:
            marks = self._mark(only, debugging=option.capture == "no")
        except StaffFault as fault:
            pytest.exit(f"The tests cannot run, and not because of your answers: {fault}", 3)

        for mark in marks:
            tests = [test for test in self._suite.tests if test.exercise.name == mark.exercise]
            for test, (_, passed) in zip(tests, mark.tests, strict=True):
                if test in chosen:
                    _announce(test.item, None if passed else mark.feedback or "Not started.")
        own = [item for item in session.items if item.path.name != PUBLIC_FILE]
        for item in own:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        if not own:
            option.tbstyle = "no"  # the summary says it better
        return True

    def _mark(self, only: set[str] | None, debugging: bool) -> list[Mark]:
        manifest = self._suite.manifest
        runner = _load(manifest, debugging)
        marks = Marking(self._suite, runner).marks(hidden=False, only=only)
        written = written_answers(manifest, runner)
        written = {name: text for name, text in written.items() if only is None or name in only}
        parts = [clean(note) for note in runner.outline().notes]
        parts.append(show_public_marks(manifest, marks, written))
        if name := next_to_do(marks, written):
            place = runner.outline().places.get(name, f"{manifest.module}.py")
            parts.append(f"Next: {name}, at {place}. To test it alone: pytest -k {name}")
        elif only is None:
            parts.append("Next: check what you will hand in, with: python -m rlcheck")
        else:
            parts.append("Next: run pytest without -k, to see what is left.")
        self._report = "\n\n".join(parts)
        return marks

    @pytest.hookimpl(tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._report:
            manifest = self._suite.manifest
            terminalreporter.section(f"{manifest.assignment}, release {manifest.version}")
            # One line at a time: pytest escapes all of a text that the console cannot show.
            for line in [*self._report.splitlines(), ""]:
                terminalreporter.line(line, **_colour(line))


def _load(manifest: Manifest, debugging: bool) -> LocalRunner:
    name = f"{manifest.module}.py"
    try:
        program = Program(read_sources(name, (FOLDER / name).read_bytes()))
    except FileNotFoundError:
        pytest.exit(wrap(f"There is no {name} in {FOLDER}. Your answers must have that name."), 1)
    except ValueError as error:
        pytest.exit(wrap(str(error)), 1)
    console = Console(None if debugging else manifest.output_characters, interruptible=True)
    seconds = None if debugging else manifest.cpu_seconds
    return LocalRunner.loading(program, manifest.names, console, seconds)


def _announce(item: pytest.Item, failure: str | None) -> None:
    """Report as pytest would have, for its exit status, JUnit files and editors."""
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    stages: list[Any] = ["setup", "call", "teardown"]
    for stage in stages:
        text = failure if stage == "call" else None
        report = pytest.TestReport(
            item.nodeid, item.location, {}, "failed" if text else "passed", text, stage
        )
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)


def _colour(line: str) -> dict[str, bool]:
    if line.startswith(" "):
        return {}
    return {"green": line.endswith(" passed"), "red": line.endswith(" failed")}
