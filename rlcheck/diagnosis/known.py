"""Recognises the catalogue's mistakes by their outputs."""

import math
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from rlcheck.calls import Reply
from rlcheck.diagnosis.derivation import leaves
from rlcheck.diagnosis.evidence import Evidence
from rlcheck.diagnosis.inputs import rearranged
from rlcheck.diagnosis.specimens import size, with_arguments
from rlcheck.judging.checks import Check, Unusable, ValueCheck
from rlcheck.judging.frequencies import FrequencyCheck
from rlcheck.judging.key import Key
from rlcheck.judging.plan import Test
from rlcheck.manifest import Exercise, KnownMistake

RIGHT = None  # the sketch of a right reply
NEIGHBOURS = 2  # for each test
FEWEST_WITNESSES = 2  # cases that show one of two mistakes without the other
FEWEST_VALUES = 3  # on fewer wrong results, quite different mistakes often agree


def suspects(exercise: Exercise, catalogue: Sequence[KnownMistake]) -> list[list[KnownMistake]]:
    """The mistakes that this exercise could hold, in groups, likeliest first."""
    own = [mistake for mistake in catalogue if mistake.exercise == exercise.name]
    # A student who does not call the helper can make its mistakes here instead.
    return [own, [mistake for mistake in catalogue if mistake.exercise in exercise.uses]]


def known_mistakes(evidence: Evidence) -> list[KnownMistake]:
    """The one mistake, or else the two, that explain every answer."""
    if all(answer.reply.error for answer in evidence.answers):  # any program can crash
        return []
    matcher, groups = (
        _Matcher(evidence),
        suspects(evidence.exercise, evidence.plan.manifest.mistakes),
    )
    for group in groups:
        if found := list(filter(matcher.fits, group)):
            found = matcher.confirmed(found)
            return found if len(found) == 1 else []
    pairs = combinations(filter(matcher.is_witnessed, groups[0]), 2)
    sharing = [pair for pair in pairs if matcher.share(*pair)]
    return list(sharing[0]) if len(sharing) == 1 else []


def is_thin(evidence: Evidence) -> bool:
    """Whether so few results are wrong that a match could be an accident."""
    wrong = [(check, reply) for check, reply, right in evidence.answers if not right]
    if any(reply.error or check.call.draws for check, reply in wrong):
        return False  # an error's words and moment, or a whole tally, had to match
    # Many ways of stopping too soon end at the same policy, so a table of 0s and 1s says little.
    values = [reply.value for _, reply in wrong if {n for _, n in leaves(reply.value)} - {0, 1}]
    return len(set(map(repr, values))) < FEWEST_VALUES


def fits(evidence: Evidence, mistake: KnownMistake) -> bool:
    return _Matcher(evidence).fits(mistake)


def sketches(test: Test, mistake: KnownMistake, key: Key) -> list[Any] | None:
    """Of the mistake's replies to the test's cases, and then to their neighbours."""

    def work_out() -> list[Any] | None:
        checks = [*test.checks, *neighbours(test)]
        replies = key.variant_replies([each.call for each in checks], frozenset([mistake.name]))
        return replies and [
            RIGHT if _is_plainly_right(check, reply, test) else _sketch(check, reply)
            for check, reply in zip(checks, replies, strict=True)
        ]

    found: list[Any] | None = key.remembered(f"{test.name} {mistake.name}", work_out)
    return found


def _is_plainly_right(check: Check, reply: Reply, test: Test) -> bool:
    """A tally is always kept: chance may put two of one program on either side of the limit."""
    return check in test.checks and not check.call.draws and check.accepts(reply)


_NEIGHBOURS: WeakKeyDictionary[Test, list[Check]] = WeakKeyDictionary()


