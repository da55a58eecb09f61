"""Formulas as sums of products, so that code of any shape gives the same terms."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import mul
from typing import Any, NamedTuple

FUNCTIONS: dict[str, Callable[..., float]] = {
    "bracket": float,  # a sum that is not multiplied out, as under a fraction's line
    "pow": math.pow,
    "abs": abs,
    "floor": math.floor,
    **{name: getattr(math, name) for name in ("exp", "log", "log2", "log10", "sqrt")},
}


class Symbol(NamedTuple):
    """One number of a case, such as V[2], after it has been updated `version` times."""

    name: str
    place: tuple[int, ...] = ()
    version: int = 0

    @property
    def original(self) -> "Symbol":
        return Symbol(self.name, self.place)


class Applied(NamedTuple):
    function: str
    arguments: tuple["Formula", ...]


Factor = Symbol | Applied
Product = frozenset[tuple[Factor, int]]  # each factor with its power
Point = Mapping[Symbol, float]
ONE: Product = frozenset()


@dataclass(frozen=True)
class Formula:
    terms: frozenset[tuple[Product, float]] = frozenset()

    @classmethod
    def of(cls, part: Factor | float, power: int = 1) -> "Formula":
        if isinstance(part, tuple):
            return cls(frozenset([(frozenset([(part, power)]), 1.0)]))
        return cls.summing([(ONE, part)])

    @classmethod
    def summing(cls, terms: Iterable[tuple[Product, float]]) -> "Formula":
        sums: dict[Product, float] = {}
        for product, number in terms:
            before = sums.get(product, 0.0)
            cancels = math.isclose(before, -number, rel_tol=1e-11)
            sums[product] = 0.0 if cancels else before + number
        return cls(frozenset(term for term in sums.items() if term[1]))

    @cached_property
    def size(self) -> int:
        """How many factors it has, at any depth."""
        return sum(
            1 + sum(each.size for each in getattr(factor, "arguments", ()))
            for product, _ in self.terms
            for factor, _ in product
        )

    def __len__(self) -> int:
        return len(self.terms)

    def __add__(self, other: "Formula") -> "Formula":
        return self.summing([*self.terms, *other.terms])

    def __neg__(self) -> "Formula":
        return Formula(frozenset((product, -number) for product, number in self.terms))

    def __sub__(self, other: "Formula") -> "Formula":
        return self + -other

    def __mul__(self, other: "Formula") -> "Formula":
        if self == other and len(self) > 1:
            return self**2
        return self.summing((times(p, q), m * n) for p, m in self.terms for q, n in other.terms)

    def __truediv__(self, other: "Formula") -> "Formula":
        return self * other**-1

    def __pow__(self, power: int) -> "Formula":
        if power in (0, 1):
            return self if power else Formula.of(1.0)
        if len(self) > 1:
            return Formula.of(Applied("bracket", (self,)), power)
        [(product, number)] = self.terms or [(ONE, 0.0)]
        return self.summing([(frozenset((f, p * power) for f, p in product), number**power)])

    @property
    def constant(self) -> float | None:
        return None if any(product for product, _ in self.terms) else self.at({})

    def at(self, point: Point) -> float:
        return sum(
            number * math.prod(_value(factor, point) ** power for factor, power in product)
            for product, number in self.terms
        )

    def factors(self) -> Iterator[Factor]:
        """At any depth."""
        for product, _ in self.terms:
            for factor, _ in product:
                yield factor
                if isinstance(factor, Applied):
                    for argument in factor.arguments:
                        yield from argument.factors()

    def symbols(self) -> set[Symbol]:
        return {factor for factor in self.factors() if isinstance(factor, Symbol)}

    def renamed(self, rename: Callable[[Symbol], Symbol]) -> "Formula":
        def inside(factor: Factor) -> Factor:
            if isinstance(factor, Symbol):
                return rename(factor)
            return Applied(factor.function, tuple(f.renamed(rename) for f in factor.arguments))

        return self.summing(
            (times(((inside(factor), power) for factor, power in product)), number)
            for product, number in self.terms
        )

    def stored(self) -> list[Any]:
        """As JSON, in an order that is the same on every run."""
        terms = ([number, *sorted(map(_stored, each), key=repr)] for each, number in self.terms)
        return sorted(terms, key=repr)

    @classmethod
    def restored(cls, stored: list[Any]) -> "Formula":
        return cls(frozenset((frozenset(map(_restored, rest)), n) for n, *rest in stored))


def times(*products: Iterable[tuple[Factor, int]]) -> Product:
    powers: dict[Factor, int] = {}
    for product in products:
        for factor, power in product:
            powers[factor] = powers.get(factor, 0) + power
    return frozenset(each for each in powers.items() if each[1])


def apply(function: str, *arguments: Formula) -> Formula:
    constants = [each.constant for each in arguments]
    if None not in constants:
        return Formula.of(float(FUNCTIONS[function](*constants)))
    if function == "exp" and (powers := _powers_of_logarithms(arguments[0])):
        return reduce(mul, (apply("pow", base, power) for base, power in powers.items()))
    if function == "pow" and (power := constants[1]) is not None:
        if power == 0.5:
            return apply("sqrt", arguments[0])
        if power.is_integer():
            return arguments[0] ** int(power)
    return Formula.of(Applied(function, arguments))


def _powers_of_logarithms(exponent: Formula) -> dict[Formula, Formula]:
    """exp(2 ln a + ln b) is a² b. Empty if some term has no logarithm."""
    powers: dict[Formula, Formula] = {}
    for product, number in exponent.terms:
        logs = [f for f, p in product if isinstance(f, Applied) and (f.function, p) == ("log", 1)]
        if len(logs) != 1:
            return {}
        [base], rest = logs[0].arguments, product - {(logs[0], 1)}
        powers[base] = powers.get(base, Formula()) + Formula.summing([(rest, number)])
    return powers


def common_factor(formulas: Iterable[Formula]) -> Formula:
    """The product of the factors that every term has."""
    products = [dict(product) for formula in formulas for product, _ in formula.terms]
    shared = [
        (factor, min((each[factor] for each in products), key=abs))
        for factor, power in (products[0].items() if products else ())
        if all(each.get(factor, 0) * power > 0 for each in products)
    ]
    return Formula.summing([(frozenset(shared), 1.0)])


def _value(factor: Factor, point: Point) -> float:
    if isinstance(factor, Symbol):
        return point[factor]
    return FUNCTIONS[factor.function](*(each.at(point) for each in factor.arguments))


def _stored(powered: tuple[Factor, int]) -> list[Any]:
    factor, power = powered
    if isinstance(factor, Symbol):
        return [power, factor.name, list(factor.place), factor.version]
    return [power, factor.function, [each.stored() for each in factor.arguments]]


def _restored(stored: list[Any]) -> tuple[Factor, int]:
    power, name, parts, *version = stored
    if version:
        return Symbol(name, tuple(parts), *version), power
    return Applied(name, tuple(map(Formula.restored, parts))), power
