"""Tells a student about one failure: its cause first, and then a case that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rlcheck.calls import Runner
from rlcheck.diagnosis.causes import causes, seen_slips
from rlcheck.diagnosis.evidence import Evidence, Failure, Finding
from rlcheck.diagnosis.known import is_thin, known_mistakes
from rlcheck.diagnosis.notation import listed
from rlcheck.diagnosis.prefixes import prefixes
from rlcheck.diagnosis.specimens import size
from rlcheck.judging.checks import Check
from rlcheck.judging.display import clean, indent, show_arguments, wrap
from rlcheck.judging.marks import Diagnosis, Mark
from rlcheck.judging.plan import Plan
from rlcheck.judging.verdicts import Answer, Verdict
from rlcheck.manifest import KnownMistake


@dataclass
class Explanation:
    text: str  # it may quote what the student's code returned, raised or printed
    diagnosis: Diagnosis | None = None
    mistakes: Sequence[KnownMistake] = ()
    findings: Sequence[Finding] = ()
    # For `watch` and `debug`: the failing case, and the part of it that the text shows.
    case: Check | None = None
    shown: Check | None = None

    def added_to(self, mark: Mark) -> Mark:
        return replace(
            mark,
            feedback=clean(f"{mark.feedback}\n\n{self.text}".strip()),
            diagnosis=self.diagnosis,
            mistake=self.mistakes[0].name if self.mistakes else None,
            misunderstanding=self.mistakes[0].does if self.mistakes else None,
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
    runner.begin(
        f"diagnosis of {exercise.name}",
        fresh=exercise.kind == "code" and runner.outline().keeps_state,
    )
    evidence = Evidence(verdicts, plan, runner)
    mistakes, findings = [], []
    if evidence.failures and exercise.kind == "code":
        mistakes = known_mistakes(evidence)
        findings = [] if mistakes else causes(evidence)
    if mistakes:  # what is seen is said in place of a match that may be an accident
        findings = (causes(evidence) if is_thin(evidence) else seen_slips(evidence))[:1]
    named = [] if findings else mistakes
    diagnosis = _diagnosis(verdict, named, findings, doubted=bool(named) and is_thin(evidence))

    whole = part = None
    case = next((f"{a.test.title}:\n\n{a.failure}" for a in verdict.attempts if a.failure), "")
    if evidence.failures:
        failure = findings[0].failure if findings else _plainest(evidence)
        answer = Answer(failure.check, failure.reply, False)
        answer, note = (answer, "") if findings else _cut_short(answer, evidence)
        whole, part, case = failure.check, answer.check, _show(failure.specimen.title, answer, note)
    # The general hint is about the numbers, and would lead away from an error.
    crashed = any(each.reply.error for each in evidence.failures)
    hint = "" if diagnosis or crashed else wrap(exercise.hint)
    place = runner.outline().places.get(exercise.name)
    ending = "\n".join(filter(None, [hint, place and f"See {place}"]))
    text = "\n\n".join(filter(None, [diagnosis.text if diagnosis else "", case, ending]))
    return Explanation(text, diagnosis, mistakes, findings, whole, part)


def repeat(public: Mark, hidden: Mark, verdict: Verdict) -> Mark:
    """The hidden tests of an exercise whose cause is known need only a case."""
    wrong = [(a.test.title, each) for a in verdict.attempts for each in a.answers if not each.right]
    parts = [hidden.feedback, "Start with the cause that is given under the public tests."]
    if wrong:
        parts.append(_show(*min(wrong, key=lambda each: size(each[1].check))))
    return replace(
        hidden,
        feedback=clean("\n\n".join(filter(None, parts))),
        diagnosis=public.diagnosis,
        mistake=public.mistake,
        misunderstanding=public.misunderstanding,
    )


def _diagnosis(
    verdict: Verdict, mistakes: list[KnownMistake], findings: list[Finding], doubted: bool
) -> Diagnosis | None:
    parts = [_text(each, again=bool(at)) for at, each in enumerate(findings)]
    doubt = " Another mistake could give the same numbers, but if this one is yours:" * doubted
    for each, also in zip(mistakes, ("", "also "), strict=False):
        match = wrap(f"Your numbers {also}match a solution that {each.does}.{doubt}")
        parts.append(f"{match}\n{wrap(each.hint)}")
    if verdict.changed:
        changes = wrap(
            f"Yours changes {listed(verdict.changed)}, and its caller is left with the change. "
            "Sorting, += and assigning to an entry all change the original, also through a row, a "
            "slice or np.asarray."
        )
        parts.insert(len(parts) if mistakes else 0, changes)
    if not parts:
        return None
    kind = findings[0].kind if findings and not verdict.changed else "observed"
    return Diagnosis("known" if mistakes else kind, "\n\n".join(parts))


def _text(finding: Finding, again: bool = False) -> str:
    headline = finding.headline
    if again:
        headline = f"Also, {headline[0].lower()}{headline[1:]}"
    if not finding.picture:
        return wrap(" ".join(f"{headline} {finding.detail} {finding.remarks}".split()))
    parts = [
        wrap(f"{headline} {finding.detail}"),
        finding.picture,
        wrap(" ".join(finding.remarks.split())),
    ]
    return "\n\n".join(filter(None, parts))


def _show(title: str, answer: Answer, note: str = "") -> str:
    check, reply, _ = answer
    heading = f"{title}: {check.case.title or note}".rstrip()
    # A question takes no arguments, so there is no case to paste.
    call = show_arguments(check.call) if check.call.arguments else ""
    parts = [wrap(heading), call, check.explain(reply)]
    if reply.printed:
        parts.append(f"Your code printed:\n{indent(reply.printed.rstrip(), 4)}")
    return "\n\n".join(part.rstrip() for part in parts if part)


def _plainest(evidence: Evidence) -> Failure:
    """A worked example if one fails, or else the smallest case."""
    return min(evidence.failures, key=lambda each: not each.check.case.title)


def _cut_short(answer: Answer, evidence: Evidence) -> tuple[Answer, str]:
    if not answer.reply.stopped and not answer.check.case.title:
        shorter = evidence.answer(prefixes(answer.check, evidence.plan.key))
        for steps, each in enumerate(shorter, start=1):
            if not each.right and not each.reply.stopped:
                return each, f"it first goes wrong at step {steps}, so the case is cut off there."
    return answer, ""
