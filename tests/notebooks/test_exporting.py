"""`grader.export()` tells the truth about the file that it writes."""

import json
import os
import zipfile

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

from autograder.intake.files import read_files


@pytest.fixture(scope="module")
def session(n_step_release, tmp_path_factory, open_folder):
    """A solved notebook whose answers have run in a real kernel."""
    folder = open_folder(n_step_release, tmp_path_factory.mktemp("export"))
    folder.solve(folder.notebook)
    manager, client = start_new_kernel(cwd=folder.path)

    def run(code):
        shown = []

        def keep(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))

        assert (
            client.execute_interactive(code, output_hook=keep, timeout=120)["content"]["status"]
            == "ok"
        )
        return " ".join("".join(shown).split())

    yield folder, run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def student(session):
    folder, run = session
    for path in folder.path.glob("*.ipynb"):
        path.unlink()
    folder.solve(folder.notebook)
    for cell in folder.read_notebook().cells:
        if cell.id.rpartition("-")[0] in ("set-up", "imports", "answer"):
            run(cell.source)
    folder.export = lambda: run("report = grader.export(); print(report.passed_all, report)")
    folder.in_kernel = run
    folder.zip = folder.path / "n_step_submission.zip"
    return folder


def test_it_is_green_when_all_is_well(student):
    said = student.export()
    assert said.startswith("True n_step.ipynb was saved on 20")
    assert "). Public tests: 5.1 / 5.1 points. Your answers: which_n_wins = B," in said


def test_a_failing_test_is_not_green(student):
    wrong = "def rms_error(V, true_values, terminal):\n    return 0"
    student.set_answers(rms_error=wrong)
    student.in_kernel(wrong)
    said = student.export()
    assert said.startswith("False") and "Failing: rms_error. Not ready yet." in said


def test_a_letter_that_is_not_saved_is_not_green(student):
    student.in_kernel("def which_n_wins():\n    return 'A'")
    said = student.export()
    assert said.startswith("False") and "which_n_wins = B" in said
    assert "differs from what you last ran, in which_n_wins. Run" in said


def test_one_missed_save_is_one_warning(student):
    student.unzip(student.release)
    said = student.export()
    assert said.startswith("False") and said.count("differs from what you last ran") == 1
    assert len(said.split()) < 90


def test_after_save_as_the_new_notebook_is_zipped(student):
    student.notebook.rename(student.path / "mine.ipynb")
    student.unzip(student.release)
    os.utime(student.notebook, (1e9, 1e9))
    assert student.export().startswith("True mine.ipynb was saved")
    assert zipfile.ZipFile(student.zip).namelist() == ["mine.ipynb"]

    os.utime(student.path / "mine.ipynb", (1e8, 1e8))
    assert 'name it: grader.export("mine.ipynb")' in student.export()
    assert zipfile.ZipFile(student.zip).namelist() == ["mine.ipynb"]


def test_bulky_output_is_left_out_and_figures_are_kept(student, n_step_grader):
    notebook = student.read_notebook()
    v4 = nbformat.v4
    outputs = [
        v4.new_output("stream", text="short\n"),
        v4.new_output("stream", text="x" * 10**6),
        v4.new_output("display_data", {"image/png": "iVBOR" * 10**4, "text/html": "y" * 10**6}),
    ]
    notebook.cells.append(v4.new_code_cell("print(1)", outputs=outputs))
    nbformat.write(notebook, student.notebook)
    assert student.export().startswith("True")
    exported = json.loads(zipfile.ZipFile(student.zip).read("n_step.ipynb"))
    nbformat.validate(exported)
    short, figure, note = exported["cells"][-1]["outputs"]
    assert (short["text"], list(figure["data"])) == (["short\n"], ["image/png"])
    assert "left out" in note["text"]
    assert n_step_grader.grade(read_files(student.zip)).score == 20


def test_an_example_that_imports_from_the_script_keeps_the_notebooks_answers(student):
    student.in_kernel("from n_step import rms_error\nfrom n_step import *\nimport n_step")
    assert student.in_kernel("print(n_step.rms_error([2], [0], [False]))") == "2.0"
    assert student.export().startswith("True")
