from pathlib import Path

import click

from autograder.build.release import build_releases
from autograder.cli._options import assignments_argument, course_option
from autograder.course.course import Course
from autograder.writing import write_files


@click.command()
@assignments_argument
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="releases",
    show_default=True,
    help="Each assignment gets a folder in this one.",
)
@click.option(
    "--otter",
    is_flag=True,
    help="Also write otter.zip, for `otter run`. Otter lets student code read the hidden tests.",
)
@course_option
def command(names: tuple[str, ...], out: Path, otter: bool, course: Course) -> None:
    """Build the zips for students, Gradescope and staff, and the handout as a page."""
    chosen = [assignment.name for assignment in course.select(names)]
    for release in build_releases(course, chosen, otter):
        folder = out / release.manifest.assignment
        for path in write_files(folder, release.files):
            click.echo(f"Kept a file that had been changed, as {path}")
        click.echo(f"{folder}: release {release.manifest.version}")
    click.echo("Give students the zip that ends in student.zip. The others hold the answers.")
