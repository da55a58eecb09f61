import pytest
from click.testing import CliRunner

from autograder.cli import main


@pytest.fixture
def rlcourse(tmp_path, monkeypatch):
    """Runs the command in an empty folder, and returns what it prints."""
    monkeypatch.delenv("RLCOURSE_SEED", raising=False)
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return run


@pytest.fixture
def course(rlcourse, tmp_path, monkeypatch):
    """The working folder, which `init` has just made."""
    rlcourse("init", "course", "04-n-step")
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "course"
