"""`rlcourse grade-class`."""

from pathlib import Path
from typing import Any

import click

from autograder.cli._options import course_option, sandbox_option
from autograder.course.course import Course

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("assignment")
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for grades, feedback and the report.",
)
@click.option("--roster", type=_FILE, help="A table of the class, to find missing work.")
@click.option(
    "--marks", type=_FILE, multiple=True, help="A table of marks and comments, besides marks.csv."
)
@click.option("--gradebook", type=_FILE, help="A Canvas gradebook or Moodle worksheet to fill in.")
@click.option("--column", metavar="TITLE", help="The assignment's title in a Canvas gradebook.")
@click.option("--regrade", is_flag=True, help="Run all code again, whatever results there are.")
@click.option("--jobs", type=click.IntRange(1), help="Worker processes. [one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@course_option
@sandbox_option
def command(course: Course, assignment: str, path: Path | None, out: Path, **options: Any) -> None:
    """Grade a class, from a folder or an LMS download.

    A later download adds to what the output folder holds. Run it again to resume, or after any
    change: only what changed is graded again, and PATH may then be left out.
    """
    from autograder.classroom.folder import ClassFolder
    from autograder.classroom.grading import GradingOptions
    from autograder.classroom.run import Inputs
    from autograder.classroom.store import DATABASE
    from autograder.cli._classes import grade_and_report, plain_errors

    if options["column"] and not options["gradebook"]:
        raise click.UsageError("--column names a column of the --gradebook, so give that too.")
    if not path and not (out / DATABASE).exists():
        raise click.UsageError(f"{out} holds no class yet, so give the PATH of its work.")
    if path and out.resolve().is_relative_to(path.resolve()):
        raise click.ClickException(
            f"{out} is inside {path}, where it would pass for a student's work."
        )
    lists = (options.pop(name) for name in ("roster", "gradebook", "column", "marks"))
    inputs = Inputs(path, *lists)
    with plain_errors(), ClassFolder(course, out, assignment) as folder:
        grade_and_report(folder, inputs, GradingOptions(**options))
