"""How a call's result follows from its inputs, read from a recording of the call.

Every input has a value of its own (see `inputs.distinct`), so each number on the tape tells which
input or earlier result it is. It does not matter which variables or arrays it went through.
"""

import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from rlcheck.cases import METHOD_CALLS
from rlcheck.diagnosis.algebra import Formula, Symbol, apply
from rlcheck.diagnosis.inputs import WEIGHTS, Arguments, numbers, path_of, sweeps
from rlcheck.diagnosis.shadows import unpack

Place = tuple[int, ...]
LONGEST, MOST_WORK = 250, 40_000  # in factors
STEP_SIZES = ("alpha", "counts")  # a function that has neither makes no updates
SETTLED = 1e-5  # a sweep's values are this close to those of the sweep before


class Update(NamedTuple):
    entry: Symbol  # with the version that this update makes
    formula: Formula


class Event(NamedTuple):
    """A call to the environment, to a function that was passed in, or to a random generator."""

    name: str
    time: int  # how many steps the environment had taken
    given: list[Any]  # whole numbers and episodes
    rows: list[list[Formula]]  # rows of numbers
    answer: Any  # a whole number, or True for any other answer. None if it raised.


@dataclass
class Derivation:
    outputs: dict[Place, Formula] = field(default_factory=dict)  # empty if none could be read
    updates: list[Update] = field(default_factory=list)  # of a learner's tables, in order
    events: list[Event] = field(default_factory=list)

    def predicts(self, arguments: Arguments, value: Any) -> bool:
        """Whether these formulas give `value` for these arguments."""
        point, actual = numbers(arguments), dict(leaves(value))
        tolerance = 1e-11
        if sweeps(arguments):
            point |= {Symbol("V", place): number for place, number in actual.items()}
            tolerance = SETTLED
        try:
            for entry, formula in self.updates:
                point[entry] = formula.at(point)
            return (
                bool(actual)
                and actual.keys() == self.outputs.keys()
                and all(
                    math.isclose(
                        formula.at(point), actual[place], rel_tol=tolerance, abs_tol=tolerance
                    )
                    for place, formula in self.outputs.items()
                )
            )
        except (ArithmeticError, ValueError, KeyError):
            return False

    def stored(self) -> list[Any]:
        return [
            [[place, formula.stored()] for place, formula in self.outputs.items()],
            [[*entry, formula.stored()] for entry, formula in self.updates],
            [
                [*e[:3], [[f.stored() for f in row] for row in e.rows], e.answer]
                for e in self.events
            ],
        ]

    @classmethod
    def restored(cls, stored: list[Any]) -> "Derivation":
        outputs, updates, events = stored
        read = Formula.restored
        return cls(
            {tuple(place): read(formula) for place, formula in outputs},
            [Update(Symbol(n, tuple(place), k), read(formula)) for n, place, k, formula in updates],
            [
                Event(name, time, given, [[*map(read, row)] for row in rows], answer)
                for name, time, given, rows, answer in events
            ],
        )


def leaves(value: Any, place: Place = ()) -> Iterator[tuple[Place, float]]:
    """Each number in nested lists, with its indices."""
    if isinstance(value, list | dict):
        for index, item in enumerate(value.values() if isinstance(value, dict) else value):
            yield from leaves(item, (*place, index))
    elif isinstance(value, int | float):
        yield place, float(value)


def flattened(value: Any) -> list[Any]:
    """The items of nested lists, in order."""
    if not isinstance(value, list | dict):
        return [value]
    items = value.values() if isinstance(value, dict) else value
    return [each for item in items for each in flattened(item)]


def derive(arguments: Arguments, recording: dict[str, Any]) -> Derivation:
    reader, derivation = _Reader(arguments, recording["steps"]), Derivation()
    value = recording["value"]
    tables = _learned_tables(arguments, value, recording["after"])
    try:
        derivation.updates = reader.updates(tables, recording["writes"])
        if METHOD_CALLS in arguments and value:
            derivation.updates = reader.attributes(value, arguments[METHOD_CALLS].read)
        if sweeps(arguments):
            reader.settled = dict(leaves(value))
        derivation.outputs = {place: reader.result(number) for place, number in leaves(value)}
    except (ArithmeticError, ValueError, RecursionError):
        derivation = Derivation()
    for event in recording["events"]:
        given, answer = event["given"], event.get("answer")
        rows = [each for each in given if isinstance(each, list) and np.ndim(each) == 1]
        derivation.events.append(
            Event(
                event["name"],
                int(event["time"]),
                [_without_numbers(each) for each in given if isinstance(each, int | dict)],
                [[reader.or_constant(number) for number in row] for row in rows],
                answer if answer is None or type(answer) is int else True,
            )
        )
    return derivation


