"""Recognises known mistakes by their outputs."""

from collections.abc import Sequence
from typing import NamedTuple

from rlcheck.calls import Reply
from rlcheck.checks import Check
from rlcheck.key import Key
from rlcheck.manifest import Exercise, KnownMistake


class Answer(NamedTuple):
    check: Check
    reply: Reply
    right: bool


def behaves_like(answers: Sequence[Answer], key: Key, mistakes: tuple[str, ...]) -> bool:
    """Whether every answer is what the solution gives with these mistakes made in it."""
    if all(answer.reply.error for answer in answers):  # any program can crash
        return False
    # One wrong answer rules out most candidates, without the cost of running them on the rest.
    first_wrong = [answer for answer in answers if not answer.right][:1]
    for batch in (first_wrong, answers):
        theirs = key.mistaken_replies([answer.check.call for answer in batch], mistakes)
        if theirs is None or not all(
            answer.check.resembles(answer.reply, other)
            for answer, other in zip(batch, theirs, strict=True)
        ):
            return False
    return True


def diagnose(
    exercise: Exercise,
    answers: Sequence[Answer],
    catalogue: Sequence[KnownMistake],
    key: Key,
    in_helpers: tuple[str, ...],
) -> KnownMistake | None:
    """The one mistake that explains every answer, if there is exactly one.

    `in_helpers` were found in the exercises that this one may call.
    """
    own = [mistake for mistake in catalogue if mistake.exercise == exercise.name]
    # A student who does not call the helper can make its mistakes here instead.
    borrowed = [mistake for mistake in catalogue if mistake.exercise in exercise.uses]
    attempts = [(own, ()), (borrowed, ()), *([(own, in_helpers)] if in_helpers else [])]
    for candidates, beside in attempts:
        found = [each for each in candidates if behaves_like(answers, key, (*beside, each.name))]
        if found:
            return found[0] if len(found) == 1 else None
    return None
