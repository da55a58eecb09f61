"""The notebook as the only file, in a real kernel that has only NumPy, matplotlib and pytest."""

import subprocess
import zipfile

import nbformat
import pytest
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from autograder.intake.files import read_files
from rlcheck import alone


@pytest.fixture(scope="module")
def run(python_with):
    python = python_with("numpy", "matplotlib", "pytest", "ipykernel")

    def run(path, *more, only=""):
        """Run the cells in a new kernel, then these. Returns the notebook, and what each showed."""
        notebook = nbformat.read(path, 4)
        wanted = [c for c in notebook.cells if only in c.id and "error_against" not in c.source]
        extra = [nbformat.v4.new_code_cell(source) for source in more]
        manager = AsyncKernelManager()
        manager.kernel_spec.argv[0] = str(python)
        ran = nbformat.v4.new_notebook(cells=wanted + extra)
        place = {"metadata": {"path": path.parent}}
        NotebookClient(ran, manager, timeout=120, resources=place).execute(cleanup_kc=True)
        return notebook, {c.source: str(c.outputs) for c in ran.cells if c.cell_type == "code"}

    return run


def test_it_checks_watches_draws_exports_and_is_graded(
    run, n_step_release, n_step_grader, tmp_path
):
    path = tmp_path / "n_step.ipynb"
    path.write_bytes(zipfile.ZipFile(n_step_release / "solution.zip").read(path.name))
    absent = "import importlib.util as u; [u.find_spec(n) for n in ('autograder', 'tqdm')]"
    notebook, shown = run(path, absent)
    assert "[None, None]" in shown[absent]
    assert "Public tests: 5.1 / 5.1 points" in shown["grader.check_all()"]
    assert "<iframe" in shown['grader.watch("n_step_td")']
    assert sum("image/png" in output for output in shown.values()) == 2
    assert not [output for output in shown.values() if "Installing" in output]
    left = {each.name for each in tmp_path.iterdir()} - {path.name}
    assert left == {".backups", "my_figures", "n_step_submission.zip"}

    nbformat.write(notebook, path)  # with its outputs, as it would be downloaded
    for handed_in in path, tmp_path / "n_step_submission.zip":
        result = n_step_grader.grade(read_files(handed_in))
        assert (result.score, result.notes, result.held) == (20, [], None)
        assert "_set_up" not in result.code


def test_it_can_be_run_twice_and_beside_another_assignment(run, n_step_release, tmp_path):
    path = tmp_path / "n_step.ipynb"
    path.write_bytes((n_step_release / "student" / path.name).read_bytes())
    (tmp_path / "rlcheck").mkdir()
    (tmp_path / "rlcheck/__init__.py").write_text("raise SystemExit")
    (tmp_path / "rlcheck/assignment.json").write_text('{"assignment": "05-td-lambda"}')
    [set_up] = [cell.source for cell in nbformat.read(path, 4).cells if "set-up" in cell.id]
    _, shown = run(path, set_up, "grader.check('rms_error')", only="set-up")
    assert "First run the cell that defines rms_error" in shown["grader.check('rms_error')"]


def test_in_a_full_folder_it_uses_that_folder_and_leaves_it_as_it_is(run, folder):
    folder.write("experiment.py", "mine = 'my own figures'")

    def files():
        paths = (path for path in folder.path.rglob("*") if "__pycache__" not in path.parts)
        return {path: path.is_file() and path.read_bytes() for path in paths}

    before = files()
    _, shown = run(folder.notebook, "import experiment; experiment.mine", only="set-up")
    assert "my own figures" in shown["import experiment; experiment.mine"]
    assert files() == before


def test_only_what_is_missing_is_installed_and_no_data_file_is_replaced(
    tmp_path, monkeypatch, capsys
):
    kit, home, commands = tmp_path / "kit", tmp_path / "home", []
    for path, text in {
        kit / "requirements.txt": "numpy>=1.26\npytest>=999.1\ntqdm>=999\nnot-here\n",
        kit / "data/a.txt": "released",
        kit / "data/b.txt": "released",
        home / "data/a.txt": "mine",
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def refuse(command, **options):
        commands.append(command)
        return subprocess.CompletedProcess(command, 1, "", "No network")

    monkeypatch.setattr(alone, "KIT", kit)
    monkeypatch.setattr(subprocess, "run", refuse)
    monkeypatch.chdir(home)
    alone.prepare()
    assert [command[-3:] for command in commands] == [["--quiet", "pytest>=999.1", "not-here"]]
    assert "No network" in capsys.readouterr().out
    assert [(home / f"data/{name}.txt").read_text() for name in "ab"] == ["mine", "released"]
