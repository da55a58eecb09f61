"""What is wrong with a random choice: in how often each action comes back, and in the draws."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from rlcheck.diagnosis.evidence import Evidence, Failure, Finding
from rlcheck.diagnosis.formulas import finding
from rlcheck.diagnosis.inputs import find
from rlcheck.diagnosis.notation import LETTERS, listed, number
from rlcheck.diagnosis.side_by_side import contrast

# Any of these can stand in for another, so their arguments are not compared.
UNIFORM = {"random", "integers", "uniform", "choice", "randint", "rand", "permutation", "shuffle"}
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
            "Yours draws nothing at random.", "It always returns the same action.", failure
        )
    for name, words in DISTRIBUTIONS.items():
        expected, yours = (
            [e.rows for e in side if e.name == f"rng.{name}"] for side in (right, made)
        )
        if not expected or not yours:
            continue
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
    failures = [
        each for each in evidence.failures if each.check.call.draws and not each.reply.error
    ]
    found = [each for failure in failures for each in _tally(failure)]
    yield from sorted(found, key=lambda each: "often" in each.headline)[:1]


def _tally(failure: Failure) -> Iterator[Finding]:
    row, draws = find(failure.arguments, np.ndarray), failure.check.call.draws
    if row is None:
        return
    tally: dict[str, int] = failure.reply.value
    counts = {action: int(tally.get(str(action), 0)) for action in range(len(row))}
    groups = {
        (group if isinstance(group, tuple) else (group,)): chance
        for group, chance in failure.check.case.expected.items()
    }
    rates = [f"{LETTERS[n]} = {number(v)}" for n, v in failure.arguments.items() if n in LETTERS]
    lead = f"With {listed(rates)}, it" if rates else "It"
    if sum(counts.values()) < draws:
        values = {f"{each:g}" for each in row} | {repr(float(each)) for each in row}
        if set(tally) <= values:
            yield Finding("Yours returns an action's value, not its index.", "", failure)
        elif str(len(row)) in tally:
            detail = f"It returns {len(row)}, but the actions are 0 to {len(row) - 1}."
            yield Finding("Yours returns an action past the last one.", detail, failure)
        else:
            yield Finding("Yours returns something that is not an action's index.", "", failure)
        return
    chosen = [action for action, count in counts.items() if count]
    absent = [
        group[0]
        for group, chance in groups.items()
        if chance * draws >= SURELY_SEEN and not any(counts[action] for action in group)
    ]
    best = [action for action in counts if row[action] == row.max()]
    rate = sum(counts[action] for action in best) / draws
    right = sum(chance for group, chance in groups.items() if set(group) <= set(best))
    shares = listed(f"action {each} in {counts[each] / draws:.0%}" for each in chosen)
    detail = f"{lead} returns {shares} of calls."
    if absent:
        which = {
            "the last action": absent == [len(row) - 1],
            "the best action": absent == best,
            "action 0": absent == [0],
        }
        names = [name for name, holds in which.items() if holds]
        if len(chosen) == 1 and len(groups) > 1 and not (names and len(row) == 2):
            yield Finding("Yours returns the same action on every call.", detail, failure)
        elif len(names) == 1:
            yield Finding(
                f"Yours never returns {names[0]}, in a case where it should.", detail, failure
            )
        else:
            yield Finding("Yours never returns an action that it often should.", detail, failure)
    elif (
        len(failure.arguments) <= 3 and "epsilon" in failure.arguments and abs(rate - right) > 0.05
    ):
        detail = f"{lead} returns a best action in {rate:.0%} of calls, and should in {right:.0%}."
        yield Finding(
            f"Yours explores too {'often' if rate < right else 'seldom, or often not at all'}.",
            detail,
            failure,
        )
