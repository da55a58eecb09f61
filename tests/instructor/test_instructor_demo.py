import ast
import csv
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.classroom.folder import ClassFolder
from autograder.course.course import built_in_course, open_course
from autograder.course.edition import read_edition
from autograder.demo import term, tour
from autograder.demo.students import synthetic_students
from autograder.report.concerns import Kind

BUILT_IN = built_in_course(Path())


def test_the_demo_ends_at_the_staff_site_and_can_be_run_again(rlcourse, monkeypatch):
    def smaller(home):
        return replace(built_in_course(home), names=[tour.SHOWCASE])

    monkeypatch.setattr(tour, "built_in_course", smaller)
    monkeypatch.setattr(term, "STUDENTS", 8)
    printed = rlcourse("demo")
    assert "20 / 20" in printed
    assert " 0 / 20" in printed
    assert "Your numbers match a solution that" in printed
    assert printed.rstrip().endswith(f"rlcourse serve --course {Path('demo/term').resolve()}")
    course = open_course(Path("demo/term"))
    with ClassFolder(course, course.root / "graded" / term.SETTLED) as settled:
        assert settled.standings() and all(each.is_final for each in settled.standings())
    with ClassFolder(course, course.root / "graded" / term.UNDER_WAY) as under_way:
        assert {Kind.TO_MARK, Kind.UNMATCHED, Kind.MISSING} <= {
            e.kind for e in under_way.concerns()
        }
    assert "synthetic" in Path("demo/graded/report.html").read_text(encoding="utf-8")
    assert [path.name for path in Path().iterdir()] == ["demo"]
    grades = Path("demo/graded/grades.csv").read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(grades.splitlines()))
    assert sorted(row["status"] for row in rows) == ["graded"] * 29 + ["missing"]
    assert sum(float(row["penalty"] or 0) > 0 for row in rows) == 1

    Path("demo/notes.txt").write_text("mine")
    Path("demo/samples/wrong/n_step.py").write_text("mine")
    assert "Kept a file" in rlcourse("demo")
    assert Path("demo/graded/grades.csv").read_text(encoding="utf-8-sig") == grades
    for name in ("notes.txt", "samples/set-aside/1/wrong/n_step.py"):
        assert Path("demo", name).read_text() == "mine"


def test_the_demo_stays_out_of_other_folders(course, rlcourse):
    assert "not a demo's" in rlcourse("demo", "--out", ".", status=1)
    assert not (course / "releases").exists()


def test_the_grader_finds_the_planted_flaws(n_step_grader):
    students = list(synthetic_students(n_step_grader.edition, 20, seed=3))
    assert {student.file_name for student in students} == {"n_step.py", "n_step.ipynb"}
    for student in students:
        marks = n_step_grader.grade({student.file_name: student.content}).marks
        lost = {mark.exercise for mark in marks if mark.score < mark.max_score}
        # A flaw in a helper may hide one in its caller, or break the caller.
        unsure = {"n_step_td"} if "n_step_return" in student.flaws else set()
        assert lost - unsure == student.flaws.keys() - unsure - {"bias_and_variance_by_n"}


@pytest.mark.parametrize("name", BUILT_IN.names)
def test_synthetic_students_all_differ_and_follow_the_seed(name):
    edition = read_edition(BUILT_IN.assignment(name))
    few, many, other = (
        list(synthetic_students(edition, count, seed, notebook_share=0))
        for count, seed in ((4, 1), (12, 1), (4, 2))
    )
    assert few == many[:4] != other
    assert len({ast.dump(ast.parse(student.content)) for student in many}) == 12
