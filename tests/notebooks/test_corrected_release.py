"""A corrected release, after students have begun."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from autograder.course.course import open_course
from autograder.grade.grader import Grader
from autograder.writing import zipped
from rlcheck.student.release import CONTENTS_FILE, MANIFEST_FILE, checksum, read_manifest
from rlcheck.student.update import update

ASSIGNMENT = "assignments/04-n-step"


@pytest.fixture(scope="module")
def corrected(shared_course, tmp_path_factory):
    course = type(shared_course)(tmp_path_factory.mktemp("corrected"), "04-n-step")
    course.edit("solutions/04-n-step/answers.py", "B: n = 4", "B: n = 4 (γ = 1)")
    course.edit(f"{ASSIGNMENT}/assignment.toml", "points = 8", "points = 10")
    course.edit(f"{ASSIGNMENT}/assignment.toml", "rms_error = ", "# rms_error = ")
    course.edit(f"{ASSIGNMENT}/test_public.py", "draw.values(6)", "2 * draw.values(6)")
    assert course.run("release", "--out", course.root / "out").exit_code == 0
    return course.root / "out" / "04-n-step"


def everything(path):
    return {str(p.relative_to(path)): p.read_bytes() for p in path.rglob("*") if p.is_file()}


def test_an_update_keeps_all_work_and_says_what_changed(folder, corrected):
    folder.solve(folder.script)
    folder.write("mine.py", "x = 1")
    folder.write("experiment.py", "my own plots")
    before = everything(folder.path)
    said = folder.run("rlcheck", "update", corrected / "student.zip", encoding="cp1252").said
    assert "which_n_wins changed: - B: n = 4 + B: n = 4 (\\u03b3 = 1)" in said
    assert "rms_error is no longer an exercise" in said
    assert "The points for n_step_td went from 8 to 10" in said
    assert "n_step_return changed" not in said

    new = everything(corrected / "student")
    assert {k: v for k, v in everything(folder.path).items() if "__pycache__" not in k} == new | {
        "n_step.py": before["n_step.py"],
        "n_step.new.py": new["n_step.py"],
        "mine.py": b"x = 1",
        "experiment.py.yours": b"my own plots",
    }
    said = folder.run("rlcheck").said
    assert "Public tests: 4.8 / 4.8 points" in said
    assert f"put {read_manifest(folder.path).version} in the comment" in said


def test_the_grader_mentions_the_old_release_until_the_comment_is_changed(folder, corrected):
    folder.solve(folder.notebook)
    old = read_manifest(folder.path).version
    update(folder.path, corrected / "student.zip")
    new = read_manifest(folder.path).version
    with Grader(open_course(corrected.parents[1]), "04-n-step") as grader:
        before = grader.grade(folder.files())
        folder.write("n_step.ipynb", folder.notebook.read_text("utf-8").replace(old, new))
        after = grader.grade(folder.files())
    assert (before.graded_file, before.score, before.version) == ("n_step.ipynb", 19, new)
    assert [f"began as release {old}" in note for note in before.notes] == [True]
    assert (after.score, after.notes) == (19, [])


def test_work_in_the_new_stubs_survives_the_next_update(folder, corrected):
    folder.solve(folder.script)
    update(folder.path, corrected / "student.zip")
    folder.write("n_step.new.py", "my second attempt")
    before = everything(folder.path)
    assert "already has release" in update(folder.path, corrected / "student.zip")
    assert everything(folder.path) == before
    update(folder.path, folder.release / "student.zip")
    assert b"my second attempt" in everything(folder.path).values()


@pytest.mark.parametrize("form", ["folder", "wrapped", "crlf"])
def test_an_untouched_folder_becomes_the_new_release(folder, corrected, tmp_path, form):
    source = corrected / "student"
    if form == "wrapped":
        source = tmp_path / shutil.make_archive(tmp_path / "new (1)", "zip", corrected, "student")
    if form == "crlf":
        for path in folder.path.rglob("*.py"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    update(folder.path, source)
    assert everything(folder.path) == everything(corrected / "student")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("missing", "does not exist"),
        ("cut short", "not a whole student release"),
        ("solution", "not a whole student release"),
        ("climbs out", "not a whole student release"),
        ("edited", "is not as released"),
        ("another", "is 05-td-lambda, but this folder is 04-n-step"),
    ],
)
def test_a_wrong_zip_changes_nothing(folder, corrected, tmp_path, fault, message):
    files = everything(corrected / "student")
    contents = json.loads(files[CONTENTS_FILE])
    changes = {
        "climbs out": {"../outside.py": b""},
        "another": {MANIFEST_FILE: files[MANIFEST_FILE].replace(b"04-n-step", b"05-td-lambda")},
    }.get(fault, {})
    contents["files"] |= {name: checksum(content) for name, content in changes.items()}
    files |= changes | {CONTENTS_FILE: json.dumps(contents).encode()}
    content = {
        "cut short": zipped(files)[:9000],
        "solution": (corrected / "solution.zip").read_bytes(),
        "edited": zipped(files | {"n_step.py": b"a friend's answers"}),
    }.get(fault, zipped(files))
    if fault != "missing":
        (tmp_path / "new.zip").write_bytes(content)
    before = everything(tmp_path)
    with pytest.raises(ValueError, match=message):
        update(folder.path, tmp_path / "new.zip")
    assert everything(tmp_path) == before


def test_work_that_a_release_was_unzipped_over_comes_back(folder, corrected):
    folder.solve(folder.notebook)
    work = folder.notebook.read_bytes()
    assert "restore" not in folder.run("pytest").said
    folder.unzip(corrected)
    folder.set_answers(which_n_wins="def which_n_wins():\n    return 'A'")
    fresh_start = folder.notebook.read_bytes()
    assert "python -m rlcheck restore" in folder.run("pytest").said
    assert "n_step.restored.ipynb now holds" in folder.run("rlcheck", "restore").said
    assert folder.notebook.read_bytes() == fresh_start

    folder.unzip(corrected)
    assert "n_step.ipynb now holds" in folder.run("rlcheck", "restore").said
    assert folder.notebook.read_bytes() == work
    assert b"NotImplementedError" in (folder.path / "n_step.new.ipynb").read_bytes()

    folder.unzip(corrected)
    assert "n_step.ipynb now holds" in folder.run("rlcheck", "restore").said


@pytest.mark.parametrize("broken", [None, "install", "solution"])
def test_setup_sh_ends_by_grading_the_solution_or_fails_loudly(n_step_release, tmp_path, broken):
    """With stand-ins for venv, pip and apt-get, which would need a network."""
    zipfile.ZipFile(n_step_release / "gradescope.zip").extractall(tmp_path / "source")
    if broken == "solution":
        (tmp_path / "source/solution/n_step.py").write_text("def rms_error(): pass")
    (tmp_path / "venv/bin").mkdir(parents=True)
    for name in ("python", "python3", "apt-get"):
        (tmp_path / "venv/bin" / name).write_text(
            "#!/bin/sh\n"
            f'[ "$2" = pip ] && exit {int(broken == "install")}\n'
            'case "$2" in venv|compileall|*ensurepip*) exit 0;; esac\n'
            f'exec "{sys.executable}" "$@"\n'
        )
        (tmp_path / "venv/bin" / name).chmod(0o755)
    done = subprocess.run(
        ["bash", tmp_path / "source/setup.sh"],
        env={"PATH": f"{tmp_path / 'venv/bin'}{os.pathsep}{os.defpath}"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode != 0) == ("setup.sh FAILED" in done.stderr) == bool(broken)
    assert ("earns all 20 points" in done.stdout) == (not broken)
