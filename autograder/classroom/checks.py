"""Refuses a decision that does not fit the class."""

from autograder.classroom.decisions import (
    WHOLE_CLASS,
    Accept,
    Change,
    ChooseAttempt,
    Extend,
    Match,
    Withdraw,
    check,
)
from autograder.classroom.ledger import Ledger
from autograder.errors import InputError


def check_in_class(student: str, change: Change, ledger: Ledger) -> None:
    facts = ledger.facts
    check(change, facts.scheme)
    named = change.students if isinstance(change, Match) else ()
    is_general = isinstance(change, Match | Withdraw | Accept) and student == WHOLE_CLASS
    for name in named if is_general else (student, *named):
        if name not in facts.enrolment.students:
            raise InputError(f'No student has the id "{name}".')
    deadline = facts.policy.deadlines.get(facts.scheme.name)
    match change:
        case ChooseAttempt(number) if student not in facts.enrolment.authors.get(number, ()):
            raise InputError(f"{student} has no attempt {number}.")
        case Match(source, ids) if not ids or all(
            each.source != source for each in ledger.attempts.values()
        ):
            raise InputError(f'No work is filed under "{source}", or no author is named.')
        case Withdraw(number) if all(each.id != number for each in ledger.downloads):
            raise InputError(f"There is no download {number}.")
        case Extend(until) if deadline and until < deadline:
            raise InputError(f"{change} would end before the deadline. Correct its date.")


def check_extensions(ledger: Ledger) -> None:
    for who, fits in ledger.extensions().items():
        if len(fits) > 1:
            raise InputError(
                f'course.toml: late.extensions.{ledger.facts.scheme.name}: "{who}" could be '
                f"{' or '.join(fits)}. Name the student by their email or ID."
            )
