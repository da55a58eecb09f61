"""Recognises known mistakes by their outputs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rlcheck.calls import Reply
from rlcheck.judging.checks import Check
from rlcheck.judging.key import Key, Variant
from rlcheck.manifest import MODEL, Exercise, KnownMistake


class Answer(NamedTuple):
    check: Check
    reply: Reply
    right: bool


def inherited(exercise: Exercise, helpers: Mapping[str, Variant]) -> dict[str, Variant]:
    """For each way to write the exercise on top of a wrong helper, how it then behaves."""
    found = {}
    for style, calls in exercise.calls.items():
        if parts := frozenset().union(*(helpers.get(name, ()) for name in calls)):
            found[style] = parts if style == MODEL else parts | {style}
    return found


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


def suspects(
    exercise: Exercise, catalogue: Sequence[KnownMistake], in_helpers: Variant | None
) -> list[dict[Variant, KnownMistake]]:
    """The variants that would each be a mistake of this exercise's, in groups, likeliest first."""
    own = [mistake for mistake in catalogue if mistake.exercise == exercise.name]
    # A student who does not call the helper can make its mistakes here instead.
    borrowed = [mistake for mistake in catalogue if mistake.exercise in exercise.uses]
    groups = [{frozenset([each.name]): each for each in group} for group in (own, borrowed)]
    return groups + ([{in_helpers | {each.name}: each for each in own}] if in_helpers else [])


def diagnose(
    answers: Sequence[Answer], key: Key, groups: list[dict[Variant, KnownMistake]]
) -> tuple[Variant, KnownMistake | None]:
    """The one mistake that explains every answer, if there is exactly one."""
    for group in groups:
        found = [variant for variant in group if behaves_like(answers, key, variant)]
        if len(found) == 1:
            return found[0], group[found[0]]
        if found:
            break
    return frozenset(), None
