"""Why a loop never ends, or a number becomes infinite or nan."""

import math
from collections.abc import Iterator

from rlcheck.diagnosis.derivation import leaves
from rlcheck.diagnosis.evidence import Failure, Finding
from rlcheck.diagnosis.notation import listed, number
from rlcheck.diagnosis.shadows import unpack

STUCK = 50  # turns of a loop for which a test has compared the same two numbers
SIGNS = {"add": "+", "sub": "−", "mul": "×", "truediv": "/"}


def endless_loop(failure: Failure) -> Iterator[Finding]:
    if failure.reply.stopped:
        for what, detail in _reasons(failure):
            yield Finding(f"Yours never ends: {what}.", detail, failure)
            return


def _reasons(failure: Failure) -> Iterator[tuple[str, str]]:
    theta, comparisons = failure.arguments.get("theta"), failure.recording["comparisons"][::-1]
    if theta and (period := failure.oddities.get("cycle")):
        if period == [1]:
            yield "it goes on although its policy no longer changes", ""
        yield "it switches between the same policies for ever", "They may be equally good."
    for *sides, turns, count in comparisons:
        if theta in sides and count >= STUCK:
            change = sides[sides[0] == theta]
            about = number(float(f"{change:.2g}"))
            if turns >= STUCK and change >= theta:
                detail = f"Sweep after sweep it is the same number, about {about}."
                yield "what it compares with θ does not fall", detail
            elif turns >= STUCK:
                yield "it goes on although what it compares with θ is below θ", ""
            elif not change < 1e6:
                yield "what it compares with θ runs away", f"It has reached {about}."
    for *sides, turns, _ in comparisons:
        if turns >= STUCK and not all(map(math.isfinite, sides)):
            detail = f"On every turn, a test compares {listed(map(number, sides))}."
            yield "it keeps testing a number that stays infinite", detail
    if comparisons and all(turns >= STUCK for *_, turns, _ in comparisons[:2]):
        pairs = listed(" with ".join(map(number, sides)) for *sides, _, _ in comparisons[:2])
        yield "it keeps comparing the same numbers", f"Turn after turn it compares {pairs}."


def not_a_number(failure: Failure) -> Iterator[Finding]:
    right, yours = (
        sum(not math.isfinite(each) for _, each in leaves(reply.value))
        for reply in (failure.check.expected, failure.reply)
    )
    if yours > right or any(math.isnan(each) for _, each in leaves(failure.reply.value)):
        for what, detail in _first_overflow(failure):
            yield Finding(f"Yours {what}.", detail, failure, overflows=True)
            return


def _first_overflow(failure: Failure) -> Iterator[tuple[str, str]]:
    steps = unpack(failure.recording["steps"])
    for name, result, operands in steps:
        if name == "exp" and result in (0, math.inf) and math.isfinite(operands[0]):
            detail = f"exp of about {number(round(operands[0]))} gives {number(result)}."
            yield "takes an exponential that a float cannot hold", detail
    for name, result, operands in steps:
        if math.isnan(result) and not any(map(math.isnan, operands)):
            what = "a result"
            if name in ("sqrt", "pow", "log", "log2", "log10") and operands[0] < 0:
                what = "a root or a logarithm of a negative number"
            elif name in SIGNS:
                what = f" {SIGNS[name]} ".join(map(number, operands))
            yield f"computes {what} and gets nan, which is not a number", ""
        elif name == "truediv" and not operands[1] and math.isfinite(operands[0]):
            yield "divides by 0", f"That gives {number(result)}."
        elif name == "log" and not operands[0]:
            yield "takes the logarithm of 0", "That gives −∞."
