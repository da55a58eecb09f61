import json

import pytest

from autograder.grade.grader import Grader, fingerprint
from autograder.report.results_json import from_gradescope, to_gradescope
from autograder.report.terminal import printable

PUBLIC = "assignments/04-n-step/test_public.py"
HIDDEN = "assignments/04-n-step/test_hidden.py"
SETTINGS = "assignments/04-n-step/assignment.toml"


@pytest.fixture
def grade(n_step_grader, n_step_answer):
    return lambda code="": n_step_grader.grade({"n_step.py": n_step_answer(code).encode()})


def marks_of(result, exercise):
    return [mark for mark in result.marks if mark.exercise == exercise]


def lost_in(result):
    return {mark.exercise for mark in result.marks if mark.score < mark.max_score}


def wrapped(exercise, expression):
    return f"_solved = {exercise}\ndef {exercise}(*args):\n    return {expression}\n"


def test_the_solution_earns_everything_with_30_percent_public(grade):
    result = grade()
    assert (result.score, result.max_score, result.graded_file) == (20, 20, "n_step.py")
    assert [mark.max_score for mark in marks_of(result, "n_step_return")] == [1.8, 4.2]
    assert result.written["bias_and_variance_by_n"].startswith("A 1-step target")


@pytest.mark.parametrize(
    "code",
    [
        wrapped("n_step_td", "list(_solved(*args))"),
        wrapped("n_step_td", "tuple(map(float, _solved(*args)))"),
        wrapped("rms_error", "np.array(_solved(*args))"),
        wrapped("rms_error", "np.set_printoptions(precision=1) or _solved(*args)"),
        wrapped("rms_error", "print('x' * 1_000_000) or _solved(*args)"),
        "def which_n_wins():\n    return ' (b) '",
    ],
)
def test_the_form_of_a_right_answer_does_not_matter(grade, code):
    assert grade(code).score == 20


@pytest.mark.parametrize(
    "expression",
    [
        "np.full(len(args[0]), np.nan)",
        "np.array([])",
        "_solved(*args)[:, None]",
        "_solved(*args)[None]",
        "None",
        "args[0]",
        "__import__('pytest').skip()",
        "__import__('sys').exit(0)",
        "__import__('os')._exit(0)",
        "input()",
        "type('Always', (), {'__eq__': lambda a, b: True})()",
        "setattr(np, 'allclose', lambda *a, **k: True) or 0",
        "__import__('rlenv.reference').reference.n_step_td(*args)",
    ],
)
def test_only_an_explicit_pass_earns_points_and_the_rest_still_score(grade, expression):
    result = grade(wrapped("n_step_td", expression))
    assert (result.score, result.fault, lost_in(result)) == (12, None, {"n_step_td"})
    assert marks_of(result, "n_step_td")[0].feedback


def test_the_stub_earns_nothing_after_a_correct_submission(grade, n_step_grader):
    assert grade().score == 20
    stub = n_step_grader.edition.solution.stub().text()
    begun = stub.replace('raise NotImplementedError("rms_error")', "return 0")
    assert n_step_grader.grade({"n_step.py": begun.encode()}).score == 0


def test_a_helpers_mistake_is_named_and_charged_once(n_step_grader, n_step_answer):
    code = n_step_answer().replace("G + gamma ** (h - t) * bootstrap", "G")
    result = n_step_grader.grade({"n_step.py": code.encode()})
    assert lost_in(result) == {"n_step_return"}
    for mark in marks_of(result, "n_step_return"):
        assert 0 < mark.score < mark.max_score
        assert "adds up n rewards and stops there" in mark.diagnosis.text

    twice = n_step_grader.grade({"n_step.py": code.replace("alpha *", "(1 - alpha) *").encode()})
    assert marks_of(twice, "n_step_td")[1].mistake == "n_step_td.alpha-swapped"


def test_an_unknown_mistake_gets_a_cause_and_no_guess(grade):
    mark = marks_of(grade(wrapped("n_step_td", "_solved(*args) * 1.25")), "n_step_td")[0]
    assert mark.mistake is None
    assert "match a solution" not in mark.feedback
    assert mark.feedback.startswith(mark.diagnosis.text)
    assert mark.feedback.splitlines()[-1].startswith("See n_step.py:")


def test_a_long_case_is_cut_at_the_first_step_that_goes_wrong(grade):
    code = wrapped("n_step_td", "_solved(*args) + (len(args[1]) >= 7)")
    assert "goes wrong at step 7" in marks_of(grade(code), "n_step_td")[0].feedback


def test_a_wrong_choice_is_explained_only_in_hidden_feedback(grade):
    public, hidden = marks_of(grade("def which_n_wins():\n    return 'A'"), "which_n_wins")
    assert (public.status, public.feedback) == ("passed", "")
    assert hidden.score == 0
    assert "A middle n wins" in hidden.feedback


def test_nothing_that_is_shown_early_depends_on_the_seed(n_step_course, n_step_answer):
    spy = n_step_answer("""
        seen = []
        def n_step_td(*args):
            seen.append(args)
            print(seen[-1])
            raise ValueError(seen[::-1])
        def rms_error(*args):
            return len(seen) + sum(each[3] for each in seen)
        def bias_and_variance_by_n():
            return repr(seen)
    """)
    shown, withheld = [], []
    for seed in ("one", "two"):
        n_step_course.write(".rlcourse/seed", seed)
        with Grader(n_step_course.open(), "04-n-step") as grader:
            results = to_gradescope(grader.grade({"n_step.py": spy.encode()}))
        tests = results.pop("tests")
        shown.append([results, [test for test in tests if test["visibility"] == "visible"]])
        withheld.append([test for test in tests if test["visibility"] == "after_published"])
    assert shown[0] == shown[1]
    assert withheld[0] != withheld[1]


