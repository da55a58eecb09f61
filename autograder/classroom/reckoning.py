"""Works out one student's standing from their attempts, results and staff's decisions."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from autograder.classroom.decisions import (
    Accept,
    Adjust,
    ChooseAttempt,
    Comment,
    Decision,
    Excuse,
    Extend,
    Remark,
    SetLateness,
    SetScore,
    in_force,
)
from autograder.classroom.enrolment import Enrolment
from autograder.classroom.lateness import TELLS_TIMES, Lateness, lateness, moments
from autograder.classroom.records import CARRIED_OVER, IMPORTED, Attempt, State, Summary
from autograder.course.deadlines import LatePolicy
from autograder.report.concerns import Concern, Kind
from autograder.report.standing import Scheme, Standing, Status
from rlcheck.judging.marks import show_points, total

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


def reckon(facts: Facts, student: str) -> Standing:
    return _Reckoning(facts, student).standing()


class _Reckoning:
    def __init__(self, facts: Facts, student: str) -> None:
        self.facts, self.scheme, self.id = facts, facts.scheme, student
        self.history = facts.decisions.get(student, [])
        self.decided = in_force(self.history)
        self.attempts = facts.attempts(student)
        choice = self.change(ChooseAttempt)
        self.chosen = [each for each in self.attempts if choice and each.id == choice.attempt]
        self.attempt = next(reversed(self.chosen or self.attempts), None)
        self.summary = facts.summary(self.attempt) if self.attempt else None
        self.found = Standing(facts.enrolment.students[student], "graded")
        self.concerns = list(facts.enrolment.concerns.get(student, ()))

    def change(self, kind: type[T]) -> T | None:
        decision = self.decided.get(kind.__name__)
        return decision.change if decision and isinstance(decision.change, kind) else None

    def report(self, kind: Kind, detail: str = "") -> None:
        self.concerns.append(Concern(kind, self.id, detail, self.found.attempt))

    def standing(self) -> Standing:
        found, excuse = self.found, self.change(Excuse)
        found.attempt = self.attempt.id if self.attempt else None
        found.comment = (self.change(Comment) or Comment("")).text
        status = self.add_up_points()
        by_lms = found.student.listed and found.student.person.lms_id in self.facts.excused
        is_excused = excuse.excused if excuse else by_lms
        self.charge_lateness(is_excused)
        if is_excused:
            found.status, found.raw_score = "excused", None
            return found
        self.add_up_score()
        if self.attempt:
            for kind, detail in (*self.doubts_of(self.attempt), *self.doubts_of_decisions()):
                self.report(kind, detail)
        unsettled = (e for e in self.concerns if Accept.of(e).slot not in self.decided)
        found.concerns = tuple(sorted(unsettled, key=lambda concern: concern.kind.place))
        is_held = any(concern.kind is not Kind.TO_MARK for concern in found.holds)
        shown_as_held = is_held and status in ("graded", "nothing to grade", "to mark")
        found.status = "held" if shown_as_held else status
        return found

    def add_up_points(self) -> Status:
        found, summary, scheme = self.found, self.summary, self.scheme
        worth = scheme.points
        changes = [each.change for each in self.decided.values()]
        marks = [each for each in changes if isinstance(each, SetScore)]
        scores = {e.exercise: now for e in marks if (now := e.points_now(scheme)) is not None}
        found.points = found.by_hand = {name: scores[name] for name in worth if name in scores}
        found.rubric_items = {each.exercise: each.items for each in marks if each.items}
        found.remarks = {e.exercise: e.text for e in changes if isinstance(e, Remark) and e.text}
        if not self.attempt:
            if found.by_hand or Adjust.__name__ in self.decided:
                found.raw_score = total(found.by_hand.values())
            else:
                self.report(Kind.MISSING)
            return "missing"
        if not summary or summary.fault or summary.worth != scheme.automatic:
            if scheme.automatic.keys() - found.by_hand.keys():
                fault = summary.fault if summary else ""
                self.report(Kind.FAULT if fault else Kind.NOT_GRADED, fault)
                return "staff fault" if fault else "to grade"
        else:
            found.by_tests, found.causes = summary.points, summary.causes
            found.wrong_choices = summary.wrong_choices
            unanswered = [n for n in worth if n in scheme.written and n not in summary.answers]
            found.points = summary.points | dict.fromkeys(unanswered, 0.0) | found.by_hand
            for name in unanswered:
                if summary.has_work and name not in found.by_hand:
                    self.report(Kind.NO_ANSWER, name)
        found.raw_score = total(found.points.values())
        rescored = not scheme.automatic.keys().isdisjoint(found.by_hand)
        found.override = None if rescored else self.attempt.override
        if summary and summary.held and not rescored and found.override is None:
            self.report(Kind.GRADER_UNSURE, summary.held)
        if unmarked := [name for name in worth if name not in found.points]:
            self.report(Kind.TO_MARK, ", ".join(unmarked))
            return "to mark"
        if not summary or rescored or found.override is not None:
            return "graded"
        if not summary.has_work:
            self.report(Kind.NOTHING_TO_GRADE, summary.notes)
            return "nothing to grade"
        if not summary.earns_points:
            self.report(Kind.NO_POINTS, summary.notes or "every test failed")
        return "graded"

    def charge_lateness(self, is_excused: bool) -> None:
        facts, found, attempt = self.facts, self.found, self.attempt
        policy, link = facts.policy, facts.state.canvas
        earlier = facts.earlier.get(self.id, EarlierDays())
        left = max(0, policy.slip_days - earlier.late)
        decided = self.change(SetLateness)
        if attempt:
            possible = moments(attempt.timing, policy)
            is_sure = possible and possible[0] == possible[-1]
            stated = possible[0] if is_sure else attempt.timing.time
            found.submitted_at = (decided and decided.submitted_at) or stated
        if attempt and policy.applies and not is_excused and not (link and link.charges_lateness):
            late = self.lateness(attempt, decided)
            adjustment = self.decided.get(Adjust.__name__)
            # An adjustment is the other way to say what lateness costs.
            if late.doubt and not (adjustment and self.is_current(adjustment)):
                self.report(Kind.LATENESS, late.doubt)
            if late.days:
                found.late = policy.charge(late.days, late.deadline, left)
                if earlier.unsettled and left:
                    self.report(Kind.SLIP_DAYS, f"{earlier.unsettled} is not settled")
                left -= found.late.slip_days
        elif attempt and attempt.timing.late and not policy.charged_by_lms and not link:
            self.report(Kind.MARKED_LATE)
        found.slip_days_left = left if policy.slip_days else None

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

    def add_up_score(self) -> None:
        found, adjust = self.found, self.change(Adjust)
        if found.raw_score is None:
            return
        if found.override is not None:
            found.raw_score = total([found.override, *found.by_hand.values()])
        elif found.late:
            found.penalty = found.late.points(found.raw_score)
        if adjust:
            share = found.raw_score / 100 if adjust.in_percent else 1
            found.adjustment = round(adjust.amount * share, 9) + 0.0  # never -0.0
        found.score = max(0.0, total([found.raw_score, -found.penalty, found.adjustment]))

    def doubts_of(self, attempt: Attempt) -> Iterator[tuple[Kind, str]]:
        found, facts = self.found, self.facts
        if attempt.timing.draft:
            yield Kind.DRAFT, ""
        if attempt.changed_at:
            yield Kind.STALE_DOWNLOAD, f"it was changed at {attempt.changed_at:%Y-%m-%d %H:%M}"
        if found.override is not None:
            tests = show_points(total(found.by_tests.values()))
            yield Kind.OVERRIDDEN, f"{show_points(found.override)}, where the tests give {tests}"
            gain = found.override - total(found.by_tests.values())
            if found.by_hand or (found.adjustment and math.isclose(found.adjustment, gain)):
                yield Kind.COUNTED_TWICE, "Gradescope's override may already hold your marks"
        elif attempt.percent_taken is not None and not facts.policy.slip_days:
            percent = found.late.percent if found.late else 0
            if percent > attempt.percent_taken + 1e-3 or (
                percent < attempt.percent_taken - 1e-3 and not self.is_extended(attempt)
            ):
                both = show_points(percent), show_points(attempt.percent_taken)
                yield Kind.PENALTY_DIFFERS, "{}% here and {}% there".format(*both)
        if self.chosen or len(self.attempts) == 1:
            return
        others = self.attempts[:-1]
        beside = facts.downloads_of[attempt.id]
        rivals = [
            each.source
            for each in others
            if each.source != attempt.source
            and beside & facts.downloads_of[each.id]
            and (each.layout != "gradescope" or each.timing.time == attempt.timing.time)
        ]
        if rivals:
            yield Kind.SEVERAL, f"{attempt.source} and {', '.join(dict.fromkeys(rivals))}"
        worked = [e for e in others if (s := facts.summaries.get(e.id)) and s.earns_points]
        if worked and self.summary and not self.summary.earns_points and not self.summary.fault:
            yield Kind.EMPTY_ATTEMPT, f"attempt {worked[-1].id} earned points"
        if again := [each for each in others if each.came_again]:
            yield Kind.CAME_AGAIN, f"attempt {again[-1].id}"

    def is_extended(self, attempt: Attempt) -> bool:
        late = self.lateness(attempt, self.change(SetLateness))
        usual = self.facts.policy.deadlines.get(self.scheme.name, attempt.timing.due)
        return bool(self.change(SetLateness)) or late.deadline != usual

    def doubts_of_decisions(self) -> Iterator[tuple[Kind, str]]:
        found, comment = self.found, self.decided.get(Comment.__name__)
        for decision in self.decided.values():
            change = decision.change
            if isinstance(change, SetScore) and change.exercise in self.scheme.written:
                reread = comment and comment.id > decision.id and self.is_current(comment)
                if not reread and self.answer_changed(decision, change.exercise):
                    yield Kind.CHANGED_ANSWER, str(change)
            elif isinstance(change, ChooseAttempt):
                newest = self.attempts[-1]
                if self.chosen and newest != self.attempt and newest.added_at > decision.made.at:
                    yield Kind.NEWER_ATTEMPT, f"{change}, but attempt {newest.id} came later"
            elif isinstance(change, SetScore | Adjust | SetLateness) and not self.is_current(
                decision
            ):
                yield Kind.NEWER_ATTEMPT, str(change)
            if isinstance(change, Adjust) and found.score is not None:
                yield from self.doubts_of_adjustment(decision, change)
        for each in self.history:
            if each.file and not each.undone:
                latest = self.decided[each.change.slot].change
                if latest != each.change:
                    yield Kind.SUPERSEDED, f"{each.file} gives {each.change}, but {latest} counts"

    def doubts_of_adjustment(
        self, decision: Decision, change: Adjust
    ) -> Iterator[tuple[Kind, str]]:
        found, rose_at = self.found, self.summary and self.summary.rose_at
        if change.amount > 0 and rose_at and rose_at > decision.made.at:
            yield Kind.COUNTED_TWICE, f"{change} was given before a regrade raised the score"
        # Staff charge lateness like this while the time is unknown.
        like_a_penalty = change.in_percent or math.isclose(-found.adjustment, found.penalty)
        was_known = self.attempt and self.attempt.layout == "gradescope"
        if found.late and change.amount < 0 and like_a_penalty and not was_known:
            yield Kind.COUNTED_TWICE, f"{change} may be for lateness, which is counted too"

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

    def answer_changed(self, decision: Decision, question: str) -> bool:
        if self.is_current(decision) or not self.summary or self.summary.fault:
            return False
        before = self.facts.summaries.get(decision.attempt or 0)
        return not before or before.answers.get(question) != self.summary.answers.get(question)
