"""Tells a student about one failure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rlcheck.calls import Runner
from rlcheck.diagnosis.known import known_mistake, suspects
from rlcheck.diagnosis.prefixes import prefixes
from rlcheck.judging.checks import Check
from rlcheck.judging.display import clean, indent, show_arguments, wrap
from rlcheck.judging.marks import Diagnosis, Mark
from rlcheck.judging.plan import Plan
from rlcheck.judging.verdicts import Answer, Verdict, seconds_for
from rlcheck.manifest import KnownMistake


@dataclass
class Explanation:
    text: str  # it may quote what the student's code returned, raised or printed
    diagnosis: Diagnosis | None = None
    mistake: KnownMistake | None = None
    # For `watch` and `debug`: the failing case, and the part of it that the text shows.
    case: Check | None = None
    shown: Check | None = None

    def added_to(self, mark: Mark) -> Mark:
        return replace(
            mark,
            feedback=clean(f"{mark.feedback}\n\n{self.text}".strip()),
            diagnosis=self.diagnosis,
            mistake=self.mistake.name if self.mistake else None,
            misunderstanding=self.mistake.does if self.mistake else None,
        )


def explain(verdicts: Sequence[Verdict], plan: Plan, runner: Runner) -> Explanation:
    """Why the last of an exercise's verdicts failed. Earlier ones are further evidence."""
    verdict = verdicts[-1]
    exercise = verdict.exercise
    if verdict.absence:
        return Explanation(
            wrap(
                f"No function named {exercise.name} was loaded. Was it deleted or renamed, or "
                "does a note report a syntax error?"
            )
        )
    runner.begin(f"diagnosis of {exercise.name}", fresh=exercise.kind == "code")
    wrong = [(a.test.title, each) for a in verdict.attempts for each in a.answers if not each.right]
    mistake = diagnosis = case = part = None
    if wrong:
        shown, case, part = _show_smallest(wrong, plan, runner)
        answers = [answer for each in verdicts for answer in each.answers]
        mistake = known_mistake(answers, plan.key, suspects(exercise, plan.manifest.mistakes))
    else:
        failures = (f"{a.test.title}:\n\n{a.failure}" for a in verdict.attempts if a.failure)
        shown = next(failures, "")
    if mistake:
        named = wrap(f"Your numbers match a solution that {mistake.does}.")
        diagnosis = Diagnosis("known", f"{named}\n{wrap(mistake.hint)}")
    elif verdict.changed:
        changed = " and ".join(verdict.changed)
        text = f"{exercise.name} changes {changed}, which belongs to its caller."
        diagnosis = Diagnosis("observed", wrap(text))
    advice = diagnosis.text if diagnosis else ""
    # The general hint is about the numbers, and would lead away from an error.
    if not advice and not any(answer.reply.error for _, answer in wrong):
        advice = wrap(exercise.hint)
    place = runner.outline().places.get(exercise.name)
    ending = "\n".join(filter(None, [advice, place and f"See {place}"]))
    return Explanation(f"{shown}\n\n{ending}".strip(), diagnosis, mistake, case, part)


def _show_smallest(
    failures: Sequence[tuple[str, Answer]], plan: Plan, runner: Runner
) -> tuple[str, Check, Check]:
    """Show one of the wrong answers, each of which comes with its test's title."""
    title, (check, reply, _) = min(failures, key=lambda failure: _size(failure[1]))
    heading = f"{title}: {check.case.title}" if check.case.title else f"{title}:"
    whole = check
    shorter = [] if reply.stopped or check.case.title else prefixes(check, plan.key)
    seconds = [seconds_for(each, plan.manifest.cpu_seconds, hurried=True) for each in shorter]
    replies = runner.run([each.call for each in shorter], seconds) if shorter else []
    for steps, (prefix, early) in enumerate(zip(shorter, replies, strict=False), start=1):
        if not early.stopped and not prefix.accepts(early):
            heading += f" it first goes wrong at step {steps}, so the case is cut off there."
            check, reply = prefix, early
            break
    parts = [wrap(heading), show_arguments(check.call), check.explain(reply)]
    if reply.printed:
        parts.append(f"Your code printed:\n{indent(reply.printed.rstrip(), 4)}")
    return "\n\n".join(part.rstrip() for part in parts if part), whole, check


def _size(answer: Answer) -> int:
    if answer.reply.stopped:  # the first such case was given the most time
        return 1
    return 0 if answer.check.case.title else len(answer.check.call.packed)
