"""What the rows share: the options, a scratch folder, and the inputs made in it."""

import compileall
import csv
import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from autograder.course.course import Course, built_in_course
from autograder.course.edition import Edition, read_edition
from autograder.demo.students import SyntheticStudent
from benchmarks.timing import Command, at_most, table

T = TypeVar("T")
SLOWEST = 3  # times the main assignment


@dataclass
class Bench:
    scratch: Path
    assignment: str  # the one that the peers grade too
    quick: bool
    alone: bool = False  # the other assignments are left out

    def size(self, quick: T, full: T) -> T:
        return quick if self.quick else full

    @property
    def runs(self) -> int:
        return self.size(1, 3)

    @cached_property
    def course(self) -> Course:
        return built_in_course(self.scratch)

    @property
    def names(self) -> list[str]:
        """The main assignment, then the others."""
        others = [name for name in self.course.names if name != self.assignment]
        return [self.assignment, *([] if self.alone else self.size(others[:1], others))]

    def edition(self, name: str) -> Edition:
        return read_edition(self.course.assignment(name))

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def release(self, name: str) -> Path:
        out = self.scratch / "releases"
        if not (out / name).exists():
            Command(["rlcourse", "release", name, "--out", out], self.scratch).run()
        return out / name

    def student_folder(self, edition: Edition) -> Path:
        """The release as a student has it, once they have solved it."""
        folder = self.unpack(edition, "student.zip", self.folder())
        write_solution(edition, folder)
        return folder

    def unpack(self, edition: Edition, archive: str, folder: Path) -> Path:
        shutil.unpack_archive(self.release(edition.manifest.assignment) / archive, folder)
        compileall.compile_dir(folder, quiet=2)
        return folder

    def grade(self, edition: Edition, submission: Path) -> Command:
        """`rlcourse grade`, on work that must earn everything."""
        name, folder = edition.manifest.assignment, self.folder()
        return earning_everything(["rlcourse", "grade", name, submission], folder, edition)

    def grade_class(self, edition: Edition, students: Iterable[SyntheticStudent]) -> Command:
        """`rlcourse grade-class`, which must give full marks to exactly the flawless students."""
        folder, students = self.folder(), list(students)
        for number, student in enumerate(students):
            write(folder / "class" / student_id(number) / student.file_name, student.content)
        graded = {each.name for each in edition.manifest.exercises if each.kind != "written"}
        flawless = [graded.isdisjoint(student.flaws) for student in students]

        def check(printed: str) -> bool:
            full = [is_full(score, edition) for score in class_scores(folder)]
            return f"({len(students)} graded, 0 unchanged)" in printed and full == flawless

        words = ["rlcourse", "grade-class", edition.manifest.assignment, "class", "--out", "out"]
        return Command(words, folder, check, remover(folder / "out"))


def student_id(number: int) -> str:
    return f"s{number:05}"


def class_scores(folder: Path) -> list[float]:
    return read_scores(folder / "out" / "grades.csv", "student")


def read_scores(path: Path, order: str) -> list[float]:
    rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    return [float(row["score"]) for row in sorted(rows, key=lambda row: row[order])]


def is_full(score: float, edition: Edition) -> bool:
    most = sum(each.public_points + each.hidden_points for each in edition.manifest.exercises)
    return abs(score - most) < 0.005


def earning_everything(words: Sequence[object], folder: Path, edition: Edition) -> Command:
    """A command that writes full marks to results/results.json, in Gradescope's format."""
    results = folder / "results" / "results.json"
    results.parent.mkdir(exist_ok=True)

    def check(printed: str) -> bool:
        tests = json.loads(results.read_bytes())["tests"]
        return is_full(sum(test.get("score", 0) for test in tests), edition)

    return Command(words, folder, check, lambda: results.unlink(missing_ok=True))


def passed_public_tests(edition: Edition) -> Callable[[str], bool]:
    points = round(sum(each.public_points for each in edition.manifest.exercises), 2)
    return lambda printed: f"Public tests: {points:g} / {points:g} points" in printed


def remover(folder: Path) -> Callable[[], None]:
    return lambda: shutil.rmtree(folder, ignore_errors=True)


def write(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_solution(edition: Edition, folder: Path) -> Path:
    manifest = edition.manifest
    return write(folder / f"{manifest.module}.py", edition.solution.text(manifest.version))


def each_assignment(title: str, note: str, columns: dict[str, dict[str, float]]) -> None:
    """`columns` maps a heading to each assignment's seconds, the main assignment's first."""
    names = list(next(iter(columns.values())))
    rows = [[name, *(seconds[name] for seconds in columns.values())] for name in names]
    ratios = (max(seconds.values()) / seconds[names[0]] for seconds in columns.values())
    last = [f"Slowest against {names[0]}", *(", ".join(at_most(each, SLOWEST)) for each in ratios)]
    table(title, note, ["Assignment", *columns], [*rows, last])
