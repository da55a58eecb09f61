"""Records the outputs with which a machine that has no solution can judge and name mistakes."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from autograder.course.edition import Edition
from autograder.grade.live_key import LiveKey
from rlcheck.calls import Call, Reply
from rlcheck.errors import StaffFault
from rlcheck.judging.checks import FormCheck
from rlcheck.judging.diagnosis import inherited, suspects
from rlcheck.judging.key import SOLUTION, VARIANTS, Variant, digest, label, store
from rlcheck.judging.suite import PUBLIC_FILE, Suite
from rlcheck.manifest import MODEL, Manifest


def record_key(edition: Edition) -> dict[str, Any]:
    """Only the public file is loaded, and the seed is not at hand, so no hidden case can enter."""
    key = record(edition, [PUBLIC_FILE], seed="", most_mistakes=1)
    for exercise in edition.manifest.exercises:
        if exercise.kind != "code" and digest(Call(exercise.name, {})) in key:
            raise StaffFault(
                f"{PUBLIC_FILE} would give away the answer to {exercise.name}. "
                "Use student.check_form there."
            )
    return key


def record(edition: Edition, files: list[str], seed: str, most_mistakes: int) -> dict[str, Any]:
    """What marking could ask a key for, where a function and its helpers hold so many mistakes."""
    key = _Recorder(edition)
    suite = Suite(edition.manifest, key, seed)
    suite.collect(edition.assignment.folder / name for name in files)
    solution, variants = key.runner(), _variants(edition.manifest, most_mistakes)
    stored, endless = set[str](), set[str]()
    for exercise in edition.manifest.exercises:
        runs = [suite.run(test, solution) for test in suite.tests if test.exercise is exercise]
        checks = [check for run in runs for check in run.checks if not isinstance(check, FormCheck)]
        every = [*checks, *(prefix for check in checks for prefix in check.prefixes())]
        for check, reply in zip(every, key.replies([each.call for each in every]), strict=True):
            check.accepts(reply)  # its view may ask the reference for more
        calls = [check.call for check in checks]
        entries = [key.stored[digest(call)] for call in calls]
        for variant in variants[exercise.name]:
            replies = key.variant_replies(calls, variant)
            (endless if replies is None else stored).add(label(variant))
            for entry, reply in zip(entries, replies or (), strict=False):
                if store(reply) != entry[SOLUTION]:
                    entry[label(variant)] = store(reply)
    return {VARIANTS: dict.fromkeys(sorted(stored - endless), 1), **key.stored}


class _Recorder(LiveKey):
    def __init__(self, edition: Edition) -> None:
        super().__init__(edition)
        self.stored: dict[str, dict[str, Any]] = {}

    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        replies = super().replies(calls)
        for call, reply in zip(calls, replies, strict=True):
            self.stored.setdefault(digest(call), {SOLUTION: store(reply)})
        return replies


def _variants(manifest: Manifest, most_mistakes: int) -> dict[str, list[Variant]]:
    """For each exercise, the variants that marking may compare it with."""
    mistakes = {mistake.name for mistake in manifest.mistakes}
    found: dict[str, list[Variant]] = {}
    for exercise in manifest.helpers_first():
        variants: set[Variant] = set()
        for style, helpers in exercise.calls.items():
            for chosen in product(*([frozenset(), *found[helper]] for helper in helpers)):
                parts = inherited(exercise, dict(zip(helpers, chosen, strict=True))).get(style)
                if parts and len(parts & mistakes) > most_mistakes:
                    continue
                variants.update([parts] if parts else [])
                if style == MODEL:
                    variants.update(*suspects(exercise, manifest.mistakes, parts))
        few_enough = (each for each in variants if len(each & mistakes) <= most_mistakes)
        found[exercise.name] = sorted(few_enough, key=label)
    return found
