"""A mistake is charged once, where it is, and the model's helpers never reach a student."""

import json
import math
import textwrap

import pytest

from autograder.course.contract import protected_parameters
from autograder.course.course import built_in_course
from autograder.course.edition import read_edition
from autograder.grade.grader import Grader
from autograder.report.results_json import to_gradescope
from rlcheck.calls import Call
from rlcheck.cases import Case
from rlcheck.draw import Draw
from rlcheck.judging.checks import ValueCheck
from rlcheck.judging.verdicts import seconds_for

SIGNATURE = "def n_step_return(V, episode, t, n, gamma):\n    "
BAD_HELPERS = {
    "wrong": SIGNATURE + "return 0.123",
    "crashes": SIGNATURE + "return V[99]",
    "hangs": SIGNATURE + "while True: pass",
    "exits": SIGNATURE + "__import__('os')._exit(0)",
    "unwritten": SIGNATURE + "raise NotImplementedError",
    "deleted": "# def n_step_return was deleted",
    "changes V": "_right = n_step_return\n"
    + SIGNATURE
    + "return [_right(V, episode, t, n, gamma), V.fill(1)][0]",
}
CALLER = """
def n_step_td(V, episode, n, alpha, gamma{extra}):
    for t, s in enumerate(episode.states[:-1]):
        V[s] += alpha * ({call} - V[s])
    return V
"""
PLAIN_CALL = "n_step_return(V, episode, t, n, gamma)"


def caller(call=PLAIN_CALL, extra=""):
    return CALLER.format(call=call, extra=extra)


@pytest.fixture
def grade(n_step_grader, n_step_answer):
    def grade(*parts):
        code = n_step_answer("\n\n".join(map(textwrap.dedent, parts)))
        if "NotImplementedError" in code or "deleted" in code:  # or the answer above would count
            code = code.replace("def n_step_return(", "def unused(", 1)
        result = n_step_grader.grade({"n_step.py": code.encode()})
        assert (result.fault, result.max_score) == (None, 20)
        return result

    return grade


def points(result, exercise):
    return round(sum(mark.score for mark in result.marks if mark.exercise == exercise), 2)


@pytest.mark.parametrize("helper", BAD_HELPERS)
def test_a_right_caller_keeps_its_points_whatever_ails_its_helper(grade, helper):
    result = grade(BAD_HELPERS[helper])
    assert points(result, "n_step_return") < 6
    assert result.score - points(result, "n_step_return") == pytest.approx(14)
    [shown] = (m for m in result.marks if m.exercise == "n_step_td" and not m.hidden)
    assert (shown.status, shown.score) == ("waiting", 0)
    assert "n_step_return" in shown.feedback


@pytest.mark.parametrize(
    "code",
    [
        caller("helper(V, episode, t, n, gamma)", ", helper=n_step_return"),
        "TARGETS = {'G': n_step_return}\n" + caller("TARGETS['G'](V, episode, t, n, gamma)"),
        "import functools\nG = functools.partial(n_step_return)\n"
        + caller("G(V, episode, t=t, steps=n, discount=gamma)"),
        caller("globals()['n_step_' + 'return'](V, episode, t, n, gamma, loud=False)"),
        "class Kit:\n    def G(self, *given):\n        return n_step_return(*given)\nkit = Kit()\n"
        + caller("kit.G(V, episode, t, n, gamma)"),
    ],
)
def test_the_helper_is_replaced_however_it_is_reached(grade, code):
    helper = "def n_step_return(V, episode, t, steps, discount, loud=False):\n    return 0.123"
    assert points(grade(helper, code), "n_step_td") == 8


@pytest.mark.parametrize("helper", ["wrong", "crashes", "unwritten"])
def test_a_callers_own_mistake_costs_the_same_on_top_of_any_helper(grade, helper):
    own = caller(f"({PLAIN_CALL} if episode.terminated else 0)")
    alone = points(grade(own), "n_step_td")
    assert 0 < alone < 8
    assert points(grade(BAD_HELPERS[helper], own), "n_step_td") == alone


def test_a_hang_at_one_edge_fails_only_the_tests_that_hold_it(grade, n_step_grader):
    result = grade(caller(f"({PLAIN_CALL} if episode.terminated else sum(iter(int, 1)))"))
    tests = [test for test in n_step_grader.plan.tests if test.exercise.name == "n_step_td"]
    whole = [test.idea != "cut_off" for test in tests]
    marks = [mark for mark in result.marks if mark.exercise == "n_step_td"]
    assert [passed for mark in marks for _, passed in mark.tests] == whole
    assert "terminated=False" in marks[0].feedback


def test_changing_an_argument_is_charged_and_named(grade):
    result = grade("""
        def rms_error(V, true_values, terminal):
            V -= true_values
            return float(np.sqrt(np.mean(V[~terminal] ** 2)))
    """)
    public = next(mark for mark in result.marks if mark.exercise == "rms_error")
    assert 0 < points(result, "rms_error") < 3
    assert ("Leaves V unchanged", False) in public.tests


