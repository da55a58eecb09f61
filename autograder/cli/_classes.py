"""What the commands that work on a class folder share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from tqdm import tqdm

from autograder.classroom.folder import ClassFolder
from autograder.classroom.grading import GradingOptions
from autograder.classroom.marks import MARKS
from autograder.classroom.rendering import GRADEBOOK, MOODLE_FEEDBACK, REPORT
from autograder.classroom.run import Inputs, grade_class
from autograder.classroom.slip_days import term_places
from autograder.course.deadlines import counted
from autograder.errors import InputError
from autograder.report.concerns import Kind, Remedy
from autograder.report.overview import Overview
from autograder.report.terminal import printable
from rlcheck.errors import StaffFault
from rlcheck.judging.marks import show_points

MOST_LISTED = 10
_OPTIONS: dict[Remedy, str] = {
    "set score": "--score EXERCISE=POINTS",
    "adjust": "--adjust POINTS",
    "excuse": "--excuse",
    "extend": "--extend TIME",
    "set lateness": "--days-late N, --submitted-at TIME",
    "choose attempt": "--attempt N",
    "match": "--belongs-to STUDENT",
}


def say(*lines: str) -> None:
    click.echo(printable("\n".join(lines)))


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:  # it may quote a name that a student chose
        raise InputError(printable(str(error))) from None
    except KeyboardInterrupt:
        click.echo("Stopped. The same command resumes.", err=True)
        raise SystemExit(130) from None


def grade_and_report(folder: ClassFolder, inputs: Inputs, options: GradingOptions) -> None:
    with tqdm(desc="Grading", leave=False, unit="", disable=None) as bar:

        def progress(done: int, of: int) -> None:
            bar.total = of
            bar.update(done - bar.n)

        graded = grade_class(folder, inputs, options, progress)
    overview = graded.overview
    if folder.store.state().tests:
        unchanged = graded.submissions - graded.graded_now
        counts = f" ({graded.graded_now} graded, {unchanged} unchanged)"
    else:
        counts = ", with the results that the export holds"
    maximum = show_points(overview.scheme.max_score)
    say(
        f"Submissions: {graded.submissions}{counts}.",
        f"Mean {show(overview.mean)} and median {show(overview.median)}, out of {maximum}.",
        *moves(overview),
        *concerns(overview),
        *_files(folder),
    )
    if faults := graded.faults:
        first = f"{faults[0].student.id}: {faults[0].problem or 'use --regrade'}"
        raise StaffFault(printable(f"{len(faults)} left without a grade, such as {first}"))


def moves(overview: Overview) -> Iterator[str]:
    if overview.moves:
        yield f"Scores that moved: {len(overview.moves)}"
        for move in overview.moves[:MOST_LISTED]:
            yield f"  {move.student}: {show(move.before)} -> {show(move.after)}"
        if len(overview.moves) > MOST_LISTED:
            yield "  The rest are in the report."


def concerns(overview: Overview) -> Iterator[str]:
    for kind, found in overview.concerns_by_kind.items():
        names = ", ".join(concern.who for concern in found[:MOST_LISTED])
        more = f" and {len(found) - MOST_LISTED} more" if len(found) > MOST_LISTED else ""
        detail = " ".join(found[0].detail.split())[:200] if len(found) == 1 else ""
        yield f"{kind}: {names}{more}{detail and f' ({detail})'}"
        if kind.holds:
            yield f"  Held back. {advice(kind)}"
        elif kind is Kind.MAY_BE_GROUP:  # the other members look as if they had no work
            yield f"  {advice(kind)}"
    if any(kind.holds for kind in overview.concerns_by_kind):
        yield "Settle these with `rlcourse decide FOLDER STUDENT OPTION`, or in the marks file."


def advice(kind: Kind) -> str:
    """With the options of `rlcourse decide` that settle it."""
    known = _OPTIONS | {"accept": f"--accept {kind.slug}"}
    options = ", ".join(known[remedy] for remedy in kind.remedies if remedy in known)
    return f"{kind.advice} ({options})" if options else kind.advice


def short(path: Path) -> Path:
    """As it would be typed, if it is inside the working folder."""
    whole, here = path.resolve(), Path.cwd().resolve()
    return whole.relative_to(here) if whole.is_relative_to(here) else whole


def _files(folder: ClassFolder) -> Iterator[str]:
    state, out = folder.store.state(), folder.path
    if not folder.is_in_term:
        places = term_places(folder.course, folder.assignment.name)
        names = " or ".join(str(short(each)) for each in places)
        yield f"This folder is a trial. Only {names} counts in the term's totals."
    if state.roster_file:
        yield f"Roster:     {short(out / state.roster_file)}"
    if upload := folder.upload():
        source = short(out / state.gradebook_file)
        filled = f"{out / GRADEBOOK} ({counted(upload.grades, 'grade')}, filled in from {source})"
        yield f"To upload:  {filled if upload.grades else 'nothing yet'}"
    if (out / MOODLE_FEEDBACK).exists():
        yield f"Feedback:   {out / MOODLE_FEEDBACK}"
    for name in dict.fromkeys([*state.marks_files, MARKS]):
        if (out / name).exists():
            yield f"Your marks: {short(out / name)}"
    yield f"Report:     {out / REPORT}"


def show(score: float | None) -> str:
    return "none" if score is None else show_points(score)
