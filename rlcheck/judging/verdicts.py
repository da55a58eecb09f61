"""Runs the plan's cases on one program, and records which it gets right."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rlcheck.calls import Call, Reply, Runner
from rlcheck.judging.checks import Check
from rlcheck.judging.frequencies import ask
from rlcheck.judging.plan import Plan, Test
from rlcheck.manifest import Exercise

# A case may take this many times the model's time, and a share of the exercise's `cpu_seconds`.
SLOWER_THAN_MODEL = 100
PATIENCE = 0.08
# Once an exercise has hung it is known to be wrong, and its other cases get less of both.
SLOWER_AFTER_A_HANG = 20
SECONDS_AFTER_A_HANG = 0.03
OWN_PACE_TIMES = 8  # but a slow style still gets this many times what it has needed so far
LIVE_PATIENCE = 0.5  # where the model's time is not known, as for a call that a test makes itself


class Answer(NamedTuple):
    check: Check
    reply: Reply
    right: bool


@dataclass
class TestRun:
    """How one test went."""

    test: Test
    answers: list[Answer] = field(default_factory=list)  # they end with the first that is stopped
    failure: str | None = None  # of an assertion that the test makes itself
    own_replies: list[Reply] = field(default_factory=list)  # to calls that it makes itself

    @property
    def replies(self) -> list[Reply]:
        return [*self.own_replies, *(answer.reply for answer in self.answers)]

    @property
    def passed(self) -> bool:
        return bool(self.replies) and not self.failure and all(a.right for a in self.answers)


@dataclass
class Verdict:
    """How one exercise did on its public tests, or on its hidden ones."""

    exercise: Exercise
    hidden: bool
    attempts: list[TestRun]
    failed_helpers: list[str] = field(default_factory=list)  # of those that it calls

    @property
    def answers(self) -> list[Answer]:
        return [answer for attempt in self.attempts for answer in attempt.answers]

    @property
    def replies(self) -> list[Reply]:
        return [reply for attempt in self.attempts for reply in attempt.replies]

    @property
    def changed(self) -> list[str]:
        """The arguments that it changed and should not have. What the model changes, it may."""
        changed = {name for answer in self.answers for name in answer.reply.changed}
        changed -= {name for answer in self.answers for name in answer.check.expected.changed}
        return [name for name in self.exercise.protected if name in changed]

    @property
    def passed(self) -> bool:
        return all(attempt.passed for attempt in self.attempts) and not self.changed

    @property
    def absence(self) -> Literal["not started", "not found"] | None:
        """Why there is nothing to test, if every call says so."""
        replies = self.replies
        errors = [reply.error for reply in replies if reply.error]
        if not errors or len(errors) < len(replies):
            return None
        name = self.exercise.method or self.exercise.name
        if all(e.kinds[0] == "NotImplementedError" and e.function == name for e in errors):
            return "not started"
        return (
            "not found" if all(e.kinds[0] == "NameError" and not e.trace for e in errors) else None
        )

    @property
    def waits(self) -> bool:
        """Whether its failure may be a helper's."""
        return bool(self.failed_helpers) and not self.passed and not self.absence


