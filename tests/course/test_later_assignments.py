"""What the handouts and puzzles of the assignments with agents claim."""

import io
import re
import runpy
import sys
from contextlib import redirect_stdout
from itertools import product
from types import SimpleNamespace

import pytest

from autograder.course.course import built_in_course
from autograder.course.edition import read_edition

LAB, DYNA, LINEAR, GRADIENT = NAMES = [
    "10-agent-lab",
    "11-dyna",
    "12-function-approximation",
    "13-policy-gradient",
]


@pytest.fixture
def load(tmp_path, monkeypatch):
    """The edition and the model solution's names, under a seed."""

    def load(name, seed="the-seed-of-the-tests"):
        monkeypatch.setenv("RLCOURSE_SEED", seed)
        edition = read_edition(built_in_course(tmp_path).assignment(name))
        return edition, edition.solution.load()

    return load


def judges(edition, monkeypatch, file="test_public.py"):
    folder = edition.assignment.folder
    public = SimpleNamespace(**runpy.run_path(str(folder / "test_public.py")))
    monkeypatch.setitem(sys.modules, "test_public", public)
    return runpy.run_path(str(folder / file))


@pytest.mark.parametrize("name", NAMES)
def test_the_worked_example_prints_what_the_handout_says(load, name):
    edition, model = load(name)
    [code] = re.findall(r"(?s)```python\n(.*?)```", edition.assignment.handout())
    with redirect_stdout(io.StringIO()) as printed:
        exec(code, model)
    assert printed.getvalue().splitlines() == re.findall(r"(?m)^print.*  # (.*)", code)


def test_every_terms_route_can_be_made_best_and_only_by_its_own_answer(load, monkeypatch):
    edition, model = load(LAB)
    judge = judges(edition, monkeypatch)["judge_route"]
    worths = runpy.run_path(str(edition.assignment.solution_folder / "settings.py"))["WORTHS"]
    last_terms = [0, 0, 0]
    for route, worth in ((name, each) for name in worths for each in worths[name]):
        monkeypatch.setattr(model["term"], "route", route)
        monkeypatch.setattr(model["term"], "worth", worth)
        assert judge(last_terms, None)
        last_terms = list(model["route_settings"]())
        assert judge(last_terms, None) is None


def test_every_terms_agents_can_be_parted_and_only_by_its_own_episode(load, monkeypatch):
    edition, model = load(LAB)
    judge = judges(edition, monkeypatch, "test_hidden.py")["judge_episode"]
    last_terms = [[1, 0, 0]]
    for setting in product(range(1, 5), range(2), range(2, 5)):
        for name, value in zip(["state", "action", "reach"], setting, strict=True):
            monkeypatch.setattr(model["term"], name, value)
        assert judge(last_terms, None)
        last_terms = [list(step) for step in model["parting_episode"]()]
        assert judge(last_terms, None) is None


def test_tuning_refuses_a_table_of_zeros_and_another_terms_answer(load, monkeypatch):
    edition, model = load(LAB)
    judge = judges(edition, monkeypatch, "test_hidden.py")["judge_tuning"]
    n, alpha, first_value = model["tuned_agent"]()
    assert judge([n, alpha, first_value], None) is None
    for wrong in 0, first_value / 10, first_value * 10:
        assert "it earns" in judge([n, alpha, wrong], None)


@pytest.mark.parametrize(
    ("name", "question"),
    [
        (LAB, "steps_in_the_wind"),
        (DYNA, "value_after_sweeps"),
        (LINEAR, "bairds_largest_weight"),
        (GRADIENT, "variance_ratio"),
    ],
)
def test_a_measured_answer_changes_with_the_term(load, name, question):
    answers = sorted(load(name, f"the-seed-of-term-{k}")[1][question]() for k in range(3))
    assert answers[0] * 1.012 < answers[1] < answers[2] / 1.012
