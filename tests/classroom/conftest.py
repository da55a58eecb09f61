"""A course with one assignment, and synthetic students' work on it."""

import csv
import shutil
import zipfile
from concurrent.futures import Future
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from click.testing import CliRunner

from autograder.classroom.folder import ClassFolder
from autograder.classroom.pool import Pool
from autograder.cli import main
from autograder.course.course import open_course
from autograder.course.kit import CONTENT
from autograder.grade.result import Result
from autograder.report.results_json import to_gradescope
from rlcheck.judging.marks import Mark

NAME = "04-n-step"
SOLUTION = (CONTENT / "solutions" / NAME / "n_step.py").read_text(encoding="utf-8")


class Classroom:
    """The assignment is worth 20 points: n_step_return 6, n_step_td 8, rms_error 3, 3 questions."""

    right = SOLUTION
    no_root = SOLUTION.replace(" ** 0.5", "")  # loses rms_error

    def __init__(self, root):
        self.root, self.course, self.out = root, root / "course", root / "out"
        for part in ("assignments", "solutions"):
            shutil.copytree(CONTENT / part / NAME, self.course / part / NAME)
        self.settings("")

    def settings(self, text):
        (self.course / "course.toml").write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        path = self.course / "assignments" / NAME / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    def give_points_for_writing(self):
        self.edit("assignment.toml", 'kind = "written"', 'kind = "written"\npoints = 4')

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def zip(self, files, name="download.zip"):
        with zipfile.ZipFile(self.root / name, "w") as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        return self.root / name

    def arguments(self, path, *options):
        fixed = ["grade-class", NAME, path, "--out", self.out, "--course", self.course]
        return [str(each) for each in (*fixed, *options)]

    def grade(self, path, *options, status=0):
        done = CliRunner().invoke(main, self.arguments(path, *options), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    def decide(self, *arguments, status=0):
        words = map(str, ["decide", self.out, *arguments, "--course", self.course])
        done = CliRunner().invoke(main, list(words), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    def statuses(self):
        return {student: row["status"] for student, row in self.rows().items()}

    def open(self):
        return ClassFolder(open_course(self.course), self.out, NAME)

    def rows(self, name="grades.csv", key="student"):
        with (self.out / name).open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        assert len({row[key] for row in rows}) == len(rows)
        return {row[key]: row for row in rows}

    def scores(self):
        return {student: row["score"] for student, row in self.rows().items()}

    def read(self, name):
        return (self.out / name).read_text(encoding="utf-8")

    def result(self, lost=(), text="It discounts twice.", **fields):
        """As if graded, with no points for the exercises in `lost`."""
        marks = []
        for each in open_course(self.course).assignment(NAME).exercises:
            if each.name in lost:
                why = (text, f"{each.name}.twice", "discounts twice")
                marks.append(Mark(each.name, True, 0, each.points, "failed", [(text, False)], *why))
            elif each.kind != "written":
                marks.append(Mark(each.name, True, each.points, each.points, "passed"))
        return Result(
            NAME, "1", "n_step.py", marks, written={"bias_and_variance_by_n": text}, **fields
        )

    def submission(self, *names, result=None, at="2027-03-04 09:00:00 -08:00", **extra):
        people = [{":name": name, ":email": f"{name.split()[0].lower()}@u.edu"} for name in names]
        results = to_gradescope(result or self.result(), extra.get("penalty"), extra.get("dates"))
        record = {":submitters": people, ":created_at": at, ":results": results}
        return SimpleNamespace(record=record, code=extra.get("code", self.right))

    def export(self, *submissions):
        named = {f"submission_{number}": each for number, each in enumerate(submissions)}
        files = {f"export/{name}/n_step.py": each.code for name, each in named.items()}
        records = {name: each.record for name, each in named.items()}
        return self.zip(files | {"export/submission_metadata.yml": yaml.safe_dump(records)})


@pytest.fixture
def quick_room(room, n_step_grader, monkeypatch):
    """Grades in this process, with one warm grader, for tests that change no tests."""

    def submit(task):
        future = Future()
        grade = n_step_grader.unreadable if isinstance(task, str) else n_step_grader.grade
        future.set_result(grade(task))
        return future

    pool = nullcontext(Pool(submit, 1))
    monkeypatch.setattr("autograder.classroom.grading.local_pool", lambda *arguments: pool)
    return room


@pytest.fixture
def room(tmp_path: Path, monkeypatch):
    monkeypatch.setenv("RLCOURSE_SEED", "a seed for tests")
    return Classroom(tmp_path)