def test_nothing_that_the_models_helper_gives_comes_out(grade):
    spy = """
        def n_step_td(V, episode, n, alpha, gamma):
            G = n_step_return(V, episode, 0, n, gamma)
            told = "own" if G == 0.123 else "".join(["LE", "AK"])
            print(told)
            if n == 1:
                raise type(told, (Exception,), {})(told)
            return told
    """
    assert "LEAK" not in json.dumps(to_gradescope(grade(BAD_HELPERS["wrong"], spy)))


def test_what_is_shown_early_does_not_depend_on_the_second_run(grade):
    def shown(own):
        results = to_gradescope(grade(BAD_HELPERS["crashes"], own))
        return results["output"], [t for t in results["tests"] if t["visibility"] == "visible"]

    assert shown(caller()) == shown(caller(f"2 * {PLAIN_CALL}"))


def test_handing_the_work_to_an_unsolved_exercise_earns_nothing(shared_course):
    with Grader(shared_course.open(), "05-td-lambda") as grader:
        body = "    return td_lambda(V, episode, lam, alpha, gamma)\n"
        code = grader.edition.solution.stub().with_bodies({"replacing_td_lambda": body}).text()
        result = grader.grade({"td_lambda.py": code.encode()})
    assert (result.fault, result.score) == (None, 0)


def test_a_later_exercise_or_one_that_holds_the_answer_is_never_lent(n_step_course):
    def lent():
        exercises = read_edition(n_step_course.open().assignment("04-n-step")).manifest.exercises
        return [each.may_use for each in exercises[:3]]

    assert lent() == [[], ["n_step_return"], ["n_step_return", "n_step_td"]]
    n_step_course.edit(
        "assignments/04-n-step/assignment.toml",
        "points = 3,",
        'points = 3, answered_by = ["n_step_return"],',
    )
    assert lent()[2] == []  # the model's n_step_td would bring it along


def test_emptying_the_catalogue_and_breaking_the_styles_changes_no_score(
    n_step_grader, n_step_course, monkeypatch
):
    edition = n_step_grader.edition
    names = [mistake.known.name for mistake in edition.mistakes]
    made = [*([name] for name in names), *(names[start::7] for start in range(7))]
    programs = [{"n_step.py": edition.with_mistakes(each).text().encode()} for each in made]

    def scores(grader):
        return [[mark.score for mark in grader.grade(files).marks] for files in programs]

    monkeypatch.setattr("autograder.course.edition.read_mistakes", lambda *_: [])
    n_step_course.write("solutions/04-n-step/styles.py", "def (")
    with Grader(n_step_course.open(), "04-n-step") as bare:
        assert names and not bare.plan.manifest.mistakes
        assert scores(bare) == scores(n_step_grader)


@pytest.mark.parametrize("test", range(20))
def test_the_seed_moves_every_number_and_nothing_else(test):
    one, two = (Draw.hidden(str(test), seed).episode(6, 12) for seed in ("one", "two"))
    assert (one.states, one.actions) == (two.states, two.actions)
    assert all(0 < abs(a - b) < 1e-3 for a, b in zip(one.rewards, two.rewards, strict=True))


@pytest.mark.parametrize(
    ("docstring", "protected"),
    [
        ("Says nothing.", []),
        ("Do not change Q, not even through a row such as Q[s].", ["Q"]),
        ("You may change Q in place. Do not\n    change any other argument.", ["pi", "b"]),
        ("You may change Q in place.", []),
        ("You may change them in place. Do not change b.", ["b"]),
        ("Do not change the arrays: a learner passes rows of Q.", ["Q", "pi", "b"]),
    ],
)
def test_the_docstring_says_what_may_not_be_changed(docstring, protected):
    assert protected_parameters(docstring, ["Q", "pi", "b"]) == protected


def test_a_caller_may_give_its_helper_lists(tmp_path, monkeypatch):
    monkeypatch.setenv("RLCOURSE_SEED", "the-seed-of-the-tests")
    with Grader(built_in_course(tmp_path), "07-q-learning") as grader:
        solution = grader.edition.solution
        row = "Q[next_state, : env.n_legal[next_state]]"
        bodies = {
            "q_learning_target": "    return reward + max(next_q)\n",
            "q_learning": solution.definitions["q_learning"].body.replace(row, f"list({row})"),
        }
        assert "list(" in bodies["q_learning"]
        result = grader.grade({"q_learning.py": solution.with_bodies(bodies).text().encode()})
    assert points(result, "q_learning") == grader.plan.manifest.exercise("q_learning").points


def test_after_a_hang_a_slow_style_still_gets_time_for_its_own_pace():
    check = ValueCheck(Call("f", {}), Case())
    check.expected.seconds = 0.002
    quick, slow, forged = (seconds_for(check, 10, True, pace) for pace in (1, 40, math.inf))
    assert quick < 40 * 0.002 < slow / 5
    assert forged == seconds_for(check, 10, hurried=False)


def test_a_process_holds_no_model_code_while_the_program_loads(grade):
    peek = """
        import sys
        frame, lent = sys._getframe(), False
        while frame := frame.f_back:
            lent |= "bootstrap: float" in repr(frame.f_locals.get("job")).partition("output_")[2]
    """
    result = grade(BAD_HELPERS["wrong"], peek, caller(f"{PLAIN_CALL} + lent"))
    assert points(result, "n_step_td") == 8
