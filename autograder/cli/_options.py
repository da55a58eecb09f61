"""Options that several commands share."""

from pathlib import Path

import click

from autograder.course.course import open_course

course_option = click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    callback=lambda context, option, folder: open_course(folder),
    help="The course's folder. By default the one you are in, or else the built-in course.",
)

sandbox_option = click.option(
    "--no-sandbox",
    "confinement",
    is_flag=True,
    callback=lambda context, option, unconfined: "none" if unconfined else "auto",
    help="Run student code unconfined, with access to the answers and to your files.",
)

assignments_argument = click.argument("names", metavar="[ASSIGNMENT]...", nargs=-1)
