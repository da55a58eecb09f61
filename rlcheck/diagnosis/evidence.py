"""What is known of a failing exercise: the tests' answers, and a closer look at a few cases."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from rlcheck.calls import Call, Reply, Runner
from rlcheck.diagnosis.algebra import Point, Symbol
from rlcheck.diagnosis.derivation import Derivation, derive
from rlcheck.diagnosis.inputs import DISTRIBUTIONS, FEATURES, RATES, Arguments, numbers, path_of
from rlcheck.diagnosis.notation import Notation
from rlcheck.diagnosis.recording import record
from rlcheck.diagnosis.specimens import Form, Specimen, shows_all, size, specimens
from rlcheck.judging.checks import Check
from rlcheck.judging.frequencies import ask
from rlcheck.judging.plan import Plan
from rlcheck.judging.verdicts import Answer, Verdict, seconds_for

MOST_READ = 7
MOST_HANGS = 2  # after these, diagnosis makes no more calls
RECORDING_SECONDS = 0.15
# What a reply of an unforeseen shape may cause. It then shows nothing, and nothing is said.
UNREADABLE: tuple[type[Exception], ...] = (
    *(ArithmeticError, LookupError, TypeError, ValueError, AttributeError, RecursionError),
)


@dataclass(eq=False)
class Failure:
    """A case that the program gets wrong."""

    specimen: Specimen
    reply: Reply
    needs_a_revisit: bool = False  # the same case passes with a new state for each visit
    # The rest is filled in from a recording, if that behaved as the case itself did.
    recording: dict[str, Any] = field(default_factory=dict)
    yours: Derivation = field(default_factory=Derivation)
    model: Derivation = field(default_factory=Derivation)
    read_in: int = -1  # which of the specimen's forms
    peers: list["Failure"] = field(default_factory=list, repr=False)  # all that were read with it

    @property
    def check(self) -> Check:
        return self.specimen.check

    @property
    def arguments(self) -> Arguments:
        return self.specimen.arguments

    @property
    def form(self) -> Form:
        return self.specimen.forms[self.read_in]

    @property
    def oddities(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = self.recording.get("oddities", {})
        return found

    @property
    def has_formulas(self) -> bool:
        """Whether both sides' formulas hold, for the same actions."""
        return (
            bool(self.yours.outputs and self.model.outputs)
            and self.reply.actions == self.check.expected.actions
            and shows_all(self.check, self.reply.value)
        )

    @cached_property
    def point(self) -> Point:
        """Numbers at which two formulas are equal only if they are the same."""
        given = numbers(self.specimen.forms[-1].recorded.arguments)
        return {
            each: value or math.sqrt(0.1 + at / 97)
            for at, (each, value) in enumerate(given.items())
        }

    @cached_property
    def zeros(self) -> set[Symbol]:
        return {each for each, value in numbers(self.arguments).items() if not value}

    @cached_property
    def murk(self) -> int:
        """2 if a 0 on the episode's way hides some terms, or else 1 if a revisit merges some."""
        names = self.names()
        places = names.states if names.by_state else self.check.expected.actions
        merged = len(set(places)) < len(places) and not self.needs_a_revisit
        return 2 if self.zeros_on_the_way else int(merged)

    @cached_property
    def zeros_on_the_way(self) -> bool:
        names, path = self.names(), path_of(self.arguments)
        if any(each.name in RATES for each in self.zeros):
            return True
        if path is None:
            return False
        visited = names.states[: len(path) + (not path.terminated)]
        visited = visited if names.by_state else self.check.expected.actions
        return any(
            each.name == "rewards" or each.place[0] in visited
            for each in self.zeros
            if each.name not in FEATURES
            and each.place
            and (each.name not in DISTRIBUTIONS or names.is_legal(each))
        )

    def names(self, start: int | None = None) -> Notation:
        chosen = {e.time: e.answer for e in self.model.events if e.rows and type(e.answer) is int}
        actions = list(self.check.expected.actions)
        actions += [chosen[len(actions)]] if len(actions) in chosen else []
        given = self.arguments.get("t") or self.arguments.get("first") or 0
        return Notation(self.arguments, actions, given if start is None else start)


@dataclass
class Finding:
    headline: str  # the same for the same mistake, whatever the numbers
    detail: str
    failure: Failure  # a case that shows it
    kind: Literal["formula", "observed"] = "observed"
    picture: str = ""  # lines that keep their layout
    remarks: str = ""  # below the picture
    vagueness: int = 0  # higher if other mistakes would give the same formula in this case
    needs_a_past: bool = False  # its case may pass when it is the first to be run
    overflows: bool = False  # as with a crash, a formula from another case may say more
    explains_all: bool = False  # whatever else is seen may only follow from this
    topics: frozenset[str] = frozenset()  # what it reports, if that is several things

    @property
    def holds_when_murky(self) -> bool:
        """A murky case still shows which steps are updated, and when actions are chosen."""
        return self.kind == "observed" and not self.failure.zeros_on_the_way


