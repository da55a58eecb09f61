"""Grades variations of the model solution, through the real sandbox."""

from collections import Counter
from collections.abc import Iterable
from contextlib import AbstractContextManager

import msgspec

from autograder.course.solution import Solution
from autograder.grade.grader import Grader
from rlcheck.calls import Runner
from rlcheck.judging.marks import Mark
from rlcheck.judging.plan import Plan
from rlcheck.judging.verdicts import Examiner, Verdict
from rlcheck.reading.program import Program, Source

# Many wrong programs never end, and the solution needs a small part of its allowance.
SHARE_OF_TIME = 0.2


class Trials:
    def __init__(self, grader: Grader) -> None:
        self.grader = grader
        self.solution = grader.edition.solution
        self.coding = [each for each in grader.edition.manifest.exercises if each.kind == "code"]
        limits = grader.assignment.limits
        seconds = max(1.0, limits.cpu_seconds * SHARE_OF_TIME)
        self._brief = msgspec.structs.replace(limits, cpu_seconds=seconds)

    def grade(self, program: Solution, changed: str, brief: bool = True) -> list[Mark]:
        """The marks of the exercises that a change to this function can affect."""
        only = self.affected_by(changed) or [changed]
        limits = self._brief if brief else None
        return self.grader.grade_program(self._as_file(program), only, limits).marks

    def examine(self, program: Solution, name: str, parts: Iterable[bool]) -> list[Verdict]:
        """One exercise's public or hidden tests, with no feedback, which is quicker."""
        with self.running(program) as (plan, runner):
            examiner = Examiner(plan, runner)
            return [examiner.examine(plan.manifest.exercise(name), hidden) for hidden in parts]

    def running(self, program: Solution) -> AbstractContextManager[tuple[Plan, Runner]]:
        return self.grader.running(self._as_file(program), self._brief)

    def affected_by(self, function: str) -> list[str]:
        if "." in function:  # which methods a method calls is known only once it is loaded
            return [each.name for each in self.coding if function in (each.name, *each.may_use)]
        names = (exercise.name for exercise in self.coding)
        return [name for name in names if function in (name, *self.solution.uses(name))]

    def _as_file(self, program: Solution) -> Program:
        return Program((Source(f"{self.grader.assignment.module}.py", program.text()),))


def failed(marks: list[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.status != "passed"]


def losers(marks: list[Mark]) -> set[str]:
    """A failed public test costs nothing if a second run with the model's helpers passes it."""
    unearned = Counter[str]()
    for mark in marks:
        unearned[mark.exercise] += round(100 * (mark.max_score - mark.score))
    wrong = {mark.exercise for mark in failed(marks) if mark.hidden}  # it may be worth 0
    return {name for name, hundredths in unearned.items() if hundredths > 0} | wrong
