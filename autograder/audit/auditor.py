"""Grades right and wrong answers to one assignment, to prove that its tests tell them apart."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import msgspec
import numpy as np

from autograder.audit.findings import Findings
from autograder.audit.impostors import borrowing_bodies, constant_bodies, lookup_body
from autograder.audit.mutations import Mutation, mutations
from autograder.audit.rounding import fragile_cases
from autograder.build.contents import solution_files
from autograder.build.verification import find_problems
from autograder.course.contract import says_what_may_change
from autograder.course.course import Course
from autograder.course.edition import read_edition
from autograder.course.mistakes import Mistake, catalogue_faults
from autograder.course.settings import convert, read_toml
from autograder.course.supplies import has_term
from autograder.grade.grader import Grader, own_code_confinement
from autograder.grade.preparation import prepare
from rlcheck.errors import StaffFault
from rlcheck.judging.credit import mark_of
from rlcheck.judging.marks import Mark
from rlcheck.judging.verdicts import Examiner, Verdict
from rlcheck.reading.program import Program, Source

HARMLESS_FILE = "harmless.toml"
# Many mutations never end, and the solution needs a small part of its allowance.
SHARE_OF_TIME = 0.2

Passes = tuple[bool, ...]  # whether each hidden test passed


def audit(course: Course, name: str, seeds: int) -> Findings:
    """Under the course's seed, and others made from it."""
    findings = Findings(name)
    try:
        with Grader(course, name, own_code_confinement()) as grader:
            others = [f"{course.seed()}+{number}" for number in range(1, seeds)]
            Auditor(grader, findings, course.is_built_in).run(others)
    except StaffFault as fault:
        findings.faults.append(str(fault))
    return findings


