"""Chooses the public case that `watch` and `debug` open."""

from dataclasses import dataclass

from rlcheck.calls import Runner
from rlcheck.diagnosis.feedback import explain
from rlcheck.diagnosis.prefixes import LONGEST_PREFIX, prefixes
from rlcheck.judging.checks import Check
from rlcheck.judging.display import show_error, wrap
from rlcheck.judging.plan import Plan
from rlcheck.judging.verdicts import Examiner, Verdict
from rlcheck.manifest import Exercise, Manifest
from rlenv.experiments import NotDrawn


@dataclass
class Subject:
    verdict: Verdict
    feedback: str  # empty if the exercise passes
    case: Check | None  # the one that the feedback is about, or else a good one to look at
    shown: Check | None  # the same, or its first few steps if the feedback shows only those
    diagnosis: str = ""  # it goes above the case, and the rest of the feedback below

    @property
    def hung(self) -> bool:
        return any(reply.stopped for reply in self.verdict.replies)


def exercises_named(name: str, manifest: Manifest) -> list[Exercise]:
    """One exercise, or all the methods of a class. Raises `NotDrawn` if there is none."""
    coded = [each for each in manifest.exercises if each.kind == "code"]
    if named := [each for each in coded if name in (each.name, each.name.partition(".")[0])]:
        return named
    known = name in manifest.names
    opening = (
        f"{name} is a question, with no steps." if known else f"There is no exercise {name!r}."
    )
    raise NotDrawn(wrap(f"{opening} Choose from: {', '.join(each.name for each in coded)}."))


def examine(name: str, plan: Plan, runner: Runner) -> Subject:
    """Of a class, the first method that fails."""
    named = exercises_named(name, plan.manifest)
    examiner = Examiner(plan, runner)
    verdicts = (examiner.verdict(each, hidden=False) for each in named)
    verdict = next((each for each in verdicts if not each.passed), None)
    if verdict is None:
        verdict = examiner.verdict(named[-1], hidden=False)
        checks = [answer.check for answer in verdict.answers]
        case = max(checks, key=lambda check: _interest(check, plan), default=None)
        return Subject(verdict, "", case, case)
    if verdict.absence == "not started":
        raise NotDrawn(f"{verdict.exercise.name} is not written yet.")
    if verdict.absence:
        raise NotDrawn(
            wrap(
                f"No function named {verdict.exercise.name} was loaded. In a notebook, run its "
                "cell first. In a script, `pytest` reports any syntax error."
            )
        )
    explanation = explain([verdict], plan, runner)
    feedback, diagnosis = explanation.text, explanation.diagnosis and explanation.diagnosis.text
    feedback = feedback.removeprefix(diagnosis or "").strip() or feedback
    if verdict.waits:  # its own diagnosis could blame it for the helper's mistake
        helper = verdict.failed_helpers[0]
        cause = explain([examiner.verdict(plan.manifest.exercise(helper), False)], plan, runner)
        opening = f"{verdict.exercise.name} calls {helper}, which fails its tests. Mend that first."
        feedback, diagnosis = cause.text, opening
    fallback = verdict.answers[0].check if verdict.answers else None
    case, shown = explanation.case or fallback, explanation.shown or fallback
    errors = (each.reply.error for each in verdict.answers if each.check is case)
    if not diagnosis and (error := next(errors, None)):
        diagnosis = show_error(error)
    return Subject(verdict, feedback, case, shown, diagnosis or "")


def _interest(check: Check, plan: Plan) -> tuple[bool, bool, int]:
    steps = len(prefixes(check, plan.key))
    return not check.expected.error, bool(check.case.title), steps * (steps < LONGEST_PREFIX)
