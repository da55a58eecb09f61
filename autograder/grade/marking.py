"""All the marks of one program, in an order that keeps what is hidden out of what is shown."""

from collections.abc import Collection

from autograder.course.solution import Solution
from autograder.grade.second_run import judge_again
from autograder.sandbox.runner import ConfinedRunner
from rlcheck.judging.credit import mark_of
from rlcheck.judging.marks import Mark
from rlcheck.judging.plan import Plan
from rlcheck.judging.verdicts import Examiner
from rlcheck.judging.written import written_answers
from rlcheck.marking import public_marks, public_verdicts, with_feedback


def mark_program(
    plan: Plan, solution: Solution, runner: ConfinedRunner, only: Collection[str] | None = None
) -> tuple[list[Mark], dict[str, str]]:
    """Each exercise's public and hidden mark, and the written answers."""
    examiner = Examiner(plan, runner)
    verdicts = public_verdicts(plan, examiner, only)
    written = written_answers(plan.manifest, runner)
    # This is complete before the program meets a hidden case or a function of the model's.
    shown = public_marks(verdicts, plan, runner)
    if any(mark.status == "failed" for mark in shown):
        examiner.spoil()

    hidden = {
        each.exercise.name: examiner.verdict(each.exercise, True)
        for each in verdicts
        if not each.waits
    }
    helpers = {
        each.exercise.name: examiner.failed_helpers(each.exercise, True) for each in verdicts
    }
    marks = []
    for public, mark in zip(verdicts, shown, strict=True):
        own, failed_helpers = hidden.get(mark.exercise), helpers[mark.exercise]
        if own and (public.absence or not failed_helpers or (public.passed and own.passed)):
            marks += [mark, with_feedback(mark_of(own), [public, own], plan, runner, mark)]
        else:
            marks += [mark, judge_again(public, mark, failed_helpers, plan, solution, runner)]
    return marks, written
