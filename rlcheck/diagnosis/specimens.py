"""The small cases on which a program's formulas are compared with the model's."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from rlcheck.calls import Call
from rlcheck.cases import METHOD_CALLS, Case
from rlcheck.diagnosis.derivation import Derivation, derive, leaves
from rlcheck.diagnosis.inputs import Arguments, distinct, fresh, is_plain, path_of, unrolled
from rlcheck.diagnosis.recording import record
from rlcheck.judging.checks import Check, ValueCheck
from rlcheck.judging.key import Key, digest
from rlcheck.judging.plan import Test

EACH_TEST = 5
MOST_STEPS = 12


class Form(NamedTuple):
    """A case with numbers that can be told apart, to be recorded, and one with fresh numbers."""

    recorded: Call
    fresh: Call

    @classmethod
    def of(cls, call: Call, whole: bool) -> "Form":
        nudged = distinct(call.arguments, whole)
        return cls(Call(call.function, nudged, through=record), Call(call.function, fresh(nudged)))


@dataclass(eq=False)
class Specimen:
    title: str
    check: Check
    key: Key
    label: str | None = None  # under which the key keeps the model's formulas, if it does

    @property
    def arguments(self) -> Arguments:
        return self.check.call.arguments

    @cached_property
    def forms(self) -> list[Form]:
        """A formula names whole numbers such as `count` too, if the code takes a float for them."""
        counts = "counts" in self.arguments
        counts |= is_plain(self.arguments) and int in map(type, self.arguments.values())
        return [Form.of(self.check.call, whole) for whole in (True, False)[not counts :]]

    @cached_property
    def model(self) -> list[Derivation]:
        """For each form."""
        stored = self.key.remembered(self.label, self._derive_model) if self.label else None
        return [*map(Derivation.restored, stored)] if stored else [Derivation() for _ in self.forms]

    @property
    def decisive(self) -> list[str]:
        """The settings that the model's result depends on, in this case."""

        def work_out() -> list[str]:
            names, call = settings(self.arguments), self.check.call
            calls = [with_another(call, name) for name in names]
            replies = self.key.variant_replies(calls, frozenset()) or []
            pairs = zip(names, replies, strict=False)
            return [n for n, reply in pairs if not (reply.error or self.check.accepts(reply))]

        return (self.label and self.key.remembered(f"{self.label} settings", work_out)) or []

    def _derive_model(self) -> list[Any]:
        found = []
        for form in self.forms:
            replies = self.key.variant_replies(
                [form.recorded, form.fresh, self.check.call], frozenset()
            )
            derivation = Derivation()
            if replies and not replies[0].error:
                derivation = derive(form.recorded.arguments, replies[0].value)
                holds = derivation.predicts(form.fresh.arguments, replies[1].value)
                if not (holds and derivation.predicts(self.arguments, replies[2].value)):
                    derivation = Derivation(events=derivation.events)
            found.append(derivation.stored())
        return found


_KNOWN: WeakKeyDictionary[Test, list[Specimen]] = WeakKeyDictionary()


def specimens(test: Test, key: Key) -> list[Specimen]:
    """Its smallest cases, each also without revisits. They are made once, for every program."""
    if test not in _KNOWN:
        found = _KNOWN[test] = []
        short = [c for c in test.checks if c.asks_model and size(c)[0] <= MOST_STEPS]
        for at, check in enumerate(sorted(short, key=size)[:EACH_TEST]):
            found.append(Specimen(test.title, check, key, f"{test.name} {at}"))
            if simpler := _unrolled(check, key):
                found.append(Specimen(test.title, simpler, key, f"{test.name} {at} unrolled"))
    return _KNOWN[test]


def size(check: Check) -> tuple[int, int]:
    """The same on every machine, which the length of a pickle is not."""
    arguments = check.call.arguments
    tables = [getattr(each, "probabilities", each) for each in arguments.values()]
    steps = path_of(arguments) or arguments.get(METHOD_CALLS, ())
    return len(steps), sum(getattr(each, "size", 1) for each in tables)


def settings(arguments: Arguments) -> list[str]:
    """The arguments that choose among formulas, and so appear in none."""
    return [name for name, value in arguments.items() if isinstance(value, bool) or name == "n"]


def with_another(call: Call, setting: str) -> Call:
    value = call.arguments[setting]
    other = not value if isinstance(value, bool) else 1 + 2 * (value == 1)
    return replace(call, arguments=call.arguments | {setting: other})


def with_arguments(check: ValueCheck, arguments: Arguments) -> ValueCheck:
    """The same check of another case. What it expects is still to be set."""
    call = Call(check.call.function, arguments)
    return replace(check, call=call, case=Case(**arguments), labels=())


def shows_all(check: Check, value: Any) -> bool:
    """Whether every number in `value` counts. A view may leave some free, as when actions tie."""
    if not isinstance(check, ValueCheck):
        return False
    seen = check.seen_or_why_not(value)
    return [each for _, each in leaves(seen)] == [each for _, each in leaves(value)]


def _unrolled(check: Check, key: Key) -> Check | None:
    arguments = unrolled(check.call.arguments)
    if arguments is None or not isinstance(check, ValueCheck) or check.expected.error:
        return None
    simpler = with_arguments(check, arguments)
    if not key.remembered(f"unrolls {digest(check.call)}", lambda: _is_sound(simpler, key)):
        return None
    simpler.expect(key.replies([simpler.call])[0])
    return simpler


def _is_sound(check: ValueCheck, key: Key) -> bool:
    replies = key.variant_replies([check.call], frozenset())
    return bool(replies and not replies[0].error and shows_all(check, replies[0].value))
