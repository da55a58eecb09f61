"""The term's totals, from the class folders that belong to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from autograder.classroom.decisions import Extend, in_force
from autograder.classroom.folder import ClassFolder
from autograder.classroom.lateness import identities
from autograder.classroom.rendering import refuse_foreign
from autograder.classroom.slip_days import TERM_FOLDER, may_be_one, term_order
from autograder.classroom.store import now
from autograder.course.course import COURSE_FILE, Course
from autograder.errors import InputError
from autograder.intake.roster import Member, merged, pair_up
from autograder.intake.spreadsheets import csv_lines
from autograder.report.concerns import Kind
from autograder.report.grades_csv import cell
from autograder.report.standing import Standing
from autograder.writing import OutputFolder

TERM_FILE = "term.csv"
_OWNERLESS = (Kind.UNMATCHED, Kind.ANONYMOUS, Kind.STRAY_FILE)


@dataclass
class TermRow:
    student: str  # their id in the first assignment that has them
    member: Member
    standings: dict[str, Standing] = field(default_factory=dict)  # lacks a class that lacks them
    waiting: dict[str, str] = field(default_factory=dict)  # assignment -> why it is not final
    dropped: list[str] = field(default_factory=list)
    so_far: float | None = None  # in percent; None if nothing counts

    @property
    def total(self) -> float | None:
        """Only when it is final."""
        return None if self.waiting else self.so_far

    @property
    def excused(self) -> list[str]:
        return [name for name, each in self.standings.items() if each.status == "excused"]

    @property
    def slip_days_spent(self) -> int:
        return sum(each.late.slip_days for each in self.standings.values() if each.late)


@dataclass
class Term:
    maxima: dict[str, float]  # of each assignment that is graded, in the term's order
    weights: dict[str, float]
    rows: list[TermRow]


def term_totals(course: Course, folders: Mapping[str, ClassFolder]) -> Term:
    """`folders` has the open folder of each assignment for which `term_folder` gives one."""
    names = [name for name in term_order(course) if name in folders]
    weights = course.term.weights or dict.fromkeys(names, 1.0)
    for name in set(names) - weights.keys():
        raise InputError(
            f"{course.root / COURSE_FILE}: term.weights gives none for {name}. "
            f"Add a line such as {name} = 1, or 0 if it should not count."
        )
    rows: list[TermRow] = []
    for name in names:
        _join(rows, name, folders[name].class_list())
    term = Term({n: folders[n].scheme.max_score for n in names}, weights, rows)
    for name in names:
        if weights[name]:
            _note_waiting(rows, name, folders[name])
    exact = {name: Decimal(str(weight)) for name, weight in weights.items()}
    for row in rows:
        _add_up(row, term.maxima, exact, course.term.drop_lowest)
    rows.sort(key=lambda row: row.student.casefold())
    return term


def _join(rows: list[TermRow], assignment: str, students: list[tuple[Member, Standing]]) -> None:
    pairs = pair_up([member for member, _ in students], [row.member for row in rows])
    paired = set(pairs.values())
    absent = [row for at, row in enumerate(rows) if at not in paired]
    ids = {row.student for row in rows}
    for at, (member, standing) in enumerate(students):
        if at in pairs:
            row = rows[pairs[at]]
            if member != row.member:
                person = merged(row.member.person, member.person)
                row.member = Member(person, row.member.login or member.login)
        else:
            name = standing.student.id
            row = TermRow(f"{name} ({assignment})" if name in ids else name, member)
            rows.append(row)
            for other in (each for each in absent if may_be_one(each.member, member)):
                why = "may also be listed as {}. Give each assignment the same --roster"
                row.waiting[assignment] = why.format(other.student)
                other.waiting[assignment] = why.format(row.student)
        row.standings[assignment] = standing


def _note_waiting(rows: list[TermRow], assignment: str, folder: ClassFolder) -> None:
    with folder.ledger() as ledger:  # far quicker than all of its concerns
        theirs = [concern for each in ledger.standings() for concern in each.concerns]
        concerns = theirs + ledger.unsettled(ledger.class_concerns())
    ownerless = [
        each.who
        for each in concerns
        if each.kind in _OWNERLESS and (each.attempt or each.kind is not Kind.STRAY_FILE)
    ]
    groups = [each.who for each in concerns if each.kind is Kind.MAY_BE_GROUP]
    for row in rows:
        standing = row.standings.get(assignment)
        if standing and standing.holds:
            row.waiting[assignment] = standing.holds[0].kind.title
        elif not standing or (standing.score is None and standing.status != "excused"):
            if ownerless:
                row.waiting[assignment] = f"has no work, but {ownerless[0]} may be theirs"
            elif groups:
                row.waiting[assignment] = f"has no work, but may be in a group with {groups[0]}"
            elif _may_yet_hand_in(folder, standing):
                row.waiting[assignment] = "has no work, but has an extension that has not ended"


def _may_yet_hand_in(folder: ClassFolder, standing: Standing | None) -> bool:
    if not standing:
        return False
    policy, student = folder.course.late, standing.student
    changes = (each.change for each in in_force(folder.decisions(student.id)).values())
    granted = [change.until for change in changes if isinstance(change, Extend)]
    granted += policy.extensions_for(folder.assignment.name, identities(student)).values()
    return any(until > now() for until in granted)


def _add_up(
    row: TermRow, maxima: dict[str, float], weights: dict[str, Decimal], drop_lowest: int
) -> None:
    """Missing work is a zero. Excused work is left out, and uses up no drop."""
    shares, excused = {}, row.excused
    for name, maximum in maxima.items():
        if maximum and weights[name] and name not in excused:
            score = row.standings[name].score if name in row.standings else None
            shares[name] = Decimal(str(score or 0)) / Decimal(str(maximum))
    # Of two equally low, dropping the heavier helps more.
    lowest_first = sorted(shares, key=lambda name: (shares[name], -weights[name]))
    row.dropped = lowest_first[: min(drop_lowest, len(shares) - 1)]
    if kept := lowest_first[len(row.dropped) :]:
        mean = sum(shares[name] * weights[name] for name in kept) / sum(
            map(weights.__getitem__, kept)
        )
        percent = round(100 * Decimal(mean), 12)
        row.so_far = float(percent.quantize(Decimal("0.01"), ROUND_HALF_UP))


def write_term(course: Course, term: Term) -> Path:
    folder = course.home / TERM_FOLDER
    output = OutputFolder(folder, folder / ".term.json")
    refuse_foreign(output, [TERM_FILE])
    lines = csv_lines(_table(term, course.late.slip_days))
    output.write(TERM_FILE, (line.encode(errors="replace") for line in lines))
    output.finish([TERM_FILE])
    return folder / TERM_FILE


def _table(term: Term, slip_days: int) -> Iterator[list[str]]:
    yield [
        *("student", "total", "status", "so_far", *term.maxima, "dropped"),
        *("slip_days_spent", "slip_days_left", "name", "email", "sid", "waiting_for"),
    ]
    for row in term.rows:
        person = row.member.person
        yield [
            *(row.student, cell(row.total), "held" if row.waiting else "final", cell(row.so_far)),
            *(_score(row.standings.get(name)) for name in term.maxima),
            ", ".join(row.dropped),
            *(str(row.slip_days_spent), str(slip_days - row.slip_days_spent)),
            *(person.name, person.email, person.sid),
            "; ".join(f"{name}: {why}" for name, why in row.waiting.items()),
        ]


def _score(standing: Standing | None) -> str:
    if not standing:
        return "missing"
    return standing.status if standing.score is None else cell(standing.score)
