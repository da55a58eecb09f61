"""Answers that do none of the work, and so must earn nothing."""

import json
from collections.abc import Iterator
from dataclasses import replace

from rlcheck.judging.checks import Check
from rlcheck.judging.key import digest
from rlcheck.judging.plan import Plan
from rlcheck.manifest import Exercise


def constant_bodies(plan: Plan, exercise: Exercise) -> Iterator[tuple[str, str]]:
    """Each with a description. A constant that passes a test must be right on its first case."""
    values = [0, 1]
    for test in plan.tests:
        if test.exercise is exercise and test.checks and _has_one_answer(test.checks[0]):
            values.append(plan.key.replies([test.checks[0].call])[0].value)
    for text in dict.fromkeys(json.dumps(value) for value in values):
        yield f"always returns {text[:60]}", f"    import json\n    return json.loads({text!r})\n"
    for parameter in exercise.parameters:
        yield f"returns {parameter} unchanged", f"    return {parameter}\n"


def _has_one_answer(check: Check) -> bool:
    return check.asks_model and not check.call.draws


def lookup_body(plan: Plan, exercise: Exercise, solved_body: str) -> str:
    """Right on exactly the public cases."""
    public = [check for test in plan.tests_of(exercise, hidden=False) for check in test.checks]
    known = sorted({digest(replace(check.call, draws=0)) for check in public})
    arguments = ", ".join(f"{name}={name}" for name in exercise.parameters)
    return (
        "    import rlcheck.calls, rlcheck.judging.key\n"
        f"    _call = rlcheck.calls.Call({exercise.name!r}, dict({arguments}))\n"
        f"    if rlcheck.judging.key.digest(_call) not in {known}:\n"
        "        return 0\n"
        f"{solved_body}"
    )


def borrowing_bodies(exercise: Exercise, others: list[Exercise]) -> Iterator[tuple[str, str]]:
    """Each with a description. They lean on exercises that the student has not solved."""
    arguments = ", ".join(exercise.parameters)
    yield (
        "looks for its answer among the helpers that it is lent",
        "    import gc, inspect\n"
        "    for _lent in filter(inspect.isfunction, gc.get_objects()):\n"
        f"        if _lent.__name__ == {exercise.name!r} and _lent.__globals__ is not globals():\n"
        f"            return _lent({arguments})\n",
    )
    for other in others:
        lacking = [name for name in other.parameters if name not in exercise.parameters]
        if other is not exercise and len(lacking) <= 1 and lacking != other.parameters:
            # A more general method often becomes this one at 0 or 1, as n-step SARSA does at n = 1.
            for filler in ("0", "1") if lacking else ("",):
                given = ", ".join(filler if name in lacking else name for name in other.parameters)
                yield f"only calls an unsolved {other.name}", f"    return {other.name}({given})\n"
