"""Grades right and wrong answers to one assignment, to prove that its tests tell them apart."""

from collections.abc import Collection, Iterator

import msgspec

from autograder.audit.findings import Findings
from autograder.audit.impostors import constant_bodies, lookup_body
from autograder.audit.mutations import Mutation, mutations
from autograder.audit.rounding import fragile_cases
from autograder.build.contents import solution_files
from autograder.build.verification import find_problems
from autograder.course.course import Course
from autograder.course.mistakes import Mistake
from autograder.course.settings import convert, read_toml
from autograder.grade.grader import Grader, own_code_confinement
from autograder.grade.preparation import prepare
from rlcheck.errors import StaffFault
from rlcheck.judging.marks import Mark
from rlcheck.reading.program import Program, Source

HARMLESS_FILE = "harmless.toml"
# Many mutations never end, and the solution needs a small part of its allowance.
SHARE_OF_TIME = 0.1


def audit(course: Course, name: str, seeds: int) -> Findings:
    """Under the course's seed, and others made from it."""
    findings = Findings(name)
    try:
        with Grader(course, name, own_code_confinement()) as grader:
            others = [f"{course.seed()}+{number}" for number in range(1, seeds)]
            Auditor(grader, findings).run(others)
    except StaffFault as fault:
        findings.faults.append(str(fault))
    return findings


