"""A case cut off after 1, 2, ... steps, to find the first step that goes wrong."""

from dataclasses import replace
from typing import Any

from rlcheck.calls import Call
from rlcheck.cases import Case, MethodCalls
from rlcheck.judging.checks import Check, ValueCheck
from rlcheck.judging.key import Key

LONGEST_PREFIX = 12


def prefixes(check: Check, key: Key) -> list[Check]:
    if not isinstance(check, ValueCheck) or not check.stepwise:
        return []
    whole = next(each for each in check.call.arguments.values() if hasattr(each, "prefix"))
    if isinstance(whole, MethodCalls) and len(whole) == 1:  # the one call may play an episode
        given = whole.steps[0][1].values()
        whole = next((each for each in given if hasattr(each, "prefix")), whole)
    shorter: list[Check] = []
    for steps in range(1, min(len(whole), LONGEST_PREFIX + 1)):
        part = whole.prefix(steps)
        arguments = {name: _swap(each, whole, part) for name, each in check.call.arguments.items()}
        call = Call(check.call.function, arguments)
        shorter.append(replace(check, call=call, case=Case(**arguments), stepwise=False))
    for each, reply in zip(shorter, key.replies([each.call for each in shorter]), strict=True):
        each.expect(reply)
    return shorter


def _swap(value: Any, whole: Any, part: Any) -> Any:
    if getattr(value, "env", None) is whole:  # a scripted chooser or coin
        return replace(value, env=part)
    if isinstance(value, MethodCalls) and value is not whole:
        [(method, named)] = value.steps
        swapped = {name: _swap(each, whole, part) for name, each in named.items()}
        return replace(value, steps=[(method, swapped)])
    return part if value is whole else value
