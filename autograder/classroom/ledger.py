"""Every standing of one class, kept up to date with the store by reading only what is new."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from autograder.classroom.decisions import WHOLE_CLASS, Accept, Decision, Match, in_force
from autograder.classroom.enrolment import STRAY, enrol
from autograder.classroom.facts import EarlierDays, Facts
from autograder.classroom.gradebooks import Gradebook
from autograder.classroom.lateness import identities
from autograder.classroom.near_copies import NearCopy
from autograder.classroom.reading import counted_downloads
from autograder.classroom.reckoning import reckon
from autograder.classroom.records import CARRIED_OVER, Listing, StoredGradebook
from autograder.classroom.store import Revisions, Store
from autograder.course.deadlines import LatePolicy
from autograder.intake.downloads import safe_name
from autograder.intake.roster import Member
from autograder.report.concerns import Concern, Kind
from autograder.report.standing import Scheme, Standing


class Ledger:
    """Make and use it inside a transaction. A new one is needed when `people` is revised."""

    def __init__(self, store: Store, scheme: Scheme, policy: LatePolicy) -> None:
        self._store = store
        self.seen = Revisions(store.revisions().people, 0, 0)
        self.downloads = counted_downloads(store)
        downloads_of = defaultdict(set)
        for download in self.downloads:
            for attempt in download.attempts:
                downloads_of[attempt].add(download.id)
        self.attempts = {each.id: each for each in store.attempts() if each.id in downloads_of}
        changes = (each.change for each in in_force(store.decisions()).values())
        matches = {each.source: each.students for each in changes if isinstance(each, Match)}
        listings = store.fact("people", list[Listing], [])
        enrolment = enrol(listings, list(self.attempts.values()), matches)
        stored, state = store.fact("gradebook", StoredGradebook, None), store.state()
        self.gradebook = Gradebook(stored) if stored else None
        scheme = replace(scheme, synthetic=state.synthetic)
        self.facts = Facts(scheme, policy, state, enrolment, downloads_of)
        excused = self.gradebook.excused() if self.gradebook else set()
        self.facts.excused = excused | set(store.fact("excused on Canvas", list[str], []))
        self.decisions: dict[int, Decision] = {}
        self._standings: dict[str, Standing] = {}
        self.catch_up()

    def catch_up(self) -> None:
        facts, enrolment, latest = self.facts, self.facts.enrolment, self._store.revisions()
        if latest == self.seen:
            return
        if (rubrics := self._store.rubrics()) != facts.scheme.rubrics:
            facts.scheme = replace(facts.scheme, rubrics=rubrics)
            self._forget([name for name, each in self._standings.items() if each.rubric_items])
        summaries = self._store.summaries(self.seen.results)
        facts.summaries |= summaries
        self._forget(name for attempt in summaries for name in enrolment.authors.get(attempt, ()))
        for decision in self._store.decisions(self.seen.decisions):
            is_new = decision.id not in self.decisions
            self.decisions[decision.id] = decision
            for name in enrolment.meant_by(decision.student) or [WHOLE_CLASS]:
                history = facts.decisions[name]
                if is_new:
                    history.append(decision)
                else:
                    history[:] = [self.decisions[each.id] for each in history]
                # An extension covers the whole group.
                theirs = enrolment.attempts.get(name, ())
                self._forget([name, *(n for each in theirs for n in enrolment.authors[each.id])])
        self.seen = latest

    def set_earlier_days(self, earlier: dict[str, EarlierDays]) -> None:
        self._forget([name for name in earlier if earlier[name] != self.facts.earlier.get(name)])
        self.facts.earlier = earlier

    def _forget(self, students: Iterable[str]) -> None:
        for name in students:
            self._standings.pop(name, None)

    def standing(self, student: str) -> Standing:
        if student not in self._standings:
            self._standings[student] = reckon(self.facts, student)
        return self._standings[student]

    def standings(self) -> list[Standing]:
        return list(map(self.standing, self.facts.enrolment.students))

    @cached_property
    def members(self) -> dict[str, Member]:
        """As other assignments can know them. Moodle numbers its participants anew for each."""
        is_moodle = any(each.layout == "moodle" for each in self.attempts.values()) or (
            self.gradebook and not self.gradebook.is_canvas
        )
        return {
            name: Member(replace(each.person, lms_id="") if is_moodle else each.person, each.login)
            for name, each in self.facts.enrolment.students.items()
        }

    def unsettled(self, concerns: Iterable[Concern]) -> list[Concern]:
        """Of those that are no part of a standing."""
        concerns = list(concerns)
        owners = {WHOLE_CLASS, *(each.who for each in concerns)}
        accepted = {name: in_force(self.facts.decisions.get(name, [])) for name in owners}
        return [
            each
            for each in concerns
            if (slot := Accept.of(each).slot) not in accepted[each.who]
            and slot not in accepted[WHOLE_CLASS]
        ]

    def class_concerns(self) -> Iterator[Concern]:
        facts, attempts = self.facts, self.attempts.values()
        strays = {e.source: e for e in attempts if e.layout == STRAY}
        latest = {each.name: each for each in self.downloads}.values()
        for name in dict.fromkeys(name for each in latest for name in each.stray_files):
            stray = strays.get(safe_name(name))
            if not stray or stray.id not in facts.enrolment.authors:
                yield Concern(Kind.STRAY_FILE, name, "", stray.id if stray else None)
        has_deadline = facts.policy.applies and facts.scheme.name in facts.policy.deadlines
        if has_deadline and attempts and all(each.layout == "folder" for each in attempts):
            yield Concern(Kind.NO_TIMES, "this download")
        counting = (self.attempts[each.attempt] for each in self.standings() if each.attempt)
        if carried := sum(each.layout == CARRIED_OVER for each in counting):
            yield Concern(Kind.CARRIED_OVER, "this folder", f"{carried} submissions")
        yield from self.near_copies()
        for name in facts.state.gone_files:
            yield Concern(Kind.FILE_GONE, name)
        for who, fits in self.extensions().items():
            if not fits:
                yield Concern(Kind.EXTENSION, who, "it matches no student")
        for each in facts.decisions.get(WHOLE_CLASS, ()):
            if each.student and not each.undone and not isinstance(each.change, Accept):
                yield Concern(Kind.NO_STUDENT, each.student, f"decision {each.id}: {each.change}")

    def near_copies(self) -> Iterator[Concern]:
        authors = self.facts.enrolment.authors
        for each in self._store.fact("near copies", list[NearCopy], []):
            ours, theirs = authors.get(each.first, []), authors.get(each.second, [])
            if ours and theirs and set(ours).isdisjoint(theirs):
                detail = f"{each.likeness:.0%} like {theirs[0]}, in their own {each.what}"
                yield Concern(Kind.NEAR_COPY, ours[0], detail, each.first, tuple(theirs))

    def extensions(self) -> dict[str, list[str]]:
        """Whom each extension in course.toml fits."""
        policy, name = self.facts.policy, self.facts.scheme.name
        fits: dict[str, list[str]] = {who: [] for who in policy.extensions.get(name, {})}
        for student in self.facts.enrolment.students.values() if fits else ():
            for who in policy.extensions_for(name, identities(student)):
                fits[who].append(student.id)
        return fits
