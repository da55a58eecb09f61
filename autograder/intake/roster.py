"""Who is in the class, and which of them a name, an ID or a download's record means."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

from autograder.course.deadlines import comparable
from autograder.errors import InputError
from autograder.intake.people import Person
from autograder.intake.spreadsheets import Row, Spreadsheet, heading, read_sheet

NAME = ("full name", "name", "student name")
FIRST_NAME = ("first name", "given name", "forename")
LAST_NAME = ("last name", "surname", "family name")
EMAIL = ("email", "email address", "student email")
SID = ("sid", "student id", "sis user id", "id number", "student number", "orgdefinedid")
LOGIN = ("login", "username", "sis login id", "login id", "netid")
GROUP = ("group", "team", "group name")
IDENTITY_HEADINGS = frozenset(
    map(heading, (*NAME, *FIRST_NAME, *LAST_NAME, *EMAIL, *SID, *LOGIN, "student", "id"))
)


GroupSpelling = Literal["exact", "file name", "typed", "squashed"]


@dataclass(frozen=True)
class Member:
    person: Person
    login: str = ""  # a user name, or the name of the student's folder
    group: str = ""

    @property
    def identities(self) -> list[str]:
        """Each way to name this student, the most useful first."""
        person = self.person
        known = (self.login, person.email, person.sid, person.name, person.lms_id)
        return [identity for identity in known if identity]


def read_roster(path: Path) -> list[Member]:
    sheet = read_sheet(
        path,
        lambda headings: len(headings & IDENTITY_HEADINGS),
        'a column such as "name", "email" or "student id"',
    )
    members = list(dict.fromkeys(member for _, member in members_of(sheet)))
    if not members:
        raise InputError(f"{path} lists no students.")
    return members


def is_canvas(headings: set[str]) -> bool:
    return {"id", "section"} <= headings and bool({"student", "lastname"} & headings)


def is_points_possible(row: Row) -> bool:
    return any(comparable(cell) == "points possible" for cell in row.cells)


def members_of(sheet: Spreadsheet) -> Iterator[tuple[Row, Member]]:
    """The students in a roster, a Canvas gradebook or a Moodle worksheet."""
    canvas = is_canvas(set(map(heading, sheet.header)))
    name, first, last = (sheet.column(*names) for names in (NAME, FIRST_NAME, LAST_NAME))
    email, login, group = sheet.column(*EMAIL), sheet.column(*LOGIN), sheet.column(*GROUP)
    if (lms_id := sheet.column("canvas user id")) is not None:  # Canvas's list of groups
        sid = sheet.column(*SID, "user id")
    else:
        sid = sheet.column(*SID) if canvas else sheet.column(*SID, "id")
        lms_id = sheet.column("id" if canvas else "identifier")
    is_lms = canvas or sheet.column("maximum grade") is not None
    if name is None and last is None:
        name = sheet.column("student")
    elif login is None:
        login = sheet.column("student")
    for row in sheet.rows:
        if re.fullmatch(r"\d[.,]\d+E\+\d+", row.text(sid)):
            raise InputError(
                f"{row.place}: a spreadsheet program has shortened an ID to {row.text(sid)}. "
                "Export the file again, and keep that column as text."
            )
        full_name = (
            f"{row.text(first)} {row.text(last)}".strip() if name is None else row.text(name)
        )
        number = re.sub(r"(?i)^participant\s*", "", _id(row, lms_id))
        person = Person(" ".join(full_name.split()), row.text(email), _id(row, sid), number)
        member = Member(person, _id(row, login), row.text(group))
        built_in = is_points_possible(row) or (full_name, person.sid) == ("Student, Test", "")
        # Any other row of an LMS's own file is a heading or a sum.
        is_student = re.search(r"\d", number) if is_lms else heading("".join(member.identities))
        if is_student and not built_in:
            yield row, member


def _id(row: Row, column: int | None) -> str:
    """D2L writes a # before each one, and some tools turn 123 into 123.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", row.text(column).removeprefix("#"))


class Roster:
    """Finds members by their position in the list. An ID or an email counts before a name."""

    def __init__(self, members: Iterable[Member]) -> None:
        self.members = list(members)
        self._index: dict[tuple[str, str], list[int]] = defaultdict(list)
        for position, member in enumerate(self.members):
            for key in set(_keys(member)):
                if key[1]:
                    self._index[key].append(position)

    def find(self, member: Member) -> list[int]:
        """Everyone that this record could mean. One is a match; more are an ambiguity."""
        person = member.person
        labels = [comparable(label) for label in (member.login, person.sid, person.email)]
        attempts = [
            ("lms_id", person.lms_id),
            ("sid", comparable(person.sid)),
            ("email", comparable(person.email)),
            *(("label", label) for label in labels),
            *(("loose label", label.lstrip("0")) for label in labels),  # Excel drops the zeros
            ("name", _letters(person.name)),
            ("name", _letters(member.login)),
            ("turned name", _letters(person.name)),
            ("turned name", _letters(member.login)),
        ]
        for kind, text in attempts:
            found = self._index.get((kind, text), [])
            if "name" in kind:
                found = [at for at in found if not _differ(person, self.members[at].person)]
            if found:
                return found
        return []

    def group(self, name: str, spelling: GroupSpelling = "typed") -> list[int]:
        """Everyone in a group that could be called so. They may be of several groups."""
        found = self._index.get(("exact", _GROUP_SPELLINGS["exact"](name)), [])
        if found and spelling != "squashed":
            return found
        return self._index.get((spelling, _GROUP_SPELLINGS[spelling](name)), [])


