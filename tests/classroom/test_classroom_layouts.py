"""Each kind of download, to the gradebook."""

import json
import shutil

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),HW 4: n-step TD prediction (2),Final Score
    Points Possible,,,,,5.00,100.00,(read only)
"Doe, Jane",11,007,jdoe,A,4.00,,80
"Li, Al",12,008,ali,A,3.00,,60
"Ng, Zoë",13,009,zng,A,2.00,55.00,40
"Ray, Bo",14,010,bray,A,1.00,EX,20
"""
MOODLE = """\
\ufeffIdentifier,Full name,Email address,Group,Grade,Maximum Grade,Grade can be changed,\
Last modified (grade),Feedback comments
Participant 1,Jane Doe,jane@u.edu,Owls,,20.00,Yes,-,
Participant 2,Al Li,al@u.edu,Owls,,20.00,Yes,-,
Participant 3,Zoë Ng,zoe@u.edu,Bats,,20.00,Yes,-,
Participant 4,Bo Ray,bo@u.edu,Cats,,20.00,Yes,-,
"""


def test_a_folder_with_a_roster_and_work_that_misbehaves(room):
    cells = [{"cell_type": "code", "source": room.right, "metadata": {}}]
    room.write("class/jdoe/n_step.ipynb", json.dumps({"nbformat": 4, "cells": cells}))
    room.write("class/007.py", room.no_root)
    room.write("class/quits.py", room.right + "\ndef rms_error(*a, **k):\n  import os; os._exit(0)")
    room.write("class/broken.zip", b"PK not a zip")
    room.write("class/notes.txt", "")
    roster = "Name,Email,SID\nJane Doe,jdoe@u.edu,006\nAl Li,al@u.edu,007\nZoë Ng,zoe@u.edu,008\n"
    output = room.grade(room.root / "class", "--roster", room.write("roster.csv", roster))

    expected = {"jdoe": "20", "007": "17", "quits": "17", "broken": "0", "zoe@u.edu": ""}
    assert room.scores() == expected
    row = room.rows()["007"]
    assert [row[key] for key in ("name", "sid", "max_score", "rms_error")] == [
        "Al Li",
        "007",
        "20",
        "0",
    ]
    for line in (
        "Nothing handed in: zoe@u.edu",
        "Nothing could be graded: broken",
        "Work that matches no one on the roster: broken, quits",
        "Files that fit no student: notes.txt",
    ):
        assert line in output
    assert room.right.strip() in room.read("students/jdoe/n_step.py")
    assert json.loads(room.read("students/007/results.json"))["score"] == 17
    assert "rms_error.no-root" in room.read("report.html")
    assert "squared error" in room.read("students/007/feedback.html")


def test_canvas(quick_room):
    room = quick_room
    room.settings("[late]\npercent_per_day = 10\ndeadlines.04-n-step = 2020-01-01T00:00:00Z")
    download = room.zip(
        {
            "doejane_11_901_n_step-1.py": room.right,
            "lial_LATE_12_902_n_step.py": room.no_root,
            "raybo_14_903_n_step.py": room.right,
        }
    )
    output = room.grade(download, "--gradebook", room.write("canvas.csv", CANVAS))
    assert room.read("gradebook.csv").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW 4: n-step TD prediction (2)",
        "    Points Possible,,,,,100.00",
        '"Doe, Jane",11,007,jdoe,A,100',
    ]
    assert [row["status"] for row in room.rows().values()] == [
        "graded",
        "held",
        "excused",
        "missing",
    ]
    assert "Lateness is in doubt: lial_12 (it is marked late, with no time)" in output
    assert "from a maximum of 20 to 100" in output


def test_moodle_groups_are_not_mistaken_for_participants_with_the_same_number(quick_room):
    room = quick_room
    download = room.zip(
        {
            "Owls_4_assignsubmission_file/n_step.py": room.no_root,
            "Bats_1_assignsubmission_file/n_step.py": room.right,
        }
    )
    marks = room.write("marks.csv", "student,adjustment,comment\nZoë Ng,2,1 < 2\nal@u.edu,-1,\n")
    room.grade(download, "--gradebook", room.write("moodle.csv", MOODLE), "--marks", marks)
    rows = room.rows("gradebook.csv", "Identifier").values()
    assert [(row["Grade"], row["Feedback comments"]) for row in rows] == [
        ("17", ""),
        ("16", ""),
        ("20", "<p>1 &lt; 2</p>"),
        ("", ""),
    ]
    assert {row["Last modified (grade)"] for row in rows} == {"-"}


def test_a_moodle_group_that_nothing_lists_is_nobodys_work(quick_room):
    room = quick_room
    download = room.zip({"Team Alpha_2_assignsubmission_file/n_step.py": room.right})
    output = room.grade(download, "--gradebook", room.write("moodle.csv", MOODLE))
    assert "Work that matches no one on the roster: Team Alpha_2" in output
    assert {row["Grade"] for row in room.rows("gradebook.csv", "Identifier").values()} == {""}


def test_moodles_late_status_is_reported_with_any_extension(quick_room):
    room = quick_room
    room.settings('late.extensions.04-n-step."al@u.edu" = 2030-01-01T00:00:00Z')
    sheet = MOODLE.replace("Group", "Status").replace("Owls", "Submitted - 1 day late")
    folders = [f"{who}_assignsubmission_file" for who in ("Jane Doe_1", "Al Li_2", "Bo Ray_4")]
    download = room.zip({f"{folder}/n_step.py": room.right for folder in folders})
    output = room.grade(download, "--gradebook", room.write("moodle.csv", sheet))
    assert "Marked late: Al Li_2, Jane Doe_1" in output
    late = "[late]\npercent_per_day = 10\ndeadlines.04-n-step = 2029-01-01T00:00:00Z\n"
    room.settings(late + 'extensions.04-n-step."al@u.edu" = 2030-01-01T00:00:00Z')
    assert "Lateness is in doubt: Al Li_2, Jane Doe_1" in room.grade(download)
    assert "has an extension until 2030-01-01" in room.read("report.html")


def test_what_canvas_staff_should_know_is_reported_on_a_rerun_without_options(quick_room):
    room = quick_room
    download = room.zip({"owls_11_901_n_step.py": room.right, "ngzoë_13_902_n_step.py": room.right})
    sheet = CANVAS + '"Student, Test",99,,abc123,A,,,\n'
    room.grade(download, "--gradebook", room.write("canvas.csv", sheet))
    room.write("out/marks.csv", "student,adjustment\nzng,-12.875 %\n")
    output = room.grade(download)
    assert "May be a group's work: jdoe (counted for Doe, Jane alone" in output
    assert "Replaces a grade in the gradebook: ngzoë_13 (55.00 becomes 87.13)" in output
    assert "Nothing handed in: ali\n" in output
    assert room.rows()["ngzoë_13"]["adjustment"] == "-2.575"
    (room.root / "canvas.csv").unlink()
    assert "is gone: ../canvas.csv" in room.grade(download)
    assert room.rows("gradebook.csv", "ID")["13"]["HW 4: n-step TD prediction (2)"] == "87.13"


def test_marks_that_arrive_with_a_later_download_are_about_the_earlier_work(room):
    room.give_points_for_writing()

    def export(al, bo):
        work = {"Al Li": al, "Bo Ng": bo}.items()
        return room.export(
            *(room.submission(name, result=room.result(text=t), code=t) for name, t in work)
        )

    room.grade(export("First.", "Same."))
    marks = "student,bias_and_variance_by_n\nal@u.edu,{}\nbo@u.edu,2\n"
    room.write("out/marks.csv", marks.format(1))
    again = export("Much better.", " Same. ")
    assert "Answer changed since it was marked: al@u.edu (" in room.grade(again)
    assert room.statuses() == {"al@u.edu": "held", "bo@u.edu": "graded"}
    room.write("out/marks.csv", marks.format(4))
    room.grade(again)
    assert room.statuses()["al@u.edu"] == "graded"
    assert room.scores() == {"al@u.edu": "24", "bo@u.edu": "22"}


def test_a_stray_file_in_two_downloads_is_listed_once(quick_room):
    files = {"doejane_11_901_n_step.py": quick_room.right, "notes.txt": "Buy chalk."}
    quick_room.grade(quick_room.zip(files, "first.zip"))
    output = quick_room.grade(quick_room.zip(files, "second.zip"))
    assert "Files that fit no student: notes.txt\n" in output
    assert "(--belongs-to STUDENT, --accept stray-file)" in quick_room.decide()


def test_a_rewritten_answer_is_reported_until_it_is_marked_again(room):
    room.give_points_for_writing()

    def is_reported(answer, mark):
        room.write("out/marks.csv", f"student,bias_and_variance_by_n\nal@u.edu,{mark}\n")
        export = room.export(room.submission("Al Li", result=room.result(text=answer), code=answer))
        return "Answer changed since it was marked: al@u.edu" in room.grade(export)

    runs = [("First.", 1), (" First. ", 1), ("Better.", 1), ("Better.", 1), ("Better.", 3)]
    assert [is_reported(*run) for run in runs] == [False, False, True, True, False]


def test_a_copy_of_the_folders_reads_its_own_marks(room, tmp_path_factory):
    export = room.export(room.submission("Al Li"))
    room.grade(export, "--marks", room.write("mine.csv", "student,adjustment\nal@u.edu,-1\n"))
    copy = shutil.copytree(room.root, tmp_path_factory.mktemp("copy") / "copy")
    room.root, room.out = copy, copy / "out"
    room.write("mine.csv", "student,adjustment\nal@u.edu,-2\n")
    assert "al@u.edu: 19 -> 18" in room.grade(export)


def test_points_that_staff_may_wish_to_give_back_are_reported(quick_room):
    room = quick_room
    room.give_points_for_writing()
    room.write("class/al/n_step.py", room.no_root + "\ndef bias_and_variance_by_n(): print('So')")
    output = room.grade(room.root / "class")
    assert "No written answer found, so it earns 0: al" in output


def test_an_extension_that_fits_two_students_stops_the_run(quick_room):
    room = quick_room
    room.settings('late.extensions.04-n-step."Al Li" = 2030-01-01T00:00:00Z')
    download = room.zip({"lial_12_901_n_step.py": room.right})
    gradebook = room.write("canvas.csv", CANVAS.replace("Ray, Bo", "Li, Al"))
    assert "could be bray or lial_12" in room.grade(download, "--gradebook", gradebook, status=1)


def test_blackboard(quick_room):
    room = quick_room
    download = room.zip(
        {
            "HW4_jdoe_attempt_2027-03-01-10-00-00_n_step.py": room.no_root,
            "HW4_jdoe_attempt_2027-03-02-10-00-00_n_step.py": room.right,
            "HW4_ali_attempt_2027-03-01-10-00-00_n_step.py": room.no_root,
        }
    )
    roster = room.write("roster.csv", "Last Name,First Name,Username\nDoe,Jane,jdoe\nLi,Al,ali\n")
    room.grade(download, "--roster", roster, "--jobs", 1)
    assert {row["name"]: row["score"] for row in room.rows().values()} == {
        "Jane Doe": "20",
        "Al Li": "17",
    }


def test_gradescope_is_read_until_it_is_regraded(room):
    export = room.export(room.submission("Jane Doe", "Al Li", code=room.no_root))
    room.grade(export)
    assert room.scores() == {"al@u.edu": "20", "jane@u.edu": "20"}
    assert room.read("students/al@u.edu/n_step.py") == room.no_root
    assert "jane@u.edu: 20 -> 17" in room.grade(export, "--regrade", "--jobs", 1)
    assert "0 graded, 1 unchanged" in room.grade(export)
    assert room.scores() == {"al@u.edu": "17", "jane@u.edu": "17"}


def test_an_unclear_gradebook_is_refused_before_any_grading(room):
    export = room.export(room.submission("Jane Doe"))
    gradebook = room.write("canvas.csv", CANVAS.replace("HW 4: n-step TD prediction", "HW 4"))
    assert '"Quiz (1)", "HW 4 (2)"' in room.grade(export, "--gradebook", gradebook, status=1)
    assert not (room.out / "students").exists()
    room.grade(export, "--gradebook", gradebook, "--column", "hw 4")
    assert room.rows("gradebook.csv", "ID")["11"]["HW 4 (2)"] == "100"


def test_canvas_gets_its_leading_columns_in_its_own_order(room):
    sheet = "Section,n-step TD prediction (2),ID,SIS User ID,Student\nA,,11.0,007,Jane\xa0Doe\n"
    room.grade(room.export(room.submission("Jane Doe")), "--gradebook", room.write("c.csv", sheet))
    assert (
        room.read("gradebook.csv")
        == "Student,ID,Section,n-step TD prediction (2)\nJane\xa0Doe,11.0,A,20\n"
    )


def test_one_students_files_are_not_taken_for_a_class(room):
    assert "nothing says whose" in room.grade(room.zip({"n_step.py": room.right}), status=1)


def test_a_lone_blackboard_receipt_says_where_the_user_name_begins(quick_room):
    room, stem = quick_room, "HW_4_al_b_attempt_2027-03-01-10-00-00"
    room.grade(room.zip({f"{stem}.txt": "Name: Al B (al_b)", f"{stem}_n_step.py": room.right}))
    assert room.scores() == {"al_b": "20"}


def test_two_submissions_by_one_student_reach_no_gradebook(room):
    first, second = room.submission("Jane Doe"), room.submission("Jane Doe", "Al Li")
    output = room.grade(room.export(first, second), "--gradebook", room.write("m.csv", MOODLE))
    assert "More than one submission: jane@u.edu" in output
    assert [row["Grade"] for row in room.rows("gradebook.csv", "Identifier").values()][:2] == [
        "",
        "20",
    ]
