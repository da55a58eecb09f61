"""Released notebooks, run in a real kernel."""

import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.intake.files import read_files

WRONG_RETURN = """def n_step_return(V, episode, t, n, gamma):
    h = min(t + n, len(episode))
    return sum(gamma ** (k - t) * episode.rewards[k] for k in range(t, h))"""
CRASHES = "def rms_error(V, true_values, terminal):\n    print('<b>')\n    return V[99]"
WITH_HELPER = (
    "from mine import rms\ndef rms_error(V, v, terminal):\n    return rms((V - v)[~terminal])"
)
HELPER = "def rms(x):\n    return (x**2).mean() ** 0.5\n"


def execute(folder, *more):
    """Run all cells but the slow figure, then these. Returns each source's output."""
    notebook = folder.read_notebook()
    cells = [c for c in notebook.cells if "experiment.error_against_alpha" not in c.source]
    notebook.cells = cells + [nbformat.v4.new_code_cell(source) for source in more]
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder.path}}).execute()
    return {cell.source: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}


def shown(outputs, code, kind="text/plain"):
    """What the last cell with this code showed."""
    cell = [outputs[source] for source in outputs if code in source][-1]
    return " ".join(" ".join(o.get("text") or o.data.get(kind, "") for o in cell).split())


def test_the_notebook_is_valid_and_in_the_handouts_order(folder):
    notebook = folder.read_notebook()
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert folder.script.read_text("utf-8").startswith(code[1].source)
    assert [cell.id.rpartition("-")[0] for cell in code] == [
        *("set-up", "imports"),
        *("answer", "check", "answer", "check", "watch", "answer", "check"),
        *("figure",) * 3,
        *("answer", "check") * 4,
        *("check", "export"),
    ]
    assert [cell.outputs for cell in code if cell.outputs] == []
    text = "".join(cell.source for cell in notebook.cells)
    assert text.count("](data:image/png;base64,iVBOR") == 2
    assert "<!--" not in text


def test_a_misspelt_experiment_is_refused(n_step_course, tmp_path):
    n_step_course.edit("assignments/04-n-step/README.md", ": reward_travel", ": reward_trave")
    done = n_step_course.run("release", "--out", tmp_path)
    assert "experiment reward_trave, which experiment.py does not define" in done.output


def test_the_unsolved_notebook_runs_to_the_end(folder):
    outputs = execute(folder, "grader.check('n_step')")
    assert "n_step_td 0 / 2.4 not started" in shown(outputs, 'check("n_step_td")')
    assert "n_step_td is not written yet" in shown(outputs, ".reward_travel")
    assert "Public tests: 0 / 5.1 points" in shown(outputs, "check_all")
    assert "Not started: n_step_return," in shown(outputs, "export")
    assert "There is no exercise 'n_step'. Choose from" in shown(outputs, "check('n_step')")


def test_the_solved_notebook_passes_draws_and_exports(folder, n_step_grader):
    folder.solve(folder.notebook)
    folder.set_answers(rms_error=f"%%time\n{WITH_HELPER}")
    folder.write("mine.py", HELPER)
    folder.write("unused.py", "x = 1")
    outputs = execute(
        folder,
        "import sys; 'otter' in sys.modules",
        "a, b = [np.random.rand() for _ in 'ab' if grader.check('rms_error')]; a == b",
        "import otter; r = otter.Notebook().check('n_step_td'); r.score, r.possible",
        "otter.Notebook().export(export_path='otter.zip', pdf=False, display_link=False)",
    )
    assert "Public tests: 5.1 / 5.1 points" in shown(outputs, "check_all")
    assert shown(outputs, ".reward_travel", "image/png").count("iVBOR") == 1
    assert "Ready to hand in. Wrote n_step_submission.zip" in shown(outputs, "grader.export")
    assert shown(outputs, "sys.modules") == shown(outputs, "a == b") == "False"
    assert shown(outputs, "r.score") == "(2.4, 2.4)"

    ours = folder.path / "n_step_submission.zip"
    assert zipfile.ZipFile(ours).namelist() == ["n_step.ipynb", "mine.py"]
    result = n_step_grader.grade(read_files(ours))
    assert (result.graded_file, result.score, result.notes) == ("n_step.ipynb", 20, [])
    # Otter's export leaves helper modules out, and rms_error needs one.
    assert ".OTTER_LOG" in zipfile.ZipFile(folder.path / "otter.zip").namelist()
    assert n_step_grader.grade(read_files(folder.path / "otter.zip")).score == 17


def test_checks_give_the_graders_feedback_and_export_sees_unsaved_work(folder, n_step_grader):
    folder.solve(folder.notebook)
    folder.set_answers(n_step_return=WRONG_RETURN, rms_error=CRASHES)
    outputs = execute(
        folder,
        "def rms(x):\n    return (x**2).mean() ** 0.5",
        "def rms_error(V, v, terminal):\n    return rms((V - v)[~terminal])",
        "def which_n_wins():\n    return 'D'",
        "grader.export(export_path='later.zip')",
        "grader.export(export_path='n_step.ipynb')",
        "import sys; sys.modules['google.colab'] = sys; grader.export(export_path='colab.zip')",
    )
    marks = n_step_grader.grade({"n_step.ipynb": folder.notebook.read_bytes()}).marks
    assert marks[0].mistake == "n_step_return.no-bootstrap"
    for mark in marks[0], marks[2]:
        here = shown(outputs, f'check("{mark.exercise}")')
        points = f"{mark.score:g} / {mark.max_score:g}" if mark.max_score else ""
        assert f"{points} {mark.status}" in here
        assert " ".join(mark.feedback.partition("\nSee ")[0].split()) in here
    crash = 'check("rms_error")'
    assert "line 3 of its cell, in rms_error return V[99] IndexError" in shown(outputs, crash)
    assert "&lt;b&gt;" in shown(outputs, crash, "text/html")

    later = shown(outputs, "later.zip")
    assert "differs from what you last ran, in rms_error, which_n_wins, rms." in later
    assert "Failing: n_step_return, rms_error." in later
    assert "Nothing was exported" in shown(outputs, "export_path='n_step.ipynb'")
    assert "File > Download" in shown(outputs, "colab.zip")
    assert not (folder.path / "colab.zip").exists()
    assert [path.name for path in folder.path.glob(".backups/7-*/*")] == ["n_step.ipynb"]


@pytest.mark.parametrize("edit", [("", ""), ("G + gamma ** (h - t) * bootstrap", "G")])
def test_a_notebook_and_a_script_get_the_same_grade(folder, n_step_grader, edit):
    results = []
    for file in folder.script, folder.notebook:
        folder.solve(file)
        text = file.read_text("utf-8").replace(*edit)
        results.append(n_step_grader.grade({file.name: text.encode()}))
    script, notebook = ([(m.score, m.tests, m.mistake) for m in r.marks] for r in results)
    assert script == notebook
    assert (results[1].score == 20) == (not edit[0])
    assert results[1].notes == []


def test_our_cells_are_not_run_even_for_code_that_may_use_any_name(folder, n_step_grader):
    folder.set_answers(which_n_wins="def which_n_wins():\n    return eval('\"B\"')\nprint(1)")
    result = n_step_grader.grade({"n_step.ipynb": folder.notebook.read_bytes()})
    assert (result.score, result.notes) == (1, [])