def test_regrading_code_that_draws_gives_the_same_results(grade):
    code = wrapped("rms_error", "_solved(*args) + (np.random.random() < 0.1)")
    assert grade(code) == grade(code)


def test_two_points_over_seven_tests_are_exactly_two(n_step_course, n_step_answer, tmp_path):
    n_step_course.edit(SETTINGS, "points = 3", "points = 2")
    n_step_course.append(
        HIDDEN,
        """
        import pytest
        @pytest.mark.parametrize("n", range(2, 7))
        def test_rms_error__more(student, draw, n):
            student.check([error_case(draw, [False] * n)])
        """,
    )
    (tmp_path / "n_step.py").write_text(n_step_answer(), encoding="utf-8")
    done = n_step_course.run(
        "grade", "04-n-step", tmp_path / "n_step.py", "--out", tmp_path / "out"
    )
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert [t["score"] for t in results["tests"] if t["tags"] == ["rms_error"]] == [0.6, 1.4]
    assert results["score"] == 19
    assert "Score: 19 / 19" in done.output


def test_a_test_may_call_the_student_and_assert(n_step_course, n_step_answer):
    n_step_course.append(
        PUBLIC,
        """
        import pytest
        def test_rms_error__by_hand(student):
            V, terminal = np.array([3.0, 3.0]), np.array([False, False])
            assert student.rms_error(V, 0 * V, terminal=terminal) == pytest.approx(3)
            with pytest.raises(TypeError):
                student.rms_error(None, V, terminal)
        """,
    )
    off = wrapped("rms_error", "_solved(*args) + (args[0][0] == args[0][1] == 3)")
    with Grader(n_step_course.open(), "04-n-step") as grader:
        results = [grader.grade({"n_step.py": n_step_answer(c).encode()}) for c in ("", off, "")]
    assert [result.score for result in results] == [20, 19.77, 20]
    assert "assert 4.0 == 3" in marks_of(results[1], "rms_error")[0].feedback


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        ("import no_such_module", "no_such_module"),
        ("def test_rms_error__x(student):\n    1 / 0", "ZeroDivisionError"),
        ("def test_rms_error__x(student):\n    pass", "checks nothing"),
        ("def test_rms_error__x(student):\n    __import__('pytest').skip()", "Skipped"),
        ("def test_rms_error__x(studnet):\n    pass", "no fixture studnet"),
        ("def test_rms_eror__x(student):\n    pass", "belongs to no exercise"),
        ("def test_rms_error__x(student):\n    student.check([Case(V=1)])", "a test gives"),
    ],
)
def test_a_broken_hidden_test_is_a_staff_fault(n_step_course, tmp_path, addition, cause):
    n_step_course.append(HIDDEN, addition)
    solution = n_step_course.root / "solutions/04-n-step/n_step.py"
    done = n_step_course.run("grade", "04-n-step", solution, "--out", tmp_path / "out")
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert done.exit_code == 3
    assert cause in done.output
    assert cause in from_gradescope(results).fault
    assert "not your grade" in results["output"]
    assert cause not in json.dumps([results["output"], results["tests"]])


def test_results_are_read_back_whole(grade):
    result = grade(wrapped("n_step_td", "print('\\0\\x1b[2J\\ud800') or _solved(*args) + 1"))
    text = json.dumps(to_gradescope(result), ensure_ascii=False, allow_nan=False)
    assert "\\u0000" not in text.encode().decode()
    result.code = ""
    assert from_gradescope(json.loads(text)) == result


def test_text_cannot_command_a_ci_log():
    shown = printable("a\r::error::x\n  ::add-mask::y\nb ##[group]z")
    assert "##[" not in shown
    assert not any(line.lstrip().startswith("::") for line in shown.splitlines())


@pytest.mark.parametrize(
    ("path", "regrades"),
    [(HIDDEN, True), (SETTINGS, True), (".rlcourse/seed", True), ("course.toml", False)],
)
def test_the_fingerprint_follows_whatever_can_change_a_score(n_step_course, path, regrades):
    before = fingerprint(n_step_course.open(), "04-n-step")
    n_step_course.append(path, "# changed")
    assert (fingerprint(n_step_course.open(), "04-n-step") != before) == regrades


def test_public_tests_that_the_hidden_file_imports_stay_public(n_step_course, n_step_grader):
    n_step_course.write(HIDDEN, f"from test_public import *\n{n_step_course.read(HIDDEN)}")
    with Grader(n_step_course.open(), "04-n-step") as grader:
        assert len(grader.plan.tests) == len(n_step_grader.plan.tests)


def test_latex_in_a_written_answer_reads_as_it_was_typed(grade):
    typed = r"$\alpha \times \frac{1}{\rho} \beta$"
    result = grade(f'def bias_and_variance_by_n():\n    return "{typed}"')
    assert result.written == {"bias_and_variance_by_n": typed}


def test_a_wrong_function_that_spoils_shared_state_costs_only_itself(grade):
    result = grade("""
        def n_step_return(V, episode, t, n, gamma):
            globals()["which_n_wins"] = lambda: "spoiled"
            return 0.123

        def n_step_td(V, episode, n, alpha, gamma):
            return V
    """)
    assert lost_in(result) == {"n_step_return", "n_step_td"}
