"""Counts the mutations that are diagnosed, and tests each diagnosis on further evidence."""

from collections.abc import Iterable, Iterator

from autograder.audit.findings import Findings
from autograder.audit.mutations import Mutation
from autograder.audit.trials import Trials
from rlcheck.calls import Call, Runner
from rlcheck.diagnosis.evidence import Evidence, Finding
from rlcheck.diagnosis.feedback import Explanation, explain
from rlcheck.diagnosis.inputs import fresh
from rlcheck.diagnosis.known import fits
from rlcheck.judging.frequencies import ask
from rlcheck.judging.plan import Plan
from rlcheck.judging.verdicts import Examiner, Verdict, seconds_for


def audit_diagnoses(trials: Trials, mutations: Iterable[Mutation], findings: Findings) -> None:
    """Of the mutations that fail a public test of their own exercise."""
    for mutation in mutations:
        program = trials.solution.with_bodies({mutation.function: mutation.body})
        with trials.running(program) as (plan, runner):
            exercise, examiner = plan.manifest.exercise(mutation.function), Examiner(plan, runner)
            verdict = examiner.examine(exercise, hidden=False)
            explanation = explain([verdict], plan, runner)
            findings.failing += 1
            if explanation.diagnosis is None:
                continue
            findings.diagnosed += 1
            doubts = [*_doubts(explanation, verdict, plan, runner)]
            if len(explanation.mistakes) == 1:
                hidden = Evidence([examiner.examine(exercise, hidden=True)], plan, runner)
                if not fits(hidden, explanation.mistakes[0]):
                    doubts.append("on the hidden cases it does not behave as that mistake does")
        shown = f"{mutation.before}\n    {mutation.after}\n{explanation.diagnosis.text}"
        faults = [
            f"a diagnosis of {mutation.function} does not hold: {doubt}.\n    {shown}"
            for doubt in doubts[:1]
        ]
        findings.record("diagnoses of mutations hold", faults)


def _doubts(
    explanation: Explanation, verdict: Verdict, plan: Plan, runner: Runner
) -> Iterator[str]:
    shown = explanation.shown
    hung = any(each.stopped for each in verdict.replies)
    if shown and not hung and not any(each.needs_a_past for each in explanation.findings):
        runner.begin("the audit", fresh=True)
        seconds = seconds_for(shown, plan.manifest.cpu_seconds, hurried=False)
        if shown.accepts(ask(runner, [shown.call], [seconds])[0]):
            yield "the case that is shown passes when it is run alone"
    for finding in explanation.findings:
        if finding.kind == "formula" and finding.failure.has_formulas:
            yield from _formula_doubts(finding, plan, runner)


def _formula_doubts(finding: Finding, plan: Plan, runner: Runner) -> Iterator[str]:
    failure = finding.failure
    if not any(formula.symbols() for formula in failure.model.outputs.values()):
        return  # such as True or False, which is said of the case that is shown and of no other
    call = Call(failure.check.call.function, fresh(failure.form.recorded.arguments, 1.9, 0.97))
    [yours], [right] = runner.run([call]), plan.key.replies([call])
    if yours.actions != failure.reply.actions or right.actions != yours.actions:
        return  # other numbers made another action greedy
    if not failure.yours.predicts(call.arguments, yours.value):
        yield "its formula does not give the program's result on other numbers"
    if not failure.model.predicts(call.arguments, right.value):
        yield "the expected formula does not give the model's result on other numbers"