class Examiner:
    """Ask for every public verdict before any hidden one: those then depend on nothing hidden."""

    def __init__(self, plan: Plan, runner: Runner, account: str = "") -> None:
        self._plan = plan
        self._runner = runner
        self._account = account
        self._verdicts: dict[tuple[str, bool], Verdict] = {}
        self._hung: set[str] = set()
        self._finished: dict[str, list[Answer]] = defaultdict(list)
        self._spoiled = False  # a failure may have left the program in a bad state

    def spoil(self) -> None:
        """Somebody else has used the runner, so load the program anew."""
        self._spoiled = True

    def verdict(self, exercise: Exercise, hidden: bool) -> Verdict:
        if (exercise.name, hidden) not in self._verdicts:
            helpers = self.failed_helpers(exercise, hidden)
            self._verdicts[exercise.name, hidden] = self.examine(exercise, hidden, helpers)
        return self._verdicts[exercise.name, hidden]

    def failed_helpers(self, exercise: Exercise, hidden: bool) -> list[str]:
        """Those that it calls, may build on, and that fail a public test, or if `hidden` any."""
        calls = self._runner.outline().calls
        entered = [exercise.name, *self._plan.methods_called_by_tests(exercise)]
        called = {each for name in entered for each in (name, *calls.get(name, ()))}
        helpers = [self._plan.manifest.exercise(n) for n in exercise.may_use if n in called]
        return [
            helper.name
            for helper in helpers
            if not all(self.verdict(helper, each).passed for each in (False, True)[: 1 + hidden])
        ]

    def examine(
        self, exercise: Exercise, hidden: bool, failed_helpers: Sequence[str] = ()
    ) -> Verdict:
        self._runner.begin(
            self._account + exercise.name,
            fresh=self._spoiled and self._runner.outline().keeps_state,
        )
        tests = self._plan.tests_of(exercise, hidden)
        verdict = Verdict(exercise, hidden, [*map(TestRun, tests)], list(failed_helpers))
        failed_ideas: set[str] = set()
        for attempt in verdict.attempts:
            # On top of a failed helper, a time-out only leads to a second run, which is patient.
            hurried = bool(failed_helpers) or exercise.name in self._hung
            self._attempt(attempt, failed_ideas, hurried)
            if not attempt.passed and attempt.test.idea:
                failed_ideas.add(attempt.test.idea)
            if any(reply.stopped for reply in attempt.replies):
                self._hung.add(exercise.name)
                if failed_helpers:
                    break
        self._spoiled = exercise.kind == "code" and not verdict.passed and not verdict.absence
        return verdict

    def _attempt(self, attempt: TestRun, failed_ideas: set[str], hurried: bool) -> None:
        test, whole = attempt.test, self._plan.manifest.cpu_seconds

        def send(calls: list[Call]) -> list[Reply]:
            seconds = whole * (PATIENCE if hurried else LIVE_PATIENCE)
            attempt.own_replies += self._runner.run(calls, [seconds] * len(calls))
            return attempt.own_replies[-len(calls) :]

        checks, attempt.failure = test.run_live(send) if test.run_live else (test.checks, None)
        checks = [check for check in checks if check.unless_failed not in failed_ideas]
        if hurried and checks and not self._finished[test.exercise.name]:
            # Its pace is not known yet. If the smallest case ends, that will show it.
            attempt.answers = self._ask([min(checks, key=lambda c: c.expected.seconds)], hurried)
        if checks and not any(answer.reply.stopped for answer in attempt.answers):
            attempt.answers = self._ask(checks, hurried)

    def _ask(self, checks: list[Check], hurried: bool) -> list[Answer]:
        finished, whole = self._finished[checks[0].call.function], self._plan.manifest.cpu_seconds
        pace = _pace(finished) if hurried else 0
        seconds = [seconds_for(check, whole, hurried, pace) for check in checks]
        replies = ask(self._runner, [check.call for check in checks], seconds)
        pairs = zip(checks, replies, strict=False)
        answers = [Answer(check, reply, check.accepts(reply)) for check, reply in pairs]
        finished += [answer for answer in answers if answer.right]
        return answers


def _pace(answers: list[Answer]) -> float:
    """How many times as long as the model the program took."""
    models = sum(answer.check.expected.seconds for answer in answers)
    return sum(answer.reply.seconds for answer in answers) / models if models else 0


def seconds_for(check: Check, cpu_seconds: float, hurried: bool, pace: float = 0) -> float:
    """The CPU time that a program gets for one case."""
    if not check.asks_model:
        return cpu_seconds * (PATIENCE if hurried else LIVE_PATIENCE)
    model = check.expected.seconds
    patient = min(cpu_seconds, cpu_seconds * PATIENCE + SLOWER_THAN_MODEL * model)
    brief = SECONDS_AFTER_A_HANG + SLOWER_AFTER_A_HANG * model
    return max(brief, min(patient, OWN_PACE_TIMES * pace * model)) if hurried else patient
