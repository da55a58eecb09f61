"""Collects an assignment's tests and proves them sound, before any student depends on them."""

from autograder.course.edition import Edition
from autograder.grade.live_key import LiveKey
from rlcheck.calls import Runner
from rlcheck.errors import StaffFault, Stopped
from rlcheck.judging.checks import FormCheck, ValueCheck
from rlcheck.judging.frequencies import ask
from rlcheck.judging.suite import HIDDEN_FILE, PUBLIC_FILE, Suite, Test
from rlcheck.manifest import Exercise


def prepare(edition: Edition, seed: str) -> Suite:
    key = LiveKey(edition)
    suite = Suite(edition.manifest, key, seed)
    suite.collect(edition.assignment.folder / name for name in (PUBLIC_FILE, HIDDEN_FILE))
    for exercise in edition.manifest.exercises:
        if exercise.kind != "written":
            _require_tests(suite, exercise)

    solution = key.runner()
    for test in suite.tests:
        prove(suite, test, solution)
    return suite


def prove(suite: Suite, test: Test, solution: Runner) -> None:
    """Raises `StaffFault` unless the test is sound and the model solution passes it."""
    try:
        run = suite.run(test, solution)
        if test.hidden and any(isinstance(check, FormCheck) for check in run.checks):
            raise StaffFault("check_form accepts a wrong answer. Use student.check_answer() here.")
        # The solution cannot differ from itself, but its cases can be unsound in other ways.
        compared = [check for check in run.checks if isinstance(check, ValueCheck)]
        suite.key.replies([check.call for check in compared])
        for check in compared:
            _ = check.expected
        others = [check for check in run.checks if not isinstance(check, ValueCheck)]
        replies = ask(solution, [check.call for check in others]) if others else []
    except (Stopped, StaffFault) as fault:
        raise StaffFault(f"{suite.manifest.assignment}/{test.item.nodeid}: {fault}") from fault
    pairs = zip(others, replies, strict=True)
    wrong = [check.explain(reply) for check, reply in pairs if not check.accepts(reply)]
    if run.failure or wrong:
        raise StaffFault(
            f"{suite.manifest.assignment}: the solution of {test.exercise.name} fails "
            f"{test.item.nodeid}:\n{run.failure or wrong[0]}"
        )


def _require_tests(suite: Suite, exercise: Exercise) -> None:
    needed = {PUBLIC_FILE: True, HIDDEN_FILE: exercise.hidden_points > 0}
    for file, is_needed in needed.items():
        if is_needed and not suite.tests_of(exercise, hidden=file == HIDDEN_FILE):
            raise StaffFault(
                f"{suite.manifest.assignment}: {exercise.name} has no tests in {file}. "
                f"Add a function there named test_{exercise.name}__<idea>."
            )
