import click

from autograder.cli._options import assignments_argument, course_option
from autograder.course.course import Course
from rlcheck.judging.marks import show_points, total


@click.command()
@assignments_argument
@course_option
def command(names: tuple[str, ...], course: Course) -> None:
    """Show the assignments, their exercises and their points."""
    assignments = course.select(names)
    width = max((len(name) for each in assignments for name in each.names), default=0)
    click.echo(course.title + " (built in)" * course.is_built_in)
    if course.late.percent_per_day:
        click.echo(str(course.late).capitalize())
    for assignment in assignments:
        points = show_points(total(each.points for each in assignment.exercises))
        due = course.late.deadlines.get(assignment.name)
        facts = f"{points} point{'s' * (points != '1')}"
        facts += f", due {due:%Y-%m-%d %H:%M %Z}" if due else ""
        click.echo(f"\n{assignment.name}: {assignment.title} ({facts})")
        for each in assignment.exercises:
            click.echo(f"  {each.name:{width}}  {show_points(each.points):>5}  {each.kind}")
        for who, time in course.late.extensions.get(assignment.name, {}).items():
            click.echo(f"  Extended to {time:%Y-%m-%d %H:%M %Z} for {who}")
