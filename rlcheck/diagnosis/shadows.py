"""Stand-ins for floats that write down their arithmetic.

NumPy computes with any object, so repeating np.dot or np.cumsum on shadows shows what it did.
"""

import base64
import contextlib
import itertools
import math
import operator
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

MOST_STEPS = 5000
BINARY = ("add", "sub", "mul", "truediv", "floordiv", "pow")
OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in BINARY},
    **{name: getattr(np, name) for name in ("exp", "log", "log2", "log10", "sqrt")},
    "neg": operator.neg,
    "abs": abs,
}
# Library functions that only compute, so that calling them twice does no harm.
REPEATABLE = {
    *OPERATIONS,
    *("subtract", "multiply", "divide", "true_divide", "power", "square", "negative", "absolute"),
    *("sum", "nansum", "cumsum", "prod", "cumprod", "mean", "nanmean", "average"),
    *("dot", "vdot", "inner", "outer", "matmul", "einsum", "tensordot", "convolve", "polyval"),
    *("norm", "std", "var", "diff", "at", "reduce", "accumulate"),
}


def _bincount(places: Any, weights: Any = None, minlength: int = 0) -> None:
    np.add.at(np.zeros(max(minlength, max(places) + 1), object), places, weights)


def _interp(x: Any, xs: Any, ys: Any) -> Any:
    return ys[0] + (x - xs[0]) / (xs[1] - xs[0]) * (ys[1] - ys[0])


def _spaced(num: int, endpoint: bool) -> list[float]:
    return [k / (num - endpoint) for k in range(min(num, 100))]


# The same arithmetic, for functions that take nothing but floats.
STAND_INS: dict[str, Callable[..., Any]] = {
    "fsum": sum,
    "fabs": abs,
    "bincount": _bincount,
    "interp": _interp,
    "dist": lambda p, q: np.sqrt(np.sum(np.subtract(p, q) ** 2)),
    "linspace": lambda a, b, num, endpoint=True: [a + (b - a) * k for k in _spaced(num, endpoint)],
    "geomspace": lambda a, b, num, endpoint=True: [
        a * (b / a) ** k for k in _spaced(num, endpoint)
    ],
}
REPEATABLE |= STAND_INS.keys()

NAMES = list(OPERATIONS)
Step = tuple[float, float, float, float]  # the operation's number, its result, and its operands


def pack(steps: list[Step]) -> str:
    """Far quicker to send than lists of numbers."""
    return base64.b64encode(np.array(steps, dtype=float).tobytes()).decode()


def unpack(packed: str) -> list[tuple[str, float, list[float]]]:
    """Each operation's name, its result, and its one or two operands."""
    rows = np.frombuffer(base64.b64decode(packed)).reshape(-1, 4)[:MOST_STEPS].tolist()
    named = ((NAMES[int(code)], result, operands) for code, result, *operands in rows)
    return [(name, result, operands[: 1 + (name in BINARY)]) for name, result, operands in named]


class Shadow:
    __slots__ = ("steps", "value")

    def __init__(self, value: float, steps: list[Step]) -> None:
        self.value, self.steps = value, steps

    def __float__(self) -> float:
        return self.value

    def __lt__(self, other: Any) -> bool:
        return self.value < float(other)

    def conjugate(self) -> "Shadow":
        return self


def _method(name: str, reflected: bool = False) -> Callable[..., Any]:
    code = NAMES.index(name)

    def method(self: Shadow, *others: Any) -> Any:
        if others and isinstance(others[0], np.ndarray | list):
            return NotImplemented
        operands = [self.value, *map(float, others)][:: -1 if reflected else 1]
        result = float(OPERATIONS[name](np.float64(operands[0]), *operands[1:]))
        self.steps.append((code, result, operands[0], operands[-1]))
        return Shadow(result, self.steps)

    return method


for _name in OPERATIONS:
    setattr(Shadow, _name, _method(_name))  # where np.exp and its like look
    setattr(Shadow, f"__{_name}__", _method(_name))
    setattr(Shadow, f"__r{_name}__", _method(_name, reflected=True))


def repeat(function: Any, arguments: Any, options: dict[str, Any], steps: list[Step]) -> None:
    """Add to `steps` the arithmetic of this call, as far as shadows can follow it."""
    owner = getattr(function, "__self__", None)
    if isinstance(owner, np.ndarray):
        function = getattr(_shadowed(owner, steps), function.__name__, None)
    elif function.__name__ in STAND_INS:
        function = STAND_INS[function.__name__]
    elif owner is math and function is not math.prod:
        function = OPERATIONS.get(function.__name__)
    kept = {
        name: _shadowed(value, steps)
        for name, value in options.items()
        if name not in ("out", "where", "dtype")
    }
    with contextlib.suppress(Exception):  # the real call follows, and raises what is to be raised
        result = function(*(_shadowed(each, steps) for each in arguments), **kept)
        if isinstance(result, itertools.accumulate):
            list(result)


def _shadowed(value: Any, steps: list[Step]) -> Any:
    if isinstance(value, float | np.floating):
        return Shadow(float(value), steps)
    if isinstance(value, np.ndarray):
        if value.dtype.kind != "f":
            return value.copy()
        shadows = [Shadow(each, steps) for each in value.ravel().tolist()]
        return np.fromiter(shadows, object, len(shadows)).reshape(value.shape)
    if isinstance(value, list | tuple | deque):
        items = [_shadowed(each, steps) for each in value]
        return tuple(items) if isinstance(value, tuple) else items
    return value
