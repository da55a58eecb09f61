"""Records the outputs that let a student's machine judge the public cases and name mistakes."""

from collections.abc import Sequence
from typing import Any

from autograder.course.edition import Edition
from autograder.grade.live_key import LiveKey
from rlcheck.calls import Call, Reply
from rlcheck.checks import FormCheck
from rlcheck.errors import StaffFault
from rlcheck.key import SOLUTION, VARIANTS, digest, store
from rlcheck.suite import PUBLIC_FILE, Suite


class _Recorder(LiveKey):
    def __init__(self, edition: Edition) -> None:
        super().__init__(edition)
        self._questions = [each.name for each in edition.manifest.exercises if each.kind != "code"]
        self.stored: dict[str, dict[str, Any]] = {}

    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        replies = super().replies(calls)
        for call, reply in zip(calls, replies, strict=True):
            if call.function in self._questions:
                raise StaffFault(
                    f"{PUBLIC_FILE} would give away the answer to {call.function}. "
                    "Use student.check_form there."
                )
            self.stored.setdefault(digest(call), {SOLUTION: store(reply)})
        return replies


def record_key(edition: Edition) -> dict[str, Any]:
    """Only the public file is loaded, and the seed is not at hand, so no hidden case can enter."""
    manifest, key = edition.manifest, _Recorder(edition)
    suite = Suite(manifest, key)
    suite.collect([edition.assignment.folder / PUBLIC_FILE])
    solution = key.runner()
    variants = {mistake.name: mistake.exercise for mistake in manifest.mistakes}
    for test in suite.tests:
        checks = [c for c in suite.run(test, solution).checks if not isinstance(c, FormCheck)]
        every = [*checks, *(prefix for check in checks for prefix in check.prefixes())]
        for check, reply in zip(every, key.replies([c.call for c in every]), strict=True):
            check.accepts(reply)  # its view may ask the reference for more
        calls = [check.call for check in checks]
        for name, exercise in list(variants.items()):
            if exercise not in (test.exercise.name, *test.exercise.uses):
                continue
            mistaken = key.mistaken_replies(calls, (name,))
            if mistaken is None:  # it never ends
                del variants[name]
                continue
            for call, reply in zip(calls, mistaken, strict=True):
                entry = key.stored[digest(call)]
                if store(reply) != entry[SOLUTION]:
                    entry[name] = store(reply)
    return {VARIANTS: variants, **key.stored}