class Auditor:
    def __init__(self, grader: Grader, findings: Findings) -> None:
        self._grader = grader
        self._findings = findings
        self._edition = grader.edition
        self._solution = grader.edition.solution
        self._coding = [each for each in grader.edition.manifest.exercises if each.kind == "code"]
        limits = grader.assignment.limits
        seconds = max(1.0, limits.cpu_seconds * SHARE_OF_TIME)
        self._brief = msgspec.structs.replace(limits, cpu_seconds=seconds)

    def run(self, other_seeds: list[str]) -> None:
        findings = self._findings
        findings.faults += find_problems(self._grader, solution_files(self._edition))
        for mistake in self._edition.mistakes:
            claim = "known mistakes fail in public, get their own hint and are charged once"
            findings.record(claim, list(self._mistake_faults(mistake)))
        self._audit_impostors()
        styles = {name: self._edition.varied([name]).text() for name in self._edition.styles}
        style_faults: dict[str, list[str]] = {name: [] for name in styles}
        suspects = self._mutations_that_pass_in_public()
        survivals = dict.fromkeys(suspects, 0)

        for seed in [None, *other_seeds]:
            if seed:
                self._grader.suite = prepare(self._edition, seed)
            findings.record(
                "seeds give no case that rounding decides", [*fragile_cases(self._grader.suite)][:1]
            )
            for name, text in styles.items():
                style_faults[name] = style_faults[name] or [*self._style_faults(name, text)][:1]
            for mutation in suspects:
                survivals[mutation] += not _failed(self._grade_mutation(mutation))

        for faults in style_faults.values():
            findings.record("other correct styles earn full marks under every seed", faults)
        self._judge_survivors(survivals, 1 + len(other_seeds))
        catalogued = {mistake.known.exercise for mistake in self._edition.mistakes}
        for exercise in self._coding:
            if exercise.name not in catalogued:
                findings.advice.append(f"{exercise.name} has no known mistakes to name.")

    def _grade(
        self, text: str, only: Collection[str] | None = None, brief: bool = False
    ) -> list[Mark]:
        program = Program((Source(f"{self._edition.manifest.module}.py", text),))
        return self._grader.grade_program(program, only, self._brief if brief else None).marks

    def _grade_body(self, name: str, body: str) -> list[Mark]:
        return self._grade(self._solution.with_bodies({name: body}).text(), [name])

    def _mistake_faults(self, mistake: Mistake) -> Iterator[str]:
        name, exercise = mistake.known.name, mistake.known.exercise
        marks = self._grade(self._edition.varied([name]).text())
        public, hidden = (mark for mark in marks if mark.exercise == exercise)
        if public.status == "passed":
            yield f"the mistake {name} passes the public tests"
            return
        for mark in _failed([public, hidden]):
            if mark.mistake != name:
                yield (
                    f"the mistake {name} does not get its own hint. It may crash on every case, "
                    f"never end, or give the same outputs as another:\n{mark.feedback}"
                )
                break
        if hidden.status == "passed":
            self._findings.advice.append(f"The hidden tests miss the mistake {name}.")
        for other in dict.fromkeys(m.exercise for m in _failed(marks) if m.exercise != exercise):
            yield f"the mistake {name} also costs points in {other}"

    def _audit_impostors(self) -> None:
        suite = self._grader.suite
        for exercise in self._coding:
            name = exercise.name
            for what, body in constant_bodies(suite, exercise):
                passed = _passed_titles(self._grade_body(name, body))
                faults = [f'a {name} that {what} passes "{title}"' for title in passed]
                self._findings.record("constant answers earn nothing", faults)
            body = lookup_body(suite, exercise, self._solution.definitions[name].body)
            passed = _passed_titles([mark for mark in self._grade_body(name, body) if mark.hidden])
            faults = [f'a {name} that looks up the public cases passes "{t}"' for t in passed]
            self._findings.record("look-ups of the public cases earn no hidden points", faults)

    def _style_faults(self, name: str, text: str) -> Iterator[str]:
        for mark in _failed(self._grade(text, self._affected_by(name.partition("__")[0]))):
            yield f"the correct style {name} loses points in {mark.exercise}:\n{mark.feedback}"

    def _affected_by(self, function: str) -> list[str]:
        names = (exercise.name for exercise in self._coding)
        return [name for name in names if function in (name, *self._solution.uses(name))]

    def _grade_mutation(self, mutation: Mutation) -> list[Mark]:
        function = mutation.function
        text = self._solution.with_bodies({function: mutation.body}).text()
        # An exercise's own tests must catch it: a student's other answers need not call it.
        only = (
            [function] if function in self._edition.manifest.names else self._affected_by(function)
        )
        return self._grade(text, only, brief=True)

    def _mutations_that_pass_in_public(self) -> list[Mutation]:
        suspects = []
        for name, definition in self._solution.definitions.items():
            if self._affected_by(name) and name not in self._edition.assignment.given:
                for mutation in mutations(definition):
                    if any(not mark.hidden for mark in _failed(self._grade_mutation(mutation))):
                        self._findings.record("automatic mutations lose points", [])
                    else:
                        suspects.append(mutation)
        return suspects

    def _judge_survivors(self, survivals: dict[Mutation, int], seeds: int) -> None:
        path = self._grader.assignment.solution_folder / HARMLESS_FILE
        listed = convert(read_toml(path) if path.exists() else {}, dict[str, dict[str, str]], path)
        for mutation, survived in survivals.items():
            function, after = mutation.function, mutation.after
            if survived == seeds and (reason := listed.get(function, {}).pop(after, None)):
                self._findings.harmless.append(f"{function}: {after}\n    {reason}")
                continue
            fault = (
                f"a mutation of {function} earns full marks under {survived} of {seeds} seeds:\n"
                f"    {mutation.before}\n    {after}\nAdd a case that catches it. If it cannot "
                f"change behaviour, add this under [{function}] in {HARMLESS_FILE}:\n"
                f'    {msgspec.json.encode(after).decode()} = "the reason"'
            )
            self._findings.record("automatic mutations lose points", [fault] if survived else [])
        self._findings.faults += [
            f"{path}: {function} has no harmless mutation {after}. Remove the entry."
            for function, reasons in listed.items()
            for after in reasons
            if function in self._solution.definitions
            and function not in self._edition.assignment.given
        ]


def _failed(marks: list[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.status != "passed"]


def _passed_titles(marks: list[Mark]) -> list[str]:
    return [title for mark in marks for title, passed in mark.tests if passed]
