"""`rlcourse decide`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.cli._options import course_option
from autograder.course.course import Course
from autograder.course.deadlines import counted, read_moment
from autograder.errors import InputError

if TYPE_CHECKING:
    from autograder.classroom.decisions import Change
    from autograder.classroom.folder import ClassFolder


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("who", required=False)
@click.option("--score", multiple=True, metavar="EXERCISE=POINTS", help="Set a score or a mark.")
@click.option("--adjust", metavar="POINTS", help="Add points, such as 1.5, -2 or -10%.")
@click.option("--comment", help="Shown to the student.")
@click.option("--remark", multiple=True, metavar="EXERCISE=TEXT", help="A comment on one exercise.")
@click.option("--excuse/--no-excuse", default=None, help="Leave the assignment out of their term.")
@click.option("--extend", metavar="TIME", help='Their deadline, such as "2027-03-07 23:59".')
@click.option("--days-late", type=click.IntRange(0), help="In place of what the LMS says.")
@click.option("--submitted-at", metavar="TIME", help="In place of what the LMS says.")
@click.option("--attempt", type=int, help="The number of the attempt that counts.")
@click.option("--belongs-to", multiple=True, metavar="STUDENT", help="Whose work WHO is.")
@click.option("--accept", multiple=True, metavar="KIND", help="Settle concerns of this kind.")
@click.option("--withdraw", type=int, metavar="DOWNLOAD", help="Leave out a wrong download.")
@click.option("--undo", type=int, multiple=True, metavar="DECISION", help="Take one back.")
@click.option("--why", default="", help="Kept on record, for staff only.")
@click.option("--by", metavar="NAME", help="Who decides. [your login]")
@course_option
def command(course: Course, folder: Path, who: str | None, **options: Any) -> None:
    """Decide something about a student, a group or a stray file in a class's FOLDER.

    With no decision, it shows WHO's attempts, decisions and concerns, or else those of the class.
    """
    from autograder.classroom.folder import ClassFolder
    from autograder.cli._classes import moves, plain_errors, say

    by, why = options.pop("by"), options.pop("why")
    with plain_errors(), ClassFolder(course, folder) as opened:
        if all(value in (None, ()) for value in options.values()):
            say(*_describe(opened, who))
            return
        opened.import_marks()  # first, so that this decision is the later one
        with opened.store.transaction():
            changes = list(_changes(opened, who, options))
            made = [opened.decide(student, change, by, why) for student, change in changes]
            undone = [opened.undo(number, by, why) for number in options["undo"]]
            for kind in options["accept"]:
                made += [opened.accept(each, by, why) for each in _concerns(opened, who, kind)]
        say(
            *(f"Decision {each.id}: {each.student or 'the class'}: {each.change}" for each in made),
            *(f"Undid decision {each.id}: {each.change}" for each in undone),
        )
        say(*moves(opened.write()), f"The files in {folder} are up to date.")


def _changes(
    folder: "ClassFolder", who: str | None, options: dict[str, Any]
) -> Iterator[tuple[str, "Change"]]:
    from autograder.classroom import decisions
    from autograder.intake.downloads import safe_name

    if options["withdraw"] is not None:
        yield decisions.WHOLE_CLASS, decisions.Withdraw(options["withdraw"])
    try:
        changes = list(_personal_changes(folder, options))
    except ValueError as error:
        raise InputError(f"{error}.") from None
    if (changes or options["belongs_to"]) and not who:
        raise click.UsageError("Name a student after the folder.")
    if who and options["belongs_to"]:
        owners = tuple(each for name in options["belongs_to"] for each in folder.find(name))
        sources = [safe_name(who)]
        if sources[0] not in folder.sources():
            sources = [each.source for name in folder.find(who) for each in folder.attempts(name)]
        if not sources:
            raise InputError(f"{who} has no work. Name the work first, and its author after.")
        yield from ((decisions.WHOLE_CLASS, decisions.Match(e, owners)) for e in set(sources))
    if who and changes:
        yield from ((student, change) for student in folder.find(who) for change in changes)


def _personal_changes(folder: "ClassFolder", options: dict[str, Any]) -> Iterator["Change"]:
    from autograder.classroom import decisions
    from autograder.intake.spreadsheets import Row

    zone = folder.course.late.zone
    for given in options["score"]:
        exercise, _, points = given.partition("=")
        if (number := Row("--score", [points]).number(0)) is None:
            raise InputError(f"Write --score {exercise}=POINTS.")
        yield decisions.SetScore(exercise.strip(), number)
    if (amount := Row("--adjust", [options["adjust"] or ""]).number(0, unit="%")) is not None:
        yield decisions.Adjust(amount, options["adjust"].strip().endswith("%"))
    if options["comment"] is not None:
        yield decisions.Comment(options["comment"])
    for given in options["remark"]:
        exercise, _, text = given.partition("=")
        yield decisions.Remark(exercise.strip(), text.strip())
    if options["excuse"] is not None:
        yield decisions.Excuse(options["excuse"])
    if options["extend"]:
        yield decisions.Extend(read_moment(options["extend"], zone, "--extend"))
    time = options["submitted_at"] and read_moment(options["submitted_at"], zone, "--submitted-at")
    if time or options["days_late"] is not None:
        yield decisions.SetLateness(options["days_late"], time or None)
    if options["attempt"] is not None:
        yield decisions.ChooseAttempt(options["attempt"])


def _concerns(folder: "ClassFolder", who: str | None, kind: str | None = None) -> list[Any]:
    found = folder.concerns()
    if who:
        names = [who] if any(each.who == who for each in found) else folder.find(who)
        found = [each for each in found if each.who in names]
    if kind and not (chosen := [each for each in found if each.kind.slug == kind]):
        kinds = ", ".join(dict.fromkeys(each.kind.slug for each in found)) or "none"
        raise InputError(f"There is no concern of the kind {kind} to accept. There are: {kinds}.")
    return chosen if kind else found


def _describe(folder: "ClassFolder", who: str | None) -> Iterator[str]:
    from autograder.cli._classes import advice, show

    students = folder.find(who) if who else []
    for standing in map(folder.standing, students):
        yield f"{standing.student.id}: {show(standing.score)} ({standing.status})"
        for each in folder.attempts(standing.student.id):
            result, time = folder.result(each.id), each.timing.time
            when = f"handed in {time:%Y-%m-%d %H:%M}" if time else f"added {each.added_at:%Y-%m-%d}"
            points = show(result.score if result and not result.fault else None)
            counts = " (counts)" if each.id == standing.attempt else ""
            yield f"Attempt {each.id}: {when}, {points} from the tests{counts}"
    for download in () if who else folder.downloads():
        added = f"{download.added_at:%Y-%m-%d %H:%M} UTC"
        size = counted(len(download.attempts), "attempt")
        yield f"Download {download.id}: {download.name}, {size}, {added}"
    theirs = (decision for name in students for decision in folder.decisions(name))
    for decision in theirs if who else folder.decisions():
        source = f" in {decision.file}" if decision.file else ""
        undone = f". Undone {decision.undone}" if decision.undone else ""
        about = f"{decision.student or 'the class'}: {decision.change}"
        yield f"Decision {decision.id}: {about}{source}, {decision.made}{undone}"
    for concern in _concerns(folder, who):
        detail = concern.detail and f" ({concern.detail})"
        kind = concern.kind
        yield f"[{kind.slug}] {kind}: {concern.who}{detail}. {advice(kind)}"
