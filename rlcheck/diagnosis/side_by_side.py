"""Two formulas, one above the other, with the terms that differ marked."""

import math
from collections import Counter
from dataclasses import dataclass

from rlcheck.diagnosis.algebra import Formula, Point, Product, Symbol, common_factor, times
from rlcheck.diagnosis.closed_forms import differences_in_form, is_closed_form, marks
from rlcheck.diagnosis.differences import GAMMA, Difference, Weights, differences, of_factors, ratio
from rlcheck.diagnosis.notation import Notation, number, weighted
from rlcheck.judging.display import WIDTH

MOST_ROWS = 9
LARGEST = 100  # factors in a formula. A larger one could not be read, and is slow to print.
LABELS = ("  expected   ", "  yours      ", " " * 13)
Column = list[str]  # a term of each formula, and "^" if they differ


@dataclass
class Contrast:
    differences: list[Difference]
    picture: str
    terms: int  # of the expected formula
    towards: bool = False  # whether the picture shows an update's two targets, not its two changes


def contrast(
    expected: Formula, yours: Formula, names: Notation, point: Point, own: Symbol | None = None
) -> Contrast | None:
    """None if they are the same, or too long. With `own`, each is an update's change to it."""
    if max(expected.size, yours.size) > LARGEST:
        return None
    if math.isclose(expected.at(point), yours.at(point), rel_tol=1e-11, abs_tol=1e-13):
        return None
    if expected.constant is not None or yours.constant is not None:
        return _with_a_constant(_with_ratios(expected), _with_ratios(yours), names)
    if is_closed_form(expected) or is_closed_form(yours):
        lines = names.formula(expected), names.formula(yours)
        under = marks(*lines)
        rows = zip((0, 2, 1, 2), (lines[0], under[0], lines[1], under[1]), strict=True)
        picture = "\n".join((LABELS[at] + row).rstrip() for at, row in rows if row.strip())
        return Contrast(differences_in_form(expected, yours, names), picture, 3)
    return _of_sums(_with_ratios(expected), _with_ratios(yours), names, point, own)


def _with_a_constant(expected: Formula, yours: Formula, names: Notation) -> Contrast:
    if expected.constant is not None and yours.constant is not None:
        general = f"gives {names.formula(yours)} where {names.formula(expected)} belongs"
    elif expected.constant is None:
        general = f"gives just {names.formula(yours)} where a formula belongs"
    else:
        general = f"gives a formula where just {number(expected.constant)} belongs"
    lines = (LABELS[at] + names.formula(each) for at, each in enumerate((expected, yours)))
    return Contrast([Difference(general)], "\n".join(lines), 0)


def _of_sums(
    expected: Formula, yours: Formula, names: Notation, point: Point, own: Symbol | None
) -> Contrast | None:
    if own is not None and yours + Formula.of(own) == expected:
        text = f"Its new value is the change alone, without the old {names.symbol(own)}."
        lines = (
            LABELS[0] + names.formula(expected),
            f"{LABELS[1]}{names.formula(expected)} − {names.symbol(own)}",
        )
        general = "overwrites an entry with its change, instead of adding the change"
        return Contrast([Difference(general, text)], "\n".join(lines), 3)
    outside = _outer_factors(weighted(expected), weighted(yours))
    found = of_factors(*outside, "the whole", names)
    inside, towards = [expected / outside[0], yours / outside[1]], False
    if own is not None and not found:
        targets = [each + Formula.of(own) for each in inside]
        towards = all(len(target) < len(each) for target, each in zip(targets, inside, strict=True))
        inside = targets if towards else inside
    right, used = map(weighted, inside)
    quantities = sorted(right.keys() | used.keys(), key=names.order)
    differing = _differing(right, used, quantities, {**point, **_ratios(point)})
    found += differences(right, used, differing, names)
    swaps = (each.swapped for each in found if each.swapped)
    stand_ins = {old: new for old, new in swaps if new not in right}
    columns = [
        [
            _term(right, each, names),
            _term(used, stand_ins.get(each, each), names),
            "^" * (each in differing),
        ]
        for each in quantities
        if each not in stand_ins.values()
    ]
    factors = ["" if towards or each.constant == 1 else names.formula(each) for each in outside]
    return Contrast(found, _picture(columns, factors), len(right), towards) if found else None


