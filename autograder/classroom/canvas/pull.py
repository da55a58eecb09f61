"""Fetches the roster, the work and its times, in the form of a download."""

import re
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec

from autograder.classroom.canvas.connection import CanvasAssignment, text
from autograder.classroom.folder import ClassFolder
from autograder.classroom.records import CanvasLink
from autograder.classroom.store import STATE_FOLDER
from autograder.intake.downloads import Download, Entry, safe_name
from autograder.intake.files import is_zip
from autograder.intake.layouts import CanvasFile, canvas_attempts, without_repeat_marks
from autograder.intake.roster import Member
from autograder.intake.times import Timing
from autograder.intake.tree import Node, OnDisk
from rlcheck.reading.files import LARGEST_DATA_FILE, is_code

LAYOUT = "canvas api"


def pull(folder: ClassFolder, canvas: CanvasAssignment, url: str) -> Download:
    """Files that an earlier pull fetched are not fetched again."""
    students, submissions = canvas.students(), canvas.submissions("group")
    link = CanvasLink(url, canvas.charges_lateness())
    fetched = folder.path / STATE_FOLDER / "canvas"
    fetched.mkdir(exist_ok=True)
    entries = [
        _entry(canvas, student, submission, fetched)
        for student in students
        if (submission := submissions.get(student.person.lms_id))
        and text(submission, "submitted_at")
    ]
    excused = [user for user, each in submissions.items() if text(each, "excused")]
    with folder.store.transaction():
        folder.store.note("students on Canvas", students, affects_grades=True)
        folder.store.note("excused on Canvas", excused, affects_grades=True)
        folder.store.change_state(canvas=link)
    return Download(LAYOUT, entries, [])


def _entry(canvas: CanvasAssignment, student: Member, submission: Any, fetched: Path) -> Entry:
    files, nodes = [], dict[str, Node]()
    for each in submission.attachments:
        number, name = int(each.id), safe_name(each.display_name, most_bytes=1000)
        path = fetched / str(number)
        if not (is_code(name) or is_zip(name) or each.size <= LARGEST_DATA_FILE):
            path.touch()  # only its name is needed
        elif not path.exists():
            canvas.fetch(each.url, path)
        files.append(CanvasFile(number, path.name, name, False))
    *_, newest = canvas_attempts(sorted(files))
    for number_as_name, name in without_repeat_marks(newest).items():
        path = fetched / number_as_name
        nodes[name] = OnDisk(path, "file", path.stat().st_size, None)
    person = student.person
    first, _, last = person.name.rpartition(" ")
    key = re.sub(r"\W", "", f"{last}{first}".lower())  # as in a downloaded zip
    group = (getattr(submission, "group", None) or {}).get("name") or ""
    timing = _timing(canvas, submission, max((each.attachment for each in files), default=0))
    return Entry(safe_name(f"{key}_{person.lms_id}"), (person,), group, timing, None, nodes, None)


def _timing(canvas: CanvasAssignment, submission: Any, sequence: int) -> Timing:
    time, own_due = moment(submission, "submitted_at"), moment(submission, "cached_due_date")
    # Staff can overrule the clock on Canvas.
    status = text(submission, "late_policy_status")
    if status in ("none", "extended"):
        own_due = max(filter(None, (own_due, time)))
    elif status == "late" and own_due:
        time = own_due + timedelta(seconds=float(text(submission, "seconds_late") or 0))
    due = moment(canvas.settings, "due_at")
    late = bool(text(submission, "late"))
    return Timing(time, late=late, due=due, extended_to=own_due, sequence=sequence)


def moment(record: object, name: str) -> datetime | None:
    return msgspec.convert(stated, datetime) if (stated := text(record, name)) else None
