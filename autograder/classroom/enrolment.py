"""Whose each attempt is, and who is missing. It follows afresh from what the store holds."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from autograder.classroom.records import CARRIED_OVER, Attempt, Listing
from autograder.course.deadlines import comparable
from autograder.intake.downloads import safe_name
from autograder.intake.people import Person
from autograder.intake.roster import GroupSpelling, Member, Roster, merged, names_agree, pair_up
from autograder.report.concerns import Concern, Kind
from autograder.report.standing import StudentRecord

STRAY = "stray"  # in place of the layout, for work whose name fits no pattern of its download
NAMES_EVERY_AUTHOR = ("gradescope", "canvas api", CARRIED_OVER)  # of the layouts
_SPELLINGS: dict[str, GroupSpelling] = {"moodle": "file name", "canvas": "squashed"}


@dataclass
class Enrolment:
    students: dict[str, StudentRecord] = field(default_factory=dict)
    attempts: dict[str, list[Attempt]] = field(default_factory=lambda: defaultdict(list))
    authors: dict[int, list[str]] = field(default_factory=dict)  # of each attempt
    concerns: dict[str, list[Concern]] = field(default_factory=lambda: defaultdict(list))
    # The ids that students had before their work was matched, which old decisions still bear.
    aliases: dict[str, list[str]] = field(default_factory=dict)

    def meant_by(self, name: str) -> list[str]:
        return [name] if name in self.students else self.aliases.get(name, [])


def relist(known: list[Listing], members: list[Member], attempts: list[Attempt]) -> list[Listing]:
    """Those who were listed before keep their ids. Others take their work's name, if any."""
    pairs = pair_up(members, [each.member for each in known])
    kept = set(pairs.values())
    former = [Listing(e.id, e.member, False) for at, e in enumerate(known) if at not in kept]
    taken = {comparable(each.id) for each in known}
    ids = {at: known[other].id for at, other in pairs.items()}
    roster = Roster(members)
    for attempt in attempts if len(ids) < len(members) else ():
        (author, found), *others = _authors(attempt, roster)
        is_theirs = not others and len(found) == 1 and not _bears_another_name(attempt, author)
        if is_theirs and found[0] not in ids and comparable(attempt.source) not in taken:
            ids[found[0]] = _unused(attempt.source, taken)
    # Nobody takes the name of work that is not surely theirs. An email can be no one else's.
    taken |= {comparable(attempt.source) for attempt in attempts if "@" not in attempt.source}
    for at, member in enumerate(members):
        if at not in ids:
            ids[at] = _unused(_label(member), taken)
    return [*(Listing(ids[at], member) for at, member in enumerate(members)), *former]


def enrol(
    listings: list[Listing], attempts: list[Attempt], matches: dict[str, tuple[str, ...]]
) -> Enrolment:
    """`matches` are staff's decisions: a source -> the ids of its authors."""
    enrolment = Enrolment()
    current = [each for each in listings if each.current]
    for each in current:
        enrolment.students[each.id] = _record(each.id, each.member, listed=True)
    placing = _Placing(enrolment, current, [each for each in listings if not each.current])
    named = {(each.timing.sequence, each.digest): each for each in attempts if each.people}
    revealed = {}
    for attempt in sorted(attempts, key=lambda each: each.source in matches):
        twin = named.get((attempt.timing.sequence, attempt.digest))
        if is_anonymous(attempt) and twin:
            revealed[attempt.source] = twin
            continue
        decided = [each for each in matches.get(attempt.source, ()) if each in enrolment.students]
        if attempt.layout == STRAY and not decided:
            continue
        authors = enrolment.authors[attempt.id] = decided or placing.place(attempt)
        enrolment.aliases[attempt.source] = authors
        for author in authors:
            enrolment.attempts[author].append(attempt)
    for source, twin in revealed.items():
        enrolment.aliases[source] = enrolment.authors[twin.id]
    order = sorted(enrolment.students, key=str.casefold)
    enrolment.students = {name: enrolment.students[name] for name in order}
    return enrolment


def is_anonymous(attempt: Attempt) -> bool:
    return attempt.layout == "canvas" and not attempt.people


