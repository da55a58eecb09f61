"""Times and drafts from each LMS. A row in doubt stays out of the upload until it is settled."""

import zipfile
from datetime import datetime

import pytest

from autograder.intake.times import read_time

LATE = """
[late]
time_zone = "America/Los_Angeles"
percent_per_day = 10
deadlines.04-n-step = "2027-03-04 23:59:59"
"""
HEADER = (
    "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (submission),"
    "Last modified (grade),Feedback comments\n"
)
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,n-step TD prediction (5),Quiz (6)
    Points Possible,,,,,20.00,10.00
"Quill, Ada",1001,S1,aquill,A,,7.50
"Marsh, Bo",1002,S2,bmarsh,A,,7.50
"""
SUBMITTED = "Submitted for grading"
THURSDAY, SUNDAY = "Thursday, 4 March 2027, 9:10 PM", "Sunday, 7 March 2027, 9:15 AM"


@pytest.fixture
def room(room):
    room.settings(LATE)
    return room


def worksheet(room, *rows):
    lines = (
        f'Participant {number},{name},"{status}",{"".join(group)},,20.00,"{time}",-,\n'
        for number, (name, status, time, *group) in enumerate(rows, 101)
    )
    return "--gradebook", room.write("w.csv", HEADER + "".join(lines))


def moodle(room, code=None, who="Bo Marsh_101"):
    return room.zip({f"{who}_assignsubmission_file/n_step.py": code or room.right})


def uploaded(room):
    return [row["Grade"] for row in room.rows("gradebook.csv", "Identifier").values()]


@pytest.mark.parametrize(
    ("status", "time", "grade"),
    [
        (SUBMITTED, THURSDAY, "20"),
        (f"{SUBMITTED} - 2 days 9 hours late", SUNDAY, "14"),
        (f"{SUBMITTED} - 2 days 9 hours late", "Sunday, March 7, 2027, 09:15", "14"),
        (f"{SUBMITTED} - 1 day late", "Saturday, 6 March 2027, 12:20 AM", "16"),
        (f"{SUBMITTED} - 30 secs late", "Friday, 5 March 2027, 12:00 AM", "18"),
        (f"{SUBMITTED} - Extension granted until: Monday, 8 March 2027, 5:00 PM", SUNDAY, "20"),
        (SUBMITTED, SUNDAY, ""),  # Moodle knows of a later deadline
        (f"{SUBMITTED} - 3 hours late", THURSDAY, ""),  # downloaded in another time zone
        (f"{SUBMITTED} - 2 days 9 hours late", "07/03/27 09:15", ""),
        ("Draft (not submitted)", THURSDAY, ""),
    ],
)
def test_moodles_time_counts_where_its_status_agrees(quick_room, status, time, grade):
    room = quick_room
    output = room.grade(moodle(room), *worksheet(room, ("Bo Marsh", status, time)))
    assert uploaded(room) == [grade]
    assert ("Held back" in output) == (not grade)
    assert (room.out / "moodle-feedback.zip").exists() == bool(grade)


def test_a_draft_counts_once_it_is_accepted(quick_room):
    room = quick_room
    sheet = worksheet(room, ("Bo Marsh", "Draft (not submitted)", THURSDAY))
    assert "--accept draft" in room.grade(moodle(room), *sheet)
    room.decide("Bo Marsh", "--accept", "draft")
    assert uploaded(room) == ["20"]


def test_a_worksheet_and_a_download_from_different_days_settle_nothing(quick_room):
    room, late = quick_room, ("Bo Marsh", f"{SUBMITTED} - 2 days 9 hours late", SUNDAY)
    room.grade(moodle(room, room.no_root), *worksheet(room, ("Bo Marsh", SUBMITTED, THURSDAY)))
    assert "time of handing in is not known" in room.grade(moodle(room))
    assert uploaded(room) == [""]
    room.grade(moodle(room), *worksheet(room, late))
    assert uploaded(room) == ["14"]
    later = ("Bo Marsh", f"{SUBMITTED} - 3 days 9 hours late", "Monday, 8 March 2027, 9:15 AM")
    assert "Moodle has newer work" in room.grade(moodle(room), *worksheet(room, later))
    room.grade(moodle(room, room.right + "\n# again"))
    assert uploaded(room) == ["12"]


def test_an_adjustment_for_lateness_is_not_charged_on_top_of_the_penalty(quick_room):
    room = quick_room
    room.write("out/marks.csv", "student,adjustment\nBo Marsh,-30%\n")
    sheet = worksheet(room, ("Bo Marsh", f"{SUBMITTED} - 2 days 9 hours late", SUNDAY))
    assert "May be counted twice" in room.grade(moodle(room), *sheet)
    assert uploaded(room) == [""]
    room.write("out/marks.csv", "student,adjustment\nBo Marsh,\n")
    room.grade(moodle(room))
    assert uploaded(room) == ["14"]


@pytest.mark.parametrize(("ours", "other"), [("Team 1.1", "Team 11"), ("A-B", "AB"), ("É", "E")])
def test_a_moodle_group_and_its_feedback_go_to_its_own_members(quick_room, ours, other):
    room = quick_room
    rows = [(name, SUBMITTED, THURSDAY, ours) for name in ("Ada Quill", "Cy Fenn")]
    sheet = worksheet(room, *rows, ("Bo Marsh", "No submission", "-", other))
    room.grade(moodle(room, who=f"{ours}_103"), *sheet)
    assert uploaded(room) == ["20", "20", ""]
    with zipfile.ZipFile(room.out / "moodle-feedback.zip") as feedback:
        [name] = feedback.namelist()
        assert name == f"{ours}_103_assignsubmission_file_/feedback.html"
        assert b"Ada" not in feedback.read(name)
    room.decide("Cy Fenn", "--comment", "For Cy alone")
    assert not (room.out / "moodle-feedback.zip").exists()


def test_moodle_gets_text_as_it_was_typed(quick_room):
    room = quick_room
    sheet = worksheet(room, ("Bo Marsh", SUBMITTED, THURSDAY), ("-Cy", "No submission", "-"))
    theirs = sheet[1].read_text().rstrip() + "<p>Hand in by &lt;= Friday</p>"
    room.write("w.csv", theirs)
    room.write("out/marks.csv", "student,comment\nBo Marsh,\"'tis t <= T; -1, s' = next\"\n")
    room.grade(moodle(room), *sheet)
    _, bo, cy = room.read("gradebook.csv").splitlines()
    assert bo.endswith("\"<p>'tis t &lt;= T; -1, s' = next</p>\"")
    assert cy == theirs.splitlines()[-1].replace('"', "")
    with zipfile.ZipFile(room.out / "moodle-feedback.zip") as feedback:
        page = feedback.read("Bo Marsh_101_assignsubmission_file_/feedback.html")
    assert page.decode() == room.read("students/Bo Marsh_101/feedback.html")


@pytest.mark.parametrize(
    ("stated", "score", "status"),
    [
        ("Sunday, March 7, 2027 9:15:00 AM PST", "14", "graded"),
        ("5 March 2027 07:30:00 o'clock GMT", "20", "graded"),
        ("Friday, March 5, 2027 3:30:00 AM EST", "18", "graded"),
        ("Friday, March 5, 2027 3:30:00 AM CST", "20", "held"),  # Chicago, or China
        ("", "14", "graded"),  # by the file's name
    ],
)
def test_blackboards_receipt(quick_room, stated, score, status):
    room, stem = quick_room, "HW4_bo_attempt_2027-03-07-09-15-00"
    receipt = f"Name: Bo\nDate Submitted: {stated}\nComments:\nDate Submitted: 1 March 2027 1:00"
    room.grade(room.zip({f"{stem}.txt": receipt, f"{stem}_n_step.py": room.right}))
    assert (room.scores(), room.statuses()) == ({"bo": score}, {"bo": status})


def test_d2l_counts_the_later_attempt(quick_room):
    room = quick_room
    files = {
        "40211-88310 - Ada Quill - Mar 4, 2027 1132 PM/n_step.py": room.right,
        "40211-88310 - Ada Quill - Mar 4, 2027 910 AM/n_step.py": room.no_root,
        "40212-88310 - Bo Marsh-Li - Mar 5, 2027 1201 AM - n_step.py": room.right,
        "index.html": "",
    }
    roster = "OrgDefinedId,Username,Last Name,First Name\n#S1,#aq,Quill,Ada\n#S2,#bm,Marsh-Li,Bo\n"
    output = room.grade(room.zip(files), "--roster", room.write("r.csv", roster))
    assert [(row["sid"], row["score"]) for row in room.rows().values()] == [
        ("S1", "20"),
        ("S2", "18"),
    ]
    assert "index.html" not in output


@pytest.mark.parametrize(
    ("decision", "grade"),
    [
        (["--days-late", 0], "20"),
        (["--days-late", 2], "16"),
        (["--submitted-at", "2027-03-05 00:10"], "18"),
        (["--adjust", "-5%"], "19"),
        (["--excuse"], "EX"),
    ],
)
def test_canvas_late_flag_holds_a_row_until_staff_decide(quick_room, decision, grade):
    room = quick_room
    download = room.zip({"marshbo_LATE_1002_7_n_step.py": room.right})
    assert "To upload:  nothing yet" in room.grade(
        download, "--gradebook", room.write("w.csv", CANVAS)
    )
    assert "Marsh" not in room.read("gradebook.csv")
    room.decide("bmarsh", *decision)
    assert room.read("gradebook.csv").endswith(f'"Marsh, Bo",1002,S2,bmarsh,A,{grade}\n')


def test_lateness_that_the_lms_charges_is_not_charged_here(quick_room):
    room = quick_room
    room.settings(LATE + "charged_by_lms = true")
    room.grade(room.zip({"marshbo_LATE_1002_7_n_step.py": room.right}))
    room.decide("marshbo_1002", "--days-late", 2)
    assert (room.scores(), room.statuses()) == ({"marshbo_1002": "20"}, {"marshbo_1002": "graded"})


def test_the_newer_of_two_canvas_files_counts(quick_room):
    room = quick_room
    older, newer = "quillada_LATE_1001_900_n_step.py", "quillada_1001_1000_n_step-1.py"
    room.grade(room.zip({older: room.no_root, newer: room.right}))
    assert [(row["score"], row["status"]) for row in room.rows().values()] == [("20", "graded")]


def test_canvas_own_list_of_groups(quick_room):
    room = quick_room
    groups = "name,canvas_user_id,user_id,login_id,group_name\n"
    groups += "Ada Quill,1001,S1,aquill,Team 1.1\nBo Marsh,1002,S2,bmarsh,Team 1.1\n"
    groups += "Cy Fenn,1003,S3,cfenn,Team 11\n"
    lists = "--roster", room.write("r.csv", groups), "--gradebook", room.write("w.csv", CANVAS)
    room.grade(room.zip({"team11_1001_7_n_step.py": room.right}), *lists)
    assert room.scores() == {"aquill": "20", "bmarsh": "20", "cfenn": ""}


def test_marks_on_anonymous_work_follow_it_when_the_names_come(quick_room):
    room, gradebook = quick_room, ("--gradebook", quick_room.write("w.csv", CANVAS))
    output = room.grade(room.zip({"anon_a1B2c_7_n_step.py": room.right}), *gradebook)
    assert "anonymous grading is on. Turn it off" in output
    assert not (room.out / "gradebook.csv").exists()
    room.decide("anon_a1B2c", "--score", "rms_error=1")
    room.grade(room.zip({"quillada_1001_7_n_step.py": room.right}))
    assert room.scores() == {"aquill": "18", "bmarsh": ""}
    assert room.statuses()["aquill"] == "graded"


@pytest.mark.parametrize(
    "text", ["04/03/2027 21:10", "Donnerstag, 4. März 2027, 21:10", "-", "9:10 PM"]
)
def test_an_unclear_time_is_not_guessed(text):
    assert read_time(text) == (None, "")


def test_a_time_as_excel_saves_it():
    assert read_time("2027-03-04 21:10:00") == (datetime(2027, 3, 4, 21, 10), "")
