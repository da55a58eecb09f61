"""The `[late]` table of `course.toml`, and the penalty that follows from it."""

import math
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

from rlcheck.judging.marks import show_points

DAY = timedelta(days=1)
EXAMPLE = '"2027-03-04 23:59:59"'


class Penalty(Struct, frozen=True):
    days: int  # each day begun counts
    percent: float  # of the score earned, at most 100
    due: datetime | None  # this student's own deadline
    slip_days: int = 0  # how many of the days cost nothing
    undecided: bool = False  # nothing is taken off yet, because the slip days left are unknown

    def points(self, raw_score: float) -> float:
        """The points to take off, worked out as on paper."""
        return float(Decimal(str(raw_score)) * Decimal(str(self.percent)) / 100)

    def __str__(self) -> str:
        due = f" (due {self.due:%Y-%m-%d %H:%M %Z})" if self.due else ""
        late = f"{counted(self.days, 'day')} late{due}"
        if self.undecided:
            return (
                f"{late}. This grader sees one assignment only, so it cannot know how many slip "
                "days you have left, and has taken nothing off. Staff will spend your slip days "
                "first, and take off the penalty for any further days"
            )
        spent = f"{counted(self.slip_days, 'slip day')} spent, and " if self.slip_days else ""
        return f"{late}: {spent}{show_points(self.percent)}% is taken off"


class GradescopeDates(Struct, frozen=True):
    """They are kept with the results, since an export lacks them."""

    due: datetime | None = None  # for the class
    extended_to: datetime | None = None  # for this student


class LatePolicy(Struct, frozen=True, forbid_unknown_fields=True):
    time_zone: str | None = None  # of every time below that gives no offset from UTC
    grace_minutes: Annotated[float, Meta(ge=0, le=1e6)] = 0
    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0
    slip_days: Annotated[int, Meta(ge=0, le=1000)] = 0  # for each student, over the term
    charged_by_lms: bool = False  # Canvas takes off a penalty of its own, so we must not
    # Times may be written with or without quotes. __post_init__ makes aware datetimes of them.
    deadlines: dict[str, Any] = {}  # assignment -> time
    extensions: dict[str, dict[str, Any]] = {}  # assignment -> email, ID or name -> time

    def __post_init__(self) -> None:
        zone = self.zone
        tables = {"deadlines": self.deadlines}
        tables |= {f"extensions.{name}": table for name, table in self.extensions.items()}
        for title, table in tables.items():
            for key, value in table.items():
                table[key] = read_moment(value, zone, f"late.{title}.{key}")
        for name in self.extensions.keys() & self.deadlines.keys():
            for who, time in self.extensions[name].items():
                if time < self.deadlines[name]:
                    raise ValueError(
                        f"late.extensions.{name}.{who} is before the deadline. Correct its date, "
                        "or remove it"
                    )

    def __str__(self) -> str:
        grace = f" after {show_points(self.grace_minutes)} minutes" if self.grace_minutes else ""
        rule = f"late work loses {show_points(self.percent_per_day)}% for each day begun{grace}"
        spent = f", once your {counted(self.slip_days, 'slip day')} for the term are spent"
        return rule + (spent if self.slip_days else "")

    @property
    def zone(self) -> ZoneInfo | None:
        return _zone(self.time_zone) if self.time_zone else None

    @property
    def applies(self) -> bool:
        return bool(self.percent_per_day or self.slip_days) and not self.charged_by_lms

    def assignments(self) -> set[str]:
        return {*self.deadlines, *self.extensions}

    def extensions_for(self, assignment: str, identities: Iterable[str]) -> dict[str, datetime]:
        """The extensions that name any of these emails, IDs or names."""
        if not (granted := self.extensions.get(assignment)):
            return {}
        known = {comparable(identity) for identity in identities if identity}
        return {who: time for who, time in granted.items() if comparable(who) in known}

    def penalty(
        self,
        assignment: str,
        identities: Iterable[str],
        submitted_at: datetime | None,
        due: datetime | None = None,
        extended_to: datetime | None = None,
    ) -> Penalty | None:
        """For a grader that sees this assignment alone. None if the work is not late."""
        deadline = self.deadline(assignment, identities, due, extended_to)
        if deadline is None or submitted_at is None or not self.applies:
            return None
        if not (days := self.days_late(deadline, submitted_at)):
            return None
        if self.slip_days:
            return Penalty(days, 0, deadline, undecided=True)
        return self.charge(days, deadline)

    def deadline(
        self,
        assignment: str,
        identities: Iterable[str],
        due: datetime | None = None,
        extended_to: datetime | None = None,
        granted: Iterable[datetime] = (),
    ) -> datetime | None:
        """A group has the latest deadline of any of its members.

        `due` is the LMS's deadline for the class, used if the settings give none. `extended_to` is
        its deadline for this student, an extension if it is after `due`. `granted` are extensions
        that are not in the settings.
        """
        deadline = self.deadlines.get(assignment, due)
        if deadline is None:
            return None
        deadlines = [deadline, *self.extensions_for(assignment, identities).values(), *granted]
        if extended_to and (due is None or extended_to > due):
            deadlines.append(extended_to)
        deadline = max(deadlines, key=datetime.timestamp)
        return deadline.astimezone(self.zone or deadline.tzinfo)

    def days_late(self, deadline: datetime, submitted_at: datetime) -> int:
        grace = timedelta(minutes=self.grace_minutes)
        if submitted_at.timestamp() <= deadline.timestamp() + grace.total_seconds():
            return 0
        # Within one zone Python subtracts by the wall clock, so a 25-hour day is still one day.
        overdue = submitted_at.astimezone(deadline.tzinfo) - deadline - grace
        return max(1, math.ceil(overdue / DAY))

    def charge(self, days: int, deadline: datetime | None, slip_days_left: int = 0) -> Penalty:
        spent = min(days, slip_days_left)
        percent = float(Decimal(str(self.percent_per_day)) * (days - spent))
        return Penalty(days, min(100, percent), deadline, spent)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


@lru_cache(maxsize=2**16)
def comparable(text: str) -> str:
    """A name, email or heading without the differences that people do not see as any."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(
            f'late.time_zone is "{name}", which is not a time zone. '
            'Use a name such as "America/Los_Angeles" or "Europe/Berlin"'
        ) from None


def read_moment(value: object, zone: ZoneInfo | None, key: str) -> datetime:
    if isinstance(value, dict):
        raise ValueError(f"{key} is followed by a dot. Put the whole name in quotes")
    text = str(value).strip()
    try:
        moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        raise ValueError(f'{key} is "{text}", which is not a time. Write it as {EXAMPLE}') from None
    if ":" not in text:
        raise ValueError(f"{key} gives no time of day. Write it as {EXAMPLE}")
    if moment.tzinfo is None and zone is None:
        raise ValueError(
            f'{key} has no time zone. Add a line such as time_zone = "America/Los_Angeles" '
            "under [late], or end the time with an offset such as -08:00"
        )
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
