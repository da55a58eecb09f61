"""What is wrong with a random choice: in how often each action comes back, and in the draws."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from rlcheck.diagnosis.evidence import Evidence, Failure, Finding
from rlcheck.diagnosis.formulas import finding
from rlcheck.diagnosis.inputs import RATES, find
from rlcheck.diagnosis.notation import letter, listed, number
from rlcheck.diagnosis.side_by_side import contrast
from rlenv import Table

# Uniform draws can stand in for each other in many ways, so only these are compared.
DISTRIBUTIONS = {"beta": "Beta", "normal": "normal", "gamma": "gamma", "binomial": "binomial"}
SURELY_SEEN = 12  # a group that is expected this often is absent by chance once in 160,000 times


def wrong_draws(failure: Failure) -> Iterator[Finding]:
    if not failure.check.call.draws or failure.reply.error:
        return
    right, made = (
        [each for each in side.events if each.name.startswith("rng.")]
        for side in (failure.model, failure.yours)
    )
    if right and not made and len(failure.reply.value) == 1:
        yield Finding(
            "Yours makes no random choice in a case that needs one.",
            f"It returns the same action in all {failure.check.call.draws} calls.",
            failure,
        )
    for name, words in DISTRIBUTIONS.items():
        expected, yours = (
            [e.rows for e in side if e.name.startswith(f"rng.{name}")] for side in (right, made)
        )
        if not expected or not yours:
            continue
        if name != "beta" and not any(f.symbols() for rows in yours for f in chain(*rows)):
            continue  # a standard draw may be scaled afterwards
        # One draw for each arm, or one for all of them, comes to the same.
        columns = [
            [[*chain(*each)] for each in zip(*side, strict=True)] for side in (expected, yours)
        ]
        for which, old, new in zip(("first", "second"), *columns, strict=False):
            for arm, pair in enumerate(zip(old, new, strict=False)):
                if len(old) == len(new) and (
                    found := contrast(*pair, failure.names(), failure.point)
                ):
                    where = f"for action {arm}, the {which} parameter is:"
                    result = finding(found, where.capitalize(), failure, failure.names())
                    result.headline = (
                        f"Yours draws from a {words} distribution with the wrong parameters."
                    )
                    result.topics = frozenset()
                    yield result
                    break


def wrong_tallies(evidence: Evidence) -> Iterator[Finding]:
    failures = [e for e in evidence.failures if e.check.call.draws and not e.reply.error]
    # Where it draws nothing, as with ε = 0, it shows what it takes to be best.
    fixed = [e for e in failures if len(e.reply.value) == 1 and "q" in e.arguments]
    lowest = [str(each.arguments["q"].argmin()) for each in fixed]
    if len(set(lowest)) > 1 and lowest == [min(each.reply.value) for each in fixed]:
        headline = "Yours returns the action with the lowest value, in the case below."
        yield Finding(headline, "", fixed[0])
        return
    found = (each for failure in failures for each in _tally(failure))
    yield from sorted(found, key=lambda each: each.vagueness)[:1]


def _tally(failure: Failure) -> Iterator[Finding]:
    row, draws = find(failure.arguments, np.ndarray), failure.check.call.draws
    if row is None:
        return
    tally: dict[str, int] = failure.reply.value
    shares = {action: int(tally.get(str(action), 0)) / draws for action in range(len(row))}
    if not math.isclose(sum(shares.values()), 1):
        yield Finding(f"Yours returns {_not_an_action(set(tally), row)}.", "", failure)
        return
    rates = [f"{letter(n)} = {number(v)}" for n, v in failure.arguments.items() if n in RATES]
    chosen = listed(f"action {each} in {share:.0%}" for each, share in shares.items() if share)
    detail = f"In {draws} calls{f' with {listed(rates)}' * bool(rates)}, it returns {chosen}."
    for vagueness, (what, holds) in enumerate(_habits(failure, row, shares).items()):
        if holds:
            yield Finding(f"Yours {what}.", detail, failure, vagueness=vagueness)


def _not_an_action(returned: set[str], row: Table) -> str:
    if returned <= {f"{each:g}" for each in row} | {repr(float(each)) for each in row}:
        return "an action's value, not its index"
    return (
        "an action past the last one" if str(len(row)) in returned else "what is no action's index"
    )


def _habits(failure: Failure, row: Table, shares: dict[int, float]) -> dict[str, bool]:
    """The most telling first."""
    chances = failure.check.case.expected
    sure = min(1, SURELY_SEEN / failure.check.call.draws)
    absent = [a for a, share in shares.items() if not share and chances.get(a, 0) >= sure]
    chosen, best = [a for a in shares if shares[a]], np.flatnonzero(row == row.max()).tolist()
    greedy = "epsilon" in failure.arguments and len(best) == 1
    excess = shares[best[0]] - chances.get(best[0], 0) if greedy else 0
    only = absent[0] if len(absent) == 1 and absent != best else None
    avoids_best = greedy and absent == best and failure.arguments["epsilon"] == 1
    sample = "in a sample of calls"  # a rare action may still come up in a larger one
    return {
        f"returns just one action {sample}, where it should not": len(chosen) == 1
        and len(absent) > 1,
        f"does not return the last action {sample}, where it should": only == len(row) - 1,
        f"does not return action 0 {sample}, where it should": only == 0,
        f"does not pick the best action {sample} that all explore": avoids_best,
        f"leaves out an action {sample}, where it should often come up": bool(absent),
        "returns the best action too seldom, in the case below": excess < -0.05,
        "returns the best action too often, in the case below": excess > 0.05,
    }
