"""Contrasts two formulas that are no weighted sums, such as a softmax or a root mean square."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from rlcheck.diagnosis.algebra import Applied, Formula, Symbol
from rlcheck.diagnosis.differences import Difference, kind, ratio
from rlcheck.diagnosis.notation import Notation, listed, number, sole_symbol, weighted

FUNCTIONS = {
    **{"sqrt": "square root", "abs": "absolute value", "exp": "exponential", "pow": "power"},
    **{"log": "natural logarithm", "log2": "base-2 logarithm", "log10": "base-10 logarithm"},
    "floor": "division that rounds down",
}
SMALL = 1e-3


def is_closed_form(formula: Formula) -> bool:
    nonlinear = any(each and not sole_symbol(each) for each in weighted(formula))
    return nonlinear or bool(_functions(formula) or _small_constants(formula))


def differences_in_form(expected: Formula, yours: Formula, names: Notation) -> list[Difference]:
    if small := _small_constants(yours) - _small_constants(expected):
        text = f"It has {number(min(small))} added, which the tests notice."
        return [Difference("adds a small constant that the formula does not have", text)]
    right, used = _functions(expected), _functions(yours)
    found = [Difference(f"has no {FUNCTIONS[name]}") for name in sorted(right - used)]
    found += [Difference(f"has an extra {FUNCTIONS[name]}") for name in sorted(used - right)]
    found += _inputs(
        expected.symbols(), yours.symbols(), names, "leaves out", "does not use {} here"
    )
    found += _inputs(
        yours.symbols(), expected.symbols(), names, "brings in", "should not use {} here"
    )
    return found or [_rearranged(expected, yours, names)]


def _rearranged(expected: Formula, yours: Formula, names: Notation, where: str = "") -> Difference:
    """Both formulas have the same inputs and functions."""
    if (factor := ratio(yours, expected)) is not None and not _functions(factor):
        text = f"In this case, yours has the extra factor {names.formula(factor)}{where}."
        return Difference(f"has a wrong factor{where}", text)
    outer = _outermost(expected), _outermost(yours)
    if outer[0] and outer[1] and outer[0].function == outer[1].function != "bracket":
        inside = f" inside the {FUNCTIONS[outer[0].function]}"
        return _rearranged(outer[0].arguments[0], outer[1].arguments[0], names, inside)
    if len(expected) == 1 < len(yours):
        return Difference(f"has a sum{where} where a single product belongs")
    return Difference("combines the right quantities in another way")


def _outermost(formula: Formula) -> Applied | None:
    """The function of one argument that is all of the formula, if there is one."""
    applied = (each for each in formula.factors() if isinstance(each, Applied))
    return next((e for e in applied if len(e.arguments) == 1 and Formula.of(e) == formula), None)


def marks(expected: str, yours: str) -> tuple[str, str]:
    """For each line, a ^ under every part that the other lacks."""
    words = [re.findall(r"\w+(?:\[[^]]*\])?|.", line) for line in (expected, yours)]
    lines = ["", ""]
    for tag, *ends in SequenceMatcher(None, words[0], words[1], autojunk=False).get_opcodes():
        for side in (0, 1):
            text = "".join(words[side][ends[2 * side] : ends[2 * side + 1]])
            lines[side] += " " * len(text) if tag == "equal" else re.sub(r"\S", "^", text)
    return lines[0], lines[1]


def _functions(formula: Formula) -> set[str]:
    return {each.function for each in formula.factors() if isinstance(each, Applied)} - {"bracket"}


def _small_constants(formula: Formula) -> set[float]:
    inner = [a for each in formula.factors() if isinstance(each, Applied) for a in each.arguments]
    terms = (term for each in (formula, *inner) for term in each.terms)
    return {amount for product, amount in terms if not product and abs(amount) < SMALL}


def _inputs(
    these: set[Symbol], those: set[Symbol], names: Notation, general: str, particular: str
) -> Iterator[Difference]:
    if only := these - those:
        kinds = listed(sorted(set(map(kind, only))))
        partly = {each.name for each in only} & {each.name for each in those}
        text = particular.format(listed(sorted(map(names.symbol, only))))
        yield Difference(f"{general} {'some entries of ' * bool(partly)}{kinds}", f"It {text}.")
