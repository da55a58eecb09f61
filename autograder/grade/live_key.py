"""The grader's key: it runs the model solution, and remembers each reply."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.course.edition import Edition
from rlcheck.calls import Call, Outline, Reply
from rlcheck.errors import StaffFault
from rlcheck.judging.frequencies import ask
from rlcheck.judging.key import Variant, label_of_model
from rlcheck.running.execute import Console
from rlcheck.running.local import LocalRunner
from rlenv import TabularEnv

# A known mistake may never end. One that does end needs a small part of a student's time.
VARIANT_SHARE = 0.1
# A longer call is timed twice, since one pause would multiply into every student's limit.
TIMED_ONCE = 0.003
MOST_STATES = 70  # of a model whose matrices are kept


class LiveKey:
    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._loaded: dict[Variant, tuple[LocalRunner, dict[bytes, Reply]]] = {}
        self._unusable: set[Variant] = set()
        self._remembered: dict[str, Any] = {}

    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        replies = self._replies(calls, frozenset())
        if replies is None:
            raise StaffFault(f"the solution of {calls[0].function} is too slow for its cases")
        return replies

    def variant_replies(self, calls: Sequence[Call], variant: Variant) -> list[Reply] | None:
        """A broken entry of the catalogue only goes unnamed. The audit reports it."""
        try:
            replies = None if variant in self._unusable else self._replies(calls, variant)
        except StaffFault:
            replies = None
        if replies is None and variant:
            self._unusable.add(variant)
        return replies

    def remembered(self, label: str, work_out: Callable[[], Any]) -> Any:
        if label not in self._remembered:
            self._remembered[label] = work_out()
        return self._remembered[label]

    def matrices(self, env: TabularEnv) -> Any:
        def work_out() -> list[Any]:
            arrivals = np.eye(env.n_states)[env.next_states]
            moves = np.einsum("sak,sakn->san", env.probabilities, arrivals)
            return [moves.tolist(), (env.probabilities * env.rewards).sum(axis=2).tolist()]

        small = env.n_states <= MOST_STATES
        return self.remembered(label_of_model(env), work_out) if small else None

    def _replies(self, calls: Sequence[Call], variant: Variant) -> list[Reply] | None:
        if variant not in self._loaded:
            self._loaded[variant] = self.runner(variant), {}
        runner, known = self._loaded[variant]
        new = [call for call in calls if call.packed not in known]
        for call, reply in zip(new, ask(runner, new) if new else [], strict=False):
            if reply.stopped:
                return None
            if reply.seconds > TIMED_ONCE and not variant:
                reply.seconds = min(reply.seconds, runner.run([call])[0].seconds)
            known[call.packed] = reply
        return [known[call.packed] for call in calls]

    def runner(self, variant: Variant = frozenset()) -> LocalRunner:
        try:
            namespace = self._edition.with_mistakes(variant).load()
        except Exception as error:
            what = " with ".join(sorted(variant)) or "the solution"
            raise StaffFault(f"{what} does not load: {type(error).__name__}: {error}") from error
        seconds = self._edition.manifest.cpu_seconds
        if variant:
            seconds = max(1, seconds * VARIANT_SHARE)
        return LocalRunner(namespace, Outline(), Console(0, interruptible=True), seconds)
