from dataclasses import replace
from functools import cache

import pytest

from autograder.course.course import built_in_course
from autograder.course.edition import read_edition
from autograder.grade.live_key import LiveKey
from rlcheck.diagnosis import evidence
from rlcheck.diagnosis.feedback import explain
from rlcheck.judging.plan import PUBLIC_FILE
from rlcheck.judging.planning import make_plan
from rlcheck.judging.verdicts import Examiner
from rlcheck.reading.program import Program, Source
from rlcheck.running.execute import Console
from rlcheck.running.local import LocalRunner


@pytest.fixture(scope="session")
def public(tmp_path_factory):
    """A built-in assignment's edition and public plan, by its number."""
    course = built_in_course(tmp_path_factory.mktemp("diagnosis"))

    @cache
    def public(number):
        [assignment] = (each for each in course.select(()) if each.name.startswith(number))
        edition = read_edition(assignment)
        return edition, make_plan(
            edition.manifest, LiveKey(edition), [assignment.folder / PUBLIC_FILE]
        )

    return public


@pytest.fixture
def diagnose(public, monkeypatch):
    """Explains the model solution with `code` below it, or with an (old, new) edit made in it."""
    monkeypatch.setattr(evidence, "UNREADABLE", ())  # an error of ours must not pass as silence

    def diagnose(number, exercise, code, catalogue=False, key=None, base=None):
        edition, plan = public(number)
        text = base or edition.solution.text()
        if isinstance(code, tuple):
            assert text.count(code[0]) == 1
            text, code = text.replace(*code), ""
        manifest = replace(
            plan.manifest, cpu_seconds=2, mistakes=plan.manifest.mistakes * catalogue
        )
        if key:
            plan = make_plan(manifest, key, [edition.assignment.folder / PUBLIC_FILE])
        plan = replace(plan, manifest=manifest)
        program = Program(
            (Source(f"{manifest.module}.py", f"{text}\nimport math\nimport numpy as np\n{code}"),)
        )
        runner = LocalRunner.loading(program, manifest.names, Console(0), manifest.cpu_seconds)
        tested = next(test.exercise for test in plan.tests if test.exercise.name == exercise)
        verdict = Examiner(plan, runner).examine(tested, hidden=False)
        assert not verdict.passed
        return explain([verdict], plan, runner)

    return diagnose
