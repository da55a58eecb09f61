"""Proves that each small change to the solution loses points: there alone, and under any seed."""

import msgspec

from autograder.audit.findings import Findings
from autograder.audit.mutations import Mutation, mutations
from autograder.audit.trials import Trials, failed, losers
from autograder.course.settings import convert, read_toml
from autograder.course.solution import Solution
from rlcheck.judging.credit import mark_of
from rlcheck.judging.marks import Mark

HARMLESS_FILE = "harmless.toml"


class MutationAudit:
    """Making one grades the mutations under the grader's present seed."""

    def __init__(self, trials: Trials, one_in: int) -> None:
        self._trials = trials
        solution = trials.solution
        given = solution.stub().definitions.keys() - solution.assignment.names
        self._all = [
            mutation
            for name, definition in solution.definitions.items()
            if trials.affected_by(name) and name not in given
            for mutation in mutations(definition)
        ]
        self.marks = {m: trials.grade(self._mutated(m), m.function) for m in self._all[::one_in]}
        self._hidden = {each: {self._hidden_passes(each, self.marks[each])} for each in self.marks}

    def failing_in_public(self) -> list[Mutation]:
        return [
            mutation
            for mutation, marks in self.marks.items()
            if any(m.exercise == mutation.function and not m.hidden for m in failed(marks))
        ]

    def try_another_seed(self) -> None:
        for mutation, results in self._hidden.items():
            results.add(self._hidden_passes(mutation))

    def report(self, findings: Findings) -> None:
        assignment, record = self._trials.solution.assignment, findings.record
        path = assignment.solution_folder / HARMLESS_FILE
        listed = convert(read_toml(path) if path.exists() else {}, dict[str, dict[str, str]], path)
        for mutation in self._all:
            function, after = mutation.function, mutation.after
            reasons = listed.get(function, {})
            if mutation not in self.marks:
                reasons.pop(after, None)
                continue
            lost, at_fault = losers(self.marks[mutation]), set(self._at_fault(mutation))
            shown = f"a mutation of {function}:\n    {mutation.before}\n    {after}\n"
            moved = [f"the score moves with the seed for {shown}"]
            record(
                "mutations score alike under every seed", moved * (len(self._hidden[mutation]) > 1)
            )
            blamed = [f"{other} loses points for {shown}" for other in lost - at_fault]
            record("mutations cost no other exercise a point", blamed)
            if lost & at_fault:
                record("automatic mutations lose points", [])
            elif reason := reasons.pop(after, None):
                findings.harmless.append(f"{function}: {after}\n    {reason}")
            else:
                table = f'"{function}"' if "." in function else function
                fault = (
                    f"full marks go to {shown}Add a case that catches it. If it cannot change "
                    f"behaviour, add this under [{table}] in {HARMLESS_FILE}:\n"
                    f'    {msgspec.json.encode(after).decode()} = "the reason"'
                )
                record("automatic mutations lose points", [fault])
        findings.faults += [
            f"{path}: {function} has no harmless mutation {after}. Remove the entry."
            for function, reasons in listed.items()
            for after in reasons
            if function in self._trials.solution.definitions and function not in assignment.given
        ]

    def _mutated(self, mutation: Mutation) -> Solution:
        return self._trials.solution.with_bodies({mutation.function: mutation.body})

    def _at_fault(self, mutation: Mutation) -> list[str]:
        """An exercise's own tests must catch it. A helper that is no exercise is its callers'."""
        if mutation.function in self._trials.solution.assignment.names:
            return [mutation.function]
        return self._trials.affected_by(mutation.function)

    def _hidden_passes(
        self, mutation: Mutation, marks: list[Mark] | None = None
    ) -> tuple[bool, ...]:
        """Whether each hidden test passes: from the marks, if it was graded under this seed."""
        name = self._at_fault(mutation)[0]
        if marks and mutation.function == name:
            [mark] = (each for each in marks if each.exercise == name and each.hidden)
        else:
            mark = mark_of(self._trials.examine(self._mutated(mutation), name, [True])[0])
        return tuple(passed for _, passed in mark.tests)
