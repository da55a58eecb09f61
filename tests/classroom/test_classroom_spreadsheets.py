import csv
import io
import re

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom.decisions import Adjust, Comment, SetScore
from autograder.classroom.enrolment import Enrolment
from autograder.classroom.facts import Facts
from autograder.classroom.marks import read_marks
from autograder.classroom.records import State
from autograder.course.deadlines import LatePolicy
from autograder.errors import InputError
from autograder.intake.people import Person
from autograder.intake.roster import Member, Roster, read_roster
from autograder.intake.spreadsheets import csv_lines
from autograder.report.standing import Scheme, StudentRecord

SCHEME = Scheme("", "hw", "Homework", "hw", {"code": 16}, {"why": 4})
ROSTER = "name,email,student id\nZoë Ng,zoe@u.edu,00123\nBo van Dyke,bo@u.edu,00456\n"
MARKS = "student,why,adjustment,comment\nzoe@u.edu,3.5,-1,Good\n00456,0,,\n"
SAVED = {
    "clean": lambda text: text,
    "byte-order mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace("3.5", "3,5"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "Unicode Text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "a workbook": lambda text: workbook(*(line.split(",") for line in text.splitlines())),
    "tabs": lambda text: text.replace(",", "\t"),
    "capitals": lambda text: text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2],
    "empty rows and columns": lambda text: text.replace("\n", ",,\n,,,,\n\n"),
    "a title": lambda text: f"sep=,\nSpring 2027, section 2,,\nName:,Homework 4\n\n{text}",
    "spaces": lambda text: text.replace(",", " , "),
}


def workbook(*rows, second_sheet=()):
    """As Excel stores what is typed: numbers as numbers, with a format that shows them as typed."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            cell = book.active.cell(number, column, text or None)
            if re.fullmatch(r"-?[\d.]+%?", text):
                cell.value = float(text.removesuffix("%")) / (100 if "%" in text else 1)
                padded = "0" * len(text) if text.startswith("00") else "General"
                cell.number_format = "0%" if "%" in text else padded
    book.create_sheet("More").append(second_sheet)
    book.save(file)
    return file.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "sheet.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "sheet.csv"

    return save


def marks_in(path):
    """What it gives Zoë, and what it gives Bo."""
    people = {
        "zoe": Person("Zoë Ng", "zoe@u.edu", "00123"),
        "bo": Person("Bo van Dyke", "bo@u.edu", "00456"),
    }
    students = {name: StudentRecord(name, each, group="Owls") for name, each in people.items()}
    facts = Facts(SCHEME, LatePolicy(), State(), Enrolment(students), {})
    cells = read_marks({"marks": path}, facts)["marks"]
    return [[cell.change for (who, _), cell in cells.items() if who == name] for name in people]


@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(saved, way):
    assert [member.person for member in read_roster(saved(SAVED[way](ROSTER)))] == [
        Person("Zoë Ng", "zoe@u.edu", "00123"),
        Person("Bo van Dyke", "bo@u.edu", "00456"),
    ]
    expected = [[SetScore("why", 3.5), Adjust(-1), Comment("Good")], [SetScore("why", 0)]]
    assert marks_in(saved(SAVED[way](MARKS))) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"PK\x03\x04 cut short", "as a workbook"),
        ("Zoë Ng,zoe@u.edu\n", "no header row"),
        ("name,email\n", "lists no students"),
        ("name,email,Email\na,b,c\n", "two columns"),
        ("name,sid\nZoë,1.23457E+11\n", "line 2: a spreadsheet program has shortened"),
        ('name,sid\n"Zoë,1\nBo,2\n', "quotation mark"),
    ],
)
def test_an_unclear_roster_is_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_roster(saved(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,why\nzed,1\n", 'line 2: "zed" is no student'),
        ("student,name,why\nzed,Zoë Ng,1\n", '"zed" is no student'),
        ("student,name,why\nbo,Zoë Ng,1\n", "are different students"),
        ("student,adjustment\nzoe,-101%\n", "more than the 20 points"),
        ("student,why\n,1\n", "names no student"),
        ("student,why\nzoe,5\n", "gives 5 for why, which is worth 4"),
        ("student,why\nzoe,nan\n", '"nan" is not a number'),
        ("student,why\nzoe,1,5\n", "more cells than the header"),
        ("student,wye\nzoe,1\n", '"wye", which would be ignored'),
        ("student,adjustment\nzoe,-50\n", "more than the 20 points"),
        ("student,excused\nzoe,maybe\n", "line 2: .*Write yes or no"),
        ("student,days_late\nzoe,1.5\n", "whole number"),
        ("student,extension\nzoe,03/04/2027 10:00\n", "line 2: .*not a time"),
        ("student,why\nzoe,1\nZOE@u.edu,2\n", "both mark zoe"),
    ],
)
def test_a_mark_is_never_dropped(saved, text, message):
    with pytest.raises(InputError, match=message):
        marks_in(saved(text))


def test_a_workbooks_percentage_stays_one_and_no_sheet_is_passed_over(saved):
    rows = ["student", "adjustment"], ["zoe", "-10%"]
    assert marks_in(saved(workbook(*rows))) == [[Adjust(-10, in_percent=True)], []]
    with pytest.raises(InputError, match='several sheets: "Sheet" and "More"'):
        marks_in(saved(workbook(*rows, second_sheet=["bo", 1])))


def test_a_mark_may_name_a_group_or_an_id_that_lost_its_zeros(saved):
    assert marks_in(saved("student,why\nOwls,2\n")) == [[SetScore("why", 2)]] * 2
    assert marks_in(saved("student,name,why\nOwls,Zoë Ng,2\n")) == [[SetScore("why", 2)]] * 2
    assert marks_in(saved("student,why\n456,2\n")) == [[], [SetScore("why", 2)]]


@pytest.mark.parametrize(
    ("member", "found"),
    [
        (Member(Person("vandykemary", lms_id="9")), [0]),
        (Member(Person(), "MVD"), [0]),
        (Member(Person(), "zoe_ng"), [1]),
        (Member(Person("Al Li")), [2, 3]),
        (Member(Person("Al Li", sid="07")), [3]),
        (Member(Person("Al Li", sid="8")), []),
        (Member(Person()), []),
    ],
)
def test_who_a_record_means(member, found):
    people = [Person("Mary van Dyke", "mvd@u.edu"), Person("Ng, Zoë")]
    people += [Person("Al Li", sid="7"), Person("Al Li", sid="07")]
    assert Roster(map(Member, people)).find(member) == found


@settings(derandomize=True, deadline=None)
@given(st.text(" \t\r\n\"';,=+-@a1", max_size=8))
def test_no_cell_is_a_formula(text):
    [line] = csv_lines([["x", text, "-1.5", "-"]])
    [[_, cell, *unchanged]] = csv.reader(io.StringIO(line, newline=""))
    assert unchanged == ["-1.5", "-"]
    assert cell.replace("'", "") == text.replace("'", "")
    assert not any(part.strip().startswith(("=", "@", "+a", "-a")) for part in cell.split(";"))
