"""The grader's key: it runs the model solution, and remembers each reply."""

from collections.abc import Sequence

from autograder.course.edition import Edition
from rlcheck.calls import Call, Outline, Reply
from rlcheck.errors import StaffFault, Stopped
from rlcheck.judging.frequencies import ask
from rlcheck.judging.key import Variant
from rlcheck.running.execute import Console
from rlcheck.running.local import LocalRunner

# Two mistakes together may never end. One that does end needs a small part of a student's time.
VARIANT_SHARE = 0.1


class LiveKey:
    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._loaded: dict[Variant, tuple[LocalRunner, dict[bytes, Reply]]] = {}
        self._endless: set[Variant] = set()

    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        replies = self.variant_replies(calls, frozenset())
        if replies is None:
            raise StaffFault(f"the solution of {calls[0].function} is too slow for its cases")
        return replies

    def variant_replies(self, calls: Sequence[Call], variant: Variant) -> list[Reply] | None:
        if variant in self._endless:
            return None
        if variant not in self._loaded:
            self._loaded[variant] = self.runner(variant), {}
        runner, known = self._loaded[variant]
        new = [call for call in calls if call.packed not in known]
        # A style may draw at random. Alone, a call's draws do not depend on who was graded before.
        alone = not variant.isdisjoint(self._edition.styles)
        for batch in filter(None, [[call] for call in new] if alone else [new]):
            try:
                known.update(zip((call.packed for call in batch), ask(runner, batch), strict=True))
            except Stopped:
                self._endless.add(variant)
                return None
        return [known[call.packed] for call in calls]

    def runner(self, variant: Variant = frozenset()) -> LocalRunner:
        try:
            namespace = self._edition.varied(variant).load()
        except Exception as error:
            what = " with ".join(sorted(variant)) or "the solution"
            raise StaffFault(f"{what} does not load: {type(error).__name__}: {error}") from error
        seconds = self._edition.manifest.cpu_seconds
        if variant:
            seconds = max(1, seconds * VARIANT_SHARE)
        return LocalRunner(namespace, Outline(), Console(0, interruptible=True), seconds)
