"""Each misbehaving program of the sandbox's tests, as one exercise of a whole submission."""

import textwrap
from pathlib import Path

import msgspec
import pytest

from autograder.course.limits import Limits
from autograder.grade.grader import Grader
from autograder.sandbox.kinds import offered
from rlcheck.reading.program import Program, Source

GROUPS = msgspec.toml.decode((Path(__file__).parents[1] / "sandbox/misbehaving.toml").read_bytes())
WAYS = {name: way for group in GROUPS.values() for name, way in group.items()}


@pytest.fixture(scope="module", params=["landlock", "user"])
def grader(request, shared_course):
    if request.param not in offered():
        pytest.skip(f"this machine does not offer {request.param} confinement")
    with Grader(shared_course.open(), "04-n-step", request.param) as grader:
        yield grader


@pytest.mark.parametrize("name", WAYS)
def test_it_costs_its_own_exercise_and_no_other(grader, n_step_answer, name):
    way = WAYS[name]
    body = textwrap.indent(way["code"], "    ")
    code = n_step_answer() + f"def rms_error(V, true_values, terminal):\n{body}\n"
    limits = Limits(cpu_seconds=1) if way.get("endless") else None
    result = grader.grade_program(Program((Source("n_step.py", code),)), limits=limits)
    public, hidden = (mark for mark in result.marks if mark.exercise == "rms_error")
    assert (result.score, public.score, hidden.score) == (17, 0, 0)
    assert way["says"] in public.feedback
