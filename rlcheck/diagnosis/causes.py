"""Looks at a failing exercise in every way we have, and picks what is worth saying."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from rlcheck.calls import Reply
from rlcheck.diagnosis import accidents, bellman, choices, parameters, policies, results, runaways
from rlcheck.diagnosis import evidence as facts
from rlcheck.diagnosis.conditions import shared_by
from rlcheck.diagnosis.dialogue import wrong_calls
from rlcheck.diagnosis.evidence import Evidence, Failure, Finding
from rlcheck.diagnosis.formulas import wrong_formulas
from rlcheck.diagnosis.memory import keeps_something
from rlcheck.diagnosis.methods import wrong_method
from rlcheck.diagnosis.updates import wrong_updates
from rlcheck.judging.display import WIDTH

MOST_FINDINGS = 2
LONGEST = 1000  # characters. More would not be read, and could carry data out of the sandbox.
# For one recorded case. The first of these to find anything has found that case's cause.
OF_A_CASE: list[Callable[[Failure], Iterable[Finding]]] = [
    results.refusal,
    accidents.slips,
    wrong_calls,
    accidents.crash,
    wrong_method,
    runaways.endless_loop,
    results.wrong_shape,
    runaways.not_a_number,
    choices.wrong_draws,
    bellman.early_stop,
    lambda failure: [*wrong_updates(failure), *wrong_formulas(failure)],
]


def causes(evidence: Evidence) -> list[Finding]:
    """At most two, the more telling first."""
    chosen = _distinct(_look(keeps_something, evidence) or _candidates(evidence))
    for manner in {_manner(each.failure.reply) for each in chosen if not each.needs_a_past}:
        first = next(each for each in chosen if _manner(each.failure.reply) == manner)
        for condition in _look(partial(_condition, evidence), first.failure):
            verb = _verb(evidence, first.failure.reply)
            first.remarks += f" In these tests it {verb} only when {condition}."
    return chosen or _look(_only_when, evidence)


def seen_slips(evidence: Evidence) -> list[Finding]:
    """What the code was seen to do, such as to store fractions in an array of integers."""
    found = (each for failure in evidence.read for each in _look(accidents.slips, failure))
    return [each for each in found if each.explains_all]


def _candidates(evidence: Evidence) -> list[Finding]:
    recorded = _of_cases(evidence)
    crashes = [each for each in recorded if each.failure.reply.error or each.overflows]
    if slips := [each for each in recorded if each.explains_all]:
        return slips + crashes
    clear = _clearest([each for each in recorded if each not in crashes])
    seen = [each for each in clear if each.kind == "observed"]
    formulas = [each for each in clear if each.kind == "formula"]
    # What holds for every failing case says more than what one case shows.
    if misread := _look(parameters.misread, evidence):
        return [_illustrated(misread[0], formulas)]
    patterns = _look(results.patterns, evidence) or _look(bellman.other_equation, evidence)
    if (formulas or patterns) and (ignored := _look(parameters.ignored, evidence)):
        return [_illustrated(ignored[0], formulas), *crashes, *seen, *formulas]
    if patterns:
        return [_illustrated(patterns[0], formulas), *crashes]
    if found := seen + formulas:
        return [found[0], *crashes, *found[1:]]
    rest = (policies.wrong_policy, bellman.broken_equation, choices.wrong_tallies)
    return crashes + [each for look in rest for each in _look(look, evidence)]


def _of_cases(evidence: Evidence) -> list[Finding]:
    found = [
        each
        for failure in evidence.read
        for each in next(filter(None, (_look(look, failure) for look in OF_A_CASE)), [])
        if _is_readable(each)
    ]
    votes = Counter(each.headline for each in found)

    def telling(finding: Finding) -> tuple[int, ...]:
        """Best is what could be nothing else, is seen most often, and fits on a line."""
        lines = finding.picture.splitlines() or [""]
        long = len(lines) > 4 or max(map(len, lines)) > WIDTH
        vagueness, length = finding.vagueness + long, abs(len(lines[0]) - 50)
        return finding.failure.murk, vagueness, -votes[finding.headline], length

    return sorted(found, key=telling)


def _look(look: Callable[[Any], Iterable[Any]], at: Evidence | Failure) -> list[Any]:
    found: list[Any] = []
    with contextlib.suppress(*facts.UNREADABLE):
        found += look(at)
    return found


def _is_readable(finding: Finding) -> bool:
    widest = max(map(len, finding.picture.splitlines()), default=0)
    return (
        widest <= 2 * WIDTH and len(finding.detail + finding.picture + finding.remarks) <= LONGEST
    )


def _clearest(findings: list[Finding]) -> list[Finding]:
    """What a murky case shows is most likely the same mistake, and harder to read."""
    least = min((each.failure.murk for each in findings), default=0)
    return [each for each in findings if each.failure.murk == least or each.holds_when_murky]


def _illustrated(finding: Finding, formulas: list[Finding]) -> Finding:
    if not formulas:
        return finding
    formulas[0].headline = finding.headline
    return formulas[0]


def _distinct(findings: list[Finding]) -> list[Finding]:
    chosen: list[Finding] = []
    said: set[str] = set()
    for finding in findings:
        topics = finding.topics or {finding.headline}
        if not topics <= said and finding.headline not in said:
            if (
                chosen
                and frozenset() < chosen[0].topics < topics
                and finding.vagueness <= chosen[0].vagueness
            ):
                chosen.pop(0)  # this one shows all that the first does, and more
            chosen.append(finding)
            said |= {finding.headline, *topics}
    return chosen[:MOST_FINDINGS]


def _manner(reply: Reply) -> str | None:
    return reply.error.kinds[0] if reply.error else None


def _verb(evidence: Evidence, like: Reply) -> str:
    """A condition covers only the cases that fail in one way, and leaves other ways open."""
    if all(_manner(each.reply) == _manner(like) for each in evidence.answers if not each.right):
        return "goes wrong"
    return "fails in this way" if like.error else "returns a wrong result"


def _condition(evidence: Evidence, like: Failure, alone: bool = False) -> Iterator[str]:
    """What the cases share that fail in the same way as this one."""
    failing, others = [], []
    for check, reply, right in evidence.answers:
        if not right and _manner(reply) == _manner(like.reply):
            failing.append(check.call.arguments)
        elif right or not reply.error:  # a case that crashed could have gone either way
            others.append(check.call.arguments)
    if condition := shared_by(failing, others, alone):
        yield condition


def _only_when(evidence: Evidence) -> Iterator[Finding]:
    for failure in evidence.failures[:1]:
        for condition in _condition(evidence, failure, alone=True):
            verb = "runs out of time" if failure.reply.stopped else _verb(evidence, failure.reply)
            yield Finding(f"In these tests, yours {verb} only when {condition}.", "", failure)
