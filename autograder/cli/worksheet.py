import secrets
from pathlib import Path

import click

from autograder.cli._options import course_option
from autograder.course.course import Course
from autograder.intake.roster import read_roster
from autograder.worksheets.sheets import KEY_FILE, WORKSHEET_FILE, make_sheets, pages
from autograder.worksheets.working import METHODS
from autograder.writing import write_files


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(list(METHODS), case_sensitive=False))
@click.option(
    "--seed",
    type=click.IntRange(0, 10**18),
    default=lambda: secrets.randbelow(10**9),
    help="Gives the same problems again. By default a fresh one.",
)
@click.option(
    "--roster",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV of the class. Each student gets different problems.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="worksheets",
    show_default=True,
    help="Each seed and choice of kinds gets a folder in this one.",
)
@course_option
def command(
    kinds: tuple[str, ...], seed: int, roster: Path | None, out: Path, course: Course
) -> None:
    """Make problems to work by hand, and their key: one of each kind, or of those named."""
    sheets = make_sheets(kinds or list(METHODS), seed, read_roster(roster) if roster else [])
    folder = out / "-".join([str(seed), *kinds])
    for path in write_files(folder, pages(sheets, course.title, seed)):
        click.echo(f"Kept a file that had been changed, as {path}")
    click.echo(
        f"Sheets:    {len(sheets)}. For the same again, add --seed {seed}\n"
        f"To print:  {folder / WORKSHEET_FILE}\n"
        f"For staff: {folder / KEY_FILE}"
    )
