from pathlib import Path

import click

from autograder.cli._options import assignments_argument
from autograder.course.course import COURSE_FILE
from autograder.course.seed import SEED_FILE
from autograder.scaffold.course import make_course


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@assignments_argument
@click.option("--title", help="The course's title, for handouts and reports.")
def command(folder: Path, names: tuple[str, ...], title: str | None) -> None:
    """Make a course of your own, with these assignments or all of them."""
    copied = make_course(folder, title, names)
    click.echo(
        f"Made a course in {folder}, with {', '.join(copied)}.\n"
        "It holds the solutions, so keep it private to staff.\n"
        f"Back up its secret seed, which git leaves out: {folder / SEED_FILE}\n"
        f"Next, in that folder: set deadlines in {COURSE_FILE}, then run `rlcourse release`."
    )
