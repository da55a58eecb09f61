import importlib.metadata
import shutil
import sysconfig
import textwrap
import venv
from pathlib import Path

import pytest
from click.testing import CliRunner
from packaging.requirements import Requirement

from autograder.cli import main
from autograder.course.course import open_course
from autograder.course.kit import CONTENT
from autograder.grade.grader import Grader

N_STEP = "04-n-step"


class CourseFolder:
    """A copy of some built-in assignments, with a fixed seed, that a test may edit."""

    def __init__(self, root, *names):
        self.root = root
        ignore = shutil.ignore_patterns("__pycache__")
        for name in names:
            for part in ("assignments", "solutions"):
                shutil.copytree(CONTENT / part / name, root / part / name, ignore=ignore)
        self.write("course.toml", 'title = "A test course"\n')
        self.write(".rlcourse/seed", "the-seed-of-the-test-course\n")

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(textwrap.dedent(text), encoding="utf-8")

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def append(self, path, text):
        self.write(path, self.read(path) + "\n\n" + textwrap.dedent(text))

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def open(self):
        return open_course(self.root)

    def run(self, *arguments):
        arguments = [*map(str, arguments), "--course", str(self.root)]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def n_step_course(tmp_path):
    return CourseFolder(tmp_path / "course", N_STEP)


@pytest.fixture(scope="session")
def shared_course(tmp_path_factory):
    """Not to be edited."""
    return CourseFolder(tmp_path_factory.mktemp("course"), N_STEP, "05-td-lambda")


@pytest.fixture(scope="session")
def n_step_grader(shared_course):
    with Grader(shared_course.open(), N_STEP) as grader:
        yield grader


@pytest.fixture(scope="session")
def n_step_release(shared_course, tmp_path_factory) -> Path:
    out = tmp_path_factory.mktemp("releases")
    assert shared_course.run("release", N_STEP, "--out", out).exit_code == 0
    return out / N_STEP


@pytest.fixture(scope="session")
def n_step_answer():
    """The model solution of 04-n-step, followed by code that replaces some of it."""
    solution = (CONTENT / "solutions" / N_STEP / "n_step.py").read_text(encoding="utf-8")
    return lambda code="": f"{solution}\n\n{textwrap.dedent(code)}"


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. Playwright holds the thread's event loop, so it ends with the module."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A new tab. An uncaught error in a page's script fails the test."""
    errors = []
    with browser.new_context() as context:
        context.on("weberror", lambda event: errors.append(event.error))
        yield context.new_page()
    assert not errors


@pytest.fixture(scope="session")
def python_with(tmp_path_factory):
    """Makes an environment with links to some packages and what they need, and nothing else."""

    def make(*wanted):
        home = tmp_path_factory.mktemp("environment")
        venv.create(home, symlinks=True)
        packages = Path(sysconfig.get_path("purelib", vars={"base": home}))
        names = list(wanted)
        for name in names:
            distribution = importlib.metadata.distribution(name)
            needs = map(Requirement, distribution.requires or ())
            needed = {need.name for need in needs if not need.marker or need.marker.evaluate()}
            names += sorted(needed.difference(names))
            for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
                if not (packages / top).exists():
                    (packages / top).symlink_to(distribution.locate_file(top))
        return home / "bin" / "python"

    return make