def _term(weights: Weights, quantity: Product, names: Notation) -> str:
    return names.term(quantity, weights[quantity]) if quantity in weights else ""


def _ratios(point: Point) -> dict[Symbol, float]:
    return {
        Symbol("rho", each.place): value / point[Symbol("b", each.place)]
        for each, value in point.items()
        if each.name == "pi" and point.get(Symbol("b", each.place))
    }


def _with_ratios(formula: Formula) -> Formula:
    """With ρ for each π / b."""

    def rewritten(product: Product) -> Product:
        powers = dict(product)
        for factor, power in product:
            if isinstance(factor, Symbol) and factor.name == "b":
                pi, rho = Symbol("pi", factor.place), Symbol("rho", factor.place)
                if powers.get(pi, 0) * power < 0:
                    product = times(product, [(factor, -power), (pi, power), (rho, -power)])
        return product

    return Formula.summing((rewritten(product), amount) for product, amount in formula.terms)


def _outer_factors(right: Weights, used: Weights) -> tuple[Formula, Formula]:
    """What to put before each formula's bracket. They differ if most terms share a fault."""
    if len(right) < 2:
        return Formula.of(1.0), Formula.of(1.0)
    own = common_factor(right.values())
    for factor, count in Counter(ratio(used[q], right[q]) for q in right if q in used).items():
        if factor and factor.constant != 1 and count >= 2:
            # A wrong discount is clearer term by term, unless every term has it.
            spared = len(right) > 2 and bool(factor.symbols()) and GAMMA not in factor.symbols()
            outer = common_factor([own * factor])
            divides = common_factor([outer, *used.values()]) == outer
            if count >= len(right) - spared and len(used) <= len(right) and divides:
                return own, own * factor
    shared = common_factor([*right.values(), *used.values()])
    return shared, shared


def _differing(right: Weights, used: Weights, order: list[Product], point: Point) -> list[Product]:
    """By value, since probabilities that sum to 1 let a weight be written in several ways."""
    return [
        each
        for each in order
        if abs((right.get(each, Formula()) - used.get(each, Formula())).at(point)) > 1e-12
    ]


def _picture(columns: list[Column], factors: list[str]) -> str:
    for row in (0, 1):
        first = next((each for each in columns if each[row]), columns[0])
        first[row] = first[row].removeprefix("+ ") or "0"
    if any(factors):
        mark = "^" * (factors[0] != factors[1])
        columns = [[*factors, mark], ["(", "(", ""], *columns, [")", ")", ""]]
    widths = [max(map(len, each)) for each in columns]
    if len(LABELS[0]) + sum(widths) + len(widths) <= WIDTH + 1:
        rows = [[each[row] for each in columns] for row in (0, 1)]
        rows.append(list(map(_underline, columns, widths)))
        return "\n".join(
            (label + " ".join(map(str.ljust, row, widths))).rstrip()
            for label, row in zip(LABELS, rows, strict=True)
        )
    if len(columns) > MOST_ROWS:
        # The outer factor and its brackets stay, or the rest would be read as the whole.
        head, tail = (columns[:2], columns[-1:]) if any(factors) else ([], [])
        marked = [each for each in columns[len(head) :] if each[2]]
        columns = [*head, *marked[: MOST_ROWS - 1], ["...", "...", ""], *tail]
    width = max(len("expected"), *(len(each[0]) for each in columns))
    return "\n".join(
        f"  {'>' if mark else ' '} {left.ljust(width)}   {right}".rstrip()
        for left, right, mark in [["expected", "yours", ""], *columns]
    )


def _underline(column: Column, width: int) -> str:
    plus = all(each.startswith("+ ") for each in column[:2] if each)
    return "  " + column[2] * (width - 2) if plus else column[2] * width