class _Placing:
    def __init__(self, enrolment: Enrolment, current: list[Listing], former: list[Listing]) -> None:
        self._enrolment, self._current, self._former = enrolment, current, former
        self._roster = Roster(each.member for each in current)
        self._former_roster = Roster(each.member for each in former)
        self._taken = {comparable(each.id) for each in current + former}
        self._unlisted: dict[str, str] = {}

    def place(self, attempt: Attempt) -> list[str]:
        authors = _authors(attempt, self._roster)
        listings = self._current
        if self._former and not any(found for _, found in authors):
            earlier = _authors(attempt, self._former_roster)
            if all(len(found) == 1 for _, found in earlier):
                authors, listings = earlier, self._former
        ids = []
        for member, found in authors:
            if len(found) == 1:
                ids.append(self._listed(listings[found[0]], member))
                if len(authors) == 1 and _bears_another_name(attempt, member):
                    detail = f"counted for {member.person.name} alone"
                    self._report(Concern(Kind.MAY_BE_GROUP, ids[-1], detail, attempt.id))
            else:
                label = attempt.source if len(authors) == 1 else _label(member)
                candidates = tuple(listings[at].id for at in found)
                ids.append(self._stranger(label, member, attempt, candidates))
        if attempt.layout in NAMES_EVERY_AUTHOR:
            for person, name in zip(attempt.people, ids, strict=False):
                self._enrolment.aliases.setdefault(_label(Member(person)), [name])
        return list(dict.fromkeys(ids))

    def _listed(self, listing: Listing, member: Member) -> str:
        self._enrolment.students[listing.id] = _record(listing.id, member, listed=True)
        return listing.id

    def _stranger(
        self, label: str, member: Member, attempt: Attempt, candidates: tuple[str, ...]
    ) -> str:
        number = member.person.lms_id  # it outlasts a change of name
        key = f"{attempt.layout} {number}" if number else comparable(label)
        if key not in self._unlisted:
            self._unlisted[key] = _unused(label, self._taken)
        name = self._unlisted[key]
        self._enrolment.students[name] = _record(name, member, listed=False)
        if is_anonymous(attempt):
            self._report(Concern(Kind.ANONYMOUS, name, "", attempt.id))
        elif self._current:
            detail = f"could be {' or '.join(candidates[:5])}" if candidates else ""
            self._report(Concern(Kind.UNMATCHED, name, detail, None, candidates))
            for other in candidates:
                self._report(Concern(Kind.MAY_OWN_WORK, other, name, None, (name,)))
        return name

    def _report(self, concern: Concern) -> None:
        known = self._enrolment.concerns[concern.who]
        known[:] = [*(e for e in known if e[:3] != concern[:3]), concern]


def _authors(attempt: Attempt, roster: Roster) -> list[tuple[Member, list[int]]]:
    """Each author, with the roster rows that they could be."""
    layout = attempt.layout
    named = [Member(each, group=attempt.group) for each in attempt.people] or [Member(Person())]
    if layout == CARRIED_OVER:  # its row of grades.csv has what the roster said then
        named = [Member(attempt.people[0], attempt.source, attempt.group)]
    elif layout == "folder":  # the name of a file or folder may be any kind of name or ID
        named = [Member(Person(), attempt.source)]
    elif layout == "blackboard":
        named = [Member(Person(), named[0].person.lms_id)]
    matches = [roster.find(member) for member in named]

    # An LMS puts a group's name where a student's would be, beside some other number.
    if layout not in NAMES_EVERY_AUTHOR and not (named[0].login and matches[0]):
        name = attempt.group or named[0].person.name or named[0].login
        group = roster.group(name, _SPELLINGS.get(layout, "typed"))
        if layout == "canvas" and group and len(matches[0]) == 1:  # the number is one member's
            own = roster.members[matches[0][0]].group
            group = [at for at in group if roster.members[at].group == own] or group
        if len({comparable(roster.members[at].group) for at in group}) > 1:
            return [(named[0], group)]
        if group:
            return [(roster.members[position], [position]) for position in group]
    if layout == "moodle":  # a group's number may happen to be some participant's
        name = named[0].person.name
        matches = [[at for at in matches[0] if names_agree(name, roster.members[at].person.name)]]
    authors = []
    for member, found in zip(named, matches, strict=True):
        if len(found) == 1:
            known = roster.members[found[0]]
            person = merged(known.person, member.person)
            member = Member(person, known.login or member.login, member.group or known.group)
        authors.append((member, found))
    return authors


def _bears_another_name(attempt: Attempt, member: Member) -> bool:
    """Canvas files a group's work under the group's name and one member's ID."""
    named = attempt.layout == "canvas" and attempt.people and not member.group
    return bool(named) and not names_agree(attempt.people[0].name, member.person.name)


def _record(name: str, member: Member, listed: bool) -> StudentRecord:
    return StudentRecord(name, member.person, member.login, member.group, listed)


def _label(member: Member) -> str:
    """For someone with no file or folder of their own."""
    label = next(iter(member.identities), "unnamed")
    return safe_name(re.sub(r"[^\w@.,+' -]", "_", label)[:60])


def _unused(wanted: str, taken: set[str]) -> str:
    name, count = wanted, 1
    while comparable(name) in taken:
        count += 1
        name = f"{wanted} ({count})"
    taken.add(comparable(name))
    return name
