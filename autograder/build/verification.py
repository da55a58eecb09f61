"""What must hold before a release is written."""

from collections.abc import Iterator

import numpy as np

from autograder.build.contents import Files
from autograder.build.proofreading import proofread
from autograder.grade.grader import Grader
from autograder.grade.live_key import LiveKey
from rlcheck.calls import Call
from rlcheck.judging.checks import ValueCheck
from rlcheck.judging.key import digest
from rlcheck.judging.verdicts import Examiner
from rlcheck.reading.program import Program, Source

REDRAWS = 20


def find_problems(grader: Grader, solved: Files) -> list[str]:
    """Slips in the files come alone, since they would only make the graded checks mislead."""
    return [*proofread(grader.edition)] or [*_unsound_tests(grader, solved), *_draws(grader)]


def _unsound_tests(grader: Grader, solved: Files) -> Iterator[str]:
    edition = grader.edition
    for name, content in solved.items():
        if name.endswith((".py", ".ipynb")):
            result = grader.grade({name: content})
            if result.fault or not result.graded_file:
                yield f"the solution, {name}, is not graded: {result.fault or result.notes}"
                continue
            for mark in result.marks:
                if mark.status != "passed":
                    details = "\n".join([*result.notes, mark.feedback])
                    yield f"the solution fails {mark.exercise}:\n{details}"

    # An untouched exercise gets its 0 without a look at the tests, so also try one that is empty.
    stub = edition.solution.stub()
    for blank in (stub, stub.with_bodies(dict.fromkeys(edition.manifest.names, "    pass\n"))):
        with grader.running(Program((Source("stub", blank.text()),))) as (plan, runner):
            examiner = Examiner(plan, runner)
            verdicts = [
                examiner.examine(e, h) for e in plan.manifest.exercises for h in (False, True)
            ]
        for test in (each.test for verdict in verdicts for each in verdict.attempts if each.passed):
            yield f'the stub passes "{test.title}", a test of {test.exercise.name}'

    planned = [test for test in grader.plan.tests if test.checks]
    public = {digest(check.call) for test in planned if not test.hidden for check in test.checks}
    for test in planned:
        all_public = test.hidden and all(digest(check.call) in public for check in test.checks)
        if all_public and test.exercise.kind == "code":
            fix = "Add some that come from `draw`."
            if not test.exercise.parameters:
                fix = (
                    f'If {test.exercise.name} is a question, give it kind = "question" or "puzzle".'
                )
            yield f"every case of {test.name} is public. {fix}"


def _draws(grader: Grader) -> Iterator[str]:
    """Tests that only a program with the solution's own random draws would pass."""
    solution = LiveKey(grader.edition).runner()
    for test in grader.plan.tests:
        checks = [check for check in test.checks if isinstance(check, ValueCheck)]
        again = [(check, call) for check in checks for call in _redrawn(check.call)]
        replies = solution.run([call for _, call in again])
        if not all(check.accepts(reply) for (check, _), reply in zip(again, replies, strict=True)):
            yield (
                f"random draws decide a case of {test.name}, so right answers would fail "
                "it. Use student.check_frequencies, or a view that accepts every right result."
            )


def _redrawn(call: Call) -> list[Call]:
    """The call with other generators. With none, twice: the global ones move on in between."""
    names = [name for name, each in call.arguments.items() if isinstance(each, np.random.Generator)]
    return [
        Call(call.function, call.arguments | dict.fromkeys(names, np.random.default_rng(seed)))
        for seed in range(REDRAWS if names else 2)
    ]
