"""Grades right and wrong answers to one assignment, to prove that its tests tell them apart."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from autograder.audit.diagnosis_audit import audit_diagnoses
from autograder.audit.findings import Findings
from autograder.audit.impostors import borrowing_bodies, constant_bodies, lookup_body
from autograder.audit.mutation_audit import MutationAudit
from autograder.audit.rounding import fragile_cases
from autograder.audit.trials import Trials, failed, losers
from autograder.build.contents import solution_files
from autograder.build.verification import find_problems
from autograder.course.contract import says_what_may_change
from autograder.course.course import Course
from autograder.course.edition import read_edition
from autograder.course.mistakes import Mistake, catalogue_faults
from autograder.course.supplies import has_term
from autograder.grade.grader import Grader, own_code_confinement
from autograder.grade.preparation import prepare
from rlcheck.errors import StaffFault
from rlcheck.manifest import Exercise


def audit(course: Course, name: str, seeds: int, one_in: int = 1) -> Findings:
    """Under the course's seed, and others made from it. `one_in` thins out the wrong programs."""
    findings = Findings(name)
    try:
        with Grader(course, name, own_code_confinement()) as grader:
            others = [f"{course.seed()}+{number}" for number in range(1, seeds)]
            Auditor(grader, findings, course.is_built_in).run(others, one_in)
    except StaffFault as fault:
        findings.faults.append(str(fault))
    return findings


class Auditor:
    def __init__(self, grader: Grader, findings: Findings, built_in: bool) -> None:
        self._grader = grader
        self._findings = findings
        self._built_in = built_in
        self._trials = Trials(grader)
        self._edition = grader.edition
        self._solution = grader.edition.solution

    def run(self, other_seeds: list[str], one_in: int) -> None:
        findings, edition = self._findings, self._edition
        findings.faults += find_problems(self._grader, solution_files(edition))
        findings.faults += catalogue_faults(self._solution, edition.manifest.dropped)
        for mistake in edition.mistakes[::one_in]:
            claim = "known mistakes fail in public, get their own hint and are charged once"
            findings.record(claim, list(self._mistake_faults(mistake)))
        for exercise in self._trials.coding:
            self._audit_impostors(exercise, one_in)
        mutated = MutationAudit(self._trials, one_in)
        audit_diagnoses(self._trials, mutated.failing_in_public(), findings)
        style_faults: dict[str, list[str]] = {name: [] for name in edition.styles}
        for seed in [None, *other_seeds]:
            if seed:
                self._audit_term(seed)
                self._grader.plan = prepare(edition, seed)
                mutated.try_another_seed()
            fragile = [*fragile_cases(self._grader.plan)][:1]
            findings.record("seeds give no case that rounding decides", fragile)
            for name, faults in style_faults.items():
                style_faults[name] = faults or [*self._style_faults(name)][:1]

        for faults in style_faults.values():
            findings.record("other correct styles earn full marks under every seed", faults)
        mutated.report(findings)
        findings.advice += self._advice()

    def _mistake_faults(self, mistake: Mistake) -> Iterator[str]:
        name, exercise = mistake.known.name, mistake.known.exercise
        marks = self._trials.grade(self._edition.with_mistakes([name]), exercise)
        public, hidden = (mark for mark in marks if mark.exercise == exercise)
        unnamed = [mark for mark in failed([public, hidden]) if mark.mistake != name]
        flaw = ""
        if public.status == "passed":
            flaw = f"the mistake {name} passes the public tests"
        elif unnamed:
            flaw = (
                f"the mistake {name} does not get its own hint. It may crash on every case, "
                f"never end, or give the same outputs as another:\n{unnamed[0].feedback}"
            )
        # The kit's own entries were not written for an instructor's tests.
        if flaw and mistake.shared and not self._built_in:
            self._findings.advice.append(flaw.partition(". ")[0])
        elif flaw:
            yield flaw
        elif hidden.status == "passed":
            self._findings.advice.append(f"The hidden tests miss the mistake {name}.")
        for other in losers(marks) - {exercise}:
            yield f"the mistake {name} also costs points in {other}"

    def _audit_impostors(self, exercise: Exercise, one_in: int) -> None:
        name, plan, record = exercise.name, self._grader.plan, self._findings.record
        for what, body in [*constant_bodies(plan, exercise)][::one_in]:
            faults = self._passes(name, what, body, (False, True))
            record("constant answers earn nothing", faults)
        if exercise.method:
            return  # the other impostors need the whole of a case among their arguments
        body = lookup_body(plan, exercise, self._solution.definitions[name].body)
        faults = self._passes(name, "looks up the public cases", body, [True])
        record("look-ups of the public cases earn no hidden points", faults)
        functions = [each for each in self._trials.coding if not each.method]
        for what, body in [*borrowing_bodies(exercise, functions)][::one_in]:
            marks = self._trials.grade(self._solution.stub().with_bodies({name: body}), name)
            fault = f"a {name} that {what} earns points. List that exercise in its answered_by."
            record("calls to unsolved exercises earn nothing", [fault for m in marks if m.score])

    def _passes(self, name: str, what: str, body: str, parts: Iterable[bool]) -> list[str]:
        verdicts = self._trials.examine(self._solution.with_bodies({name: body}), name, parts)
        passed = (each.test for verdict in verdicts for each in verdict.attempts if each.passed)
        return [f'a {name} that {what} passes "{test.title}"' for test in passed]

    def _style_faults(self, name: str) -> Iterator[str]:
        style = self._edition.styles[name]
        marks = self._trials.grade(style.applied_to(self._solution), style.exercise, brief=False)
        for mark in failed(marks):
            yield f"the correct style {name} loses points in {mark.exercise}:\n{mark.feedback}"

    def _audit_term(self, seed: str) -> None:
        """Raises `StaffFault` unless the solution also holds under another term's settings."""
        if has_term(self._grader.assignment):
            other = replace(self._grader.assignment, course_seed=lambda: seed)
            prepare(read_edition(other), seed)
            self._findings.record("other terms' settings are solved too", [])

    def _advice(self) -> Iterator[str]:
        catalogued = {mistake.known.exercise for mistake in self._edition.mistakes}
        for exercise in self._trials.coding:
            name, plan = exercise.name, self._grader.plan
            if name not in catalogued:
                yield f"{name} has no known mistakes to name."
            cases = [check for test in plan.tests_of(exercise, False) for check in test.checks]
            arguments = [value for check in cases for value in check.call.arguments.values()]
            changeable = any(isinstance(value, np.ndarray | list) for value in arguments)
            if (
                changeable
                and not exercise.method
                and not says_what_may_change(self._solution.definitions[name].docstring)
            ):
                yield f'{name} does not say what it may change, as in "Do not change V."'
