"""Grading again after one student of a large class has handed in anew."""

import itertools
from dataclasses import replace

from autograder.demo.students import synthetic_students
from benchmarks.bench import Bench, class_scores, is_full, student_id, write
from benchmarks.timing import table

MOST_SECONDS = 2


def one_resubmission(bench: Bench) -> None:
    count, edition = bench.size(30, 300), bench.edition(bench.assignment)
    students = list(synthetic_students(edition, count))
    first = bench.grade_class(edition, students)
    first.run()
    scores, numbers = class_scores(first.folder), itertools.count()

    def resubmit() -> None:
        """The next student mends everything, in the class's folder and in a download of one."""
        number = next(n for n in numbers if students[n].file_name.endswith(".py"))
        code = f"{edition.solution.text(edition.manifest.version)}\n# from {number}\n"
        for download in ("class", "late"):
            write(first.folder / download / student_id(number) / students[number].file_name, code)
        changed.append(number)

    def check(printed: str) -> bool:
        pairs = enumerate(zip(scores, class_scores(first.folder), strict=True))
        right = all(
            is_full(new, edition) if n in changed else new == old for n, (old, new) in pairs
        )
        return right and f"(1 graded, {count - 1} unchanged)" in printed

    changed: list[int] = []
    rows = []
    for download, title in (("class", "The whole class again"), ("late", "Only the new work")):
        words = [download if word == "class" else word for word in first.words]
        took = replace(first, words=words, check=check, reset=resubmit).time(bench.runs)
        verdict = "met" if took.wall < MOST_SECONDS else "MISSED"
        rows.append([title, took.wall, took.cpu, f"under {MOST_SECONDS} s: {verdict}"])
    table(
        f"One resubmission among {count}, {bench.assignment}",
        f"`rlcourse grade-class` into a folder that holds the class. Medians of {bench.runs}.",
        ["Download", "Seconds", "CPU seconds", "Target"],
        rows,
    )
