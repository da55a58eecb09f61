"""A whole class: beside nbgrader and Otter, for each assignment, and as it grows."""

import contextlib
import io
from collections.abc import Sequence
from functools import partial

from autograder.demo.students import SyntheticStudent, synthetic_students
from benchmarks.bench import Bench, class_scores, each_assignment, read_scores
from benchmarks.peers import Peers, nbgrader_autograde
from benchmarks.timing import Command, Time, at_least, at_most, require, table, timed
from benchmarks.unforeseen import unforeseen_class


def beside_peers(bench: Bench) -> None:
    count, edition = bench.size(20, 200), bench.edition(bench.assignment)
    students = list(unforeseen_class(edition, count, endless=0))
    command = bench.grade_class(edition, students)
    ours = command.time(bench.runs)
    looping = unforeseen_class(edition, count, endless=count // 20)
    with_loops = bench.grade_class(edition, looping).time(bench.runs)
    peers, sample = Peers(bench, edition), students[: bench.size(3, 10)]
    rows: list[list[object]] = []
    for name, grade in ("`nbgrader autograde`", _nbgrader), ("Otter's API, warm", _otter):
        took, scores = grade(peers, sample, count)
        _compare(name, sample, scores, class_scores(command.folder))
        rows.append([f"{count // 20} endless loops", with_loops.wall, name, took.wall])
        rows[-1] += at_least(took.wall / with_loops.wall, 20)
        rows.append(["None", ours.wall, name, took.wall, *at_least(took.wall / ours.wall, 60)])
    table(
        f"A class of {count} with unforeseen mistakes, {bench.assignment}",
        f"{sum(bool(each.flaws) for each in students)} have mistakes, and about a quarter hand in "
        f"notebooks. Ours is the median of {bench.runs}. Each peer grades the first {len(sample)}, "
        "with no endless loop, and is scaled to the class with nbgrader's start-up counted once "
        "and Otter's not at all.",
        [
            "Endless loops in our class",
            "`grade-class`, seconds",
            "Peer",
            "Seconds",
            "Ratio",
            "Target",
        ],
        rows,
    )


def every_assignment(bench: Bench) -> None:
    count, seconds = bench.size(20, 200), {}
    for name in bench.names:
        edition = bench.edition(name)
        seconds[name] = bench.grade_class(edition, synthetic_students(edition, count)).run().wall
    each_assignment(
        f"A class of {count}, each assignment",
        "One run each. These students make known mistakes, and write in other correct styles.",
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
    sample: Sequence[SyntheticStudent],
    theirs: list[float],
    ours: list[float],
) -> None:
    """The same students earn full marks. A peer may charge a mistake more than once."""
    for student, their, our in zip(sample, theirs, ours[: len(sample)], strict=True):
        gap = max(their - our, 0) if student.flaws else our - their
        require(abs(gap) < 0.05, f"{peer} gives {student.name} {their}, and we give {our}")


def scale(bench: Bench) -> None:
    edition, counts = bench.edition(bench.assignment), bench.size((20, 200), (500, 5000))
    small, large = (
        bench.grade_class(edition, synthetic_students(edition, count)).watch(every=0.2)
        for count in counts
    )
    table(
        f"A class ten times the size, {bench.assignment}",
        "One run of `rlcourse grade-class` each. Memory is that of the whole process tree.",
        ["", *(f"{count:,} students" for count in counts), "Ratio", "Target"],
        [
            ["Seconds", small[0], large[0], *at_most(large[0] / small[0], 11)],
            ["Peak MB", small[1], large[1], *at_most(large[1] / small[1], 1.25)],
        ],
    )
