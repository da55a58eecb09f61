"""Test files in Otter's format, one for each exercise."""

from dataclasses import dataclass
from decimal import Decimal

from autograder.build.templating import render
from rlcheck.judging.marks import share
from rlcheck.judging.plan import Plan
from rlcheck.manifest import Exercise


@dataclass(frozen=True)
class OtterCase:
    """One of Otter's cases: at least `passes` of the exercise's tests pass, counted by weight.

    Otter adds up the points of cases, whereas we round a share of the whole. Steps add up to that
    share whichever tests pass.
    """

    hidden: bool
    passes: int
    tests: int
    points: float


def otter_tests(plan: Plan, with_hidden: bool) -> dict[str, bytes]:
    files = {}
    for exercise in plan.manifest.exercises:
        steps = _steps(plan, exercise, False) + _steps(plan, exercise, True) * with_hidden
        text = render("otter-test.py.j2", name=ascii(exercise.name), steps=steps, staff=with_hidden)
        # Otter reads them in the locale's encoding.
        files[f"tests/{exercise.name}.py"] = text.encode("ascii")
    return files


def _steps(plan: Plan, exercise: Exercise, hidden: bool) -> list[OtterCase]:
    tests = sum(test.weight for test in plan.tests_of(exercise, hidden))
    points = exercise.hidden_points if hidden else exercise.public_points
    scores = [*(share(points, passes, tests) for passes in range(tests)), points]
    exact = [Decimal(str(score)) for score in scores]
    return [
        OtterCase(hidden, n, tests, float(exact[n] - exact[n - 1])) for n in range(1, tests + 1)
    ]
