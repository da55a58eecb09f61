"""`rlcourse figures`."""

from pathlib import Path

import click

from autograder.build.figures import draw_diagrams, draw_figures
from autograder.cli._options import assignments_argument, course_option
from autograder.course.course import Course


@click.command()
@assignments_argument
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to draw into, with a folder for each assignment.",
)
@click.option("--quick", is_flag=True, help="Use the smaller size that students get by default.")
@click.option("--diagrams", is_flag=True, help="Rewrite the pictures in the handouts.")
@course_option
def command(
    course: Course, names: tuple[str, ...], out: Path | None, quick: bool, diagrams: bool
) -> None:
    """Draw the figures from the model solutions, at the book's size."""
    if not (out or diagrams):
        raise click.UsageError("Give --out DIR for every figure, or --diagrams for the handouts'.")
    assignments = course.select(names)
    if diagrams:
        for path in draw_diagrams(assignments):
            click.echo(path)
    if out:
        for path in draw_figures(assignments, out, full=not quick):
            click.echo(path)
