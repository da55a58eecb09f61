import click

from autograder.build.sync import stale_files
from autograder.cli._options import assignments_argument, course_option
from autograder.course.course import Course


@click.command()
@assignments_argument
@click.option("--check", is_flag=True, help="Change nothing, and fail if anything is stale.")
@course_option
def command(names: tuple[str, ...], check: bool, course: Course) -> None:
    """Rewrite the stubs, the model solutions and the points in the handouts."""
    stale = {
        path: text for each in course.select(names) for path, text in stale_files(each).items()
    }
    if check and stale:
        raise click.ClickException(f"Run rlcourse sync. Stale: {', '.join(map(str, stale))}")
    for path, text in stale.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        click.echo(f"Wrote {path}")
    if not stale:
        click.echo("Everything is up to date.")
