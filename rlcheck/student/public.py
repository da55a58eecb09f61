"""One run of the public tests: the same under pytest, in a notebook and before handing in."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rlcheck.calls import Runner
from rlcheck.judging.display import clean
from rlcheck.judging.marks import Mark
from rlcheck.judging.plan import PUBLIC_FILE, Plan
from rlcheck.judging.planning import make_plan
from rlcheck.judging.summary import next_to_do, show_public_marks
from rlcheck.judging.verdicts import Examiner
from rlcheck.judging.written import written_answers
from rlcheck.manifest import Manifest
from rlcheck.marking import public_marks, public_verdicts
from rlcheck.student.release import read_key, read_manifest


@dataclass
class Progress:
    manifest: Manifest
    marks: list[Mark]
    written: dict[str, str]
    notes: list[str]

    @property
    def next(self) -> str | None:
        return next_to_do(self.marks, self.written)

    @property
    def failing_code(self) -> list[str]:
        """The exercises that have a failing case to watch or debug."""
        failed = [mark.exercise for mark in self.marks if mark.status == "failed"]
        return [name for name in failed if self.manifest.exercise(name).kind == "code"]

    def show(self) -> str:
        marks = show_public_marks(self.manifest, self.marks, self.written)
        return "\n\n".join([*map(clean, self.notes), marks])


@cache
def public_plan(folder: Path) -> Plan:
    """Outside a pytest run."""
    return make_plan(read_manifest(folder), read_key(folder), [folder / PUBLIC_FILE])


def run_public_tests(plan: Plan, runner: Runner, only: Collection[str] | None = None) -> Progress:
    marks = public_marks(public_verdicts(plan, Examiner(plan, runner), only), plan, runner)
    answers = written_answers(plan.manifest, runner)
    written = {name: text for name, text in answers.items() if only is None or name in only}
    return Progress(plan.manifest, marks, written, list(runner.outline().notes))
