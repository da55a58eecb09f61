"""Policy, marks and reports, from Gradescope exports: no worker may start."""

import json
from datetime import datetime
from xml.etree import ElementTree

import pytest
from filelock import FileLock
from markdown_it import MarkdownIt

from autograder.classroom.decisions import WHOLE_CLASS, Withdraw
from autograder.classroom.folder import ClassFolder
from autograder.classroom.run import Inputs, grade_class
from autograder.course.course import open_course
from autograder.course.deadlines import GradescopeDates, Penalty

LATE = """
[late]
time_zone = "America/Los_Angeles"
percent_per_day = 10
deadlines.04-n-step = "2027-03-04 23:59"
"""
WORKSHEET = "Identifier,Email address,Grade,Maximum Grade\n" + "".join(
    f"Participant {number},{name}@u.edu,,24\n" for number, name in enumerate(["ada", "bo", "cy"])
)


@pytest.fixture(autouse=True)
def no_workers(monkeypatch):
    monkeypatch.delattr("autograder.classroom.grading.local_pool")


def gradebook(room):
    return [row["Grade"] for row in room.rows("gradebook.csv", "Identifier").values()]


def test_on_time_across_zones_then_late_then_extended(room):
    room.settings(LATE)
    export = room.export(
        room.submission("Ada", at="2027-03-05 07:30:00 +00:00"),
        room.submission("Bo", at="2027-03-06 08:30:00 +00:00"),
    )
    room.grade(export)
    columns = ("score", "raw_score", "penalty", "days_late")
    assert [[row[key] for key in columns] for row in room.rows().values()] == [
        ["20", "20", "0", ""],
        ["16", "20", "4", "2"],
    ]
    assert json.loads(room.read("students/bo@u.edu/results.json"))["score"] == 16
    assert "2 days late (due 2027-03-04 23:59 PST)" in room.read("students/bo@u.edu/feedback.html")

    room.settings(
        LATE + 'extensions.04-n-step = {Bo = "2027-03-07 23:59", Zed = "2027-03-07 23:59"}'
    )
    output = room.grade(export)
    assert "bo@u.edu: 16 -> 20" in output
    assert "Extension in doubt: Zed" in output
    room.settings(LATE.replace('time_zone = "America/Los_Angeles"', ""))
    assert "deadlines.04-n-step has no time zone" in room.grade(export, status=1)


def test_a_penalty_under_gradescopes_own_deadline_stands_until_extended(room):
    settings = "[late]\npercent_per_day = 10\n"
    room.settings(settings)
    due = datetime.fromisoformat("2027-03-01 23:59-08:00")
    graded = {"penalty": Penalty(3, 30, due), "dates": GradescopeDates(due, due)}
    export = room.export(room.submission("Ada", **graded))
    room.grade(export)
    assert (room.scores(), room.rows()["ada@u.edu"]["days_late"]) == ({"ada@u.edu": "14"}, "3")
    room.settings(settings + "extensions.04-n-step.Ada = 2027-04-01T00:00:00Z")
    assert "14 -> 20" in room.grade(export)


def test_an_extension_that_was_granted_only_on_gradescope_counts(room):
    room.settings(LATE)
    due, own = (datetime.fromisoformat(f"2027-03-0{day} 23:59-08:00") for day in (4, 7))
    late = "2027-03-06 08:30:00 +00:00"
    extended = room.submission("Ada", at=late, dates=GradescopeDates(due, own))
    room.grade(room.export(extended, room.submission("Bo", at=late)))
    assert room.scores() == {"ada@u.edu": "20", "bo@u.edu": "16"}


def test_a_graded_file_that_earns_nothing_needs_attention(room):
    names = [mark.exercise for mark in room.result().marks]
    broken = room.result(lost=names, notes=["Syntax error in n_step.py, line 3"])
    export = room.export(room.submission("Ada"), room.submission("Bo", result=broken))
    assert "No points at all: bo@u.edu" in room.grade(export)
    assert "Syntax error in n_step.py, line 3" in room.read("report.html")


def test_manual_marks_survive_and_unmarked_work_is_not_uploaded(room):
    room.give_points_for_writing()
    silent = room.result()
    silent.written["bias_and_variance_by_n"] = ""
    export = room.export(
        room.submission("Ada"), room.submission("Bo"), room.submission("Cy", result=silent)
    )
    worksheet = room.write("moodle.csv", WORKSHEET)
    assert "Written answers to mark: ada@u.edu, bo@u.edu" in room.grade(
        export, "--gradebook", worksheet
    )
    assert gradebook(room) == ["", "", "20"]
    page = room.read("written.html")
    assert page.count("It discounts twice.") == 2
    assert "<li>" in page.partition('class="pinned"')[2].partition("</section>")[0]  # the rubric

    marks = room.read("marks.csv").replace("Ada,,,", "Ada,3.5,,Nicely put")
    room.write("out/marks.csv", marks)
    room.grade(export, "--gradebook", worksheet)
    assert gradebook(room) == ["23.5", "", "20"]
    assert room.rows()["ada@u.edu"]["max_score"] == "24"
    assert "Nicely put" in room.read("students/ada@u.edu/feedback.html")
    assert room.read("marks.csv") == marks

    elsewhere = room.write("mine.csv", "student,bias_and_variance_by_n\nBo,1\n")
    room.grade(export, "--marks", elsewhere)
    room.grade(export)
    assert room.scores()["bo@u.edu"] == "21"
    elsewhere.unlink()
    assert "is gone: ../mine.csv" in room.grade(export)
    assert [room.scores()[name] for name in ("ada@u.edu", "bo@u.edu")] == ["23.5", "21"]


