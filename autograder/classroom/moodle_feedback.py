"""The folders of the zip that Moodle's "Upload multiple feedback files in a zip" takes."""

from dataclasses import replace
from typing import NamedTuple

from autograder.classroom.ledger import Ledger
from autograder.intake.downloads import safe_name
from autograder.intake.people import Person
from autograder.report.concerns import Concern, Kind
from autograder.report.standing import Standing


class Parcel(NamedTuple):
    folder: str
    standing: Standing
    is_shared: bool  # by a group


def parcels(ledger: Ledger) -> tuple[list[Parcel], list[Concern]]:
    """Only for final grades. Moodle finds the readers by the number in the folder's name.

    For group work that must be the group's number: a member's own could be another group's. So it
    is always taken from Moodle's own download.
    """
    readers: dict[Person, list[Standing]] = {}
    for student, attempts in ledger.facts.enrolment.attempts.items():
        named = [each.people[0] for each in attempts if each.layout == "moodle" and each.people]
        if named:
            readers.setdefault(named[-1], []).append(ledger.standing(student))
    found, concerns = [], []
    for person, (first, *others) in readers.items():
        if not all(each.is_final for each in (first, *others)):
            continue
        if any(_shown(each) != _shown(first) for each in others):
            concerns.append(Concern(Kind.NO_GROUP_PAGE, person.name))
            continue
        if others:
            group = replace(first.student, person=Person(person.name))
            first = replace(first, student=group, slip_days_left=None)
        # Moodle splits the name at underscores. Releases before 4.1 need the last one.
        name = safe_name(person.name).replace("_", " ")
        found.append(Parcel(f"{name}_{person.lms_id}_assignsubmission_file_", first, bool(others)))
    return found, concerns


def _shown(standing: Standing) -> object:
    words = standing.comment, standing.remarks, standing.rubric_items
    return standing.attempt, standing.score, standing.points, standing.late, words
