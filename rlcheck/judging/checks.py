"""How one reply is judged. A check is made once, and then judges any number of programs."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from rlcheck.calls import Call, Reply
from rlcheck.cases import METHOD_CALLS, Case
from rlcheck.errors import StaffFault
from rlcheck.judging.compare import TOLERANCE, first_difference
from rlcheck.judging.display import show_difference, show_error
from rlcheck.running.execute import plain

View = Callable[[Any, Case], Any]


@dataclass(eq=False)
class Check(ABC):
    # If not, the model's reply would give an answer away, and is neither asked for nor stored.
    asks_model: ClassVar[bool] = True
    only_form: ClassVar[bool] = False  # a wrong answer passes too

    call: Call
    case: Case
    # The model solution's reply. `expect` sets it, when the plan is made.
    expected: Reply = field(default_factory=Reply, init=False)
    # The idea of an earlier test. A program that failed that one is spared this check.
    unless_failed: str = field(default="", kw_only=True)

    def expect(self, reply: Reply) -> None:
        """Raises `StaffFault` if the model's reply shows that the case is unsound."""
        self.expected = reply

    @abstractmethod
    def accepts(self, reply: Reply) -> bool: ...

    @abstractmethod
    def show_values(self, reply: Reply) -> str:
        """What is wrong with a reply that returned."""

    def explain(self, reply: Reply) -> str:
        return show_error(reply.error) if reply.error else self.show_values(reply)


@dataclass(eq=False)
class ValueCheck(Check):
    """The reply must equal the model solution's."""

    view: View | None = None
    tolerance: float = TOLERANCE
    stepwise: bool = False
    labels: Sequence[str] = ()

    def expect(self, reply: Reply) -> None:
        stated, name = self.case.expected, self.call.function
        if isinstance(stated, type):
            if not reply.error or stated.__name__ not in reply.error.kinds:
                raise StaffFault(f"a case expects {name} to raise {stated.__name__}; it does not")
            self.expected = reply
            return
        if reply.error:
            raise StaffFault(f"the solution of {name} fails a case:\n{show_error(reply.error)}")
        seen = self._seen(reply.value)
        if "NaN" in json.dumps(seen):
            raise StaffFault(f"the solution of {name} returns NaN for a case")
        if stated is not None and not self._equal(seen, self._seen(plain(stated))):
            raise StaffFault(f"a case expects {name} to return {stated}, but it returns {seen}")
        self.expected = replace(reply, value=seen)

    def accepts(self, reply: Reply) -> bool:
        if self.expected.error:
            kinds = reply.error.kinds if reply.error else []
            return self.case.expected.__name__ in kinds and "NotImplementedError" not in kinds
        return (
            not reply.error
            and reply.actions == self.expected.actions
            and self._equal(self.expected.value, self.seen_or_why_not(reply.value))
        )

    def explain(self, reply: Reply) -> str:
        if not self.expected.error:
            return super().explain(reply)
        instead = f"Instead:\n{show_error(reply.error)}" if reply.error else "Yours returned."
        return f"This case must raise {self.case.expected.__name__}. {instead}"

    def show_values(self, reply: Reply) -> str:
        parts = []
        if reply.actions != self.expected.actions:
            parts.append(
                "The actions passed to env.step() differ.\n"
                f"expected  {self.expected.actions}\nyours     {reply.actions[:50]}"
            )
        seen = self.seen_or_why_not(reply.value)
        if isinstance(seen, Unusable):
            parts.append(f"The test could not use what you returned: {seen.value} ({seen.why})")
        elif (place := first_difference(self.expected.value, seen, self.tolerance)) is not None:
            if self.view and self.view.__doc__:
                parts.append(self.view.__doc__.strip().splitlines()[0])
            expected, calls = self.expected.value, self.call.arguments.get(METHOD_CALLS)
            if calls is not None and not self.view and len(place) > 1:
                step, what, place = int(place[0]), place[1], place[2:]
                after = (
                    f"Call {step + 1}, to {calls.steps[step][0]}," if calls else "The constructor"
                )
                did = (
                    "returns another value"
                    if what == "returned"
                    else f"leaves other values in self.{what}"
                )
                parts.append(f"{after} {did}:")
                expected, seen = expected[step][what], seen[step][what]
            parts.append(show_difference(expected, seen, place, self.tolerance, self.labels))
        return "\n".join(parts)

    def _equal(self, expected: Any, actual: Any) -> bool:
        return first_difference(expected, actual, self.tolerance) is None

    def _seen(self, value: Any) -> Any:
        return plain(self.view(value, self.case)) if self.view else value

    def seen_or_why_not(self, value: Any) -> Any:
        try:
            return self._seen(value)
        except StaffFault:
            raise
        except Exception as error:  # the view took the solution's value, so this one is at fault
            return Unusable(repr(value)[:80], str(error)[:200])


@dataclass
class Unusable:
    """A value that a view refuses."""

    value: str
    why: str


@dataclass(eq=False)
class FormCheck(Check):
    """The reply must be a choice among `options`. Which one is not known here."""

    asks_model: ClassVar[bool] = False
    only_form: ClassVar[bool] = True
    options: str
    several: bool

    def accepts(self, reply: Reply) -> bool:
        chosen = letters(reply.value)
        return (
            bool(chosen) and set(chosen) <= set(self.options) and (self.several or not chosen[1:])
        )

    def show_values(self, reply: Reply) -> str:
        example = self.options[: 1 + self.several]
        amount = "one or more" if self.several else "one"
        return (
            f'Return {amount} of the letters {", ".join(self.options)}, such as "{example}". '
            f"Yours returned {repr(reply.value)[:80]}."
        )


def letters(answer: Any, case: Case | None = None) -> str:
    """The letters that were chosen:"""
    # "b", "(B)", "C, A", "A and C" and ["A", "C"] are all clear.
    parts = answer if isinstance(answer, list) else [answer]
    if not all(isinstance(part, str) for part in parts):
        return ""
    return "".join(sorted(set(re.sub(r"\bAND\b|[\W_]", "", " ".join(parts).upper()))))