def test_a_fault_is_no_ones_zero(room):
    faulty = room.submission("Bo", result=room.result(fault="test_hidden.py does not load"))
    foreign = room.submission("Cy")
    foreign.record[":results"] = {"score": 0, "output": "The autograder timed out"}
    export = room.export(room.submission("Ada"), faulty, foreign)
    output = room.grade(export, "--gradebook", room.write("moodle.csv", WORKSHEET), status=3)
    assert "test_hidden.py does not load" in output
    assert room.scores() == {"ada@u.edu": "20", "bo@u.edu": "", "cy@u.edu": ""}
    assert gradebook(room) == ["24", "", ""]
    assert len(ElementTree.parse(room.out / "junit.xml").findall(".//error")) == 2
    assert "test_hidden.py" not in room.read("students/bo@u.edu/feedback.html")


def test_an_export_with_other_points_or_of_another_assignment_is_not_used(room):
    other = room.result()
    other.assignment = "05-td-lambda"
    assert "as 05-td-lambda" in room.grade(
        room.export(room.submission("A", result=other)), status=1
    )
    export = room.export(room.submission("Ada"))
    room.edit("assignment.toml", "points = 6", "points = 7")
    assert "--regrade" in room.grade(export, status=3)


def test_the_figures_of_a_class(room):
    losses = [[], ["rms_error"], ["rms_error"], ["rms_error", "n_step_td"]]
    export = room.export(
        *(room.submission(f"S{n}", result=room.result(x)) for n, x in enumerate(losses))
    )
    course = open_course(room.course)
    with ClassFolder(course, room.out, "04-n-step") as folder:
        folder.store.change_state(synthetic=True)
        overview = grade_class(folder, Inputs(export)).overview
    assert (overview.mean, overview.median) == (15.75, 17)
    assert overview.histogram == [0, 0, 0, 0, 1, 0, 0, 0, 2, 1]
    assert [rate.full_marks for rate in overview.pass_rates[:3]] == [4, 3, 1]
    assert [(mistake.name, len(who)) for mistake, who in overview.causes] == [
        ("rms_error.twice", 3),
        ("n_step_td.twice", 1),
    ]
    assert "A synthetic class" in room.read("report.html")
    assert len(ElementTree.parse(room.out / "junit.xml").findall(".//failure")) == 4


def test_names_and_output_stay_text(room):
    text = "=1+1 <img src=x> [a](b) `|\x1b[2J\x00\n::error::x ##[error]y"
    nothing = room.result(["rms_error"], text, notes=[text])
    nothing.graded_file = None
    hostile = room.submission("Ada", "Bo", result=nothing)
    hostile.record[":submitters"][0] = {":name": text, ":email": "../../<img src=x>"}
    output = room.grade(room.export(hostile), "--roster", room.write("r.csv", "name\nBo\n"))

    assert "\x1b" not in output and "##[" not in output and "\n::" not in output
    pages = list(room.out.rglob("*.html"))
    assert len(pages) == 4
    for page in pages:
        assert "<img" not in page.read_text(encoding="utf-8")
    assert "&lt;img src=x&gt;" in room.read("report.html")
    summary = MarkdownIt().render(room.read("summary.md"))
    assert "&lt;img" in summary and "<img" not in summary and "<a " not in summary
    assert next(iter(room.rows().values()))["name"].startswith("'=1+1")
    assert len(ElementTree.parse(room.out / "junit.xml").getroot()) == 2


@pytest.mark.parametrize("name", ["grades.csv", "junit.xml", "students/ada@u.edu/feedback.html"])
def test_a_file_that_someone_else_wrote_or_edited_is_kept(room, name):
    export = room.export(room.submission("Ada"))
    for _ in ("before the first run", "after it"):
        mine = room.write(f"out/{name}", "mine")
        assert "was not written by this command" in room.grade(export, status=1)
        assert mine.read_text() == "mine"
        mine.unlink()
        room.grade(export)


def test_withdrawing_a_download_removes_only_our_own_files(room):
    room.grade(room.export(room.submission("Ada")))
    room.grade(room.export(*map(room.submission, ["Bo", "Cy"])))
    room.write("out/students/bo@u.edu/n_step.py", "# my notes")
    with room.open() as folder:
        folder.decide(WHOLE_CLASS, Withdraw(2))
        assert ("cy@u.edu", 20, None) in folder.write().moves
    students = room.out / "students"
    assert sorted(path.name for path in students.iterdir()) == ["ada@u.edu", "bo@u.edu"]
    assert [path.read_text() for path in (students / "bo@u.edu").iterdir()] == ["# my notes"]


def test_an_output_folder_in_use_or_inside_the_download_is_refused(room):
    export = room.export(room.submission("Ada"))
    room.grade(export)
    with FileLock(room.out / ".rlcourse/grading.lock"):
        assert "Another run" in room.grade(export, status=1)
    assert "is inside" in room.grade(room.root, status=1)