def _without_numbers(given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    lists = {name: [*map(int, given[name])] for name in ("states", "actions")}
    return lists | {"steps": len(given["rewards"]), "terminated": bool(given["terminated"])}


def _learned_tables(arguments: Arguments, value: Any, after: dict[str, Any]) -> dict[str, Any]:
    """The tables that a learner was given, each as it returned or else left it."""
    if path_of(arguments) is None or arguments.keys().isdisjoint(STEP_SIZES):
        return {}
    tables = {name: each for name, each in arguments.items() if isinstance(each, np.ndarray)}
    learned = {name: after[name] for name in tables}
    first = next(iter(tables.values()), None)
    several = first is not None and np.shape(value)[1:] == first.shape
    for name, part in zip(tables, value if several else [value], strict=False):
        if np.shape(part) == tables[name].shape:
            learned[name] = part
    return {name: table for name, table in learned.items() if name not in WEIGHTS}


def _key(number: float) -> str:
    """NumPy may add in another order than shadows do, and so differ in the last digits."""
    return f"{number:.11e}"


def _is_round(number: float) -> bool:
    return not math.isfinite(number) or abs(round(number, 5) - number) < 1e-13


class _Reader:
    def __init__(self, arguments: Arguments, packed: str) -> None:
        steps = unpack(packed)
        self.settled: dict[Place, float] = {}
        self._work = 0
        self._inputs = numbers(arguments)
        self._steps = {_key(result): (name, rest) for name, result, rest in reversed(steps)}
        roots = (
            each for each in steps if each[0] == "sqrt" or (each[0], each[2][-1]) == ("pow", 0.5)
        )
        self._roots = {_key(result): operands[0] for _, result, operands in roots}
        self._known = {_key(n): Formula.of(each) for each, n in reversed(self._inputs.items())}

    def updates(self, tables: dict[str, Any], writes: list[list[float]]) -> list[Update]:
        """Follow each entry back from its last value, through the writes that led to it."""
        written = {_key(new): (at, old) for at, (old, new) in reversed(list(enumerate(writes)))}
        found = []
        for name, table in tables.items():
            for place, number in leaves(table):
                first = self._inputs.get(Symbol(name, place), number)
                history: list[tuple[int, float]] = []
                while number != first and len(history) < len(writes) + 1:
                    at, old = written.get(_key(number), (len(writes), first))
                    history.append((at, number))
                    number = old if _key(old) in written and not _is_round(old) else first
                for version, (at, number) in enumerate(reversed(history), start=1):
                    found.append((at, Symbol(name, place, version), number))
        updates, inputs = [], set(self._known)
        for _, entry, number in sorted(found):
            updates.append((entry, self.formula(number)))
            # From here on the new value is a symbol of its own, which keeps later formulas short.
            if _key(number) not in inputs:
                self._known[_key(number)] = Formula.of(entry)
        return [Update(*each) for each in updates]

    def attributes(self, replies: list[dict[str, Any]], names: Sequence[str]) -> list[Update]:
        """For a script: each new number in an attribute. Its version is the call that made it."""
        updates, seen = list[Update](), set(self._known)
        for call, reply in enumerate(replies, start=1):
            new = {
                _key(number): Update(Symbol(name, place, call), self.formula(number))
                for name in names
                for place, number in leaves(reply[name])
                if not _is_round(number) and _key(number) not in seen
            }
            seen |= new.keys()
            self._known |= {key: Formula.of(each.entry) for key, each in new.items()}
            updates += new.values()
        return updates

    def result(self, number: float) -> Formula:
        if root := self._roots.get(_key(number)):  # the root of x² has the value of x itself
            return apply("sqrt", self.formula(root))
        return self._worked_out(number) if self.settled else self.formula(number)

    def or_constant(self, number: float) -> Formula:
        try:
            return self.formula(number)
        except (ArithmeticError, ValueError, RecursionError):
            return Formula.of(number)

    def formula(self, number: float) -> Formula:
        if _is_round(number):
            return Formula.of(round(number, 5))
        key = _key(number)
        if key not in self._known:
            near = [at for at, value in self.settled.items() if abs(value - number) < SETTLED]
            self._known[key] = (
                Formula.of(Symbol("V", near[0])) if near else self._worked_out(number)
            )
        return self._known[key]

    def _worked_out(self, number: float) -> Formula:
        if _is_round(number) or _key(number) not in self._steps:
            return self._known.get(_key(number), Formula.of(number))
        name, operands = self._steps[_key(number)]
        if _key(number) in map(_key, operands):  # as in 0 + x, where x is an input
            return self._known.get(_key(number), Formula.of(number))
        parts = [self.formula(each) for each in operands]
        self._work += math.prod(each.size + 1 for each in parts)
        if self._work > MOST_WORK or any(each.size > LONGEST for each in parts):
            raise OverflowError("the formula is too long to be of use")
        if name == "floordiv":
            return apply("floor", parts[0] / parts[1])
        if name in ("add", "sub", "mul", "truediv", "neg"):
            formula: Formula = getattr(operator, name)(*parts)
            return formula
        return apply(name, *parts)
