"""Which folders make up the term, and how late each student was earlier in it."""

from collections.abc import Mapping
from pathlib import Path

from autograder.classroom.facts import EarlierDays
from autograder.classroom.store import DATABASE
from autograder.course.course import Course
from autograder.course.deadlines import comparable
from autograder.errors import InputError
from autograder.intake.roster import Member, pair_up
from autograder.report.concerns import Kind
from autograder.report.standing import Standing

TERM_FOLDER = "graded"
_MAY_CHANGE_THE_DAYS = {Kind.LATENESS, Kind.MAY_OWN_WORK, Kind.SEVERAL, Kind.STALE_DOWNLOAD}


def term_places(course: Course, assignment: str) -> list[Path]:
    """graded/04-n-step and graded/04 belong to the term. Any other folder is a trial."""
    number = assignment.partition("-")[0]
    is_unique = sum(name.partition("-")[0] == number for name in course.names) == 1
    names = [assignment, *([number] if number.isdigit() and is_unique else [])]
    return [course.home / TERM_FOLDER / name for name in dict.fromkeys(names)]


def term_folder(course: Course, assignment: str) -> Path | None:
    """None if the assignment has not been graded for the term."""
    found = [each for each in term_places(course, assignment) if (each / DATABASE).is_file()]
    if len({each.resolve() for each in found}) > 1:
        raise InputError(
            f"Both {found[0]} and {found[1]} hold the grades of {assignment}. "
            "Give the one that should not count another name."
        )
    return next(iter(found), None)


def term_order(course: Course) -> list[str]:
    """By deadline. An assignment that has none in course.toml keeps its place in the list."""
    deadlines = course.late.deadlines
    dated = iter(sorted((n for n in course.names if n in deadlines), key=deadlines.__getitem__))
    return [next(dated) if name in deadlines else name for name in course.names]


def may_be_one(first: Member, second: Member) -> bool:
    """For two who could not be paired: whether nothing that both have tells them apart."""
    ours, theirs = ([each.login, *vars(each.person).values()] for each in (first, second))
    return not any(
        a and b and comparable(a) != comparable(b) for a, b in zip(ours, theirs, strict=True)
    )


def earlier_days(
    students: dict[str, Member], earlier: Mapping[str, list[tuple[Member, Standing]] | None]
) -> dict[str, EarlierDays]:
    """`earlier` has each earlier assignment's class, or None if that is not graded yet."""
    days = dict.fromkeys(students, EarlierDays())
    for assignment, class_then in earlier.items():
        pairs = pair_up(list(students.values()), [member for member, _ in class_then or ()])
        paired = set(pairs.values())
        # A late student whom we cannot find again could be one of those who seem new.
        lost = [
            m for at, (m, then) in enumerate(class_then or ()) if then.late and at not in paired
        ]
        for at, name in enumerate(students):
            late = 0
            if class_then and at in pairs:
                _, then = class_then[pairs[at]]
                late = then.late.days if then.late else 0
                is_unsettled = any(each.kind in _MAY_CHANGE_THE_DAYS for each in then.concerns)
            else:
                is_unsettled = class_then is None or any(
                    may_be_one(students[name], m) for m in lost
                )
            unsettled = days[name].unsettled or (assignment if is_unsettled else "")
            days[name] = EarlierDays(days[name].late + late, unsettled)
    return days
