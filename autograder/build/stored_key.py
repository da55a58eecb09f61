"""Records the outputs with which a machine that has no solution can judge and name mistakes."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from types import FrameType
from typing import Any

from autograder.course.edition import Edition
from autograder.grade.live_key import LiveKey
from rlcheck.calls import Call, Reply
from rlcheck.diagnosis.known import suspects
from rlcheck.diagnosis.prefixes import prefixes
from rlcheck.errors import StaffFault
from rlcheck.judging.key import SECONDS, SOLUTION, VARIANTS, digest, label, store
from rlcheck.judging.plan import PUBLIC_FILE, Plan
from rlcheck.judging.planning import make_plan
from rlcheck.running.execute import Console, execute
from rlcheck.running.timer import Timer

SECONDS_A_LINE = 2e-6  # of Python with some NumPy in it, on a slow laptop


def record_key(edition: Edition) -> dict[str, Any]:
    """Only the public file is loaded, and the seed is not at hand, so no hidden case can enter."""
    key, _ = record(edition, [PUBLIC_FILE], seed="")
    for exercise in edition.manifest.exercises:
        if exercise.kind != "code" and digest(Call(exercise.name, {})) in key:
            raise StaffFault(
                f"{PUBLIC_FILE} would give away the answer to {exercise.name}. "
                "Use student.check_form there."
            )
    return key


def record(edition: Edition, files: list[str], seed: str) -> tuple[dict[str, Any], Plan]:
    """All that judging and diagnosis could ask a key for, and the plan of those tests."""
    key, manifest = _Recorder(edition), edition.manifest
    plan = make_plan(manifest, key, [edition.assignment.folder / name for name in files], seed)
    solution = key.runner()
    stored, endless = set[str](), set[str]()
    for test in plan.tests:
        every = test.run_live(solution.run)[0] if test.run_live else test.checks
        checks = [check for check in every if check.asks_model]
        for check in checks:
            prefixes(check, key)
        calls = [check.call for check in checks]
        entries = [key.stored[digest(call)] for call in calls]
        for group in suspects(test.exercise, manifest.mistakes):
            for variant in (frozenset([mistake.name]) for mistake in group):
                replies = key.variant_replies(calls, variant)
                (endless if replies is None else stored).add(label(variant))
                for entry, reply in zip(entries, replies or (), strict=False):
                    if store(reply) != entry[SOLUTION]:
                        entry[label(variant)] = store(reply)
    return {VARIANTS: dict.fromkeys(sorted(stored - endless), 1), **key.stored}, plan


class _Recorder(LiveKey):
    def __init__(self, edition: Edition) -> None:
        super().__init__(edition)
        self._model = edition.solution.load()
        self.stored: dict[str, dict[str, Any]] = {}

    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        replies = super().replies(calls)
        for call, reply in zip(calls, replies, strict=True):
            if digest(call) not in self.stored:
                self.stored[digest(call)] = {SOLUTION: store(reply), SECONDS: self._seconds(call)}
        return replies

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
