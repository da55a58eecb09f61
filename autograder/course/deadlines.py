"""The `[late]` table of `course.toml`, and the penalty that follows from it."""

import math
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

from rlcheck.judging.marks import show_points

DAY = timedelta(days=1)
EXAMPLE = '"2027-03-04 23:59:59"'


class Penalty(Struct, frozen=True):
    days: int  # each day begun counts
    percent: float  # of the score earned, at most 100
    due: datetime  # this student's own deadline

    def points(self, raw_score: float) -> float:
        """The points to take off, worked out as on paper."""
        return float(Decimal(str(raw_score)) * Decimal(str(self.percent)) / 100)

    def __str__(self) -> str:
        days = "1 day" if self.days == 1 else f"{self.days} days"
        due = f"{self.due:%Y-%m-%d %H:%M %Z}"
        return f"{days} late (due {due}): {show_points(self.percent)}% is taken off"


class GradescopeDates(Struct, frozen=True):
    """They are kept with the results, since an export lacks them."""

    due: datetime | None = None  # for the class
    extended_to: datetime | None = None  # for this student


class LatePolicy(Struct, frozen=True, forbid_unknown_fields=True):
    time_zone: str | None = None  # of every time below that gives no offset from UTC
    grace_minutes: Annotated[float, Meta(ge=0, le=1e6)] = 0
    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0
    # Times may be written with or without quotes. __post_init__ makes aware datetimes of them.
    deadlines: dict[str, Any] = {}  # assignment -> time
    extensions: dict[str, dict[str, Any]] = {}  # assignment -> email, ID or name -> time

    def __post_init__(self) -> None:
        zone = _zone(self.time_zone) if self.time_zone else None
        tables = {"deadlines": self.deadlines}
        tables |= {f"extensions.{name}": table for name, table in self.extensions.items()}
        for title, table in tables.items():
            for key, value in table.items():
                table[key] = _moment(value, zone, f"late.{title}.{key}")
        for name in self.extensions.keys() & self.deadlines.keys():
            for who, time in self.extensions[name].items():
                if time < self.deadlines[name]:
                    raise ValueError(
                        f"late.extensions.{name}.{who} is before the deadline. Correct its date, "
                        "or remove it"
                    )

    def __str__(self) -> str:
        grace = f" after {show_points(self.grace_minutes)} minutes" if self.grace_minutes else ""
        return f"late work loses {show_points(self.percent_per_day)}% for each day begun{grace}"

    def assignments(self) -> set[str]:
        return {*self.deadlines, *self.extensions}

    def extensions_for(self, assignment: str, identities: Iterable[str]) -> dict[str, datetime]:
        """The extensions that name any of these emails, IDs or names."""
        known = {comparable(identity) for identity in identities if identity}
        granted = self.extensions.get(assignment, {})
        return {who: time for who, time in granted.items() if comparable(who) in known}

    def penalty(
        self,
        assignment: str,
        identities: Iterable[str],
        submitted_at: datetime | None,
        due: datetime | None = None,
        extended_to: datetime | None = None,
    ) -> Penalty | None:
        """None if nothing is taken off. A group has the latest deadline of any of its members.

        `due` is Gradescope's deadline for the class, used if the settings give none.
        `extended_to` is its deadline for this student, an extension if it is after `due`.
        """
        deadline = self.deadlines.get(assignment, due)
        if deadline is None or submitted_at is None or not self.percent_per_day:
            return None
        deadlines = [deadline, *self.extensions_for(assignment, identities).values()]
        if extended_to and (due is None or extended_to > due):
            deadlines.append(extended_to)
        deadline = max(deadlines, key=datetime.timestamp)
        grace = timedelta(minutes=self.grace_minutes)
        if submitted_at.timestamp() <= deadline.timestamp() + grace.total_seconds():
            return None
        if self.time_zone:
            deadline = deadline.astimezone(_zone(self.time_zone))
        # Within one zone Python subtracts by the wall clock, so a 25-hour day is still one day.
        overdue = submitted_at.astimezone(deadline.tzinfo) - deadline - grace
        days = max(1, math.ceil(overdue / DAY))
        return Penalty(days, min(100, float(Decimal(str(self.percent_per_day)) * days)), deadline)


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


def _moment(value: object, zone: ZoneInfo | None, key: str) -> datetime:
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