def neighbours(test: Test) -> list[Check]:
    """Other cases, on which a mistake that only resembles a known one may part from it."""
    if test not in _NEIGHBOURS:
        usable = [each for each in test.checks if isinstance(each, ValueCheck)]
        middle = sorted(usable, key=size)[len(usable) // 2 :][:NEIGHBOURS]
        _NEIGHBOURS[test] = [with_arguments(c, rearranged(c.call.arguments)) for c in middle]
    return _NEIGHBOURS[test]


def _sketch(check: Check, reply: Reply) -> Any:
    """One number for a whole table, which keeps a release small."""
    if reply.error:
        # Many mistakes raise the same kind of error, so its words and its moment count too.
        said = "" if reply.stopped else reply.error.message + repr(reply.actions)
        return f"{reply.error.kinds[0]} {zlib.crc32(said.encode(errors='replace')):x}"
    if not isinstance(check, ValueCheck):
        return reply.value if check.asks_model else "wrong"  # a wrong answer may be nearly right
    seen = check.seen_or_why_not(reply.value)
    if isinstance(seen, Unusable):
        return float(zlib.crc32(seen.why.encode(errors="replace")))
    numbers = [each for _, each in leaves([seen, reply.actions])]
    finite = [n if math.isfinite(n) else zlib.crc32(repr(n).encode()) % 997 for n in numbers]
    return float(f"{sum((each + 1) * math.sin(at + 1) for at, each in enumerate(finite)):.11g}")


def _alike(check: Check, ours: Any, theirs: Any) -> bool:
    if isinstance(ours, float) and isinstance(theirs, float) and isinstance(check, ValueCheck):
        return math.isclose(ours, theirs, rel_tol=check.tolerance, abs_tol=3 * check.tolerance)
    if isinstance(check, FrequencyCheck) and isinstance(ours, dict) and isinstance(theirs, dict):
        return check.same_tallies(ours, theirs)
    return bool(ours == theirs)


class _Match(NamedTuple):
    dormant: bool  # the mistake gets this case right
    fits: bool
    telling: bool  # the program returns a wrong value here


class _Matcher:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._key = evidence, evidence.plan.key
        attempts = (a for each in evidence.verdicts for a in each.attempts if a.test.checks)
        # A failed test rules out most candidates, without the cost of running them on the rest.
        self._attempts = sorted(attempts, key=lambda each: each.passed)
        notable = (each for each in evidence.answers if not each.right or each.check.call.draws)
        self._ours = {check: _sketch(check, reply) for check, reply, _ in notable}

    def fits(self, mistake: KnownMistake) -> bool:
        return bool(self._attempts) and all(each.fits for each in self._matches(mistake))

    def confirmed(self, found: list[KnownMistake]) -> list[KnownMistake]:
        tests = [each.test for each in self._attempts]
        checks = [check for test in tests for check in neighbours(test)]
        replies = self._evidence.run([each.call for each in checks], checks)
        if len(replies) < len(checks):
            return []
        ours = list(map(_sketch, checks, replies))

        def holds(mistake: KnownMistake) -> bool:
            lists = (
                (sketches(test, mistake, self._key) or [])[len(test.checks) :] for test in tests
            )
            return all(map(_alike, checks, ours, chain.from_iterable(lists)))

        return list(filter(holds, found))

    def is_witnessed(self, mistake: KnownMistake) -> bool:
        matches = self._matches(mistake, only_failed=True)
        return sum(each.fits and each.telling for each in matches) >= FEWEST_WITNESSES

    def share(self, first: KnownMistake, second: KnownMistake) -> bool:
        """Whether each explains every case that the other has no effect on."""
        for one, other in ((first, second), (second, first)):
            pairs = zip(self._matches(one), self._matches(other), strict=True)
            alone = [mine for mine, theirs in pairs if theirs.dormant]
            if not all(m.fits for m in alone) or sum(m.telling for m in alone) < FEWEST_WITNESSES:
                return False
        return True

    def _matches(self, mistake: KnownMistake, only_failed: bool = False) -> Iterator[_Match]:
        for attempt in self._attempts:
            if only_failed and attempt.passed:
                return
            listed = sketches(attempt.test, mistake, self._key) or ()
            theirs = dict(zip(attempt.test.checks, listed, strict=False))
            for check, reply, right in attempt.answers:
                sketch = theirs.get(check, "unknown")
                same = right if sketch is RIGHT else _alike(check, self._ours.get(check), sketch)
                yield _Match(sketch is RIGHT, same, not right and not reply.error)
