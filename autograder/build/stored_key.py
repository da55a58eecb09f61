"""Records the numbers with which a machine that has no solution can judge and diagnose."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any

from autograder.course.edition import Edition
from autograder.grade.live_key import LiveKey
from rlcheck.calls import Call, Reply
from rlcheck.diagnosis.inputs import find
from rlcheck.diagnosis.known import sketches, suspects
from rlcheck.diagnosis.prefixes import prefixes
from rlcheck.diagnosis.specimens import specimens
from rlcheck.errors import StaffFault
from rlcheck.judging.key import SECONDS, SOLUTION, digest, store
from rlcheck.judging.plan import PUBLIC_FILE, Plan, Test
from rlcheck.judging.planning import make_plan
from rlcheck.running.execute import Console, execute
from rlcheck.running.timer import Timer
from rlcheck.student.release import DIAGNOSIS_FILE, KEY_FILE
from rlenv import TabularEnv

SECONDS_A_LINE = 2e-6  # of Python with some NumPy in it, on a slow laptop


def public_key_files(edition: Edition) -> dict[str, bytes]:
    """Only the public file is loaded, and the seed is not at hand, so no hidden case can enter."""
    files, _ = key_files(edition, [PUBLIC_FILE], seed="")
    for exercise in edition.manifest.exercises:
        if exercise.kind != "code" and digest(Call(exercise.name, {})).encode() in files[KEY_FILE]:
            raise StaffFault(
                f"{PUBLIC_FILE} would give away the answer to {exercise.name}. "
                "Use student.check_form there."
            )
    return files


def key_files(edition: Edition, tests: list[str], seed: str) -> tuple[dict[str, bytes], Plan]:
    """What judging asks of a key, apart from what only a failure needs; and the tests' plan."""
    key, manifest = _Recorder(edition), edition.manifest
    plan = make_plan(manifest, key, [edition.assignment.folder / name for name in tests], seed)
    solution = key.runner()
    listed = [
        test.run_live(solution.run)[0] if test.run_live else test.checks for test in plan.tests
    ]
    for_judging, key.stored = key.stored, {}
    for test, checks in zip(plan.tests, listed, strict=True):
        if test.exercise.kind == "code":
            for check in checks:
                prefixes(check, key)
                if "gamma" in check.call.arguments and (
                    env := find(check.call.arguments, TabularEnv)
                ):
                    key.matrices(env)
            _rehearse_diagnosis(test, plan)
    for_diagnosis = {name: key.stored[name] for name in key.stored if name not in for_judging}
    parts = {KEY_FILE: for_judging, DIAGNOSIS_FILE: for_diagnosis}
    return {name: json.dumps(parts[name], separators=(",", ":")).encode() for name in parts}, plan


def _rehearse_diagnosis(test: Test, plan: Plan) -> None:
    for specimen in specimens(test, plan.key):
        _ = specimen.model, specimen.decisive
        prefixes(specimen.check, plan.key)
    for group in suspects(test.exercise, plan.manifest.mistakes):
        for mistake in group:
            sketches(test, mistake, plan.key)


class _Recorder(LiveKey):
    def __init__(self, edition: Edition) -> None:
        super().__init__(edition)
        self._model = edition.solution.load()
        self.stored: dict[str, Any] = {}

    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        replies = super().replies(calls)
        for call, reply in zip(calls, replies, strict=True):
            if digest(call) not in self.stored:
                self.stored[digest(call)] = {SOLUTION: store(reply), SECONDS: self._seconds(call)}
        return replies

    def remembered(self, label: str, work_out: Callable[[], Any]) -> Any:
        self.stored[label] = super().remembered(label, work_out)
        return self.stored[label]

    def _seconds(self, call: Call) -> float:
        """Reckoned from the lines that the model runs. A clock would make no two builds alike."""
        lines = 0

        def count(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal lines
            lines += frame.f_globals is self._model
            return count if frame.f_globals is self._model else None

        tracer = sys.gettrace()
        sys.settrace(count)
        try:
            once = replace(call, draws=0).packed
            list(execute(self._model, [(once, None)], Console(0), Timer()))
        finally:
            sys.settrace(tracer)
        return round(lines * max(1, call.draws) * SECONDS_A_LINE, 4)