class Evidence:
    def __init__(self, verdicts: Sequence[Verdict], plan: Plan, runner: Runner) -> None:
        self.exercise, self.plan, self.verdicts = verdicts[-1].exercise, plan, verdicts
        self.answers = [answer for verdict in verdicts for answer in verdict.answers]
        self._runner, self._hangs = runner, 0
        self._forgiving = not any(each.reply.stopped for each in self.answers)
        self._attempts = [each for each in verdicts[-1].attempts if not each.passed]
        self.failures: list[Failure] = []
        for attempt in self._attempts:
            made = {each.check: each for each in specimens(attempt.test, plan.key)}
            for check, reply, right in attempt.answers:
                if not right:
                    specimen = made.get(check) or Specimen(attempt.test.title, check, plan.key)
                    self.failures.append(Failure(specimen, reply))
        self.failures.sort(key=lambda each: size(each.check))

    def run(self, calls: Sequence[Call], like: Sequence[Check]) -> list[Reply]:
        """Each call gets the time of the check that it is `like`. The replies end at a hang."""
        if not calls or self._hangs >= MOST_HANGS:
            return []
        seconds = [
            seconds_for(check, 0, hurried=True) + RECORDING_SECONDS * bool(call.through)
            for call, check in zip(calls, like, strict=True)
        ]
        replies = ask(self._runner, calls, seconds)
        if replies[-1].stopped and self._forgiving:
            # The limits are short, and one pause to collect garbage can use one up.
            self._forgiving, at = False, len(replies) - 1
            replies[at:] = ask(self._runner, calls[at:], seconds[at:])
        self._hangs += replies[-1].stopped
        return replies

    def answer(self, checks: Sequence[Check]) -> list[Answer]:
        replies = self.run([each.call for each in checks], checks)
        pairs = zip(checks, replies, strict=False)
        return [Answer(check, reply, check.accepts(reply)) for check, reply in pairs]

    @cached_property
    def read(self) -> list[Failure]:
        """A few failures of each test, with their recordings."""
        chosen = self._choose()
        for failure in chosen:
            failure.peers = chosen
        for at in (0, 1):
            self._read([e for e in chosen if not e.has_formulas and at < len(e.specimen.forms)], at)
        # A crash may need the case's very numbers, such as γ = 1.
        rest = [each for each in chosen if not each.recording and not each.reply.stopped]
        calls = [replace(each.check.call, draws=0, through=record) for each in rest]
        for failure, reply in zip(rest, self.run(calls, [e.check for e in rest]), strict=False):
            with suppress(*UNREADABLE):
                if reply.value["ending"] == _ending(failure.reply):
                    failure.recording = reply.value
        return [each for each in chosen if each.recording]

    def _read(self, failures: list[Failure], form: int) -> None:
        # A case that never ends is only recorded, which cuts it short.
        asked = [
            (each, call)
            for each in failures
            for call in each.specimen.forms[form][: 1 if each.reply.stopped else 2]
        ]
        replies = self.run([call for _, call in asked], [each.check for each, _ in asked])
        for failure in failures:
            own = [
                reply for (each, _), reply in zip(asked, replies, strict=False) if each is failure
            ]
            with suppress(*UNREADABLE):
                _fill(failure, form, own)

    def _choose(self) -> list[Failure]:
        planned = {answer.check for answer in self.answers}
        wrong = {each.check: each for each in self.failures}
        made = [specimens(attempt.test, self.plan.key) for attempt in self._attempts]
        further = [
            (wrong[before.check], each)
            for group in made
            for before, each in pairwise(group)
            if each.check not in planned
            and before.check in wrong
            and not wrong[before.check].reply.stopped
        ]
        answers = self.answer([each.check for _, each in further])
        for (original, each), answer in zip(further, answers, strict=False):
            original.needs_a_revisit = answer.right
            if not answer.right and not answer.reply.stopped:
                wrong[each.check] = Failure(each, answer.reply)
        # One from each test in turn, and crashes apart from wrong numbers: each may have its cause.
        groups: dict[object, list[Failure]] = {}
        for failure in sorted(wrong.values(), key=_clarity):
            groups.setdefault((failure.specimen.title, bool(failure.reply.error)), []).append(
                failure
            )
        ranked = [(at, each) for group in groups.values() for at, each in enumerate(group)]
        chosen = [each for _, each in sorted(ranked, key=lambda pair: pair[0])][:MOST_READ]
        hung = [each for each in chosen if each.reply.stopped]
        return [each for each in chosen if each not in hung] + hung[:1]


def _clarity(failure: Failure) -> tuple[object, ...]:
    """Three steps through different states say most. On one step, many mistakes look alike."""
    steps, entries = size(failure.check)
    return failure.specimen.label is None, failure.murk, abs(steps - 3), abs(entries - 5)


def _fill(failure: Failure, at: int, replies: list[Reply]) -> None:
    if len(replies) < 2 - failure.reply.stopped or replies[0].error:
        return
    recording, form, reply = replies[0].value, failure.specimen.forms[at], failure.reply
    if recording["ending"] != _ending(reply):
        return
    if not reply.stopped and not _behaves_alike(reply, replies[1]):
        return
    yours = derive(form.recorded.arguments, recording)
    if reply.error or not _holds(yours, failure, form, replies[1]):
        yours = Derivation(events=yours.events)
    if not reply.stopped and replies[0].actions != reply.actions:
        yours = Derivation()
    failure.read_in = at
    failure.recording, failure.yours, failure.model = recording, yours, failure.specimen.model[at]


def _holds(derivation: Derivation, failure: Failure, form: Form, fresh: Reply) -> bool:
    """Whether it gives the program's results: on the case that is shown, and on fresh numbers."""
    on_the_case = derivation.predicts(failure.arguments, failure.reply.value)
    return on_the_case and derivation.predicts(form.fresh.arguments, fresh.value)


def _ending(reply: Reply) -> str:
    return "endless" if reply.stopped else "raised" if reply.error else "returned"


def _behaves_alike(reply: Reply, other: Reply) -> bool:
    return (reply.error and reply.error.kinds) == (other.error and other.error.kinds)
