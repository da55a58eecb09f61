"""Later downloads, decisions and marks files, on one store."""

import random
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder.classroom.decisions import Adjust, Comment, Excuse, SetScore, in_force
from autograder.classroom.folder import ClassFolder
from autograder.course.course import open_course
from autograder.course.kit import ROOT
from autograder.errors import InputError
from rlcheck.judging.marks import Diagnosis

ROSTER = "name,email\nAda Quill,ada@u.edu\nBo Marsh,bo@u.edu\nCy Fenn,cy@u.edu\n"


@pytest.fixture
def graded(quick_room):
    room = quick_room
    room.first = room.zip({"ada/n_step.py": room.no_root, "bo/n_step.py": room.no_root}, "all.zip")
    room.grade(room.first, "--roster", room.write("roster.csv", ROSTER))
    return room


def resubmit(room, code, who="ada"):
    return room.grade(room.write(f"again/{who}/n_step.py", code).parents[1])


def test_a_resubmission_changes_one_grade_and_the_old_download_does_not_undo_it(graded):
    before = (graded.out / "students/bo/feedback.html").stat()
    assert "Scores that moved: 1\n  ada: 17 -> 20" in resubmit(graded, graded.right)
    assert "moved" not in graded.grade(graded.first)
    assert graded.scores() == {"ada": "20", "bo": "17", "cy@u.edu": ""}
    assert (graded.out / "students/bo/feedback.html").stat().st_ino == before.st_ino

    files = {f"{name}/n_step.py": graded.no_root for name in ("ada", "bo", "cy")}
    assert "An earlier attempt came again: ada" in graded.grade(graded.zip(files))
    assert graded.scores() == {"ada": "20", "bo": "17", "cy@u.edu": "17"}
    assert "ada: 20 -> 17" in resubmit(graded, graded.no_root)  # put back where it lay


def test_choosing_an_attempt_and_undoing_it(graded):
    assert "earns nothing: ada" in resubmit(graded, "print('my shopping list')")
    assert graded.statuses()["ada"] == "held"
    graded.decide("Ada Quill", "--attempt", 1, "--why", "wrong file", "--by", "Tess")
    assert (graded.scores()["ada"], graded.statuses()["ada"]) == ("17", "graded")
    assert "has no attempt 2" in graded.decide("ada", "--attempt", 2, status=1)
    graded.decide("--undo", 1, "--by", "Uma")
    assert graded.statuses()["ada"] == "held"
    shown = graded.decide("ada")
    assert "attempt 1 counts, by Tess at 20" in shown and "(wrong file). Undone by Uma" in shown


def test_a_set_score_is_not_added_to_by_a_regrade_but_an_adjustment_is_held(room):
    export = room.export(*(room.submission(n, result=room.result(["rms_error"])) for n in "AB"))
    room.grade(export)
    room.decide("a@u.edu", "--score", "rms_error=3")
    room.decide("b@u.edu", "--adjust", 3)
    assert room.scores() == {"a@u.edu": "20", "b@u.edu": "20"}
    assert "before a regrade raised the score" in room.grade(export, "--regrade")
    assert room.scores()["a@u.edu"] == "20"
    assert room.statuses() == {"a@u.edu": "graded", "b@u.edu": "held"}


def test_a_decision_about_older_work_holds_the_newer(graded):
    graded.decide("ada", "--score", "rms_error=1")
    assert "Decided before the attempt that now counts: ada" in resubmit(graded, graded.right)
    graded.decide("ada", "--accept", "newer-attempt")
    assert (graded.scores()["ada"], graded.statuses()["ada"]) == ("18", "graded")
    resubmit(graded, graded.right + "\n# once more")
    assert graded.statuses()["ada"] == "held"


def test_matching_unmatched_work_brings_its_marks_along(graded):
    resubmit(graded, graded.right, who="final_v2")
    graded.decide("final_v2", "--adjust", -1)
    graded.decide("final_v2", "--belongs-to", "Cy Fenn")
    assert graded.scores() == {"ada": "17", "bo": "17", "cy@u.edu": "19"}
    assert set(graded.statuses().values()) == {"graded"}


def test_matching_a_stray_file(quick_room):
    room = quick_room
    download = room.zip({"quillada_1_7_n_step.py": room.right, "from mail.py": room.no_root})
    assert "fit no student: from mail.py" in room.grade(
        download, "--roster", room.write("r", ROSTER)
    )
    room.decide("from mail.py", "--belongs-to", "bo@u.edu", "--belongs-to", "cy@u.edu")
    assert "fit no student" not in room.grade(download)
    assert room.scores() == {"bo@u.edu": "17", "cy@u.edu": "17", "quillada_1": "20"}


def test_every_marks_file_counts_and_a_clash_is_named(graded):
    first = graded.write("a.csv", "student,adjustment\nada,1\ncy@u.edu,0\n")
    second = graded.write("b.csv", "student,rms_error,reason\nada,2,a bad test\n")
    graded.grade(graded.first, "--marks", first, "--marks", second)
    graded.write("out/marks.csv", "student,adjustment\nbo,-1\n")
    graded.grade(graded.first)
    assert graded.scores() == {"ada": "20", "bo": "16", "cy@u.edu": "0"}
    graded.write("out/marks.csv", "student,adjustment\nada,2\n")
    refusal = graded.grade(graded.first, status=1)
    assert "a.csv, line 2 and " in refusal and "marks.csv, line 2 both mark ada" in refusal
    graded.write("a.csv", "student,adjustment\nada,\n")
    graded.grade(graded.first)
    assert graded.scores() == {"ada": "21", "bo": "17", "cy@u.edu": ""}


