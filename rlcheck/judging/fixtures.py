"""What a test sees as `student` and `reference`."""

import builtins
import math
import pickle
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from rlcheck.calls import Call, Reply
from rlcheck.cases import METHOD_CALLS, Case, MethodCalls
from rlcheck.errors import StaffFault
from rlcheck.judging.checks import Check, FormCheck, ValueCheck, View, letters
from rlcheck.judging.compare import TOLERANCE
from rlcheck.judging.display import show_error
from rlcheck.judging.frequencies import FrequencyCheck
from rlcheck.judging.open_ended import Judge, NumberCheck, NumberFormCheck, PropertyCheck
from rlcheck.manifest import Exercise, Manifest

Send = Callable[[list[Call]], list[Reply]]


class Functions:
    """`functions.name(...)` makes a call elsewhere and returns its plain data."""

    def __init__(self, manifest: Manifest, send: Send) -> None:
        self._exercises = {exercise.name: exercise for exercise in manifest.exercises}
        self._send = send

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)

        def function(*arguments: Any, **named: Any) -> Any:
            exercise = self._exercises.get(name)
            order = exercise.parameters if exercise else map(str, range(len(arguments)))
            [reply] = self._send(
                [self._call(name, dict(zip(order, arguments, strict=False)) | named)]
            )
            if reply.error:
                raise _builtin_class(reply.error.kinds)(show_error(reply.error))
            return reply.value

        return function

    def _call(self, name: str, arguments: dict[str, Any], draws: int = 0) -> Call:
        if ("." in name) != (METHOD_CALLS in arguments):
            raise StaffFault(f"a case of {name} must be a {'Script' if '.' in name else 'Case'}")
        if "." in name:
            call = Call(name, arguments | {METHOD_CALLS: self._fitted(arguments[METHOD_CALLS])})
        else:
            parameters = self._exercises[name].parameters if name in self._exercises else arguments
            if set(arguments) != set(parameters):
                raise StaffFault(f"{name} takes {[*parameters]}, but a test gives {[*arguments]}")
            call = Call(name, {each: arguments[each] for each in parameters}, draws)
        try:
            _ = call.packed  # now, in case the test goes on to change an argument
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise StaffFault(f"an argument of {name} is not plain data: {error}") from error
        return call

    def _fitted(self, calls: MethodCalls) -> MethodCalls:
        """With arguments in their parameters' order, and a list of the methods that are quiet."""
        steps, quiet = [], set()
        for method, named in calls.steps:
            for each in self._exercises.values():
                if each.method == method and set(each.parameters) == set(named):
                    named = {name: named[name] for name in each.parameters}
                    quiet.update([] if each.returns else [method])
            steps.append((method, named))
        return replace(calls, steps=tuple(steps), quiet=tuple(sorted(quiet)))


def _builtin_class(kinds: list[str]) -> type[Exception]:
    """So that `pytest.raises` works. It is never one that would end the run."""
    classes = (getattr(builtins, kind, None) for kind in kinds)
    usable = (each for each in classes if isinstance(each, type) and issubclass(each, Exception))
    return next(usable, Exception)


class Student(Functions):
    """The student's code. The `check` methods are about the exercise that the test is named for.

    They run nothing: they add cases to the plan, which then judges any number of programs.
    """

    def __init__(self, manifest: Manifest, exercise: Exercise, send: Send) -> None:
        super().__init__(manifest, send)
        self._name = exercise.name
        self.checks: list[Check] = []

    def check(
        self,
        cases: Iterable[Case],
        *,
        view: View | None = None,
        tolerance: float = TOLERANCE,
        stepwise: bool = False,
        labels: Sequence[str] = (),
        unless_failed: str = "",
    ) -> None:
        """Each case must give what the model solution gives.

        view: compare `view(value, case)` instead, where several values are right.
        stepwise: the episode or script may be cut off, to find the first step that goes wrong.
        labels: headings for the entries of a row.
        unless_failed: skip these cases if the earlier test <exercise>__<this> has failed.
        """
        for case in cases:
            call = self._call(self._name, case.arguments)
            how = view, tolerance, stepwise, labels
            self.checks.append(ValueCheck(call, case, *how, unless_failed=unless_failed))

    def check_frequencies(
        self, cases: Iterable[Case], *, draws: int = 1000, unless_failed: str = ""
    ) -> None:
        """Each case's `expected` maps an action, or a tuple of tied actions, to its probability."""
        for case in cases:
            if not math.isclose(sum(case.expected.values()), 1):
                raise StaffFault(f"the probabilities {case.expected} do not sum to 1")
            call = self._call(self._name, case.arguments, draws)
            self.checks.append(FrequencyCheck(call, case, unless_failed=unless_failed))

    def check_form(self, options: str, *, several: bool = False) -> None:
        """A concept question's public test: the answer is one of these letters, or several."""
        self.checks.append(FormCheck(self._call(self._name, {}), Case(), options, several))

    def check_answer(self) -> None:
        """A concept question's hidden test: the letters are the model solution's."""
        self.check([Case()], view=letters)

    def check_property(self, cases: Iterable[Case], judge: Judge) -> None:
        """Any answer is right for which `judge(answer, case)` gives None, and not a complaint."""
        for case in cases:
            self.checks.append(PropertyCheck(self._call(self._name, case.arguments), case, judge))

    def check_number_form(self) -> None:
        """A numeric question's public test: the answer is a number."""
        self.checks.append(NumberFormCheck(self._call(self._name, {}), Case()))

    def check_number(self, tolerance: float) -> None:
        """A numeric question's hidden test: the answer is at most this far from the model's."""
        self.checks.append(NumberCheck(self._call(self._name, {}), Case(), tolerance))
