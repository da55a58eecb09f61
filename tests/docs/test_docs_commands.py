"""Each page's commands run, in order, as a reader would type them."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.course.kit import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These install packages, run the tests themselves, take minutes or name a cluster or a server.
NOT_RUN = re.compile(
    r"python -m pip |make |OTTER_ASSIGNMENTS=|rlcourse audit --seeds|.* (--scheduler|canvas) "
    r"|rlcourse serve|ssh "  # these run until they are stopped
)
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,n-step TD prediction (77)
    Points Possible,,,,,20
"Ng, Ada",11,00123,ada@example.edu,A,
"""


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text(encoding="utf-8"))


def commands(page):
    lines = re.findall(r"(?m)^\$ (.*)", "".join(blocks(page, "console")))
    return [shlex.split(line, comments=True) for line in lines if not NOT_RUN.match(line)]


def run(words, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        words, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{words}\n{done.stdout}{done.stderr}"


def add_inputs(folder, release):
    """The files that the pages speak of."""
    zipfile.ZipFile(release / "solution.zip").extractall(folder)
    with zipfile.ZipFile(folder / "submissions.zip", "w") as download:
        download.write(folder / "n_step.py", "ngada_11_501_n_step.py")
    (folder / "canvas.csv").write_text(CANVAS)
    (folder / "roster.csv").write_text("name,email\nAda Ng,ada@example.edu\n")


def follow(page, folder, release):
    add_inputs(folder, release)
    for words in commands(page):
        if words[0] == "cd":
            folder /= words[1]
            add_inputs(folder, release)
        else:
            run(words, folder)
    return folder


# What each page's commands must leave behind.
MADE = {
    "running-a-course.md": "graded/04/report.html",
    "writing-an-assignment.md": "releases/10-sarsa-lambda/student.zip",
    "worksheets.md": "worksheets/7-sarsa-q-learning/key.html",
    "otter.md": "results.json",
    "watching.md": "slides/04-n-step-n_step_td.html",
}


@pytest.mark.parametrize("name", MADE)
def test_a_page_for_staff(name, n_step_release, tmp_path):
    if name != "running-a-course.md":  # the others assume a course
        run(["rlcourse", "init", ".", "04-n-step"], tmp_path)
    assert (follow(ROOT / "docs" / name, tmp_path, n_step_release) / MADE[name]).is_file()


CLASS_PAGES = ["grading-a-class.md", "decisions.md", "term.md"]


def test_grading_a_class_with_the_pages_settings_and_marks(n_step_course, n_step_release):
    page, decisions, term = (ROOT / "docs" / name for name in CLASS_PAGES)
    written = 'kind = "written"'
    n_step_course.append("course.toml", *blocks(term, "toml"))
    n_step_course.edit("assignments/04-n-step/assignment.toml", written, f"{written}\npoints = 4")
    n_step_course.write(
        "graded/04/marks.csv", "\n".join(blocks(decisions, "csv")[0].splitlines()[:2])
    )
    for each in (page, decisions, term):
        follow(each, n_step_course.root, n_step_release)
    *_, ada = csv.reader(n_step_course.read("graded/04/gradebook.csv").splitlines())
    assert float(ada[-1]) == round(23.5 / 24 * 20, 2)
    assert ",97.92,final," in n_step_course.read("graded/term.csv")


def test_the_page_for_students(n_step_release, tmp_path):
    folder = shutil.copytree(n_step_release / "student", tmp_path / "mine")
    solved = zipfile.ZipFile(n_step_release / "solution.zip").read("n_step.py")
    (folder / "n_step.py").write_bytes(solved)
    for words in commands(ROOT / "docs/for-students.md"):
        run([word.replace("~/Downloads", str(n_step_release)) for word in words], folder)
    assert (folder / "n_step.py").read_bytes() == solved


def test_no_other_page_has_commands():
    followed = {*MADE, *CLASS_PAGES, "for-students.md"}
    assert {page.name for page in PAGES if commands(page)} == followed
