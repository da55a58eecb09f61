"""Tells from the names in a download whose each file is."""

import os
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.intake.files import is_zip
from autograder.intake.people import Person
from autograder.intake.times import Timing, read_time
from autograder.intake.tree import Node
from rlcheck.reading.files import is_code

# Canvas keeps combining accents, which \w does not match.
_CANVAS_NAME = r"(?P<name>[\w\x80-\U0010ffff]*?)_(?P<late>(?:LATE|late)_)?"
_CANVAS = re.compile(_CANVAS_NAME + r"(?P<ids>(?:\d+_){2,})(?P<file>.+)")
_CANVAS_TEXT = re.compile(_CANVAS_NAME + r"(?P<user>\d+)_(?P<file>(?:text|link)\.html)")
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>(?:LATE|late)_)?(?P<name>anon)_(?P<user>[^\W_]+)_"
    r"(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_CANVAS_REPEAT = re.compile(r"-(?:\d{1,3}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
_MOODLE = re.compile(r"(?P<name>.*?)_+(?:(?P<id>\d+)_)?assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT_LOGIN = re.compile(r"Name: .*\((.+)\)")
_RECEIPT_TIME = re.compile(r"^Date Submitted:(.*)", re.MULTILINE)
_D2L = re.compile(
    r"(?P<user>\d+)-\d+ ?- (?P<name>.+?) ?- (?P<day>\w+\.? \w+\.?,? \d{4}),? "
    r"(?P<hour>\d\d?)[:_ ]?(?P<minute>\d\d)(?P<half>\s?[AaPp][Mm])?(?: ?- (?P<file>.+))?"
)


@dataclass
class HandIn:
    """One attempt by one student or group, as a download holds it."""

    key: str  # the same for each of their attempts; readable, but not yet unique or safe
    people: tuple[Person, ...]
    group: str = ""
    timing: Timing = field(default_factory=Timing)
    results_file: Path | None = None
    override: float | None = None  # a score that was changed by hand on Gradescope
    names: dict[str, str] = field(default_factory=dict)  # in the download -> as they named it


def recognise(nodes: dict[str, Node]) -> tuple[str, list[HandIn]] | None:
    """The system whose pattern fits at least half of what could be a submission.

    Each student's attempts come in the order in which they were made.
    """
    readers: dict[str, Callable[[dict[str, Node]], list[HandIn]]] = {
        "moodle": _moodle,
        "blackboard": _blackboard,
        "d2l": _d2l,
        "canvas": _canvas,
    }
    for layout, read in readers.items():
        works = read(nodes)
        claimed = {name for work in works for name in work.names}
        rest = [name for name in nodes.keys() - claimed if could_be_work(name, nodes[name])]
        if claimed and len(claimed) >= len(rest):
            return layout, works
    return None


def plain(nodes: dict[str, Node]) -> list[HandIn]:
    """A folder or a file for each student. alice.py and alice.ipynb are both Alice's."""
    works: dict[str, HandIn] = {}
    for name, node in nodes.items():
        stem = name if node.kind == "folder" else PurePosixPath(name).stem
        works.setdefault(stem, HandIn(stem, (Person(name=stem),))).names[name] = name
    return [w for w in works.values() if any(could_be_work(n, nodes[n]) for n in w.names)]


def could_be_work(name: str, node: Node) -> bool:
    return node.kind == "folder" or is_code(name) or is_zip(name)


def _moodle(nodes: dict[str, Node]) -> list[HandIn]:
    works: dict[str, HandIn] = {}
    for name in nodes:
        if match := _MOODLE.fullmatch(name):
            who, number = match["name"], match["id"]
            if number:
                work = HandIn(f"{who}_{number}", (Person(name=who, lms_id=number),))
            else:  # only the default group has no number
                work = HandIn(who, (), group=who)
            works.setdefault(work.key, work).names[name] = match["file"] or name
    return list(works.values())


def _blackboard(nodes: dict[str, Node]) -> list[HandIn]:
    matches = [match for name in nodes if (match := _BLACKBOARD.fullmatch(name))]
    # Both the assignment's title and a username may hold underscores.
    title = os.path.commonprefix([match["who"] for match in matches]).rpartition("_")[0]  # noqa: RUF071
    receipts = {(m["who"], m["time"]): _receipt(nodes[m.string]) for m in matches if not m["file"]}
    attempts: dict[tuple[str, str], HandIn] = {}
    for match in sorted(matches, key=lambda match: match["time"]):
        who, time = match["who"], match["time"]
        if (who, time) not in attempts:
            # The first such lines are Blackboard's. The student's comments come further down.
            receipt = receipts.get((who, time), "")
            login, stated = _RECEIPT_LOGIN.search(receipt), _RECEIPT_TIME.search(receipt)
            is_told = login and who.endswith(f"_{login[1]}")
            user = login[1] if login and is_told else who.removeprefix(f"{title}_")
            timing = Timing(*read_time(stated[1] if stated else ""))
            if not timing.time:
                timing = Timing(*read_time("{}-{}-{} {}:{}:{}".format(*time.split("-"))))
            attempts[who, time] = HandIn(user, (Person(lms_id=user),), timing=timing)
        attempts[who, time].names[match.string] = match["file"] or "receipt.txt"
    return list(attempts.values())


def _receipt(node: Node) -> str:
    if node.kind != "file":
        return ""
    with node.open() as stream:
        return stream.read(4096).decode(errors="replace")


def _d2l(nodes: dict[str, Node]) -> list[HandIn]:
    attempts: dict[tuple[str, datetime | None], HandIn] = {}
    for name in nodes:
        if match := _D2L.fullmatch(name):
            clock = f"{match['hour']}:{match['minute']}{match['half'] or ''}"
            time, _ = read_time(f"{match['day']} {clock}")
            key = f"{match['name']}_{match['user']}"  # no roster holds this number
            new = HandIn(key, (Person(name=match["name"]),), timing=Timing(time))
            attempts.setdefault((key, time), new).names[name] = match["file"] or name
    return sorted(attempts.values(), key=lambda attempt: attempt.timing.time or datetime.min)


class CanvasFile(NamedTuple):
    attachment: int  # Canvas numbers files in the order in which they arrive
    name: str  # in the download
    file: str
    late: bool


def _canvas(nodes: dict[str, Node]) -> list[HandIn]:
    names = [name for name, node in nodes.items() if node.kind != "folder"]
    numbered = {name: match for name in names if (match := _CANVAS.fullmatch(name))}
    certain = [m["ids"].split("_")[1] for m in numbered.values() if m["ids"].count("_") == 2]
    usual_digits = statistics.median(map(len, certain)) if certain else 99

    uploads: dict[tuple[str, str], list[CanvasFile]] = defaultdict(list)
    attachments = []
    for name in names:
        if match := _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS_TEXT.fullmatch(name):
            who, user, file = match["name"], match["user"], match["file"]
            attachment = match.groupdict().get("attachment") or "0"
        elif match := numbered.get(name):
            who, user, attachment, file = _split_canvas(match, usual_digits)
            attachments.append((user, attachment))
        else:
            continue
        uploads[who, user].append(CanvasFile(int(attachment), name, file, bool(match["late"])))
    if len(set(attachments)) < len(attachments):  # such as cs_101_4_alice.py and cs_101_4_bob.py
        return []
    return [
        HandIn(
            f"{who}_{user}",
            () if who == "anon" else (Person(name=who, lms_id=user),),
            timing=Timing(late=files[-1].late, sequence=files[-1].attachment),
            names=without_repeat_marks(files),
        )
        for (who, user), theirs in uploads.items()
        for files in canvas_attempts(sorted(theirs))
    ]


def canvas_attempts(uploads: list[CanvasFile]) -> Iterator[list[CanvasFile]]:
    """A file that comes again, as n_step-1.py after n_step.py, begins a new attempt."""
    current: dict[str, CanvasFile] = {}
    for upload in uploads:
        is_work = is_code(upload.file) or is_zip(upload.file)
        original = _CANVAS_REPEAT.sub("", upload.file) if is_work else upload.name
        if original in current:
            yield sorted(current.values())
        current[original] = upload
    yield sorted(current.values())


def _split_canvas(match: re.Match[str], usual_digits: float) -> tuple[str, str, str, str]:
    """Name, user, attachment and file. A name may end in a number, and a file begin with one."""
    ids = match["ids"].split("_")[:-1]
    places = [1] if match["late"] else range(1, len(ids))
    at = min(places, key=lambda place: abs(len(ids[place]) - usual_digits))
    who = "_".join([match["name"], *ids[: at - 1]])
    return who, ids[at - 1], ids[at], "_".join([*ids[at + 1 :], match["file"]])


def without_repeat_marks(uploads: list[CanvasFile]) -> dict[str, str]:
    """Canvas stores a second helper.py as helper-1.py, which `import helper` would miss."""
    originals = {each: _CANVAS_REPEAT.sub("", each.file) for each in uploads}
    uses = Counter(originals.values())
    return {each.name: file if uses[file] == 1 else each.file for each, file in originals.items()}
