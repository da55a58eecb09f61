"""What `pytest` does in a student's folder: the public tests, with points."""

from collections.abc import Generator
from typing import Any

import pytest

from rlcheck.errors import StaffFault
from rlcheck.judging.display import wrap
from rlcheck.judging.marks import Mark
from rlcheck.judging.plan import PUBLIC_FILE, Plan
from rlcheck.judging.planning import Planner
from rlcheck.judging.summary import NOT_YOUR_FAULT
from rlcheck.manifest import Manifest
from rlcheck.student.backups import back_up
from rlcheck.student.release import FOLDER, read_key, read_manifest
from rlcheck.student.saved import try_saved_work
from rlcheck.student.work import saved_work


def pytest_configure(config: pytest.Config) -> None:
    manifest = read_manifest(FOLDER)
    planner = Planner(manifest, read_key(FOLDER))
    config.pluginmanager.register(planner)
    config.pluginmanager.register(PublicTests(manifest, planner))


class PublicTests:
    def __init__(self, manifest: Manifest, planner: Planner) -> None:
        self._manifest = manifest
        self._planner = planner
        self._exercises: dict[pytest.Item, str] = {}  # of every public test
        self._report = ""

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """Points are for whole exercises, so keep every test, however few were asked for."""
        report = yield
        if collector.path.name == PUBLIC_FILE:
            for item in report.result:
                if isinstance(item, pytest.Item) and (each := self._planner.exercise_of(item)):
                    self._exercises[item] = each.name
        return report

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        """So that `-k DynaQ.plan` finds test_DynaQ_plan__..."""
        if item in self._exercises:
            item.extra_keyword_matches.add(self._exercises[item])

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        """`-k sarsa` means that exercise, and not n_step_sarsa as well."""
        keyword = config.option.keyword
        exact = keyword in self._manifest.names
        wanted = [item for item, name in self._exercises.items() if not exact or name == keyword]
        items[:] = [item for item in items if item in wanted or item.path.name != PUBLIC_FILE]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        option, manifest = session.config.option, self._manifest
        chosen = {item.nodeid: item for item in session.items if item in self._exercises}
        if option.collectonly or session.testsfailed:
            return None
        if not chosen and option.keyword not in manifest.names:
            return None
        everything = len(chosen) == len(self._exercises)
        only = (
            None if everything else {option.keyword, *(self._exercises[i] for i in chosen.values())}
        )
        try:
            plan = self._planner.plan(self._exercises)
            marks = self._mark(plan, only, debugging=option.capture == "no")
        except StaffFault as fault:
            pytest.exit(f"{NOT_YOUR_FAULT} {fault}", 3)

        for mark in marks:
            tests = plan.tests_of(manifest.exercise(mark.exercise), hidden=False)
            # A changed argument is listed after the tests. To pytest, it fails the first of them.
            meddled = len(mark.tests) > len(tests)
            for test, (_, passed) in zip(tests, mark.tests, strict=False):
                if item := chosen.get(test.name):
                    _announce(
                        item, None if passed and not meddled else mark.feedback or "Not started."
                    )
                    meddled = False
        own = [item for item in session.items if item.path.name != PUBLIC_FILE]
        for item in own:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        if not own:
            option.tbstyle = "no"  # the summary says it better
        return True

    def _mark(self, plan: Plan, only: set[str] | None, debugging: bool) -> list[Mark]:
        manifest = self._manifest
        try:
            work = saved_work(FOLDER, manifest)
        except ValueError as error:
            pytest.exit(str(error), 1)
        lost = back_up(work, manifest)
        tested = try_saved_work(plan, work, only, debugging)
        progress = tested.progress
        progress.notes += map(wrap, [*lost, *tested.warnings])
        parts = [f"Tested the saved {tested.names}.", progress.show()]
        if name := progress.next:
            place = tested.place(name)
            parts.append(f"Next: {name}, at {place}. To test it alone: pytest -k {name}")
            if name in progress.failing_code:
                parts[-1] += f"\nTo see the failing case: python -m rlcheck watch {name}"
                parts[-1] += f"\nTo step through it:      python -m rlcheck debug {name}"
        elif only is None:
            parts.append("Next: check what you will hand in, with: python -m rlcheck")
        else:
            parts.append("Next: run pytest without -k, to see what is left.")
        self._report = "\n\n".join(parts)
        return progress.marks

    @pytest.hookimpl(tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._report:
            manifest = self._manifest
            terminalreporter.section(f"{manifest.assignment}, release {manifest.version}")
            # One line at a time: pytest escapes all of a text that the console cannot show.
            for line in [*self._report.splitlines(), ""]:
                terminalreporter.line(line, **_colour(line))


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
