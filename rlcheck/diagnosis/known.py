"""Recognises known mistakes by their outputs."""

from collections.abc import Sequence

from rlcheck.judging.key import Key, Variant
from rlcheck.judging.verdicts import Answer
from rlcheck.manifest import Exercise, KnownMistake


def behaves_like(answers: Sequence[Answer], key: Key, variant: Variant) -> bool:
    if all(answer.reply.error for answer in answers):  # any program can crash
        return False
    # One wrong answer rules out most candidates, without the cost of running them on the rest.
    first_wrong = [answer for answer in answers if not answer.right][:1]
    for batch in (first_wrong, answers):
        theirs = key.variant_replies([answer.check.call for answer in batch], variant)
        if theirs is None or not all(
            answer.check.resembles(answer.reply, other)
            for answer, other in zip(batch, theirs, strict=True)
        ):
            return False
    return True


def suspects(exercise: Exercise, catalogue: Sequence[KnownMistake]) -> list[list[KnownMistake]]:
    """The mistakes that this exercise could hold, in groups, likeliest first."""
    own = [mistake for mistake in catalogue if mistake.exercise == exercise.name]
    # A student who does not call the helper can make its mistakes here instead.
    return [own, [mistake for mistake in catalogue if mistake.exercise in exercise.uses]]


def known_mistake(
    answers: Sequence[Answer], key: Key, groups: list[list[KnownMistake]]
) -> KnownMistake | None:
    """The one mistake that explains every answer, if there is exactly one."""
    for group in groups:
        found = [each for each in group if behaves_like(answers, key, frozenset([each.name]))]
        if found:
            return found[0] if len(found) == 1 else None
    return None
