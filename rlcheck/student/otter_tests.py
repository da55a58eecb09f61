"""What the files in tests/ call, so that Otter gives the marks that pytest and the grader do."""

from functools import cache
from pathlib import Path
from typing import Any

from rlcheck.judging.credit import earned_weight, mark_of, public_mark
from rlcheck.judging.marks import Mark
from rlcheck.judging.plan import HIDDEN_FILE, PUBLIC_FILE, Plan
from rlcheck.judging.planning import make_plan
from rlcheck.judging.summary import show_tests
from rlcheck.judging.verdicts import Examiner
from rlcheck.judging.written import written_answers
from rlcheck.marking import with_feedback
from rlcheck.running.kernel import KernelRunner
from rlcheck.student.public import public_plan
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
        self._marks: dict[bool, tuple[int, Mark]] = {}  # public or hidden -> weight earned, mark

    def require(self, env: dict[str, Any], passes: int, hidden: bool = False) -> None:
        """Tests of at least this much weight must pass."""
        if not self._marks:
            plan = self._plan()
            runner = KernelRunner(env, plan.manifest)
            examiner, verdicts = Examiner(plan, runner), []
            for each in (False, True) if self._with_hidden else (False,):
                verdicts.append(
                    verdict := examiner.verdict(plan.manifest.exercise(self._name), each)
                )
                mark = mark_of(verdict) if each else public_mark(verdict)
                self._marks[each] = (
                    earned_weight(verdict),
                    with_feedback(mark, verdicts, plan, runner),
                )
        passed, mark = self._marks[hidden]
        if passed < passes:
            raise NotYet(f"\n{show_tests(mark)}" if passes == passed + 1 else "see above")

    def require_text(self, env: dict[str, Any]) -> None:
        manifest = self._plan().manifest
        if not written_answers(manifest, KernelRunner(env, manifest))[self._name]:
            raise NotYet("Not started.")

    def _plan(self) -> Plan:
        return _whole_plan(FOLDER / STAFF_FOLDER) if self._with_hidden else public_plan(FOLDER)


@cache
def _whole_plan(folder: Path) -> Plan:
    files, seed = (
        [folder / PUBLIC_FILE, folder / HIDDEN_FILE],
        (folder / SEED_FILE).read_text("utf-8"),
    )
    return make_plan(read_manifest(folder), read_key(folder), files, seed)