class Auditor:
    def __init__(self, grader: Grader, findings: Findings, built_in: bool) -> None:
        self._built_in = built_in
        self._grader = grader
        self._findings = findings
        self._edition = grader.edition
        self._solution = grader.edition.solution
        self._coding = [each for each in grader.edition.manifest.exercises if each.kind == "code"]
        limits = grader.assignment.limits
        seconds = max(1.0, limits.cpu_seconds * SHARE_OF_TIME)
        self._brief = msgspec.structs.replace(limits, cpu_seconds=seconds)

    def run(self, other_seeds: list[str]) -> None:
        findings, edition = self._findings, self._edition
        findings.faults += find_problems(self._grader, solution_files(edition))
        findings.faults += catalogue_faults(self._solution, edition.manifest.dropped)
        for mistake in edition.mistakes:
            claim = "known mistakes fail in public, get their own hint and are charged once"
            findings.record(claim, list(self._mistake_faults(mistake)))
        self._audit_impostors()
        styles = {n: each.applied_to(self._solution).text() for n, each in edition.styles.items()}
        style_faults: dict[str, list[str]] = {name: [] for name in styles}
        graded = {mutation: self._grade_mutation(mutation) for mutation in self._mutations()}
        hidden: dict[Mutation, list[Passes]] = {mutation: [] for mutation in graded}

        for seed in [None, *other_seeds]:
            if seed:
                self._audit_term(seed)
                self._grader.plan = prepare(edition, seed)
            findings.record(
                "seeds give no case that rounding decides", [*fragile_cases(self._grader.plan)][:1]
            )
            for name, text in styles.items():
                style_faults[name] = style_faults[name] or [*self._style_faults(name, text)][:1]
            for mutation, marks in graded.items():
                hidden[mutation].append(self._hidden_passes(mutation, None if seed else marks))

        for faults in style_faults.values():
            findings.record("other correct styles earn full marks under every seed", faults)
        self._judge_mutations(graded, hidden)
        findings.advice += self._advice()

    def _audit_term(self, seed: str) -> None:
        """Raises `StaffFault` unless the solution also holds under another term's settings."""
        if has_term(self._grader.assignment):
            other = replace(self._grader.assignment, course_seed=lambda: seed)
            prepare(read_edition(other), seed)
            self._findings.record("other terms' settings are solved too", [])

    def _advice(self) -> Iterator[str]:
        catalogued = {mistake.known.exercise for mistake in self._edition.mistakes}
        for exercise in self._coding:
            name, plan = exercise.name, self._grader.plan
            if name not in catalogued:
                yield f"{name} has no known mistakes to name."
            cases = [check for test in plan.tests_of(exercise, False) for check in test.checks]
            arguments = [value for check in cases for value in check.call.arguments.values()]
            changeable = any(isinstance(value, np.ndarray | list) for value in arguments)
            if changeable and not says_what_may_change(self._solution.definitions[name].docstring):
                yield f'{name} does not say what it may change, as in "Do not change V."'

    def _program(self, text: str) -> Program:
        return Program((Source(f"{self._edition.manifest.module}.py", text),))

    def _grade(
        self, text: str, only: Collection[str] | None = None, brief: bool = False
    ) -> list[Mark]:
        limits = self._brief if brief else None
        return self._grader.grade_program(self._program(text), only, limits).marks

    def _examine(self, text: str, name: str, parts: Iterable[bool]) -> list[Verdict]:
        """One exercise's public or hidden tests, with no feedback, which is quicker."""
        with self._grader.running(self._program(text), self._brief) as (plan, runner):
            examiner = Examiner(plan, runner)
            return [examiner.examine(plan.manifest.exercise(name), hidden) for hidden in parts]

    def _passed_by(self, name: str, body: str, parts: Iterable[bool]) -> list[str]:
        verdicts = self._examine(self._solution.with_bodies({name: body}).text(), name, parts)
        return [each.test.title for v in verdicts for each in v.attempts if each.passed]

    def _mistake_faults(self, mistake: Mistake) -> Iterator[str]:
        name, exercise = mistake.known.name, mistake.known.exercise
        text = self._edition.with_mistakes([name]).text()
        marks = self._grade(text, self._affected_by(exercise), brief=True)
        public, hidden = (mark for mark in marks if mark.exercise == exercise)
        unnamed = [mark for mark in _failed([public, hidden]) if mark.mistake != name]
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
        for other in _losers(marks) - {exercise}:
            yield f"the mistake {name} also costs points in {other}"

    def _audit_impostors(self) -> None:
        plan, record = self._grader.plan, self._findings.record
        for exercise in self._coding:
            name = exercise.name
            for what, body in constant_bodies(plan, exercise):
                passed = self._passed_by(name, body, (False, True))
                record(
                    "constant answers earn nothing",
                    [f'a {name} that {what} passes "{t}"' for t in passed],
                )
            if exercise.method:
                continue  # the other impostors need the whole of a case among their arguments
            body = lookup_body(plan, exercise, self._solution.definitions[name].body)
            passed = self._passed_by(name, body, [True])
            faults = [f'a {name} that looks up the public cases passes "{t}"' for t in passed]
            record("look-ups of the public cases earn no hidden points", faults)
            for what, body in borrowing_bodies(exercise, [e for e in self._coding if not e.method]):
                marks = self._grade(self._solution.stub().with_bodies({name: body}).text(), [name])
                fault = f"a {name} that {what} earns points. List that exercise in its answered_by."
                earned = any(mark.score for mark in marks)
                record("calls to unsolved exercises earn nothing", [fault] * earned)

    def _style_faults(self, name: str, text: str) -> Iterator[str]:
        for mark in _failed(
            self._grade(text, self._affected_by(self._edition.styles[name].exercise))
        ):
            yield f"the correct style {name} loses points in {mark.exercise}:\n{mark.feedback}"

    def _affected_by(self, function: str) -> list[str]:
        names = (exercise.name for exercise in self._coding)
        if "." in function:  # which methods a method calls is known only once it is loaded
            return [e.name for e in self._coding if function in (e.name, *e.may_use)]
        return [name for name in names if function in (name, *self._solution.uses(name))]

    def _mutations(self) -> Iterator[Mutation]:
        given = self._solution.stub().definitions.keys() - self._edition.manifest.names
        for name, definition in self._solution.definitions.items():
            if self._affected_by(name) and name not in given:
                yield from mutations(definition)

    def _mutated(self, mutation: Mutation) -> str:
        return self._solution.with_bodies({mutation.function: mutation.body}).text()

    def _grade_mutation(self, mutation: Mutation) -> list[Mark]:
        return self._grade(self._mutated(mutation), self._affected_by(mutation.function), True)

    def _at_fault(self, mutation: Mutation) -> list[str]:
        """An exercise's own tests must catch it. A helper that is no exercise is its callers'."""
        function = mutation.function
        return (
            [function] if function in self._edition.manifest.names else self._affected_by(function)
        )

    def _hidden_passes(self, mutation: Mutation, marks: list[Mark] | None) -> Passes:
        """From the marks, if it has been graded under this seed."""
        name = self._at_fault(mutation)[0]
        if marks and mutation.function == name:
            [mark] = (each for each in marks if each.exercise == name and each.hidden)
        else:
            mark = mark_of(self._examine(self._mutated(mutation), name, [True])[0])
        return tuple(passed for _, passed in mark.tests)

    def _judge_mutations(
        self, graded: dict[Mutation, list[Mark]], hidden: dict[Mutation, list[Passes]]
    ) -> None:
        path = self._grader.assignment.solution_folder / HARMLESS_FILE
        listed = convert(read_toml(path) if path.exists() else {}, dict[str, dict[str, str]], path)
        record = self._findings.record
        for mutation, marks in graded.items():
            function, after, losers = mutation.function, mutation.after, _losers(marks)
            at_fault = set(self._at_fault(mutation))
            shown = f"a mutation of {function}:\n    {mutation.before}\n    {after}\n"
            moved = [f"the score moves with the seed for {shown}"] * (len({*hidden[mutation]}) > 1)
            record("mutations score the same under every seed", moved)
            blamed = [f"{other} loses points for {shown}" for other in losers - at_fault]
            record("mutations cost no other exercise a point", blamed)
            if losers & at_fault:
                record("automatic mutations lose points", [])
            elif reason := listed.get(function, {}).pop(after, None):
                self._findings.harmless.append(f"{function}: {after}\n    {reason}")
            else:
                fault = (
                    f"full marks go to {shown}Add a case that catches it. If it cannot change "
                    f"behaviour, add this under [{function}] in {HARMLESS_FILE}:\n"
                    f'    {msgspec.json.encode(after).decode()} = "the reason"'
                )
                record("automatic mutations lose points", [fault])
        self._findings.faults += [
            f"{path}: {function} has no harmless mutation {after}. Remove the entry."
            for function, reasons in listed.items()
            for after in reasons
            if function in self._solution.definitions
            and function not in self._edition.assignment.given
        ]


def _failed(marks: list[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.status != "passed"]


def _losers(marks: list[Mark]) -> set[str]:
    """A failed public test costs nothing if a second run with the model's helpers passes it."""
    unearned = Counter[str]()
    for mark in marks:
        unearned[mark.exercise] += round(100 * (mark.max_score - mark.score))
    failed = {mark.exercise for mark in _failed(marks) if mark.hidden}  # it may be worth 0
    return {name for name, hundredths in unearned.items() if hundredths > 0} | failed
