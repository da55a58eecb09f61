"""Plans an assignment's tests and proves them sound, before any student depends on them."""

from autograder.course.edition import Edition
from autograder.grade.live_key import LiveKey
from rlcheck.calls import Runner
from rlcheck.errors import StaffFault
from rlcheck.judging.checks import ValueCheck
from rlcheck.judging.plan import HIDDEN_FILE, PUBLIC_FILE, Plan, Test
from rlcheck.judging.planning import make_plan
from rlcheck.manifest import Exercise


def prepare(edition: Edition, seed: str) -> Plan:
    key = LiveKey(edition)
    solution = key.runner()  # the tests may import the modules that this makes importable
    files = [edition.assignment.folder / name for name in (PUBLIC_FILE, HIDDEN_FILE)]
    plan = make_plan(edition.manifest, key, files, seed)
    for exercise in edition.manifest.exercises:
        if exercise.kind != "written":
            _require_tests(plan, exercise)
    for test in plan.tests:
        prove(plan, test, solution)
    return plan


def prove(plan: Plan, test: Test, solution: Runner) -> None:
    """Raises `StaffFault` unless the model solution passes the test."""
    checks, failure = test.run_live(solution.run) if test.run_live else (test.checks, None)
    if test.hidden and any(check.only_form for check in checks):
        raise StaffFault(
            f"{plan.manifest.assignment}/{test.name}: a check of the form accepts a wrong answer. "
            "Use student.check_answer() or student.check_number() here."
        )
    # Where the model's own value is what is expected, it cannot fail.
    others = [check for check in checks if not isinstance(check, ValueCheck)]
    pairs = zip(others, plan.key.replies([check.call for check in others]), strict=True)
    wrong = [check.explain(reply) for check, reply in pairs if not check.accepts(reply)]
    if failure or wrong:
        raise StaffFault(
            f"{plan.manifest.assignment}: the solution of {test.exercise.name} fails "
            f"{test.name}:\n{failure or wrong[0]}"
        )


def _require_tests(plan: Plan, exercise: Exercise) -> None:
    needed = {PUBLIC_FILE: True, HIDDEN_FILE: exercise.hidden_points > 0}
    for file, is_needed in needed.items():
        if is_needed and not plan.tests_of(exercise, hidden=file == HIDDEN_FILE):
            raise StaffFault(
                f"{plan.manifest.assignment}: {exercise.name} has no tests in {file}. "
                f"Add a function there named test_{exercise.name}__<idea>."
            )
