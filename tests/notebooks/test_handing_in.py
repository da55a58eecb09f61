"""pytest and `python -m rlcheck` in a student's folder, and the workflow that comes with it."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.intake.submission import Wanted, choose
from rlcheck.student.release import read_manifest
from rlcheck.student.work import saved_work

NAMES = ["n_step_return", "n_step_td", "rms_error"]
DEFINITIONS = {
    "stub": "def {0}():\n    raise NotImplementedError('{0}')",
    "written": "def {0}():\n    return 1",
    "imported": "from tools.mine import {0}",
    "deleted": "",
}
definitions = st.lists(st.sampled_from(list(DEFINITIONS)), min_size=3, max_size=3)


@pytest.fixture(scope="module")
def bare(n_step_release, tmp_path_factory):
    return tmp_path_factory.mktemp("work"), read_manifest(n_step_release / "student")


@settings(derandomize=True, deadline=None, max_examples=100)
@given(definitions, definitions, st.booleans())
def test_the_file_and_helpers_are_those_that_the_grader_chooses(bare, script, notebook, starred):
    folder, manifest = bare

    def cells(states):
        code = [DEFINITIONS[state].format(name) for name, state in zip(NAMES, states, strict=True)]
        return ["import math", *code]

    in_notebook = ["from tools.mine import *"] * starred + cells(notebook)
    texts = {
        "n_step.py": "\n".join(cells(script)),
        "n_step.ipynb": nbformat.writes(
            nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, in_notebook)])
        ),
        "tools/__init__.py": "",
        "tools/mine.py": "from . import more\n" + "\n".join(cells(["written"] * 3)),
        "tools/more.py": "import math",
        "math.py": "",
    }
    (folder / "tools").mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text)
    work = saved_work(folder, manifest)
    files = {name: texts[name].encode() for name in ("n_step.py", "n_step.ipynb", *work.files)}
    graded = choose(files, Wanted("04-n-step", "n_step", (*manifest.names,)))
    if work.begun:
        assert (graded.graded_file, graded.program) == (work.name, work.program)
        assert work.files[1:] in ([], ["tools/__init__.py", "tools/mine.py", "tools/more.py"])
    else:
        assert "written" not in script + notebook


def test_pytest_tests_the_notebook_when_the_work_is_there(folder):
    folder.solve(folder.notebook)
    folder.set_answers(rms_error="def rms_error(V, v, terminal):\n    return V[99]")
    folder.write("n_step.py", "def which_n_wins():\n    return 'A'")
    folder.write("tests/test_like_an_exercise.py", "raise SystemExit")
    said = folder.run("pytest", ".").said
    assert "Tested the saved n_step.ipynb. There is also work in n_step.py" in said
    assert "Public tests: 4.2 / 5.1 points" in said
    assert "in rms_error return V[99] IndexError" in said
    assert "Next: rms_error, at n_step.ipynb, cell" in said
    assert "Top-level code" not in said


def test_ipython_is_needed_only_for_magics(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython.core", None)
    manifest = read_manifest(folder.path)
    folder.solve(folder.notebook)
    assert saved_work(folder.path, manifest).name == "n_step.ipynb"
    folder.set_answers(rms_error="%matplotlib inline")
    with pytest.raises(ValueError, match="pip install ipython"):
        saved_work(folder.path, manifest)
    folder.solve(folder.script)
    assert saved_work(folder.path, manifest).name == "n_step.py"


def test_finished_work_is_told_which_file_to_upload(folder):
    folder.solve(folder.script)
    done = folder.run("rlcheck")
    assert done.returncode == 0
    assert done.said.endswith(f"worth 14.9 more. Upload this one file: {folder.script}")


def test_what_is_left_is_listed_on_a_windows_console(folder):
    folder.set_answers(
        rms_error="import mine\ndef rms_error(V, v, t):\n    print('γ')\n    return mine.rms(V)",
        which_n_wins="def which_n_wins():\n    return 'A'",
    )
    folder.write("mine.py", "import os, yaml, numpy.linalg\ndef rms(x):\n    return 0")
    folder.write("attempt.py", "def n_step_td():\n    return 1")
    done = folder.run("rlcheck", encoding="cp1252")
    assert done.returncode == 1
    assert "Not started: n_step_return, n_step_td, best_alpha_as_n_grows, how_far" in done.said
    assert "bias_and_variance_by_n. Failing: rms_error." in done.said
    assert done.said.count("The grader will not have") == done.said.count("not have yaml") == 1
    assert "There is also work in attempt.py" in done.said
    assert done.said.endswith("together: n_step.ipynb mine.py")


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
