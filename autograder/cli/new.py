import click

from autograder.cli._options import course_option
from autograder.course.course import Course
from autograder.scaffold.assignment import add_assignment


@click.command()
@click.argument("name")
@course_option
def command(name: str, course: Course) -> None:
    """Start an assignment in your course, such as 10-sarsa-lambda.

    The name of a built-in assignment gives a copy of that one.
    """
    handout_and_tests, solution = add_assignment(course, name)
    click.echo(
        f"Settings, handout and tests: {handout_and_tests}\n"
        f"Solution and known mistakes: {solution}\n"
        f"As you edit, run `pytest assignments/{name}`, and at the end `rlcourse audit {name}`."
    )
