"""Every built-in assignment is fair, and can be released."""

from pathlib import Path

import pytest

from autograder.audit.auditor import audit
from autograder.build.release import build_release
from autograder.course.course import built_in_course

NAMES = built_in_course(Path()).names
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # mistakes divide by zero


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("RLCOURSE_SEED", "the-seed-of-the-tests")
    return built_in_course(tmp_path)


@pytest.mark.parametrize("name", NAMES)
def test_the_audit_finds_no_fault(course, name):
    assert audit(course, name, seeds=2, one_in=11).faults == []


@pytest.mark.parametrize("name", NAMES)
def test_it_is_released(course, name, monkeypatch):
    if name < "10":  # their experiments are in tests/plots
        monkeypatch.setattr("autograder.build.rehearsal._draw_figures", lambda *_: [])
    assert {"student.zip", "gradescope.zip", "solution.zip"} < {*build_release(course, name).files}
