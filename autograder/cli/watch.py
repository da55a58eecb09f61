from pathlib import Path

import click

from autograder.build.lectures import write_pages
from autograder.cli._options import course_option
from autograder.course.course import Course
from autograder.errors import InputError
from rlenv.experiments import NotDrawn


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("exercises", metavar="[EXERCISE]...", nargs=-1)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="lectures",
    show_default=True,
    help="The folder to write the pages into.",
)
@course_option
def command(course: Course, name: str, exercises: tuple[str, ...], out: Path) -> None:
    """Write pages that replay the model solution, for lectures."""
    try:
        for path in write_pages(course.assignment(name), exercises, out):
            click.echo(path)
    except NotDrawn as reason:
        raise InputError(str(reason)) from reason
