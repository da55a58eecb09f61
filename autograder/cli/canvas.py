"""`rlcourse canvas pull` and `rlcourse canvas push`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli._options import course_option, sandbox_option
from autograder.course.course import Course
from autograder.errors import InputError
from autograder.sandbox import Confinement

if TYPE_CHECKING:
    from autograder.classroom.folder import ClassFolder

_out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The class's folder. [the term's: graded/ASSIGNMENT]",
)


@click.group()
def command() -> None:
    """Fetch work from Canvas, and post grades and feedback to it.

    Both need an access token in the variable CANVAS_TOKEN. URL is the address of the assignment's
    page in Canvas, which the class's folder remembers after a pull.
    """


@command.command()
@click.argument("assignment")
@click.argument("url", required=False)
@_out_option
@course_option
@sandbox_option
def pull(
    course: Course, assignment: str, url: str | None, out: Path | None, confinement: Confinement
) -> None:
    """Fetch the roster, the work and its times, and grade what is new."""
    from autograder.classroom.canvas import connection, pull
    from autograder.classroom.grading import GradingOptions
    from autograder.classroom.run import Inputs
    from autograder.cli._classes import grade_and_report

    with _opened(course, assignment, out, url, may_be_new=True) as (folder, url):
        with connection.connect(url) as canvas:
            download = pull.pull(folder, canvas, url)
        grade_and_report(folder, Inputs(download), GradingOptions(confinement))


@command.command()
@click.argument("assignment")
@click.argument("url", required=False)
@_out_option
@click.option("--yes", is_flag=True, help="Post without asking.")
@course_option
def push(course: Course, assignment: str, url: str | None, out: Path | None, yes: bool) -> None:
    """Show what would change on Canvas, and post it if you say yes."""
    from tqdm import tqdm

    from autograder.classroom.canvas import connection, push
    from autograder.cli._classes import say

    with _opened(course, assignment, out, url) as (folder, url), connection.connect(url) as canvas:
        folder.import_marks()
        folder.write()
        planned = push.plan_push(folder, canvas)
        say(
            f'Canvas\'s "{canvas.settings.name}", from {folder.path}',
            *(f"  {post}" for post in planned.posts),
            *(f"  Left out, {student}: {why}" for student, why in planned.left_out.items()),
            f"To post: {len(planned.posts)}. There already: {planned.unchanged}. "
            f"Left out: {len(planned.left_out)}.",
        )
        if not planned.posts:
            return
        if not yes:
            click.confirm("Students may see these at once. Post them?", abort=True)
        for post in tqdm(planned.posts, "Posting", leave=False, unit="", disable=None):
            push.send(folder, canvas, post)
        say(f"Posted {len(planned.posts)}.")


@contextmanager
def _opened(
    course: Course, assignment: str, out: Path | None, url: str | None, may_be_new: bool = False
) -> Iterator[tuple["ClassFolder", str]]:
    from autograder.classroom.canvas.connection import assignment_page
    from autograder.classroom.folder import ClassFolder
    from autograder.classroom.slip_days import term_folder, term_places
    from autograder.classroom.store import DATABASE
    from autograder.cli._classes import plain_errors

    name = course.assignment(assignment).name
    if url:
        url = "{}/courses/{}/assignments/{}".format(*assignment_page(url))
    out = out or term_folder(course, name) or term_places(course, name)[0]
    if not (out / DATABASE).exists() and not (may_be_new and url):
        raise InputError(f"{out} holds no grades. Begin with: rlcourse canvas pull {name} URL")
    with plain_errors(), ClassFolder(course, out, name) as folder:
        link = folder.store.state().canvas
        if link and url not in (None, link.url):
            raise InputError(f"{out} holds the work of {link.url}. Choose another --out.")
        if not (url := link.url if link else url):
            raise InputError("Give the address of the assignment's page in Canvas.")
        yield folder, url