def test_an_unchanged_cell_reverses_no_later_decision(graded):
    graded.write("out/marks.csv", "student,adjustment\nada,1\nbo,1\n")
    graded.decide("ada", "--adjust", 2)
    graded.decide("--undo", 2)
    assert "marks.csv gives an adjustment of 1, but" in graded.grade(graded.first)
    assert graded.scores() == {"ada": "19", "bo": "17", "cy@u.edu": ""}


def test_gradescopes_override_is_kept_and_shown(quick_room):
    room = quick_room
    changed = room.submission("Ada", result=room.result(["rms_error"]), code=room.no_root)
    changed.record[":score"] = 19.5
    export = room.export(changed)
    for options in ([], ["--regrade"]):
        assert "Overridden on Gradescope: ada@u.edu (19.5, where the tests give 17)" in room.grade(
            export, *options
        )
        row = room.rows()["ada@u.edu"]
        assert (row["score"], row["status"], row["overridden"]) == ("19.5", "graded", "score")


def test_an_export_that_goes_back_to_an_earlier_attempt_is_reported(room):
    first = room.submission("Ada", result=room.result(["rms_error"]))
    room.grade(room.export(first))
    room.grade(room.export(room.submission("Ada", at="2027-03-04 10:00:00 -08:00")))
    assert "came again" not in room.grade(room.export(first))  # the very same export
    assert "came again: ada@u.edu" in room.grade(room.export(first, room.submission("Bo")))
    assert room.scores()["ada@u.edu"] == "20"
    room.decide("Ada", "--attempt", 1, "--remark", "rms_error=Mind the root.")
    assert room.scores()["ada@u.edu"] == "17"
    assert "Mind the root." in room.read("students/ada@u.edu/feedback.html")


def test_a_grade_that_the_grader_doubts_is_held(room):
    room.grade(room.export(room.submission("Ada", result=room.result(held="Two files differ."))))
    assert room.statuses() == {"ada@u.edu": "held"}
    room.decide("--accept", "grader-unsure")
    assert room.statuses() == {"ada@u.edu": "graded"}


def test_writers_at_once_lose_nothing_and_every_reader_agrees(graded):
    def work(folder, seed):
        rng = random.Random(seed)
        for _ in range(40):
            points = rng.randrange(4)
            changes = [SetScore("rms_error", points), Adjust(points), Excuse(points > 2)]
            made = folder.decide(rng.choice(["ada", "bo", "cy@u.edu"]), rng.choice(changes))
            if rng.random() < 0.3:
                folder.undo(made.id)
            folder.standings()

    with graded.open() as first, graded.open() as second, ThreadPoolExecutor(4) as threads:
        list(threads.map(work, [first, first, second, second], range(4)))
        with graded.open() as fresh:
            assert len(fresh.decisions()) == 160
            assert first.standings() == second.standings() == fresh.standings()


def test_decisions_made_as_one_fail_as_one(graded):
    with graded.open() as folder:
        with pytest.raises(InputError, match="worth 3"), folder.store.transaction():
            folder.decide("ada", Comment("Good"))
            folder.decide("ada", SetScore("rms_error", 4))
        assert (folder.standing("ada").comment, folder.decisions()) == ("", [])


def test_the_class_is_grouped_by_diagnosis_and_by_wrong_choice(room):
    def submission(name, letter):
        result = room.result(["rms_error", "which_n_wins"])
        code, question = (mark for mark in result.marks if mark.status == "failed")
        code.mistake = question.mistake = None
        code.diagnosis, question.choice = Diagnosis("formula", "Twice the error."), letter
        return room.submission(name, result=result)

    room.grade(room.export(*map(submission, "abc", "AAD")))
    with room.open() as folder:
        overview = folder.overview()
    a, b, c = (f"{name}@u.edu" for name in "abc")
    assert overview.wrong_choices == {"which_n_wins": {"A": [a, b], "D": [c]}}
    assert overview.causes == [(("rms_error", "formula", "Twice the error."), [a, b, c])]


@pytest.fixture
def format_1(room, monkeypatch):
    monkeypatch.delenv("RLCOURSE_SEED")
    zipfile.ZipFile(ROOT / "tests/data/format-1.zip").extractall(room.root / "old")
    room.course = room.root / "old/course"
    room.out = room.course / "graded/04"
    return room


def test_a_folder_of_format_1_opens_whole(format_1):
    room, before = format_1, format_1.rows()
    code = room.read("students/marshbo_1002/n_step.py")
    with ClassFolder(open_course(room.course), room.out) as folder:
        assert folder.write().moves == []
        marks = [str(each.change) for each in in_force(folder.decisions("marshbo_1002")).values()]
    assert marks[:2] == ["2 for bias_and_variance_by_n", "an adjustment of -10%"]
    after = room.rows()
    assert {name: {key: after[name][key] for key in row} for name, row in before.items()} == before
    assert after.keys() == before.keys()
    assert room.read("students/marshbo_1002/n_step.py") == code
    assert "One day late." in room.read("students/marshbo_1002/feedback.html")
    uploaded = room.rows("gradebook.csv", "ID")
    grades = [uploaded[each]["n-step TD prediction (555)"] for each in ("1001", "1002", "1004")]
    assert grades == ["23.5", "17.1", "12"]


def test_a_course_of_format_1_grades_a_resubmission_and_then_its_old_download(format_1):
    room, before = format_1, format_1.scores()
    mended = (room.course / "downloads/quillada_1001_700001_n_step.py").read_text()
    room.grade(room.zip({"nunezjose_1003_700009_n_step.py": mended}), "--jobs", 1)
    assert room.scores() == before | {"nunezjose_1003": "20"}
    output = room.grade(room.course / "downloads", "--jobs", 1)
    assert room.scores() == before | {"nunezjose_1003": "20"}
    assert "release 0.1.0" not in output and "held" not in room.statuses().values()
