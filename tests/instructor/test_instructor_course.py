import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.course.course import open_course
from autograder.course.kit import CONTENT, ROOT, files_under
from autograder.errors import InputError
from autograder.scaffold.course import make_course

EXAMPLE = "10-sarsa-lambda"


def python(*arguments, folder):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_init_copies_the_chosen_assignments_and_has_a_seed_of_its_own(rlcourse):
    title = 'CS "7" \\ Übung {{ 1 }}'
    rlcourse("init", "a", "05-td-lambda", "04-n-step", "--title", title)
    rlcourse("init", "b", "04-n-step")
    one, other = open_course(Path("a")), open_course(Path("b"))
    assert (one.title, one.names) == (title, ["04-n-step", "05-td-lambda"])
    assert one.seed() != other.seed()
    assert Path("a/assignments/04-n-step/figures/chain.png").is_file()
    assert "Everything is up to date" in rlcourse("sync", "--check", "--course", "b")
    assert "Did you mean 04-n-step" in rlcourse("init", "c", "04-nstep", status=1)
    assert not Path("c").exists()


def test_init_overwrites_nothing(rlcourse):
    Path("README.md").write_text("mine")
    Path(".gitignore").write_text("mine")
    assert ".gitignore is in the way" in rlcourse("init", ".", "04-n-step", status=1)
    assert {path.name for path in Path().iterdir()} == {"README.md", ".gitignore"}
    Path(".gitignore").unlink()
    rlcourse("init", ".", "04-n-step")
    assert Path("README.md").read_text() == "mine"
    before = files_under(Path(), "**/*")
    assert "is a course already" in rlcourse("init", ".", "05-td-lambda", status=1)
    assert files_under(Path(), "**/*") == before


def test_the_commented_settings_work(course, rlcourse):
    settings = course / "course.toml"
    settings.write_text(re.sub(r"(?m)^# (\[|\S+ = )", r"\1", settings.read_text()))
    listing = rlcourse("list")
    assert "04-n-step: n-step TD prediction (20 points, due 2030-03-04 23:59 PST)" in listing
    assert re.search(r"n_step_td +8  code", listing)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_clone_grades_with_the_same_seed_or_not_at_all(course, rlcourse, tmp_path, monkeypatch):
    seed, clone = open_course().seed(), tmp_path / "clone"
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "add", "."], check=True)
    subprocess.run(["git", "checkout-index", "--all", f"--prefix={clone}/"], check=True)
    assert not any(seed.encode() in content for content in files_under(clone, "**/*").values())

    monkeypatch.chdir(clone)
    assert "seed is missing" in rlcourse("release", status=1)
    assert not (clone / ".rlcourse").exists()
    monkeypatch.setenv("RLCOURSE_SEED", seed)
    assert open_course().seed() == seed
    monkeypatch.setenv("RLCOURSE_SEED", "another")
    with pytest.raises(InputError, match="does not hold the seed") as refusal:
        open_course().seed()
    (clone / "course.toml").write_text(re.search(r'seed_check = "\w+"', str(refusal.value))[0])
    assert open_course().seed() == "another"


def test_new_needs_a_course(rlcourse):
    assert "rlcourse init" in rlcourse("new", "10-mine", status=1)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["04-n-step", "../outside", "10-random", "my task", ""])
def test_new_refuses_a_name_that_is_taken_or_unusable(course, rlcourse, name):
    before = files_under(course.parent, "**/*")
    rlcourse("new", name, status=1)
    assert files_under(course.parent, "**/*") == before


def test_a_new_assignment_is_listed_and_passes_the_audit(course, rlcourse):
    settings = course / "course.toml"
    settings.write_text('assignments = [\n  "04-n-step",  # week 4\n]\n')
    rlcourse("new", "10-mine")
    rlcourse("new", "05-td-lambda")
    assert open_course().names == ["04-n-step", "10-mine", "05-td-lambda"]
    assert "lambda_return" in rlcourse("list", "05-td-lambda")
    assert "# week 4" in settings.read_text()
    assert "Advice" not in rlcourse("audit", "10-mine", "--seeds", 1)
    rlcourse("release", "10-mine")


def test_the_manuals_example_passes_the_audit_and_is_released(course, rlcourse):
    rlcourse("new", EXAMPLE)
    shutil.copytree(ROOT / "docs/examples", course, dirs_exist_ok=True)
    assert "4 known mistakes" in rlcourse("audit", EXAMPLE, "--seeds", 1)
    rlcourse("release", EXAMPLE)
    student = course / "releases" / EXAMPLE / "student"
    shutil.copy(student / "sarsa_lambda.py", course / "stub.py")
    assert "Score: 0 / 10" in rlcourse("grade", EXAMPLE, "stub.py")
    zipfile.ZipFile(student.parent / "solution.zip").extract("sarsa_lambda.py", student)
    assert "Public tests: 3 / 3" in python("-m", "pytest", folder=student).stdout


def test_the_manual_quotes_its_example_exactly():
    page = (ROOT / "docs/writing-an-assignment.md").read_text(encoding="utf-8")
    section = page.partition("## An example")[2].partition("\n## ")[0]
    example = b"".join(files_under(ROOT / "docs/examples", "*/*/*.*").values()).decode()
    quoted = re.findall(r"(?s)```(?:python|toml)\n(.*?)```", section)
    assert quoted
    assert [block for block in quoted if block not in example] == []


def test_pytest_runs_each_assignments_tests_against_its_own_solution(course, rlcourse):
    rlcourse("new", "10-mine")
    public = course / "assignments/10-mine/test_public.py"
    public.write_text(public.read_text().replace("expected=3", "expected=4"))
    printed = python("-m", "pytest", "-q", "--disable-plugin-autoload", folder=course).stdout
    assert "to return 4, but it returns 3" in printed
    tests = b"".join(files_under(course, "assignments/*/test_*.py").values()).count(b"def test_")
    assert f"1 failed, {tests - 1} passed" in printed


def test_the_wheel_holds_what_it_needs_and_nothing_else(tmp_path):
    source = tmp_path / "source"
    for name in ("autograder", "rlcheck", "rlenv", "assignments", "solutions"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__py*", ".rl*"))
    needed = {
        re.sub("^(?=assignments|solutions)", "rlcourse_content/", name)
        for name in files_under(source, "**/*")
    }
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(CONTENT / name, source)
    for stray in (".rlcourse/seed", "__pycache__/old.pyc"):
        for folder in (source, source / "rlenv", source / "assignments/04-n-step"):
            (folder / stray).parent.mkdir()
            (folder / stray).write_text("stray")
    built = python("-m", "hatchling", "build", "-t", "wheel", folder=source)
    assert built.returncode == 0, built.stderr
    [wheel] = source.glob("dist/*.whl")
    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert held == needed
    assert {"rlcheck/judging/empty.ini", "rlcourse_content/assignments/conftest.py"} <= held


def test_a_course_made_while_the_seed_is_in_the_environment_accepts_it(tmp_path, monkeypatch):
    monkeypatch.setenv("RLCOURSE_SEED", "the-seed-of-the-tests")
    make_course(tmp_path / "new", None, ["04-n-step"])
    assert open_course(tmp_path / "new").seed() == "the-seed-of-the-tests"
