"""The stored records that standings follow from: a whole class's, and one student's."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from autograder.classroom.decisions import (
    ChooseAttempt,
    Decision,
    Extend,
    SetLateness,
    in_force,
)
from autograder.classroom.enrolment import Enrolment
from autograder.classroom.lateness import TELLS_TIMES, Lateness, lateness, moments
from autograder.classroom.records import CARRIED_OVER, IMPORTED, Attempt, State, Summary
from autograder.course.deadlines import LatePolicy
from autograder.report.standing import Scheme

T = TypeVar("T")


class EarlierDays(NamedTuple):
    """A student's lateness on the term's earlier assignments."""

    late: int = 0
    unsettled: str = ""  # an assignment that may yet add to it


@dataclass
class Facts:
    """All that standings follow from."""

    scheme: Scheme
    policy: LatePolicy
    state: State
    enrolment: Enrolment
    downloads_of: dict[int, set[int]]  # attempt -> the downloads that held it
    summaries: dict[int, Summary] = field(default_factory=dict)
    decisions: dict[str, list[Decision]] = field(default_factory=lambda: defaultdict(list))
    earlier: dict[str, EarlierDays] = field(default_factory=dict)
    excused: set[str] = field(default_factory=set)  # by the LMS, under its own IDs

    def attempts(self, student: str) -> list[Attempt]:
        """The oldest first: by the LMS's times or numbers, or else as they were added."""
        attempts = sorted(self.enrolment.attempts.get(student, ()), key=lambda each: each.id)
        if len(attempts) < 2:
            return attempts
        # Each key reorders the attempts that have it among the places that they hold.
        numbers = {e.id: float(e.timing.sequence) for e in attempts if e.timing.sequence}
        times = {e.id: m[0].timestamp() for e in attempts if (m := moments(e.timing, self.policy))}
        for keys in (numbers, times):
            places = [at for at, each in enumerate(attempts) if each.id in keys]
            ordered = sorted((attempts[at] for at in places), key=lambda each: keys[each.id])
            for at, attempt in zip(places, ordered, strict=True):
                attempts[at] = attempt
        return attempts

    def summary(self, attempt: Attempt) -> Summary | None:
        """None unless it is from today's tests."""
        found = self.summaries.get(attempt.id)
        is_regraded = self.state.regrades and attempt.layout != CARRIED_OVER
        current = (self.state.tests,) if is_regraded else (self.state.tests, IMPORTED)
        return found if found and found.tests in current else None


class History:
    """One student's attempts and decisions, and which of them count."""

    def __init__(self, facts: Facts, student: str) -> None:
        self.facts, self.scheme, self.id = facts, facts.scheme, student
        self.decisions = facts.decisions.get(student, [])
        self.decided = in_force(self.decisions)
        self.attempts = facts.attempts(student)
        choice = self.change(ChooseAttempt)
        self.chosen = [each for each in self.attempts if choice and each.id == choice.attempt]
        self.attempt = next(reversed(self.chosen or self.attempts), None)
        self.summary = facts.summary(self.attempt) if self.attempt else None

    def change(self, kind: type[T]) -> T | None:
        decision = self.decided.get(kind.__name__)
        return decision.change if decision and isinstance(decision.change, kind) else None

    def lateness(self, attempt: Attempt, decided: SetLateness | None) -> Lateness:
        facts = self.facts
        ids = facts.enrolment.authors[attempt.id]
        changes = [e.change for i in ids for e in in_force(facts.decisions.get(i, [])).values()]
        granted = [change.until for change in changes if isinstance(change, Extend)]
        # A group hands in once, so a time that is given for one member is everyone's.
        stated = (e for e in changes if isinstance(e, SetLateness) and e.submitted_at)
        decided = decided or next(stated, None)
        authors = [facts.enrolment.students[name] for name in ids]
        before = self.attempts[: self.attempts.index(attempt)]
        timed = any(each.layout in TELLS_TIMES or each.timing.late is not None for each in before)
        return lateness(facts.policy, self.scheme.name, attempt, authors, granted, decided, timed)

    def is_current(self, decision: Decision) -> bool:
        """Whether it was made about the files that now count."""
        if decision.attempt is None or not self.attempt:
            return not self.attempt
        then = next((each for each in self.attempts if each.id == decision.attempt), None)
        if not then:  # it is no longer theirs: it was the same work under another name
            return True
        if then.layout == CARRIED_OVER and then.timing.time:
            return then.timing.time == self.attempt.timing.time
        return then.digest == self.attempt.digest
