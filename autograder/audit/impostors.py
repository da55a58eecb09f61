"""Answers that do none of the work, and so must earn nothing."""

import json
from collections.abc import Iterator
from dataclasses import replace

from rlcheck.judging.checks import Check
from rlcheck.judging.key import digest
from rlcheck.judging.suite import Suite
from rlcheck.manifest import Exercise


def constant_bodies(suite: Suite, exercise: Exercise) -> Iterator[tuple[str, str]]:
    """Each with a description. A constant that passes a test must be right on its first case."""
    values = [0, 1]
    for test in suite.tests:
        if test.exercise is exercise and test.run and not test.run.checks[0].call.draws:
            values.append(suite.key.replies([test.run.checks[0].call])[0].value)
    for text in dict.fromkeys(json.dumps(value) for value in values):
        yield f"always returns {text[:60]}", f"    import json\n    return json.loads({text!r})\n"
    for parameter in exercise.parameters:
        yield f"returns {parameter} unchanged", f"    return {parameter}\n"


def lookup_body(suite: Suite, exercise: Exercise, solved_body: str) -> str:
    """Right on exactly the public cases."""
    public: list[Check] = [
        check
        for test in suite.tests_of(exercise, hidden=False)
        if test.run
        for check in test.run.checks
    ]
    known = sorted({digest(replace(check.call, draws=0)) for check in public})
    arguments = ", ".join(f"{name}={name}" for name in exercise.parameters)
    return (
        "    import rlcheck.calls, rlcheck.judging.key\n"
        f"    _call = rlcheck.calls.Call({exercise.name!r}, dict({arguments}))\n"
        f"    if rlcheck.judging.key.digest(_call) not in {known}:\n"
        "        return 0\n"
        f"{solved_body}"
    )
