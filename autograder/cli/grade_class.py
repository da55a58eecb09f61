"""`rlcourse grade-class`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.cli._options import course_option, sandbox_option
from autograder.course.course import Course
from autograder.errors import InputError
from rlcheck.errors import StaffFault
from rlcheck.judging.marks import show_points

if TYPE_CHECKING:
    from autograder.classroom.run import Graded

MOST_LISTED = 10
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("assignment")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for grades, feedback and the report.",
)
@click.option("--roster", type=_FILE, help="A CSV of the class, to find missing work.")
@click.option("--marks", type=_FILE, help="Your CSV of marks and comments. [OUT/marks.csv]")
@click.option("--gradebook", type=_FILE, help="A Canvas gradebook or Moodle worksheet to fill in.")
@click.option("--column", metavar="TITLE", help="The assignment's title in a Canvas gradebook.")
@click.option("--regrade", is_flag=True, help="Run all code again, whatever results there are.")
@click.option("--jobs", type=click.IntRange(1), help="Worker processes. [one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@course_option
@sandbox_option
def command(course: Course, assignment: str, path: Path, out: Path, **options: Any) -> None:
    """Grade a class, from a folder or an LMS download.

    Run it again to resume, or after any change: only what changed is graded again.
    """
    from autograder.classroom.run import Options, grade_class
    from autograder.report.terminal import printable

    if options["column"] and not options["gradebook"]:
        raise click.UsageError("--column names a column of the --gradebook, so give that too.")
    try:
        graded = grade_class(course, assignment, path, out, Options(**options))
    except InputError as error:  # it may quote a name that a student chose
        raise InputError(printable(str(error))) from None
    except KeyboardInterrupt:
        click.echo("Stopped. The same command resumes.", err=True)
        raise SystemExit(130) from None
    click.echo(printable("\n".join(_summary(graded))))
    if roster := graded.options.roster:
        click.echo(f"Roster:     {roster}")
    if gradebook := graded.options.gradebook:
        click.echo(f"To upload:  {out / 'gradebook.csv'} (filled in from {gradebook})")
    click.echo(f"Your marks: {graded.marks}\nReport:     {graded.report}")
    if faults := graded.faults:
        first = f"{faults[0].student.id}: {faults[0].problem}"
        raise StaffFault(printable(f"{len(faults)} left without a grade, such as {first}"))


def _summary(graded: "Graded") -> Iterator[str]:
    overview = graded.overview
    if graded.run is None:
        yield f"Submissions: {graded.submissions}, with the results that the export holds."
    else:
        unchanged = graded.submissions - graded.run
        yield f"Submissions: {graded.submissions} ({graded.run} graded, {unchanged} unchanged)."
    maximum = show_points(overview.outline.max_score)
    yield f"Mean {_show(overview.mean)} and median {_show(overview.median)}, out of {maximum}."
    if overview.moves:
        yield f"Scores that moved: {len(overview.moves)}"
        for move in overview.moves[:MOST_LISTED]:
            yield f"  {move.student}: {_show(move.before)} -> {_show(move.after)}"
        if len(overview.moves) > MOST_LISTED:
            yield "  The rest are in the report."
    for kind, concerns in overview.concerns_by_kind.items():
        names = ", ".join(concern.who for concern in concerns[:MOST_LISTED])
        more = f" and {len(concerns) - MOST_LISTED} more" if len(concerns) > MOST_LISTED else ""
        detail = " ".join(concerns[0].detail.split())[:200] if len(concerns) == 1 else ""
        yield f"{kind}: {names}{more}{detail and f' ({detail})'}"


def _show(score: float | None) -> str:
    return "none" if score is None else show_points(score)
