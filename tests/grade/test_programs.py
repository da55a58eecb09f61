"""The built-in tests give each program in tests/data/programs the marks that it deserves."""

import math
from collections import Counter
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from autograder.course.course import built_in_course
from autograder.course.settings import read_toml
from autograder.grade.grader import Grader

FOLDER = Path(__file__).parents[1] / "data" / "programs"
ASSIGNMENTS = sorted(path.name for path in FOLDER.glob("0*"))
PROGRAMS = {
    variant["name"]: variant | {"assignment": name}
    for name in ASSIGNMENTS
    for variant in read_toml(FOLDER / name / "variants.toml")["variant"]
}
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # mistakes divide by zero


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setenv("RLCOURSE_SEED", "the-seed-of-the-tests")
        course = built_in_course(tmp_path_factory.mktemp("programs"))
        yield cache(lambda name: stack.enter_context(Grader(course, name)))


@pytest.fixture(scope="module")
def graded(grader):
    @cache
    def graded(name):
        """The marks of the coding exercises."""
        program = PROGRAMS[name]
        own = (FOLDER / program["assignment"] / "base.py").read_text(encoding="utf-8")
        its = grader(program["assignment"])
        base = own if program["base"] == "own" else its.edition.solution.text()
        code = f"{base}\nimport math\nimport numpy as np\n{program['code']}"
        result = its.grade({f"{its.assignment.module}.py": code.encode()})
        assert result.fault is None
        return [m for m in result.marks if its.plan.manifest.exercise(m.exercise).kind == "code"]

    return graded


def own_marks(graded, name):
    """The public and the hidden one."""
    return [mark for mark in graded(name) if mark.exercise == PROGRAMS[name]["exercise"]]


def failed_titles(mark):
    return [title for title, passed in mark.tests if not passed]


@pytest.mark.parametrize("name", PROGRAMS)
def test_points_are_lost_where_the_program_is_wrong_and_nowhere_else(graded, name):
    lost = Counter()
    for mark in graded(name):
        lost[mark.exercise] += round(100 * (mark.max_score - mark.score))
    wrong = [PROGRAMS[name]["exercise"]] if PROGRAMS[name]["verdict"] == "wrong" else []
    assert [exercise for exercise, hundredths in lost.items() if hundredths] == wrong
    assert not wrong or all(mark.status == "failed" for mark in own_marks(graded, name))


@pytest.mark.parametrize(
    ("name", "edge"),
    [
        ("book_loop_hangs_on_inf", "n = ∞"),
        ("w_td_tau_inf_hangs", "n = ∞"),
        ("w_td_loops_over_actions", "cut off"),
        ("nsarsa_drop_on_timeout", "cut off"),
        ("expected_return_gamma_n", "cut off"),
        ("loop_sliding_window", "from its start"),
        ("return_legal_of_start", "legal actions"),
        ("max_starts_at_zero", "less than 0"),
        ("esarsa_sarsa_order", "when the next action is chosen"),
    ],
)
def test_a_program_that_is_wrong_at_one_edge_loses_that_test_alone(graded, name, edge):
    for mark in own_marks(graded, name):
        [title] = failed_titles(mark)
        assert edge in title


@pytest.mark.parametrize(
    "name",
    [
        "sarsa_old_state",
        "w_pi_assign_before_compare",
        "w_return_terminated_flag",
        "max-of-one-action",
        "cv_recurses_into_plain",
        "w2_replacing_flag_last_step",
        "mc_seen_backwards",
    ],
)
def test_a_program_that_misses_the_main_idea_loses_most_of_its_points(graded, name):
    assert all(mark.score < mark.max_score / 2 for mark in own_marks(graded, name))


def is_cut_off(given):
    played = given.get("episode") or given.get("env")
    return not getattr(played, "terminated", True)


def has_illegal_actions(given):
    return len(set(given.get("n_legal") or getattr(given.get("env"), "n_legal", ()))) > 1


EDGES = {
    "n = ∞": lambda given: given.get("n") == math.inf,
    "γ = 0": lambda given: given.get("gamma") == 0,
    "λ = 0 or 1": lambda given: given.get("lam") in (0, 1),
    "cut off": is_cut_off,
    "illegal actions": has_illegal_actions,
}
NEEDS = {"n = ∞": "n", "γ = 0": "gamma", "λ = 0 or 1": "lam"}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.parametrize("edge", EDGES)
def test_each_edge_has_one_test_and_counts_elsewhere_only_if_that_passed(grader, assignment, edge):
    plan = grader(assignment).plan
    for exercise in plan.manifest.exercises:
        for hidden in (False, True):
            holders = {
                (test.idea, check.unless_failed)
                for test in plan.tests_of(exercise, hidden)
                for check in test.checks
                if EDGES[edge](check.call.arguments)
            }
            if holders or NEEDS.get(edge) in exercise.parameters:
                own = {idea for idea, unless_failed in holders if not unless_failed}
                assert len(own) == 1, (exercise.name, hidden, own)
                assert all(own & {*each} for each in holders), (exercise.name, hidden, holders)


@pytest.mark.parametrize(
    ("bootstraps", "edge"),
    [("h < T", "cut off"), ("h < T or n != math.inf", "n = ∞")],
)
def test_where_two_edges_meet_one_test_is_lost(n_step_grader, n_step_answer, bootstraps, edge):
    ending = f"G + gamma ** (h - t) * bootstrap * ({bootstraps})".replace("T", "len(episode)")
    code = n_step_answer().replace("G + gamma ** (h - t) * bootstrap", ending)
    result = n_step_grader.grade({"n_step.py": code.encode()})
    for mark in (mark for mark in result.marks if mark.exercise == "n_step_return"):
        [title] = failed_titles(mark)
        assert edge in title


def test_a_bandit_learner_must_reset_its_environment(grader):
    bandits = grader("01-bandits")
    code = bandits.edition.solution.text().replace("    env.reset()\n", "")
    marks = bandits.grade({"bandits.py": code.encode()}).marks
    failed = [title for mark in marks for title in failed_titles(mark)]
    assert failed == ["An environment that must be reset before its first step"] * 2
