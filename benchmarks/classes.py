"""A whole class: beside nbgrader and Otter, for each assignment, and as it grows."""

import contextlib
import io
from collections.abc import Sequence
from functools import partial

from autograder.course.edition import Edition
from autograder.demo.students import SyntheticStudent
from benchmarks.bench import Bench, class_scores, each_assignment, read_scores
from benchmarks.peers import Peers, nbgrader_autograde
from benchmarks.timing import Command, Time, at_least, at_most, figure, require, table, timed


def beside_peers(bench: Bench) -> None:
    count, edition = bench.size(20, 200), bench.edition(bench.assignment)
    command, students = bench.grade_class(edition, count)
    ours = command.time(bench.runs)
    peers, sample = Peers(bench, edition), students[: bench.size(3, 10)]
    rows: list[list[object]] = [["`rlcourse grade-class`", ours.wall, ours.cpu]]
    for name, grade, target in (
        ("`nbgrader autograde`", _nbgrader, 20),
        ("`otter.api.grade_submission`, warm", _otter, 50),
    ):
        took, scores = grade(peers, sample, count)
        _compare(name, edition, sample, scores, class_scores(command.folder))
        cpu = f"{figure(took.cpu / ours.cpu)}×"
        rows.append([name, took.wall, took.cpu, cpu, *at_least(took.wall / ours.wall, target)])
    table(
        f"A class of {count}, {bench.assignment}",
        "Different synthetic submissions, about a quarter of them notebooks. Ours is the median of "
        f"{bench.runs}. Each peer grades the first {len(sample)}, and is scaled to the class with "
        "nbgrader's start-up counted once and Otter's not at all.",
        ["Grader", "Seconds", "CPU seconds", "CPU ratio", "Ratio", "Target"],
        rows,
    )

    seconds, endless = {bench.assignment: ours.wall}, []
    for name in bench.names[1:]:
        command = bench.grade_class(bench.edition(name), count)[0]
        seconds[name] = command.time(bench.runs).wall
        results = command.folder.glob("out/students/*/results.json")
        if stopped := sum(b"timed out" in path.read_bytes() for path in results):
            endless.append(f" In {name}, {stopped} submissions run into the time limit.")
    each_assignment(
        f"A class of {count}, each assignment",
        f"Medians of {bench.runs}.{''.join(endless)}",
        {"`grade-class`, seconds": seconds},
    )


def _nbgrader(
    peers: Peers, sample: Sequence[SyntheticStudent], count: int
) -> tuple[Time, list[float]]:
    first = nbgrader_autograde(peers.nbgrader_course(sample[:1])).run()
    folder = peers.nbgrader_course(sample)
    every = nbgrader_autograde(folder).run()
    Command(["nbgrader", "export"], folder).run()
    scale = (count - 1) / (len(sample) - 1)
    wall = first.wall + (every.wall - first.wall) * scale
    cpu = first.cpu + (every.cpu - first.cpu) * scale
    return Time(wall, cpu), read_scores(folder / "grades.csv", "student_id")


def _otter(
    peers: Peers, sample: Sequence[SyntheticStudent], count: int
) -> tuple[Time, list[float]]:
    from otter.api import grade_submission

    grade = partial(grade_submission, ag_path=str(peers.otter_zip()), quiet=True)
    paths = [str(peers.otter_submission(student)) for student in sample]
    with contextlib.redirect_stdout(io.StringIO()):
        grade(paths[0])
        took, scores = timed(lambda: [grade(path).total for path in paths])
    scale = count / len(sample)
    return Time(took.wall * scale, took.cpu * scale), scores


def _compare(
    peer: str,
    edition: Edition,
    sample: Sequence[SyntheticStudent],
    theirs: list[float],
    ours: list[float],
) -> None:
    """The scores agree, except that a peer charges a helper's mistake to its callers too."""
    helpers = {name for exercise in edition.manifest.exercises for name in exercise.uses}
    for student, their, our in zip(sample, theirs, ours[: len(sample)], strict=True):
        gap = our - their if helpers.isdisjoint(student.flaws) else max(their - our, 0)
        require(abs(gap) < 0.05, f"{peer} gives {student.name} {their}, and we give {our}")


def scale(bench: Bench) -> None:
    edition, counts = bench.edition(bench.assignment), bench.size((20, 200), (500, 5000))
    small, large = (bench.grade_class(edition, count)[0].watch(every=0.2) for count in counts)
    table(
        f"A class ten times the size, {bench.assignment}",
        "One run of `rlcourse grade-class` each. Memory is that of the whole process tree.",
        ["", *(f"{count:,} students" for count in counts), "Ratio", "Target"],
        [
            ["Seconds", small[0], large[0], *at_most(large[0] / small[0], 11)],
            ["Peak MB", small[1], large[1], *at_most(large[1] / small[1], 1.25)],
        ],
    )
