"""Checks for answers that need not equal the model's: a property, or a measured number."""

import json
import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar

from rlcheck.calls import Reply
from rlcheck.cases import Case
from rlcheck.errors import StaffFault, Stopped
from rlcheck.judging.checks import Check
from rlcheck.judging.display import wrap
from rlcheck.running.timer import Timer

Judge = Callable[[Any, Case], str | None]
JUDGING_SECONDS = 10  # an answer can ask for any amount of work, as a number of episodes does


@dataclass(eq=False)
class PropertyCheck(Check):
    """`judge(answer, case)` gives None for a good answer, or else says what is wrong with it."""

    asks_model: ClassVar[bool] = False
    judge: Judge
    _complaints: dict[str, str | None] = field(default_factory=dict, init=False)

    def accepts(self, reply: Reply) -> bool:
        return not reply.error and self.complaint(reply.value) is None

    def show_values(self, reply: Reply) -> str:
        shown = textwrap.shorten(repr(reply.value), 200)
        return wrap(f"Yours returned {shown}. {self.complaint(reply.value)}")

    def complaint(self, answer: Any) -> str | None:
        spelled = json.dumps(answer)
        if spelled not in self._complaints:
            self._complaints[spelled] = self._judge(json.loads(spelled))
        return self._complaints[spelled]

    def _judge(self, answer: Any) -> str | None:
        try:
            said: object = Timer().run(JUDGING_SECONDS, partial(self.judge, answer, self.case))
        except StaffFault:
            raise
        except Stopped:
            return "Checking it took too long. Keep to the sizes that the docstring gives."
        except Exception as error:  # the judge took the model's answer, so this one is at fault
            return f"The test could not use that ({str(error)[:200]})."
        if said is not None and not (isinstance(said, str) and said):
            raise StaffFault(f"a judge must return None or a sentence, and not {said!r}")
        return said


@dataclass(eq=False)
class NumberFormCheck(Check):
    """The reply must be a number. Which one is not known here."""

    asks_model: ClassVar[bool] = False
    only_form: ClassVar[bool] = True

    def accepts(self, reply: Reply) -> bool:
        return as_number(reply.value) is not None

    def show_values(self, reply: Reply) -> str:
        return f"Return one number, such as 0.25. Yours returned {repr(reply.value)[:80]}."


@dataclass(eq=False)
class NumberCheck(Check):
    """The reply must be within `tolerance` of the model's number."""

    tolerance: float

    def expect(self, reply: Reply) -> None:
        if as_number(reply.value) is None:
            raise StaffFault(f"the solution of {self.call.function} does not return a number")
        self.expected = reply

    def accepts(self, reply: Reply) -> bool:
        number = as_number(reply.value)
        distance = math.inf if number is None else abs(number - float(self.expected.value))
        return distance <= self.tolerance + 1e-9

    def show_values(self, reply: Reply) -> str:
        return (
            f"expected  {float(self.expected.value):g}, give or take {self.tolerance:g}\n"
            f"yours     {repr(reply.value)[:80]}"
        )


def as_number(answer: Any) -> float | None:
    """A number in quotes is clear too."""
    try:
        number = math.nan if isinstance(answer, bool) else float(answer)
    except (TypeError, ValueError):
        return None
    return number if math.isfinite(number) else None
