"""What a function did during one call. A twin from `rewriting` reports to it."""

import contextlib
import linecache
import math
import operator
import random
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import permutations
from types import FunctionType
from typing import Any

import numpy as np

from rlcheck.diagnosis.rewriting import twin
from rlcheck.diagnosis.shadows import MOST_STEPS, REPEATABLE, Step, repeat
from rlcheck.running.execute import plain

MOST_TURNS = 400  # of all while loops together
MOST_EVENTS = 120
LARGEST_ARRAY = 400
OPERATORS = {
    **{"Add": "add", "Sub": "sub", "Mult": "mul", "Div": "truediv", "FloorDiv": "floordiv"},
    **{"Pow": "pow", "MatMult": "matmul", "Mod": "mod", "USub": "neg", "LShift": "lshift"},
    **{"RShift": "rshift", "BitOr": "or", "BitXor": "xor", "BitAnd": "and"},
    **{"Eq": "eq", "NotEq": "ne", "Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge"},
}
_REAL = (int, float, np.integer, np.floating)


class Endless(BaseException):
    """Ends a loop that has run for long enough to be understood."""


class Tape:
    def __init__(self, named: dict[str, Any]) -> None:
        self.steps: list[Step] = []
        self.writes: list[tuple[float, float]] = []  # an entry's old value and its new one
        self.oddities: dict[str, list[Any]] = {}  # the last of each kind, with its particulars
        # By line: the last two sides, how often in a row they were the same, and how often in all.
        self.comparisons: dict[int, list[float]] = {}
        self.events: list[dict[str, Any]] = []
        self._named = named  # the case's arrays and lists
        self._turns = 0
        self._calls = defaultdict[object, list[bytes | None]](list)  # the table of each call

    def operate(self, kind: str, *operands: Any) -> Any:
        function = getattr(operator, f"__{OPERATORS[kind]}__")
        self._follow(kind, function, operands)
        return function(*operands)

    def operate_in_place(self, kind: str, left: Any, right: Any) -> Any:
        name = OPERATORS[kind]
        self._follow(kind, getattr(operator, f"__{name}__"), (left, right))
        before = _floats(left) if isinstance(left, np.ndarray) else []
        result = getattr(operator, f"__i{name}__")(left, right)
        self._write(before, result)
        return result

    def compare(self, kind: str, left: Any, right: Any, line: int) -> Any:
        if kind in ("Is", "IsNot"):
            if isinstance(left, np.bool_) and isinstance(right, bool):
                self.oddities["identity"] = []
            return (left is right) == (kind == "Is")
        if isinstance(left, _REAL) and isinstance(right, _REAL):
            *sides, since, count = self.comparisons.pop(line, [0, 0])
            now = [float(left), float(right)]
            self.comparisons[line] = [*now, since + 1 if sides == now else 0, count + 1]
        return getattr(operator, OPERATORS[kind])(left, right)

    def callee(self, function: Any) -> Any:
        name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
        if isinstance(owner, np.random.Generator | np.random.RandomState | random.Random):
            if not any(owner is each for each in self._named.values()):
                self.oddities["own generator"] = []
            return self._drawing(name, function)
        if name in ("allclose", "isclose"):
            self.oddities["relative"] = []
        if name in ("int", "round", "floor", "around", "rint", "trunc"):
            return self._rounding(function)
        if name in ("max", "min", "maximum", "minimum", "fmax", "fmin", "clip"):
            return self._picking(twin(function))
        other = twin(function)
        if other is function:
            return self._following(function) if name in REPEATABLE else function
        return self._calling(other) if isinstance(other, FunctionType) else other

    def entries(self, container: Any) -> Any:
        return _Entries(self, container) if isinstance(container, _CONTAINERS) else container

    def places(self) -> Any:
        return np.s_

    def update(self, entries: Any, place: Any, kind: str, value: Any) -> None:
        entries[place] = self.operate_in_place(kind, entries[place], value)

    def rebind(self, before: Callable[[], Any], after: Any) -> Any:
        """V = V + ... updates a table as V += ... does."""
        if isinstance(after, np.ndarray):
            with contextlib.suppress(NameError):
                self._write(_floats(before()), after)
        return after

    def note(self, event: dict[str, Any]) -> None:
        if len(self.events) < MOST_EVENTS:
            self.events.append(event)

    def turn(self) -> None:
        self._turns += 1
        if self._turns > MOST_TURNS:
            raise Endless

    def store(self, container: Any, place: Any, value: Any) -> None:
        old = container.get(place) if isinstance(container, dict) else self.load(container, place)
        before = _floats(old)
        container[place] = value
        self._write(before, container[place])
        of_integers = isinstance(container, np.ndarray) and container.dtype.kind in "iub"
        if of_integers and (lost := _fractions(value)):
            self.oddities["truncated"] = lost[:1]

    def load(self, container: Any, place: Any) -> Any:
        try:
            return container[place]
        except (IndexError, TypeError):
            name = next((name for name, each in self._named.items() if each is container), "")
            shape = getattr(container, "shape", (len(container),))
            parts = place if isinstance(place, tuple) else (place,)
            self.oddities["index"] = [name, list(shape), list(map(_index, parts))]
            raise

    def _follow(self, kind: str, function: Any, operands: tuple[Any, ...]) -> None:
        if kind in ("Div", "FloorDiv") and isinstance(operands[1], _REAL) and not operands[1]:
            self.oddities["zero"] = []
        if len(self.steps) < MOST_STEPS and any(map(_floats, operands)):
            if kind == "FloorDiv" and np.any(np.mod(*operands)):
                self.oddities["floor"] = []
            repeat(function, operands, {}, self.steps)

    def _following(self, function: Any) -> Any:
        def follow(*arguments: Any, **options: Any) -> Any:
            listed = [list(each) if isinstance(each, Iterator) else each for each in arguments]
            if any(isinstance(each, FunctionType) for each in listed):
                return function(*map(twin, listed), **options)
            if len(self.steps) < MOST_STEPS:
                repeat(function, listed, options, self.steps)
            before = _floats(listed[0]) if function.__name__ == "at" else []
            result = function(*listed, **options)
            self._write(before, listed[0] if listed else None)
            return result

        return follow

    def _rounding(self, function: Any) -> Any:
        def rounded(*arguments: Any, **options: Any) -> Any:
            if lost := _fractions(arguments[0] if arguments else None):
                self.oddities["whole"] = lost[:1]
            return function(*arguments, **options)

        return rounded

    def _picking(self, function: Any) -> Any:
        def pick(*arguments: Any, **options: Any) -> Any:
            result = function(*arguments, **options)
            if arguments[1:] and isinstance(result, _REAL):
                self.oddities["picked"] = [plain(result)]
            return result

        return pick

    def _calling(self, function: FunctionType) -> Any:
        """Another of the program's own functions."""
        code = function.__code__

        def call(*arguments: Any, **options: Any) -> Any:
            given = dict(zip(code.co_varnames[: code.co_argcount], arguments, strict=False))
            for name, parameter in permutations(given.keys() & self._named.keys(), 2):
                value = self._named[name]
                crossed = given[parameter] is value and given[name] is self._named[parameter]
                # Q1 and Q2 may change places on purpose.
                if crossed and not isinstance(value, int) and name[0] != parameter[0]:
                    self.oddities["swapped"] = max([name, parameter], [parameter, name])
            tables = [each for each in arguments if getattr(each, "ndim", 0) == 2]
            self._calls[code].append(tables[0].tobytes() if tables else None)
            self._note_cycle(self._calls[code])
            try:
                return function(*arguments, **options)
            except ValueError as error:
                *_, (frame, line) = traceback.walk_tb(error.__traceback__)
                raised = linecache.getline(code.co_filename, line).lstrip().startswith("raise")
                if frame.f_code is code and raised:
                    self.oddities["refused"] = [len(self._calls[code]), tables and plain(tables[0])]
                raise

        return call

    def _note_cycle(self, tables: list[bytes | None]) -> None:
        for period in (3, 2, 1):
            if (
                tables[-1]
                and len(tables) > 4 + period
                and tables[-4:] == tables[-4 - period : -period]
            ):
                self.oddities["cycle"] = [period]

    def _drawing(self, name: str, method: Any) -> Any:
        def draw(*arguments: Any, **options: Any) -> Any:
            given = [*arguments, *(each for key, each in options.items() if key != "size")]
            rows = [_floats(each, "fiu") for each in given]
            self.note({"name": f"rng.{name}", "time": 0, "given": rows, "answer": True})
            return method(*arguments, **options)

        return draw

    def _write(self, before: list[float], after: Any) -> None:
        if before and len(self.writes) < MOST_STEPS and len(now := _floats(after)) == len(before):
            self.writes += [pair for pair in zip(before, now, strict=True) if pair[0] != pair[1]]


