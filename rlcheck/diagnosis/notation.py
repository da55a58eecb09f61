"""Formulas in the handout's notation."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from rlcheck.cases import METHOD_CALLS
from rlcheck.diagnosis.algebra import ONE, Applied, Factor, Formula, Product, Symbol, common_factor
from rlcheck.diagnosis.inputs import (
    FEATURES,
    RATES,
    WEIGHTS,
    Arguments,
    by_state,
    has_states,
    path_of,
)

LETTERS = {**RATES, "temperature": "τ", "reward": "R", "pi": "π", "rho": "ρ", "theta": "θ"}
FUNCTIONS = {"sqrt": "√", "log": "ln", "log2": "log₂", "log10": "log₁₀", "bracket": ""}
_LOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_HIGH = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def letter(name: str) -> str:
    return LETTERS.get(name, name)


def indexed(name: str, index: int) -> str:
    return name + str(index).translate(_LOW)


def listed(parts: Iterable[object], most: int = 6) -> str:
    """As in "0, 1 and 2"."""
    words = [str(each) for each in parts]
    if len(words) > most:
        return f"{', '.join(words[: most - 1])} and {len(words) - most + 1} more"
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def number(value: float) -> str:
    return f"{value + 0.0:.6g}".replace("inf", "∞").replace("-", "−", int(value < 0))


def is_weight(factor: Factor) -> bool:
    if isinstance(factor, Symbol):
        return factor.name in WEIGHTS
    return all(symbol.name in WEIGHTS for each in factor.arguments for symbol in each.symbols())


def weighted(formula: Formula) -> dict[Product, Formula]:
    """Each reward or value in the formula, with its weight."""
    parts: dict[Product, list[tuple[Product, float]]] = {}
    for product, amount in formula.terms:
        weight = frozenset(each for each in product if is_weight(each[0]))
        parts.setdefault(product - weight, []).append((weight, amount))
    return {quantity: Formula.summing(terms) for quantity, terms in parts.items()}


def sole_symbol(product: Product) -> Symbol | None:
    [(factor, power), *others] = product or [(None, 0)]
    return factor if isinstance(factor, Symbol) and power == 1 and not others else None


class Notation:
    """Names the numbers of one case, as seen from step `start` of its episode."""

    def __init__(self, arguments: Arguments, actions: Sequence[int] = (), start: int = 0) -> None:
        path = path_of(arguments)
        self.arguments, self.start = arguments, start
        self.states = list(path.states) if path is not None else []
        self.actions = list(getattr(path, "actions", actions))
        self.by_state = by_state(arguments)
        # Sorting asks for a factor's text many times, and again at each depth of brackets.
        self._texts: dict[Factor, str] = {}

    def step_of(self, symbol: Symbol) -> int | None:
        """The step that it belongs to. Of several visits, the next one from `start` on."""
        if not self.states or not symbol.place:
            return None
        if symbol.name == "rewards":
            return symbol.place[0]
        visits = [k for k, state in enumerate(self.states) if state == symbol.place[0]]
        return min(
            visits if self.by_state and has_states(symbol.name) else (),
            key=lambda k: (k < self.start, not self.taken(symbol, k), abs(k - self.start)),
            default=None,
        )

    def is_of_a_call(self, symbol: Symbol) -> bool:
        """Whether it is an argument of one of a script's method calls."""
        steps = getattr(self.arguments.get(METHOD_CALLS), "steps", ())
        given = (
            steps[symbol.place[0] - 1][1]
            if symbol.place and 0 < symbol.place[0] <= len(steps)
            else ()
        )
        return symbol.name in given

    def taken(self, symbol: Symbol, step: int) -> bool:
        return list(symbol.place[1:]) == self.actions[step : step + 1]

    def symbol(self, symbol: Symbol) -> str:
        name, place, step = symbol.name, symbol.place, self.step_of(symbol)
        shown = letter(name)
        if self.is_of_a_call(symbol):
            shown, place = indexed(shown, place[0]), place[1:]
        if step is None:
            inside = ", ".join(map(str, place))
            if name in ("rewards", "probabilities") and len(place) == 3:
                return f"{name[0]}({inside})"
            if name == "pi" and len(place) == 2:
                return f"π({place[1]}|{place[0]})"
            return f"{shown}[{inside}]" if place else shown
        if name == "rewards":
            return indexed("R", step + 1)
        state = indexed("S", step)
        if name in FEATURES:
            return f"{indexed('x', place[-1])}({', '.join([state, *map(str, place[1:-1])])})"
        if len(place) == 1:
            return f"{shown}({state})"
        # An action that is both the best and the one taken could be meant as either.
        as_taken = self.taken(symbol, step) and (
            "pi" in self.arguments
            or step == self.start
            or name in WEIGHTS
            or not self.is_best(symbol)
        )
        if name == "rho" and as_taken:
            return indexed("ρ", step)
        action = indexed("A", step) if as_taken else place[1]
        return f"{shown}({action}|{state})" if name in WEIGHTS else f"{shown}({state}, {action})"

    def legal_row(self, symbol: Symbol) -> list[float]:
        """The values of the legal actions, in the row that holds this entry."""
        row = np.asarray(self.arguments[symbol.name])[symbol.place[:-1]].tolist()
        counts = self.arguments.get("n_legal", getattr(path_of(self.arguments), "n_legal", None))
        legal: list[float] = row[: counts[symbol.place[0]]] if counts and symbol.place[1:] else row
        return legal

    def is_legal(self, symbol: Symbol) -> bool:
        return symbol.place[-1] < len(self.legal_row(symbol))

    def is_best(self, symbol: Symbol) -> bool:
        row = self.legal_row(symbol)
        return symbol.place[-1] < len(row) and row[symbol.place[-1]] == max(row)

    def formula(self, formula: Formula) -> str:
        parts = weighted(formula)
        return joined(self.term(each, parts[each]) for each in sorted(parts, key=self.order))

    def term(self, quantity: Product, weight: Formula) -> str:
        """With its sign, as in "+ γ (1 − λ) V(S₁)"."""
        shared = common_factor([weight])
        [(product, _)] = shared.terms
        terms = sorted((weight / shared).terms, key=self._term_order)
        if len(terms) == 1:
            return self._product(terms[0][1], product, "", quantity)
        sign = math.copysign(1, terms[0][1])
        inside = joined(self._product(sign * amount, each, "", ONE) for each, amount in terms)
        if not product and not quantity and sign > 0:
            return f"+ {inside}"
        return self._product(sign, product, f"({inside})", quantity)

    def quantity(self, quantity: Product) -> str:
        return joined([self._product(1, ONE, "", quantity)])

    def order(self, quantity: Product) -> tuple[object, ...]:
        """Rewards, then values by their step, then the value being updated, then constants."""
        symbol = sole_symbol(quantity)
        if symbol is None:
            return 3 + (not quantity), 0, self.quantity(quantity)
        step = self.step_of(symbol)
        if symbol.name in ("rewards", "reward"):
            return 0, step or 0, self.symbol(symbol)
        return 1 + (step == self.start), step or 0, self.symbol(symbol)

    def _term_order(self, term: tuple[Product, float]) -> tuple[object, ...]:
        product, amount = term
        return (
            amount < 0,
            sum(abs(power) for _, power in product),
            self._product(1, product, "", ONE),
        )

    def _product(self, amount: float, weight: Product, bracket: str, quantity: Product) -> str:
        def side(sign: int, factors: Product) -> list[str]:
            chosen = sorted((each for each in factors if each[1] * sign > 0), key=self._rank)
            return [self._factor(factor, abs(power)) for factor, power in chosen]

        fraction = Fraction(abs(amount)).limit_denominator(60) if math.isfinite(amount) else None
        top, bottom = number(abs(amount)), "1"
        if fraction and math.isclose(fraction, abs(amount), rel_tol=1e-12):
            top, bottom = str(fraction.numerator), str(fraction.denominator)
        above = [top] * (top != "1") + side(1, weight) + [bracket] * bool(bracket)
        above += side(1, quantity)
        below = [bottom] * (bottom != "1") + side(-1, weight) + side(-1, quantity)
        text = " ".join(above) or "1"
        if below:
            text += f" / {below[0]}" if len(below) == 1 else f" / ({' '.join(below)})"
        return f"{'−' if amount < 0 else '+'} {text}"

    def _rank(self, powered: tuple[Factor, int]) -> tuple[object, ...]:
        factor = powered[0]
        if isinstance(factor, Applied):
            return 3, 0, self._factor(factor, 1)
        kind = 0 if factor.name in RATES else 1 + bool(factor.place)
        return kind, self.step_of(factor) or 0, self._factor(factor, 1)

    def _factor(self, factor: Factor, power: int) -> str:
        if factor not in self._texts:
            self._texts[factor] = self._spell(factor)
        return self._texts[factor] + (str(power).translate(_HIGH) if power != 1 else "")

    def _spell(self, factor: Factor) -> str:
        if isinstance(factor, Symbol):
            return self.symbol(factor)
        if factor.function == "pow":
            parts = map(self.formula, factor.arguments)
            return "^".join(f"({each})" if " " in each else each for each in parts)
        name = FUNCTIONS.get(factor.function, factor.function)
        return f"{name}({self.formula(factor.arguments[0])})"


def joined(terms: Iterable[str]) -> str:
    text = " ".join(terms)
    return text.removeprefix("+ ").replace("− ", "−", text.startswith("−")) or "0"
