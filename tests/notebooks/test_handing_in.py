"""pytest and `python -m rlcheck` in a student's folder, and the workflow that comes with it."""

import os
import subprocess
import sys
from pathlib import Path

import yaml


def test_pytest_tests_the_notebook_when_the_work_is_there(folder):
    folder.solve(folder.notebook)
    folder.set_answers(rms_error="def rms_error(V, v, terminal):\n    return V[99]")
    folder.write("n_step.py", "def n_step_td():\n    return 0")
    folder.write("tests/test_like_an_exercise.py", "raise SystemExit")
    said = folder.run("pytest", ".").said
    assert "Tested the saved n_step.ipynb. There is work in n_step.ipynb, n_step.py" in said
    assert "Public tests: 4.2 / 5.1 points" in said
    assert "in rms_error return V[99] IndexError" in said
    assert "Next: rms_error, at n_step.ipynb, cell" in said


def test_finished_work_is_told_which_file_to_upload(folder):
    folder.solve(folder.script)
    done = folder.run("rlcheck")
    assert done.returncode == 0
    assert len(done.stdout.splitlines()) < 9
    assert "n_step.py was saved on 20" in done.said
    assert "Your answers: which_n_wins = B, best_alpha_as_n_grows = D," in done.said
    assert done.said.endswith(f"Ready to hand in. Upload this one file: {folder.script}")


def test_a_file_with_a_standard_modules_name_does_not_break_the_check(folder):
    folder.solve(folder.script)
    folder.write("copy.py", "raise SystemExit('practice')")
    assert "Ready to hand in." in folder.run("rlcheck").said


def test_what_is_left_is_listed_on_a_windows_console(folder):
    folder.set_answers(
        rms_error="import mine\ndef rms_error(V, v, t):\n    print('γ')\n    return mine.rms(V)",
        which_n_wins="def which_n_wins():\n    return 'A'",
    )
    folder.write("mine.py", "import os, yaml, numpy.linalg\ndef rms(x):\n    return 0")
    folder.write("attempt.py", "def n_step_td():\n    return 1")
    done = folder.run("rlcheck", encoding="cp1252")
    assert done.returncode == 1
    assert "Failing: n_step_td, rms_error. Not started: n_step_return, best_alpha" in done.said
    assert "yaml" not in done.said  # no exercise uses it
    assert "n_step_td from attempt.py" in done.said
    assert "Not ready yet." in done.said
    assert done.said.endswith("together: n_step.ipynb mine.py attempt.py")


def test_a_library_that_the_grader_lacks_is_named_if_an_exercise_needs_it(folder):
    folder.solve(folder.script)
    solved = folder.script.read_text(encoding="utf-8")
    folder.write("n_step.py", f"{solved}\nimport yaml, os\nprint(yaml)")
    assert "yaml" not in folder.run("pytest").said
    assert folder.run("rlcheck").returncode == 0
    folder.write("n_step.py", f"{solved}\nimport yaml\ndef which_n_wins(): return yaml and 'A'")
    assert "An exercise uses yaml" in folder.run("pytest").said
    assert folder.run("rlcheck").returncode == 1


def test_untouched_and_damaged_files_are_not_to_be_uploaded(folder):
    assert "There is nothing to upload yet" in folder.run("rlcheck").said
    folder.write("n_step.ipynb", "{")
    done = folder.run("rlcheck")
    assert (done.returncode, done.said[:23]) == (1, "n_step.ipynb is damaged")


def test_the_workflow_keeps_a_students_output_as_text(folder, tmp_path):
    printed = r"\n::error::forged\r# Title\n```\n<img src=x> ##[error]old"
    folder.write("n_step.py", f"def rms_error(V, v, terminal):\n    print('{printed}')")
    workflow = yaml.safe_load((folder.path / ".github/workflows/tests.yml").read_text())
    summary = tmp_path / "summary.md"
    environment = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    command = ["bash", "-e", "-c", workflow["jobs"]["test"]["steps"][-1]["run"]]
    done = subprocess.run(command, cwd=folder.path, env=environment, capture_output=True, text=True)
    first, *inside, last = done.stdout.splitlines()
    assert done.returncode == 1
    assert last == f"::{first.removeprefix('::stop-commands::')}::"
    assert "::error::forged" in "".join(inside)
    _, _, *lines = summary.read_text("utf-8").splitlines()
    assert all(line.startswith("    ") for line in lines)
    assert "Public tests: 0 / 5.1 points" in "".join(lines)
