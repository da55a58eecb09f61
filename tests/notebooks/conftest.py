import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

from autograder.intake.files import read_files


class Folder:
    """An unzipped student release, and what a student does in it."""

    def __init__(self, release, path, module="n_step"):
        self.path, self.release = path, release
        self.script, self.notebook = path / f"{module}.py", path / f"{module}.ipynb"
        self.unzip(release)

    def unzip(self, release):
        zipfile.ZipFile(release / "student.zip").extractall(self.path)

    def solve(self, file):
        file.write_bytes(zipfile.ZipFile(self.release / "solution.zip").read(file.name))

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def read_notebook(self):
        return nbformat.read(self.notebook, 4)

    def set_answers(self, **answers):
        """Replace these exercises' cells, and save."""
        notebook = self.read_notebook()
        for name, code in answers.items():
            [cell] = [
                c for c in notebook.cells if c.id[:6] == "answer" and f"def {name}(" in c.source
            ]
            cell.source = code
        nbformat.write(notebook, self.notebook)

    def run(self, *arguments, encoding="utf-8"):
        """`python -m ...`. Its `said` is the output, without the line breaks."""
        done = subprocess.run(
            [sys.executable, "-m", *map(str, arguments)],
            cwd=self.path,
            env=os.environ | {"PYTHONIOENCODING": encoding},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding=encoding,
            timeout=300,
        )
        done.said = " ".join(done.stdout.split())
        return done

    def files(self):
        """As the grader would read the whole folder."""
        return read_files(self.path)


@pytest.fixture(scope="session")
def open_folder():
    return Folder


@pytest.fixture
def folder(n_step_release, tmp_path):
    return Folder(n_step_release, tmp_path / "Übung 1 (neu)")
