"""What the files in tests/ call, so that Otter gives the marks that pytest and the grader do."""

from functools import cache
from pathlib import Path
from typing import Any

from rlcheck.judging.marking import Marking
from rlcheck.judging.marks import Mark
from rlcheck.judging.suite import HIDDEN_FILE, PUBLIC_FILE, Suite
from rlcheck.judging.summary import show_tests
from rlcheck.judging.written import written_answers
from rlcheck.running.kernel import KernelRunner
from rlcheck.student.public import public_suite
from rlcheck.student.release import FOLDER, read_key, read_manifest

# Only in an Otter autograder. Otter always replaces a submission's tests/, and no other folder.
STAFF_FOLDER = "tests/staff"
SEED_FILE = "seed"


class NotYet(Exception):
    """Otter shows the name and the text."""


class Question:
    """One exercise, marked once. Otter reads its test file anew for each check."""

    def __init__(self, name: str, with_hidden: bool = False) -> None:
        self._name = name
        self._with_hidden = with_hidden
        self._marks: dict[bool, Mark] = {}

    def require(self, env: dict[str, Any], passes: int, hidden: bool = False) -> None:
        """At least this many of its tests must pass."""
        if not self._marks:
            suite = self._suite()
            marking = Marking(suite, KernelRunner(env, suite.manifest))
            for each in (False, True) if self._with_hidden else (False,):
                [self._marks[each]] = marking.marks(hidden=each, only=[self._name])
        mark = self._marks[hidden]
        passed = sum(passed for _, passed in mark.tests)
        if passed < passes:
            raise NotYet(f"\n{show_tests(mark)}" if passes == passed + 1 else "see above")

    def require_text(self, env: dict[str, Any]) -> None:
        manifest = self._suite().manifest
        if not written_answers(manifest, KernelRunner(env, manifest))[self._name]:
            raise NotYet("Not started.")

    def _suite(self) -> Suite:
        return _whole_suite(FOLDER / STAFF_FOLDER) if self._with_hidden else public_suite(FOLDER)


@cache
def _whole_suite(folder: Path) -> Suite:
    suite = Suite(read_manifest(folder), read_key(folder), (folder / SEED_FILE).read_text("utf-8"))
    suite.collect([folder / PUBLIC_FILE, folder / HIDDEN_FILE])
    return suite
