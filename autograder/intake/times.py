"""Times as an LMS writes them for people: by the wall clock, with at most a zone's abbreviation."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Struct

_ABBREVIATION = re.compile(r"\s(?![AP]M$)([A-Z]{2,5})$")
# With its month as a number, 03/04/2027 is two different days.
_UNAMBIGUOUS = re.compile(r"(?i)^\d{4}-\d\d-\d\d|\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)")
_EVERY_OFFSET = [timedelta(hours=-12), timedelta(hours=14)]


class Timing(Struct, frozen=True, omit_defaults=True):
    """All that an LMS says of when an attempt was handed in."""

    time: datetime | None = None  # most give it without a time zone
    abbreviation: str = ""  # such as "PST"
    late: bool | None = None  # None if the LMS does not say
    late_by: tuple[int, int] | None = None  # at least and at most so many seconds
    due: datetime | None = None  # the LMS's own deadline for the class
    extended_to: datetime | None = None  # and for this student
    draft: bool = False
    sequence: int = 0  # higher for a later attempt, where the LMS numbers them


def read_time(text: str) -> tuple[datetime | None, str]:
    """The time, or None if it cannot be read, and the abbreviation that follows it, if any."""
    from dateutil import parser

    text = " ".join(text.replace("o'clock", "").split())
    abbreviation = found[1] if (found := _ABBREVIATION.search(text)) else ""
    text = text.removesuffix(abbreviation)
    if not (_UNAMBIGUOUS.search(text) and ":" in text and re.search(r"\b\d{4}\b", text)):
        return None, ""
    try:
        return parser.parse(text), abbreviation
    except (ValueError, OverflowError):
        return None, ""


def possible_moments(time: datetime, abbreviation: str, zone: tzinfo | None) -> list[datetime]:
    """What the time could mean, the earliest first. `zone` is the course's own, if it has one."""
    if time.tzinfo:
        return [time]
    if zone:
        local = [time.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]  # clocks may go back
        if fitting := [each for each in local if abbreviation in ("", each.tzname())]:
            return fitting
    offsets = _offsets(time.year).get(abbreviation, _EVERY_OFFSET)
    return sorted(time.replace(tzinfo=timezone(offset)) for offset in offsets)


@cache
def _offsets(year: int) -> dict[str, list[timedelta]]:
    """PST is used in both California and the Philippines."""
    found: dict[str, set[timedelta]] = {}
    for zone in map(ZoneInfo, available_timezones()):
        for moment in (datetime(year, month, 15, tzinfo=zone) for month in (1, 7)):
            found.setdefault(moment.tzname() or "", set()).add(moment.utcoffset() or timedelta())
    return {name: sorted(offsets) for name, offsets in found.items()}
