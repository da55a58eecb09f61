"""Turns one program's replies into marks."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from rlcheck.calls import Error, Runner
from rlcheck.errors import Stopped
from rlcheck.judging.diagnosis import Answer, behaves_like, diagnose, inherited, suspects
from rlcheck.judging.display import clean, wrap
from rlcheck.judging.feedback import explain_smallest, name_mistake
from rlcheck.judging.frequencies import ask
from rlcheck.judging.key import Variant
from rlcheck.judging.marks import Mark, Status, share
from rlcheck.judging.suite import Run, Suite, Test
from rlcheck.manifest import MODEL, Exercise, KnownMistake


@dataclass
class Outcome:
    test: Test
    run: Run
    answers: list[Answer]

    @property
    def passed(self) -> bool:
        return self.run.failure is None and all(answer.right for answer in self.answers)


class Marking:
    """Mark every public test before any hidden one: public feedback then holds nothing hidden."""

    def __init__(self, suite: Suite, runner: Runner) -> None:
        self._suite = suite
        self._runner = runner
        self._answers: dict[str, list[Answer]] = {}
        self._variants: dict[str, Variant] = {}  # what each behaves like, if not the solution
        self._wrong: set[str] = set()
        self._abandoned: dict[str, tuple[Status, str]] = {}
        self._suspect = False  # an unexplained failure may have spoiled the program's state

    def marks(self, hidden: bool, only: Collection[str] | None = None) -> list[Mark]:
        manifest = self._suite.manifest
        tested = [each for each in manifest.exercises if each.kind != "written"]
        wanted = [each for each in tested if only is None or each.name in only]
        needed = {name for each in wanted for name in (each.name, *each.uses)}
        order = [each for each in manifest.helpers_first() if each.name in needed]
        marks = {exercise.name: self._mark(exercise, hidden) for exercise in order}
        return [marks[exercise.name] for exercise in wanted]

    def _mark(self, exercise: Exercise, hidden: bool) -> Mark:
        name, tests = exercise.name, self._suite.tests_of(exercise, hidden)
        if name not in self._abandoned:
            self._runner.begin(name, fresh=self._suspect)
            try:
                outcomes = self._run(tests)
            except Stopped as stopped:
                why = f"{name} was stopped.\n{stopped}\n\n{self._helpers_first(exercise)}"
                self._abandoned[name] = "failed", why.rstrip()
                self._suspect = True
            else:
                self._suspect = False
                if not (absence := _absence(name, outcomes)):
                    return self._judge(exercise, hidden, outcomes)
                self._abandoned[name] = absence
        self._wrong.add(name)
        status, feedback = self._abandoned[name]
        listed = [(test.title, False) for test in tests]
        return Mark(name, hidden, 0.0, _points(exercise, hidden), status, listed, clean(feedback))

    def _run(self, tests: list[Test]) -> list[Outcome]:
        runs = [self._suite.run(test, self._runner) for test in tests]
        calls = [check.call for run in runs for check in run.checks]
        replies = iter(ask(self._runner, calls) if calls else [])
        outcomes = []
        for test, run in zip(tests, runs, strict=True):
            pairs = zip(run.checks, replies, strict=False)
            answers = [Answer(check, reply, check.accepts(reply)) for check, reply in pairs]
            outcomes.append(Outcome(test, run, answers))
        return outcomes

    def _judge(self, exercise: Exercise, hidden: bool, outcomes: list[Outcome]) -> Mark:
        name, key = exercise.name, self._suite.key
        answers = self._answers.setdefault(name, [])
        answers += [answer for outcome in outcomes for answer in outcome.answers]
        excuses = inherited(exercise, self._variants)
        failed = self._unexcused(name, outcomes, list(excuses.values()))

        points = _points(exercise, hidden)
        listed = [(outcome.test.title, outcome not in failed) for outcome in outcomes]
        mark = Mark(name, hidden, points, points, "passed", listed)
        if not failed:
            if not all(outcome.passed for outcome in outcomes):
                helpers = " and ".join(each for each in exercise.uses if each in self._wrong)
                mark.feedback = wrap(f"Right, given your {helpers}: mend that, and leave this.")
            return mark

        candidates = suspects(exercise, self._suite.manifest.mistakes, excuses.get(MODEL))
        self._variants[name], mistake = diagnose(answers, key, candidates)
        self._wrong.add(name)
        self._suspect = exercise.kind == "code" and mistake is None
        return replace(
            mark,
            score=share(points, len(outcomes) - len(failed), len(outcomes)),
            status="failed",
            feedback=clean(self._explain(exercise, failed, mistake)),
            mistake=mistake.name if mistake else None,
            misunderstanding=mistake.does if mistake else None,
        )

    def _unexcused(
        self, name: str, outcomes: list[Outcome], excuses: list[Variant]
    ) -> list[Outcome]:
        """The tests that fail even given the helpers' mistakes, which the helpers pay for."""
        key, failed = self._suite.key, [outcome for outcome in outcomes if not outcome.passed]
        for excuse in excuses:
            # Taken together, so that it counts where the helper crashes on all of one test's cases.
            if behaves_like(self._answers[name], key, excuse):
                self._variants[name] = excuse
                return [outcome for outcome in failed if outcome.run.failure]
        return [
            outcome
            for outcome in failed
            if outcome.run.failure
            or not any(behaves_like(outcome.answers, key, e) for e in excuses)
        ]

    def _explain(
        self, exercise: Exercise, failed: list[Outcome], mistake: KnownMistake | None
    ) -> str:
        wrong = [(o.test.title, answer) for o in failed for answer in o.answers if not answer.right]
        if wrong:
            shown = explain_smallest(wrong, self._runner)
        else:
            shown = f"{failed[0].test.title}:\n\n{failed[0].run.failure}"
        advice = name_mistake(mistake) if mistake else self._helpers_first(exercise)
        # The general hint is about the numbers, and would lead away from an error.
        if not advice and not any(answer.reply.error for _, answer in wrong):
            advice = wrap(exercise.hint)
        place = self._runner.outline().places.get(exercise.name)
        ending = "\n".join(filter(None, [advice, place and f"See {place}"]))
        return f"{shown}\n\n{ending}".rstrip()

    def _helpers_first(self, exercise: Exercise) -> str:
        unfinished = " or ".join(name for name in exercise.uses if name in self._wrong)
        return unfinished and f"If this calls {unfinished}, get that right first."


def _points(exercise: Exercise, hidden: bool) -> float:
    return exercise.hidden_points if hidden else exercise.public_points


def _absence(name: str, outcomes: list[Outcome]) -> tuple[Status, str] | None:
    """Why there is nothing to test, if every call says so."""
    replies = [r for o in outcomes for r in (*o.run.replies, *(a.reply for a in o.answers))]
    errors: list[Error] = [reply.error for reply in replies if reply.error]
    if not errors or len(errors) < len(replies):
        return None
    if all(error.kinds[0] == "NotImplementedError" and error.function == name for error in errors):
        return "not started", ""
    if all(error.kinds[0] == "NameError" and not error.trace for error in errors):
        return "failed", wrap(
            f"No function named {name} was loaded. Was it deleted or renamed, or does a note "
            "report a syntax error?"
        )
    return None