_CONTAINERS = (np.ndarray, list, tuple, dict)


class _Entries:
    def __init__(self, tape: Tape, container: Any) -> None:
        self._tape, self._container = tape, container

    def __getitem__(self, place: Any) -> Any:
        return self._tape.load(self._container, place)

    def __setitem__(self, place: Any, value: Any) -> None:
        self._tape.store(self._container, place, value)

    def __delitem__(self, place: Any) -> None:
        del self._container[place]


def _floats(value: Any, kinds: str = "f") -> list[float]:
    if isinstance(value, float):
        return [float(value)]
    if isinstance(value, np.ndarray | np.generic) or ("i" in kinds and isinstance(value, _ANY)):
        array = np.asarray(value)
        if array.dtype.kind in kinds and array.size <= LARGEST_ARRAY:
            return array.astype(float).ravel().tolist()  # type: ignore[no-any-return]
    return []


_ANY = (int, list, tuple)


def _fractions(value: Any) -> list[float]:
    """Without the whole numbers that only diagnosis has moved."""
    return [
        each
        for each in _floats(value)
        if math.isfinite(each) and abs(math.remainder(each, 1)) > 0.05
    ]


def _index(part: Any) -> int | str:
    """A whole number, or else the name of its type."""
    if isinstance(part, np.ndarray) and part.dtype.kind in "iu" and part.size:
        return int(part.max())
    if isinstance(part, tuple) and any(isinstance(each, dict) for each in part):
        return "dict"
    if isinstance(part, slice) and isinstance(part.stop, float):
        return "float"
    if isinstance(part, int | np.integer):
        return int(part)
    return "float" if isinstance(part, float) else type(part).__name__
