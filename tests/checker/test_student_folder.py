"""A student's view: the unzipped release, in an environment that lacks this project."""

import os
import subprocess
import zipfile

import pytest

NO_GAMMA = """
    def n_step_td(V, episode, n, alpha, gamma):
        for t, state in enumerate(episode.states[:-1]):
            V[state] += alpha * (n_step_return(V, episode, t, n, 1) - V[state])
        return V
"""


@pytest.fixture(scope="session")
def python(python_with):
    return python_with("numpy", "pytest")


@pytest.fixture
def folder(n_step_release, tmp_path):
    zipfile.ZipFile(n_step_release / "student.zip").extractall(tmp_path / "Übung 1 (neu)")
    return tmp_path / "Übung 1 (neu)"


@pytest.fixture
def run(python, folder):
    def run(*arguments, code=None, encoding="utf-8"):
        if code is not None:
            (folder / "n_step.py").write_text(code, encoding="utf-8")
        environment = {"PATH": os.defpath, "LANG": "C.UTF-8", "PYTHONIOENCODING": encoding}
        command = [python, *(arguments if "-c" in arguments else ["-m", "pytest", *arguments])]
        return subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, encoding=encoding, timeout=60
        )

    return run


def test_the_stub_fails_and_is_told_where_to_start(run):
    done = run()
    assert done.returncode == 1
    assert done.stdout.count("not started") == 7
    assert "Public tests: 0 / 5.1 points. Hidden tests" in done.stdout
    assert "Next: n_step_return, at n_step.py:" in done.stdout


def test_the_solution_passes_without_fork_signals_or_resource(run, folder, n_step_answer):
    (folder / "conftest.py").write_text(
        "import os, signal, sys\n"
        "del os.fork, signal.alarm, signal.setitimer, signal.SIGALRM, signal.SIGKILL\n"
        "sys.modules['resource'] = sys.modules['fcntl'] = None\n"
        + (folder / "conftest.py").read_text()
    )
    done = run(code=n_step_answer())
    assert done.returncode == 0, done.stdout
    assert "Public tests: 5.1 / 5.1 points" in done.stdout


@pytest.mark.parametrize("module", ["rlenv.reference", "autograder"])
def test_the_answers_cannot_be_imported(run, module):
    assert f"No module named '{module}'" in run("-c", f"import rlenv, {module}").stderr


def test_reproducing_the_tables_while_ignoring_gamma_fails_with_a_hint(run, n_step_answer):
    done = run(code=n_step_answer(NO_GAMMA), encoding="cp1252")
    assert done.returncode == 1
    assert "ok      The tables of the mini 5-chain" in done.stdout
    assert "match a solution that never discounts" in done.stdout


def test_local_marks_and_feedback_are_the_graders(run, n_step_answer, n_step_grader):
    code = n_step_answer().replace("G + gamma ** (h - t) * bootstrap", "G")
    marks = n_step_grader.grade({"n_step.py": code.encode()}).marks
    local = " ".join(run(code=code).stdout.split())
    assert marks[0].mistake == "n_step_return.no-bootstrap"
    for mark in (mark for mark in marks if mark.max_score and not mark.hidden):
        assert f"{mark.exercise} {mark.score:g} / {mark.max_score:g} {mark.status}" in local
        assert " ".join(mark.feedback.split()) in local


def test_an_error_shows_the_students_line_and_none_of_ours(run):
    done = run("-k", "rms_error", code="def rms_error(V, v, terminal):\n    return V[99]\n")
    assert "n_step.py:2, in rms_error\n      return V[99]\n  IndexError" in done.stdout
    assert "execute.py" not in done.stdout
    assert "n_step_td" not in done.stdout


def test_one_test_of_an_exercise_does_not_earn_all_its_points(run, n_step_answer):
    done = run("test_public.py::test_n_step_td__mini_chain", code=n_step_answer(NO_GAMMA))
    assert "Public tests: 0.4 / 2.4 points" in done.stdout


def test_an_endless_loop_costs_only_its_exercise(run, n_step_answer):
    done = run(code=n_step_answer("def rms_error(V, v, terminal):\n    while True: pass"))
    assert "timed out" in done.stdout
    assert "in rms_error\n      while True: pass" in done.stdout
    assert "Public tests: 4.2 / 5.1 points" in done.stdout


def test_a_syntax_error_and_a_missing_file_are_named(run, folder):
    assert "Syntax error in n_step.py, line 2" in run(code="x = 1\ndef f(:\n").stdout
    (folder / "n_step.py").unlink()
    (folder / "n_step.ipynb").unlink()
    assert "Looked for n_step.py or n_step.ipynb" in run().stdout


def test_an_edited_case_is_not_blamed_on_the_answer(run, folder, n_step_answer):
    tests = folder / "test_public.py"
    tests.write_text(
        tests.read_text("utf-8").replace("draw.values(6)", "2 * draw.values(6)"), "utf-8"
    )
    done = run(code=n_step_answer())
    assert done.returncode == 3
    assert "not because of your answers" in done.stdout


def test_a_students_own_tests_run_as_usual(run, folder, n_step_answer):
    (folder / "test_mine.py").write_text("def test_mine():\n    assert 1 + 1 == 3\n")
    done = run("test_public.py", "test_mine.py", code=n_step_answer())
    assert "assert (1 + 1) == 3" in done.stdout
    assert "5.1 / 5.1" in done.stdout
