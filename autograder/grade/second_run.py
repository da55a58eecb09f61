"""Judges an exercise again, with the model's helpers in place of the student's failed ones."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.course.solution import Solution
from autograder.sandbox.runner import ConfinedRunner
from autograder.sandbox.wire import Loan
from rlcheck.calls import Call
from rlcheck.judging.credit import rejudged_mark
from rlcheck.judging.display import wrap
from rlcheck.judging.marks import Mark
from rlcheck.judging.plan import Plan
from rlcheck.judging.verdicts import Examiner, TestRun, Verdict
from rlcheck.manifest import Exercise
from rlcheck.marking import with_feedback


def judge_again(
    first: Verdict,
    shown: Mark,
    helpers: list[str],
    plan: Plan,
    solution: Solution,
    runner: ConfinedRunner,
) -> Mark:
    """The exercise's hidden mark. Nothing that the code returned, raised or printed is in it."""
    exercise = first.exercise
    right_methods = [name for name in exercise.may_use if "." in name and name not in helpers]
    lent = Loan(tuple(helpers), tuple(right_methods), solution.excerpt(helpers + right_methods))
    with runner.borrowing(lent):
        examiner = Examiner(plan, runner, account="second run of ")
        verdicts = [examiner.examine(exercise, hidden) for hidden in (False, True)]
        _disallow_relaying(verdicts, [plan.manifest.exercise(name) for name in helpers], plan)
        mark = rejudged_mark(shown, verdicts[0], verdicts[1], helpers)
        if any("." in name for name in helpers):
            mark.doubt = _doubt(first, verdicts, helpers)
        failed = [each for each in verdicts if not each.passed][:1]
        explained = with_feedback(mark, failed, plan, runner)
    if mark.doubt:
        return replace(mark, feedback=wrap(mark.doubt))
    cause = f"\n\n{explained.diagnosis.text}" if explained.diagnosis else ""
    return replace(explained, feedback=mark.feedback + cause)


def _doubt(first: Verdict, again: Sequence[Verdict], helpers: list[str]) -> str | None:
    """A student's methods may share attributes of their own, which the model's know nothing of."""

    def lacks_attribute(verdict: Verdict) -> bool:
        return any(each.error and "AttributeError" in each.error.kinds for each in verdict.replies)

    if lacks_attribute(first) or not any(map(lacks_attribute, again)):
        return None
    return (
        f"{first.exercise.name} could not be judged apart from {', '.join(helpers)}: the class "
        "relies on attributes that its docstring does not name. Staff should set its score."
    )


def _disallow_relaying(verdicts: Sequence[Verdict], lent: list[Exercise], plan: Plan) -> None:
    """An exercise has shown nothing if a lent helper, given the same arguments, does as well.

    So `replacing_td_lambda` earns nothing by handing its work to an unsolved `td_lambda`.
    """
    attempts = [attempt for verdict in verdicts for attempt in verdict.attempts]
    passed = [attempt for attempt in attempts if attempt.passed]
    parameters = set(verdicts[0].exercise.parameters)
    for helper in lent:
        fits = parameters.issuperset(helper.parameters) and not (
            helper.method or verdicts[0].exercise.method
        )
        if fits and all(_passes_alone(helper, attempt, plan) for attempt in passed):
            for attempt in passed:
                attempt.failure = f"{helper.name} does all of the work."
            return


def _passes_alone(helper: Exercise, attempt: TestRun, plan: Plan) -> bool:
    checks = [answer.check for answer in attempt.answers]
    calls = [
        Call(
            helper.name, {name: c.call.arguments[name] for name in helper.parameters}, c.call.draws
        )
        for c in checks
    ]
    replies = plan.key.variant_replies(calls, frozenset())
    if not replies:
        return False
    return all(check.accepts(reply) for check, reply in zip(checks, replies, strict=True))
