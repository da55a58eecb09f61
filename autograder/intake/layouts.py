"""Tells from the names in a download whose each file is."""

import os
import re
import statistics
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from autograder.intake.files import is_zip
from autograder.intake.people import Person
from autograder.intake.tree import Node
from rlcheck.reading.files import is_code

# Canvas keeps combining accents, which \w does not match.
_CANVAS_NAME = r"(?P<name>[\w\x80-\U0010ffff]*?)_(?P<late>(?:LATE|late)_)?"
_CANVAS = re.compile(_CANVAS_NAME + r"(?P<ids>(?:\d+_){2,})(?P<file>.+)")
_CANVAS_TEXT = re.compile(_CANVAS_NAME + r"(?P<user>\d+)_(?P<file>(?:text|link)\.html)")
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>(?:LATE|late)_)?(?P<name>anon)_(?P<user>[^\W_]+)_"
    r"(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_CANVAS_REPEAT = re.compile(r"-(?:\d{1,3}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
_MOODLE = re.compile(r"(?P<name>.*?)_+(?:(?P<id>\d+)_)?assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)


@dataclass
class Work:
    """One student's or one group's part of a download."""

    key: str  # readable, but not yet unique or safe
    people: tuple[Person, ...]
    group: str = ""
    late_flag: bool = False
    submitted_at: datetime | None = None
    results_file: Path | None = None
    names: dict[str, str] = field(default_factory=dict)  # in the download -> as they named it


def recognise(nodes: dict[str, Node]) -> tuple[str, list[Work]] | None:
    """The system whose pattern fits at least half of what could be a submission."""
    readers: dict[str, Callable[[dict[str, Node]], list[Work]]] = {
        "moodle": _moodle,
        "blackboard": _blackboard,
        "canvas": _canvas,
    }
    for layout, read in readers.items():
        works = read(nodes)
        claimed = {name for work in works for name in work.names}
        rest = [name for name in nodes.keys() - claimed if _could_be_work(name, nodes[name])]
        if claimed and len(claimed) >= len(rest):
            return layout, works
    return None


def plain(nodes: dict[str, Node]) -> list[Work]:
    """A folder or a file for each student. alice.py and alice.ipynb are both Alice's."""
    works: dict[str, Work] = {}
    for name, node in nodes.items():
        stem = name if node.kind == "folder" else PurePosixPath(name).stem
        works.setdefault(stem, Work(stem, (Person(name=stem),))).names[name] = name
    return [w for w in works.values() if any(_could_be_work(n, nodes[n]) for n in w.names)]


def _could_be_work(name: str, node: Node) -> bool:
    return node.kind == "folder" or is_code(name) or is_zip(name)


def _moodle(nodes: dict[str, Node]) -> list[Work]:
    works: dict[str, Work] = {}
    for name in nodes:
        if match := _MOODLE.fullmatch(name):
            who, number = match["name"], match["id"]
            if number:
                work = Work(f"{who}_{number}", (Person(name=who, lms_id=number),))
            else:  # only the default group has no number
                work = Work(who, (), group=who)
            works.setdefault(work.key, work).names[name] = match["file"] or name
    return list(works.values())


def _blackboard(nodes: dict[str, Node]) -> list[Work]:
    """Each student's last attempt. Its time has no zone, so it cannot be used for lateness."""
    matches = [match for name in nodes if (match := _BLACKBOARD.fullmatch(name))]
    # Both the assignment's title and a username may hold underscores.
    title = os.path.commonprefix([match["who"] for match in matches]).rpartition("_")[0]  # noqa: RUF071
    works: dict[str, Work] = {}
    latest: dict[str, str] = {}
    for match in sorted(matches, key=lambda match: match["time"], reverse=True):
        user = match["who"].removeprefix(f"{title}_")
        work = works.setdefault(user, Work(user, (Person(lms_id=user),)))
        current = latest.setdefault(user, match["time"]) == match["time"]
        work.names[match.string] = (match["file"] or "receipt.txt") if current else ""
    return list(works.values())


def _canvas(nodes: dict[str, Node]) -> list[Work]:
    names = [name for name, node in nodes.items() if node.kind != "folder"]
    uploads = {name: match for name in names if (match := _CANVAS.fullmatch(name))}
    certain = [m["ids"].split("_")[1] for m in uploads.values() if m["ids"].count("_") == 2]
    usual_digits = statistics.median(map(len, certain)) if certain else 99

    works: dict[str, Work] = {}
    attachments = []
    for name in names:
        if match := _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS_TEXT.fullmatch(name):
            who, user, file = match["name"], match["user"], match["file"]
        elif match := uploads.get(name):
            who, user, attachment, file = _split_canvas(match, usual_digits)
            attachments.append((user, attachment))
        else:
            continue
        people = () if who == "anon" else (Person(name=who, lms_id=user),)
        work = works.setdefault(f"{who}_{user}", Work(f"{who}_{user}", people))
        work.late_flag |= bool(match["late"])
        work.names[name] = file
    if len(set(attachments)) < len(attachments):  # such as cs_101_4_alice.py and cs_101_4_bob.py
        return []
    for work in works.values():
        _drop_repeat_marks(work.names)
    return list(works.values())


def _split_canvas(match: re.Match[str], usual_digits: float) -> tuple[str, str, str, str]:
    """Name, user, attachment and file. A name may end in a number, and a file begin with one."""
    ids = match["ids"].split("_")[:-1]
    places = [1] if match["late"] else range(1, len(ids))
    at = min(places, key=lambda place: abs(len(ids[place]) - usual_digits))
    who = "_".join([match["name"], *ids[: at - 1]])
    return who, ids[at - 1], ids[at], "_".join([*ids[at + 1 :], match["file"]])


def _drop_repeat_marks(names: dict[str, str]) -> None:
    """Canvas stores a second helper.py as helper-1.py, which `import helper` would miss."""
    originals = {name: _CANVAS_REPEAT.sub("", file) for name, file in names.items()}
    uses = Counter(originals.values())
    names.update({name: file for name, file in originals.items() if uses[file] == 1})
