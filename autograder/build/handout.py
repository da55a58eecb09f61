"""Keeps a handout's points and closing section in step with the settings."""

from autograder.build.templating import render
from autograder.course.assignment import EXPERIMENT_FILE, HANDOUT_FILE, Assignment
from autograder.course.course import Course
from autograder.course.edition import Edition, hash_files
from autograder.course.handout import EXPERIMENT, POINTS, START, Section, sections
from autograder.course.supplies import with_term_values
from autograder.errors import InputError
from rlcheck.judging.marks import show_points, total

GRADING = "## What is graded"  # the rules of every assignment join the author's own, under this


def synced_handout(edition: Edition) -> str:
    """The instructor's copy, which keeps the sections of dropped exercises."""
    body = "".join(section.text for section in _sections(edition))
    closing = f"{_filled('hand-in.md', edition)}\n{_filled('grading.md', edition)}"
    return f"{body.rstrip()}\n\n{START} {_checksum(closing)} -->\n\n{closing}"


def student_handout(edition: Edition, course: Course | None = None) -> str:
    """With the course's title and deadline, if it is given."""
    manifest = edition.manifest
    kept = [each.text for each in _sections(edition) if each.exercise not in manifest.dropped]
    if not any(text.startswith(GRADING) for text in kept):
        kept.append(f"\n\n{GRADING}")
    at = next(at for at, text in enumerate(kept) if text.lstrip().startswith(GRADING))
    kept[at] = f"{kept[at].rstrip()}\n\n{_filled('grading.md', edition)}\n"
    heading, _, body = with_term_values("".join(kept), edition.assignment).strip().partition("\n")
    facts = [*([course.title] if course else []), f"release {manifest.version}"]
    if course and (due := course.late.deadlines.get(manifest.assignment)):
        facts.append(f"due {due:%A %Y-%m-%d at %H:%M %Z}")
        facts += [str(course.late)] if course.late.percent_per_day else []
    return f"{heading}\n\n*{', '.join(facts)}*\n{body}\n\n{_filled('hand-in.md', edition)}"


def with_figure_commands(handout: str) -> str:
    """For reading on its own: where the notebook draws a figure, say how to draw it."""
    return EXPERIMENT.sub(r"> `python experiment.py \1` draws `my_figures/\1.png`.", handout)


def _sections(edition: Edition) -> list[Section]:
    points = {exercise.name: exercise.points for exercise in edition.manifest.exercises}
    return [
        Section(POINTS.sub(_worth(points[each.exercise]), each.text, count=1), each.exercise)
        if each.exercise in points
        else each
        for each in sections(_own_part(edition.assignment))
    ]


def _own_part(assignment: Assignment) -> str:
    own, marker, rest = assignment.handout().partition(START)
    checksum, _, closing = rest.partition("-->")
    if marker and checksum.strip() != _checksum(closing):
        raise InputError(
            f'{assignment.folder / HANDOUT_FILE} was edited below the line "{START} ...", where '
            "students would not see it. Move your text above that line, and then delete the line "
            "and all below it."
        )
    return own


def _checksum(text: str) -> str:
    """An editor may rewrap or trim the lines."""
    return hash_files({"": "".join(text.split()).encode()})[:8]


def _worth(points: float) -> str:
    return f" ({show_points(points) if points else 'no'} point{'' if points == 1 else 's'})"


def _filled(template: str, edition: Edition) -> str:
    assignment, exercises = edition.assignment, edition.manifest.exercises
    written = total(each.points for each in exercises if each.kind == "written")
    return render(
        template,
        name=assignment.name,
        module=assignment.module,
        first=exercises[0].name,
        has_experiments=(assignment.folder / EXPERIMENT_FILE).exists(),
        points=show_points(total(each.points for each in exercises)),
        public=show_points(total(each.public_points for each in exercises)),
        hidden=show_points(total(each.hidden_points for each in exercises)),
        written=show_points(written) if written else "",
        libraries=assignment.libraries,
    )
