"""Whose each submission is, and who is missing."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from autograder.course.deadlines import comparable
from autograder.intake.downloads import Download, Entry
from autograder.intake.people import Person
from autograder.intake.roster import Member, Roster, merged, names_agree
from autograder.report.standing import Concern, Student

UNMATCHED = "Work that matches no one on the roster"


@dataclass
class ClassList:
    work: list[tuple[Entry, list[Student]]] = field(default_factory=list)
    missing: list[Student] = field(default_factory=list)
    lms_ids: dict[str, str] = field(default_factory=dict)  # of those who are surely one roster row
    concerns: list[Concern] = field(default_factory=list)

    @property
    def students(self) -> list[Student]:
        return [student for _, authors in self.work for student in authors] + self.missing


def combine(listed: list[Member], in_gradebook: list[Member]) -> Roster:
    """One roster from both files: each may know of an ID or a group that the other lacks."""
    gradebook, members = Roster(in_gradebook), list(in_gradebook)
    matches = [gradebook.find(member) for member in listed]
    claims = Counter(position for found in matches for position in found)
    for member, found in zip(listed, matches, strict=True):
        if len(found) == 1 and claims[found[0]] == 1:
            known = members[found[0]]
            person = replace(merged(member.person, known.person), lms_id=known.person.lms_id)
            members[found[0]] = Member(
                person, member.login or known.login, member.group or known.group
            )
        else:
            members.append(member)
    return Roster(members)


def list_class(download: Download, roster: Roster) -> ClassList:
    listing = ClassList()
    listing.concerns += [Concern("Files that fit no student", name) for name in download.unmatched]
    taken = {comparable(entry.student) for entry in download.entries}
    handed_in: dict[int, list[Student]] = {}
    for entry in download.entries:
        authors = _authors(entry, download.layout, roster)
        students = []
        for member, found in authors:
            name = entry.student if len(authors) == 1 else _new_id(member, taken)
            student = _student(name, member)
            student.submitted_at, student.late_flag = entry.submitted_at, entry.late_flag
            students.append(student)
            if len(found) == 1:
                handed_in.setdefault(found[0], []).append(student)
                if len(authors) == 1 and _bears_another_name(entry, download.layout, member):
                    detail = f"counted for {member.person.name} alone. List groups in a --roster"
                    listing.concerns.append(Concern("May be a group's work", name, detail))
            elif roster.members:
                names = " or ".join(roster.members[at].identities[0] for at in found[:5])
                listing.concerns.append(Concern(UNMATCHED, name, names and f"could be {names}"))
        listing.work.append((entry, students))

    for position, member in enumerate(roster.members):
        if position not in handed_in:
            listing.missing.append(_student(_new_id(member, taken), member))
        student, *others = handed_in.get(position) or listing.missing[-1:]
        if others:
            detail = f"also {', '.join(other.id for other in others)}; none goes in a gradebook"
            listing.concerns.append(Concern("More than one submission", student.id, detail))
        elif member.person.lms_id:
            listing.lms_ids[student.id] = member.person.lms_id
    return listing


def _authors(entry: Entry, layout: str, roster: Roster) -> list[tuple[Member, list[int]]]:
    """Each author, with the roster rows that they could be."""
    named = [Member(person, group=entry.group) for person in entry.people] or [Member(Person())]
    if layout == "folder":  # the name of a file or folder may be any kind of name or ID
        named = [Member(Person(), entry.student)]
    elif layout == "blackboard":
        named = [Member(Person(), named[0].person.lms_id)]
    matches = [roster.find(member) for member in named]

    # Canvas and Moodle put a group's name where a student's would be, beside some other number.
    if layout != "gradescope" and not (named[0].login and matches[0]):
        group = roster.group(entry.group or named[0].person.name or named[0].login)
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


def _bears_another_name(entry: Entry, layout: str, member: Member) -> bool:
    """Canvas files a group's work under the group's name and one member's ID."""
    named = layout == "canvas" and entry.people and not member.group
    return bool(named) and not names_agree(entry.people[0].name, member.person.name)


def _student(name: str, member: Member) -> Student:
    return Student(name, member.person, member.login, member.group)


def _new_id(member: Member, taken: set[str]) -> str:
    """For someone with no file or folder of their own. It is safe as a folder's name."""
    label = next(iter(member.identities), "")
    wanted = re.sub(r"[^\w@.,+' -]", "_", label)[:60].strip(". ") or "unnamed"
    name, count = wanted, 1
    while comparable(name) in taken:
        count += 1
        name = f"{wanted} ({count})"
    taken.add(comparable(name))
    return name
