"""Decisions about students, and the remedies for what needs attention."""

import re
from datetime import datetime, timezone

from autograder.classroom.decisions import Comment, SetScore
from autograder.classroom.folder import ClassFolder
from autograder.classroom.ledger import Ledger
from autograder.report.concerns import Concern, Kind

LATE = """
[late]
time_zone = "Europe/Berlin"
percent_per_day = 10
deadlines = { 04-n-step = "2027-03-04 23:59" }
"""


def decide(visitor, folder, student, status=200, **fields):
    students = {student: folder.standing(student).attempt}
    return visitor.post("decide", status, students=students, **fields)


def test_every_kind_has_a_remedy_on_the_page(site, folder, work, monkeypatch):
    attempt = folder.standing(work.ana).attempt
    kinds = [kind for kind in Kind if kind is not Kind.TO_MARK]  # that has pages of its own
    every = [Concern(kind, work.ana, work.question, attempt, (work.bo,)) for kind in kinds]
    monkeypatch.setattr(ClassFolder, "concerns", lambda self: every)
    sam = site.visitor()
    sam.get("attention")
    sections = dict(re.findall(r'(?s)<section id="([\w-]+)">(.*?)</section>', sam.source))
    for kind in kinds:
        controls = re.findall(r'<form|class="button"|follows <code>course', sections[kind.slug])
        assert len(controls) >= len(kind.remedies), kind
    assert "Read side by side" in sam.get(f"students/{work.bo}")


def test_near_copies_are_side_by_side_until_accepted(site, work, monkeypatch):
    pair = Concern(Kind.NEAR_COPY, work.bo, "100% alike", 2, (work.cy,))
    monkeypatch.setattr(Ledger, "near_copies", lambda self: [pair])
    sam = site.visitor()
    page = sam.get(f"compare/{work.bo}/{work.cy}")
    assert "Bo's answer." in page and "Cy's answer." in page and 'class="named"' in sam.source
    sam.post("accept", concerns=re.search(r'name="concerns" value="(\w+)"', sam.source)[1])
    assert "Near copies" not in sam.get("attention")


def test_lateness_follows_the_courses_zone_and_its_settings(site, root, folder, work):
    sam = site.visitor()
    with (root / "course.toml").open("a") as settings:
        settings.write(LATE)
    decide(sam, folder, work.ana, do="lateness", time="2027-03-06T00:30")
    assert "Lateness2 days late (due 2027-03-04 23:59 CET)" in sam.get(f"students/{work.ana}")
    decide(sam, folder, work.ana, do="extend", until="2027-03-05T23:59")
    assert folder.decisions()[-1].change.until == datetime(2027, 3, 5, 22, 59, tzinfo=timezone.utc)
    assert "10% is taken off−2" in sam.get(f"students/{work.ana}")

    (root / "course.toml").write_text("title = ")
    assert "course.toml" in sam.get("", 400)


def test_what_cannot_be_meant_is_refused_whole(site, folder, work):
    sam = site.visitor()
    for fields, words in [
        ({"do": "exercise", "exercise": "rms_error", "points": "4", "remark": "x"}, "worth 3"),
        ({"do": "exercise", "exercise": "rms_error", "points": "nan"}, "not a number"),
        ({"do": "exercise", "exercise": "rms_eror", "remark": "x"}, "no exercise"),
        ({"do": "exercise", "exercise": "rms_error"}, "Nothing has changed"),
        ({"do": "adjust", "amount": "two"}, "not a number"),
        ({"do": "lateness", "days": "1.5"}, "whole number"),
        ({"do": "lateness"}, "Give either"),
        ({"do": "extend", "until": "2027-03-05"}, "time of day"),
        ({"do": "comment", "comment": "x" * 10_001}, "too long"),
        ({"do": "match", "source": "emailed.py", "authors": "Nobody"}, "no student"),
        ({"do": "choose", "attempt": "99"}, "no attempt"),
    ]:
        assert words in decide(sam, folder, work.ana, 400, **fields)
    assert not folder.decisions()


def test_a_group_is_decided_and_undone_as_one(site, folder, work):
    sam, group = site.visitor(), {who: folder.standing(who).attempt for who in (work.bo, work.cy)}
    fields = {"do": "exercise", "exercise": "rms_error", "points": "2", "why": "the same"}
    folder.decide(work.cy, SetScore("rms_error", 1), by="Kim")
    assert "Kim changed this" in sam.post("decide", 409, students=group, **fields)
    assert "Other work counts" in sam.post("decide", 410, students={work.bo: 99}, **fields)
    assert len(folder.decisions()) == 1

    sam.get("misunderstood")
    sam.post("decide", students=group, remark="Take the root.", **fields)
    assert "2 students: 2 for rms_error and the comment" in sam.get("history")
    sam.post("undo", decisions=re.search(r'name="decisions" value="([\d-]+)"', sam.source)[1])
    assert [folder.standing(who).points["rms_error"] for who in group] == [0, 1]
    assert not folder.standing(work.bo).remarks


def test_a_marks_file_counts_when_it_is_saved_and_not_over_later_decisions(site, folder, work):
    sam, marks = site.visitor(), folder.path / "marks.csv"
    marks.write_text(f"student,comment\n{work.ana},From the file\n")
    assert "From the file" in sam.get(f"students/{work.ana}")
    decide(sam, folder, work.ana, do="comment", comment="From the site")
    folder.import_marks()
    assert folder.decisions()[-1].change == Comment("From the site")
    marks.write_text("student,adjustment\nNobody,1\n")
    assert "A marks file was not read" in sam.get("")


def test_finding_a_student(site, work):
    sam = site.visitor()
    sam.base = f"{sam.top}/"
    for typed in ["Alvarez", "álvarez ", "Ana Alvarez", "ALVAREZ, ANA", "A\u0301lvarez", "ana@u"]:
        for address in (f"assignments/{work.name}/students", "totals"):
            page = sam.get(f"{address}?find={typed}")
            assert "Álvarez" in page and "Berg" not in page


def test_the_totals_follow_a_mark(site, folder, work):
    sam = site.visitor()
    sam.base = f"{sam.top}/"
    assert "83.33 so far" in sam.get("totals?find=ana")
    folder.decide(work.ana, SetScore(work.question, 1))
    assert "87.5" in sam.get("totals?find=ana") and "so far" not in sam.source
    assert f"{work.ana},87.5,final" in sam.get("term.csv")
