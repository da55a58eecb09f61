"""`rlcourse term`."""

from contextlib import ExitStack

import click

from autograder.cli._options import course_option
from autograder.course.course import Course
from autograder.errors import InputError


@click.command()
@course_option
def command(course: Course) -> None:
    """Add up the term, with the weights, drops and slip days of course.toml.

    The term is the folders in graded/ that bear an assignment's name or number, such as
    graded/04-n-step or graded/04. Their gradebooks and feedback are brought up to date too.
    """
    from autograder.classroom.folder import ClassFolder
    from autograder.classroom.slip_days import TERM_FOLDER, term_folder, term_order
    from autograder.classroom.store import DATABASE
    from autograder.classroom.term import term_totals, write_term
    from autograder.cli._classes import moves, plain_errors, say, short, show

    with plain_errors(), ExitStack() as stack:
        paths = {name: path for name in term_order(course) if (path := term_folder(course, name))}
        for database in sorted((course.home / TERM_FOLDER).glob(f"*/{DATABASE}")):
            if database.parents[1] not in paths.values():
                say(f"Left out, since its name is no assignment's: {short(database.parents[1])}")
        if not paths:
            raise InputError(
                "Nothing is graded for the term yet. Give `rlcourse grade-class` a folder such "
                f"as --out {TERM_FOLDER}/{next(iter(course.names), '04-n-step')}."
            )
        folders = {}
        for name, path in paths.items():  # in order, since slip days carry forward
            folder = folders[name] = stack.enter_context(ClassFolder(course, path, name))
            folder.add()
            folder.import_marks()
            if changes := list(moves(folder.write())):
                say(f"{name} has changed, so upload its grades again.", *changes)
        term = term_totals(course, folders)
        table = write_term(course, term)
    width = max((len(row.student) for row in term.rows), default=0)
    for row in term.rows:
        if waiting := "; ".join(f"{name}: {why}" for name, why in row.waiting.items()):
            total = f"held ({waiting})"
        elif row.total is None:
            total = "no total, since no assignment counts for them"
        else:
            total = f"{show(row.total)}%"
        say(f"{row.student:{width}}  {total}")
    weights = ", ".join(f"{name} (weight {show(term.weights[name])})" for name in term.maxima)
    say(f"Counted: {weights}")
    if ungraded := [name for name in course.term.weights if name not in paths]:
        say(f"Not graded yet, and so left out: {', '.join(ungraded)}")
    say(f"Table:   {short(table)}")
