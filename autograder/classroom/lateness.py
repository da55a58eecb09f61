"""How many days late an attempt is, or why that cannot be told."""

from datetime import datetime, timedelta
from typing import NamedTuple

from autograder.classroom.decisions import SetLateness
from autograder.classroom.records import Attempt
from autograder.course.deadlines import LatePolicy, counted
from autograder.intake.roster import Member
from autograder.intake.times import Timing, possible_moments
from autograder.report.standing import StudentRecord

TELLS_TIMES = ("moodle", "blackboard", "d2l", "gradescope", "canvas api")  # of the layouts


class Lateness(NamedTuple):
    days: int = 0
    deadline: datetime | None = None
    doubt: str = ""  # if there is one, nothing is charged and the grade is held


def identities(student: StudentRecord) -> list[str]:
    """Each way in which an extension in course.toml may name them."""
    last, _, first = student.person.name.partition(",")  # as Canvas writes it
    return [
        student.id,
        f"{first} {last}".strip(),
        *Member(student.person, student.login).identities,
    ]


def moments(timing: Timing, policy: LatePolicy) -> list[datetime]:
    return possible_moments(timing.time, timing.abbreviation, policy.zone) if timing.time else []


def lateness(
    policy: LatePolicy,
    assignment: str,
    attempt: Attempt,
    authors: list[StudentRecord],
    granted: list[datetime],
    decided: SetLateness | None,
    follows_timed_work: bool,
) -> Lateness:
    timing = attempt.timing
    extended_to = timing.extended_to
    if extended_to and not extended_to.tzinfo:
        extended_to = possible_moments(extended_to, "", policy.zone)[-1]
    names = (name for author in authors for name in identities(author))
    deadline = policy.deadline(assignment, names, timing.due, extended_to, granted)
    if decided and decided.days is not None:
        return Lateness(decided.days, deadline)
    if deadline is None:
        known_late = timing.late or decided
        why = "it is marked late, but course.toml gives this assignment no deadline"
        return Lateness(doubt=why if known_late else "")
    if decided and decided.submitted_at:
        return Lateness(policy.days_late(deadline, decided.submitted_at), deadline)

    possible = moments(timing, policy)
    if not possible:
        if timing.late:
            extension = f", and has an extension until {deadline:%Y-%m-%d %H:%M %Z}"
            extended = deadline != policy.deadlines.get(assignment)
            return Lateness(doubt=f"it is marked late, with no time{extension if extended else ''}")
        if timing.late is None and (attempt.layout in TELLS_TIMES or follows_timed_work):
            return Lateness(doubt="its time of handing in is not known")
        return Lateness()
    fewest, most = (policy.days_late(deadline, each) for each in (possible[0], possible[-1]))
    if fewest != most:
        zone = f'"{timing.abbreviation}" is not' if policy.zone else "course.toml does not give"
        return Lateness(doubt=f"it is {fewest} to {most} days late: {zone} the course's time_zone")
    if attempt.layout == "moodle" and most and not _moodle_agrees(policy, assignment, timing):
        return Lateness(
            doubt=f"its time, {timing.time:%Y-%m-%d %H:%M}, is {counted(most, 'day')} late, but "
            "Moodle's status does not agree. Moodle may have another deadline or time zone"
        )
    if timing.late and not most and attempt.layout == "moodle":
        # Moodle's times follow the zone of whoever downloads the worksheet.
        is_extended = deadline != policy.deadlines.get(assignment)
        if not is_extended and not _moodle_agrees(policy, assignment, timing):
            return Lateness(doubt="Moodle calls it late, but its time is before the deadline")
    return Lateness(most, deadline)


def _moodle_agrees(policy: LatePolicy, assignment: str, timing: Timing) -> bool:
    """Whether its "2 days 9 hours late" gives as many days as the time does."""
    if timing.late is None or (timing.late and not timing.late_by):
        return True  # it says too little to disagree
    extended_to = timing.extended_to and possible_moments(timing.extended_to, "", policy.zone)[-1]
    deadline = policy.deadline(assignment, (), timing.due, extended_to)
    if deadline is None:
        return True
    least, most = (
        policy.days_late(deadline, deadline + timedelta(seconds=seconds))
        for seconds in timing.late_by or (0, 0)
    )
    return least <= policy.days_late(deadline, moments(timing, policy)[0]) <= most
