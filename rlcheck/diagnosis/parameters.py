"""Finds a parameter that is misread, by trying other arguments until every result is right."""

import dataclasses
import math
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from rlcheck.calls import Call
from rlcheck.diagnosis.evidence import Evidence, Finding
from rlcheck.diagnosis.inputs import RATES, Arguments
from rlcheck.diagnosis.notation import LETTERS
from rlcheck.diagnosis.specimens import settings, with_another

FEWEST_WRONG = 2


class Remedy(NamedTuple):
    mistake: str  # what it shows, if every case is right with these arguments in place of its own
    change: Callable[[Arguments], Arguments]


def misread(evidence: Evidence) -> Iterator[Finding]:
    wrong = [each for each in evidence.failures if not each.reply.error]
    if len(wrong) < FEWEST_WRONG or any(each.reply.stopped for each in evidence.failures):
        return
    sample = wrong[len(wrong) // 2]
    check, remedies = sample.check, list(_remedies(sample.arguments))
    calls = [_changed(check.call, each.change) for each in remedies]
    for remedy, reply in zip(remedies, evidence.run(calls, [check] * len(calls)), strict=False):
        if check.accepts(reply) and _cures(remedy, evidence):
            yield Finding(f"Yours {remedy.mistake}.", "", sample)
            return


def ignored(evidence: Evidence) -> Iterator[Finding]:
    """A setting that the model's result depends on, and the program's never does."""
    wrong = [each for each in evidence.failures if not each.reply.error]
    if len({repr(each.reply.value) for each in wrong}) < FEWEST_WRONG:
        return
    for name in settings(wrong[0].arguments):
        if _ignores(name, evidence):
            for failure in [each for each in wrong if name in each.specimen.decisive][:1]:
                detail = f"Its results stay the same when {name} is changed."
                yield Finding(f"Yours ignores {name}.", detail, failure)


def _changed(call: Call, change: Callable[[Arguments], Arguments]) -> Call:
    return dataclasses.replace(call, arguments=call.arguments | change(call.arguments))


def _cures(remedy: Remedy, evidence: Evidence) -> bool:
    """Where the other argument is out of range, as n = 0 is, a crash does not count against it."""
    checks = [each.check for each in evidence.answers]
    replies = evidence.run([_changed(each.call, remedy.change) for each in checks], checks)
    pairs = [pair for pair in zip(checks, replies, strict=False) if not pair[1].error]
    return len(pairs) >= 0.7 * len(checks) and all(check.accepts(reply) for check, reply in pairs)


def _ignores(name: str, evidence: Evidence) -> bool:
    answers = [each for each in evidence.answers if not each.reply.error]
    for batch in ([each for each in answers if not each.right][:2], answers):
        checks = [each.check for each in batch]
        replies = evidence.run([with_another(each.call, name) for each in checks], checks)
        if [each.value for each in replies] != [each.reply.value for each in batch]:
            return False
    return True


def _remedies(arguments: Arguments) -> Iterator[Remedy]:
    def one(name: str, mistake: str, change: Callable[[Any], Any]) -> Remedy:
        return Remedy(mistake, lambda given: {name: change(given[name])})

    def swap(first: str, second: str) -> Remedy:
        names = " and ".join(LETTERS.get(each, each) for each in (first, second))
        return Remedy(
            f"works as if {names} were in each other's place",
            lambda given: {first: given[second], second: given[first]},
        )

    for first, second in combinations(arguments, 2):
        a, b = arguments[first], arguments[second]
        if type(a) is type(b) and isinstance(a, float | np.ndarray) and np.shape(a) == np.shape(b):
            yield swap(first, second)
    for name, value in arguments.items():
        letter = LETTERS.get(name, name)
        if isinstance(value, bool):
            yield one(name, f"has the meaning of {name} the wrong way round", lambda x: not x)
        elif isinstance(value, int) or value is math.inf:
            yield one(name, f"works as if {name} were 1 larger than it is", lambda x: x - 1)
            yield one(name, f"works as if {name} were 1 smaller than it is", lambda x: x + 1)
        elif name in RATES:
            yield one(name, f"uses 1 − {letter} in place of {letter}", lambda x: 1 - x)
            yield one(name, f"uses {letter}² in place of {letter}", lambda x: x**0.5)
        elif name == "temperature":
            yield one(name, "multiplies by τ where it should divide", lambda x: 1 / x)
