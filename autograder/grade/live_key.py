"""The grader's key: it runs the model solution, and remembers each reply."""

from collections.abc import Sequence

from autograder.course.edition import Edition
from rlcheck.calls import Call, Outline, Reply
from rlcheck.errors import StaffFault, Stopped
from rlcheck.execute import Console
from rlcheck.frequencies import ask
from rlcheck.local import LocalRunner

# The solution is timed by the clock, on a machine that may be busy.
PATIENCE = 3


class LiveKey:
    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._mistakes = {mistake.known.name: mistake for mistake in edition.mistakes}
        self._variants: dict[tuple[str, ...], tuple[LocalRunner, dict[bytes, Reply]]] = {}
        self._endless: set[tuple[str, ...]] = set()

    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        replies = self.mistaken_replies(calls, ())
        if replies is None:
            raise StaffFault(f"the solution of {calls[0].function} is too slow for its cases")
        return replies

    def mistaken_replies(
        self, calls: Sequence[Call], mistakes: tuple[str, ...]
    ) -> list[Reply] | None:
        if mistakes in self._endless:
            return None
        if mistakes not in self._variants:
            self._variants[mistakes] = self.runner(mistakes), {}
        runner, known = self._variants[mistakes]
        if new := [call for call in calls if call.packed not in known]:
            try:
                known.update(zip((call.packed for call in new), ask(runner, new), strict=True))
            except Stopped:
                self._endless.add(mistakes)
                return None
        return [known[call.packed] for call in calls]

    def runner(self, mistakes: tuple[str, ...] = ()) -> LocalRunner:
        made = [self._mistakes[name] for name in mistakes]
        bodies = {mistake.known.exercise: mistake.body for mistake in made}
        try:
            namespace = self._edition.solution.with_bodies(bodies).load()
        except Exception as error:
            what = f"the mistake {' with '.join(mistakes)}" if mistakes else "the solution"
            raise StaffFault(f"{what} does not load: {type(error).__name__}: {error}") from error
        seconds = PATIENCE * self._edition.manifest.cpu_seconds
        return LocalRunner(namespace, Outline(), Console(0, interruptible=True), seconds)
