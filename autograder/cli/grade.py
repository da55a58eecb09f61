from pathlib import Path

import click

from autograder.cli._options import course_option, sandbox_option
from autograder.course.course import Course
from autograder.grade.single import grade_path
from autograder.sandbox import Confinement
from rlcheck.errors import StaffFault


@click.command()
@click.argument("assignment")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    show_default=True,
    help="The folder for results.json.",
)
@course_option
@sandbox_option
def command(
    assignment: str, path: Path, out: Path, course: Course, confinement: Confinement
) -> None:
    """Grade one submission: a .py file, a notebook, a folder or a zip."""
    result = grade_path(course, assignment, path, out, confinement)

    # These import NumPy, which would have held up the sandbox's start.
    from autograder.report.results_json import to_gradescope, write_results
    from autograder.report.terminal import printable, show_result

    written = write_results(out, to_gradescope(result))
    if result.fault:
        raise StaffFault(printable(result.fault))
    click.echo(f"{show_result(result)}\nResults: {written}")
