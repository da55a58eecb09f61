"""What a Moodle grading worksheet says of when each participant handed in."""

import re

from autograder.intake.roster import members_of
from autograder.intake.spreadsheets import Spreadsheet
from autograder.intake.times import Timing, read_time

_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_AMOUNT = re.compile(rf"(\d+) ({'|'.join(_SECONDS)})")
_LATE = re.compile(rf"((?:{_AMOUNT.pattern}\w* )*)late\b")
_EXTENSION = re.compile(r"(?i)extension granted until:? (.*?\d:\d\d(?:\s?[AP]M)?)")


def worksheet_timings(sheet: Spreadsheet) -> dict[str, Timing]:
    """By participant number, for those who have handed something in."""
    status, modified = sheet.column("status"), sheet.column("last modified (submission)")
    timings = {}
    for row, member in members_of(sheet):
        words = row.text(status)
        if words.lower().startswith("no submission"):
            continue
        late, extension = _LATE.search(words), _EXTENSION.search(words)
        timings[member.person.lms_id] = Timing(
            read_time(row.text(modified))[0],
            late=bool(late) if words else None,
            late_by=_duration(late[1]) if late else None,
            extended_to=read_time(extension[1])[0] if extension else None,
            draft=words.lower().startswith("draft"),
        )
    return timings


def _duration(words: str) -> tuple[int, int] | None:
    """Moodle gives the two largest units, and leaves out the rest."""
    amounts = [(int(count), _SECONDS[unit]) for count, unit in _AMOUNT.findall(words)]
    if not amounts:
        return None
    seconds = sum(count * unit for count, unit in amounts)
    second_unit = max((unit for unit in _SECONDS.values() if unit < amounts[0][1]), default=1)
    return max(0, seconds - 60), seconds + second_unit  # its times lack the seconds
