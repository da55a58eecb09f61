"""Works out one student's standing from their attempts, results and staff's decisions."""

from autograder.classroom.decisions import (
    Accept,
    Adjust,
    Comment,
    Excuse,
    Remark,
    SetLateness,
    SetScore,
)
from autograder.classroom.doubts import doubts
from autograder.classroom.facts import EarlierDays, Facts, History
from autograder.classroom.lateness import moments
from autograder.report.concerns import Concern, Kind
from autograder.report.standing import Standing, Status
from rlcheck.judging.marks import total


def reckon(facts: Facts, student: str) -> Standing:
    return _Reckoning(facts, student).standing()


class _Reckoning(History):
    def __init__(self, facts: Facts, student: str) -> None:
        super().__init__(facts, student)
        self.found = Standing(facts.enrolment.students[student], "graded")
        self.concerns = list(facts.enrolment.concerns.get(student, ()))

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
        for kind, detail in doubts(self, found):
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
