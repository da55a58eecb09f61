import textwrap
from collections import Counter
from collections.abc import Iterator
from functools import partial

import click

from autograder.audit.auditor import audit
from autograder.audit.findings import Findings
from autograder.cli._options import assignments_argument, course_option
from autograder.course.course import Course
from autograder.parallel import on_all_cores


@click.command()
@assignments_argument
@click.option(
    "--seeds",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    help="How many seeds to try, the course's own included.",
)
@click.option(
    "--one-in",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Grade only every Nth wrong program: a quick look, and no proof.",
)
@course_option
def command(names: tuple[str, ...], seeds: int, one_in: int, course: Course) -> None:
    """Prove that right answers earn everything and wrong ones do not."""
    chosen = [assignment.name for assignment in course.select(names)]
    course.seed()  # made once, before the workers ask for it
    totals, faults = Counter[str](), 0
    for findings in on_all_cores(partial(audit, course, seeds=seeds, one_in=one_in), chosen):
        click.echo(f"{findings.assignment}\n" + textwrap.indent("\n".join(_lines(findings)), "  "))
        totals.update(findings.counts)
        faults += len(findings.faults)
    if len(chosen) > 1:
        click.echo("\nIn all\n" + "\n".join(f"  {n:5} {claim}" for claim, n in totals.items()))
    if faults:
        raise click.ClickException(f"The audit found {faults} fault{'s' * (faults > 1)}.")
    click.echo("\nThe audit found no fault.")


def _lines(findings: Findings) -> Iterator[str]:
    yield from (f"{count:5} {claim}" for claim, count in findings.counts.items())
    if findings.failing:
        told, failing = findings.diagnosed, findings.failing
        yield f"{told:5} of {failing} failing mutations are diagnosed ({told / failing:.0%})"
    if findings.harmless:
        yield f"{len(findings.harmless):5} mutations cannot change behaviour:"
        yield from (textwrap.indent(each, " " * 8) for each in findings.harmless)
    yield from (f"Advice: {each}" for each in findings.advice)
    yield from (f"FAULT: {each}" for each in findings.faults)