def pair_up(ours: list[Member], theirs: list[Member]) -> dict[int, int]:
    """Position in `ours` -> position in `theirs`, where each can mean only the other."""
    return dict(_pairs(tuple(ours), tuple(theirs)))


@lru_cache(maxsize=128)  # the staff site pairs the same classes again after every mark
def _pairs(ours: tuple[Member, ...], theirs: tuple[Member, ...]) -> dict[int, int]:
    forward = list(map(Roster(theirs).find, ours))
    if not all(forward):  # a login can be found in an email, but not the other way round
        unclaimed = set(range(len(theirs))).difference(*forward)
        unfound = {at for at, found in enumerate(forward) if not found}
        roster = Roster(ours)
        for other in sorted(unclaimed):
            for at in unfound.intersection(roster.find(theirs[other])):
                forward[at] = [*forward[at], other]
    claims = Counter(found[0] for found in forward if len(found) == 1)
    return {at: f[0] for at, f in enumerate(forward) if len(f) == 1 and claims[f[0]] == 1}


def combine(listed: list[Member], in_gradebook: list[Member]) -> list[Member]:
    """One list from both files: each may know of an ID or a group that the other lacks."""
    members, pairs = list(in_gradebook), pair_up(listed, in_gradebook)
    for at, member in enumerate(listed):
        if at in pairs:
            known = members[pairs[at]]
            person = replace(merged(member.person, known.person), lms_id=known.person.lms_id)
            members[pairs[at]] = Member(
                person, member.login or known.login, member.group or known.group
            )
        else:
            members.append(member)
    return members


def merged(first: Person, second: Person) -> Person:
    return Person(**{part: known or vars(second)[part] for part, known in vars(first).items()})


def names_agree(in_download: str, on_roster: str) -> bool:
    """Whether they share a part. Canvas runs a name's words together; blind marking hides it."""
    theirs, ours = (set(map(_letters, name.split())) for name in (in_download, on_roster))
    squashed = _letters(in_download)
    if squashed in ("", "participant") or not ours or theirs & ours:
        return True
    found = [word for word in ours if word in squashed]
    return len(found) == len(ours) or any(len(word) > 2 for word in found)


def _keys(member: Member) -> Iterator[tuple[str, str]]:
    person = member.person
    yield "lms_id", person.lms_id
    yield "sid", comparable(person.sid)
    yield "email", comparable(person.email)
    for spelling, spell in _GROUP_SPELLINGS.items() if member.group else ():
        yield spelling, spell(member.group)
    for label in (member.login, person.email, person.sid):
        yield "label", comparable(label)
        yield "loose label", comparable(label).partition("@")[0].lstrip("0")
    yield "loose label", person.lms_id
    yield "name", _letters(person.name)
    # Canvas writes Mary van Dyke as "vandykemary", and we cannot tell where a surname starts.
    words = person.name.replace(",", " ").split()[:12]
    for start in range(1, len(words)):
        yield "turned name", _letters("".join(words[start:] + words[:start]))


@lru_cache(maxsize=2**16)
def _letters(name: str) -> str:
    """Without accents, spaces or punctuation, which file names and keyboards lose."""
    decomposed = unicodedata.normalize("NFKD", name)
    return heading("".join(each for each in decomposed if not unicodedata.combining(each)))


_GROUP_SPELLINGS: dict[GroupSpelling, Callable[[str], str]] = {
    "exact": comparable,
    # Moodle drops only what a file's name cannot hold.
    "file name": lambda name: comparable(re.sub(r"""[&<>"`|':/\\]""", "", name).replace("_", " ")),
    # People write team_1 for Team 1, but never Team 11 for Team 1.1.
    "typed": lambda name: _letters(re.sub(r"(?<=\d)[\W_]+(?=\d)", "x", name)),
    "squashed": _letters,  # as Canvas does it
}


def _differ(one: Person, other: Person) -> bool:
    """Whether two records with one name are known to be of different people."""
    pairs = [(one.lms_id, other.lms_id), (one.sid, other.sid), (one.email, other.email)]
    return any(a and b and comparable(a) != comparable(b) for a, b in pairs)
