"""Finds the first of a script's method calls after which an object is wrong."""

from collections.abc import Iterator
from typing import Any

from rlcheck.cases import METHOD_CALLS
from rlcheck.diagnosis.algebra import Formula, Symbol
from rlcheck.diagnosis.derivation import Derivation, Place, leaves
from rlcheck.diagnosis.evidence import Failure, Finding
from rlcheck.diagnosis.formulas import finding
from rlcheck.diagnosis.notation import listed, number
from rlcheck.diagnosis.side_by_side import contrast
from rlcheck.judging.compare import first_difference
from rlcheck.running.execute import plain

LEGEND = "A subscript is the number of the call that was given it."


def wrong_method(failure: Failure) -> Iterator[Finding]:
    if METHOD_CALLS not in failure.arguments or failure.reply.error:
        return
    right, yours = failure.check.expected.value, failure.reply.value
    where = first_difference(right, yours)
    if not where or len(where) < 2 or not failure.arguments[METHOD_CALLS].steps:
        return
    call, name = int(where[0]), str(where[1])
    place = tuple(int(each) for each in where[2:])
    lead = f"In call {call + 1}, {_spelled(failure, call)},"
    subject = "what it returns" if name == "returned" else name
    entry = subject + (f"[{', '.join(map(str, place))}]" if place else "")
    should, does = (_at(side[call][name], place) for side in (right, yours))
    before = right[call - 1][name] if call else plain(failure.arguments.get(name))
    if name != "returned" and before is not None and _has(before, place):
        was = _at(before, place)
        if first_difference(was, does) is None:
            detail = f"{lead} {entry} should become {_brief(should)}, but stays as it was."
            yield Finding(f"Yours leaves out a change to {name}.", detail, failure)
            return
        if first_difference(was, should) is None:
            detail = f"{lead} {entry} should stay {_brief(should)}, but becomes {_brief(does)}."
            yield Finding(
                f"Yours changes an entry of {name} that it should leave.", detail, failure
            )
            return
    if failure.has_formulas and isinstance(should, float):
        at = (call, list(right[call]).index(name), *place)
        formulas = [_formula(side, at) for side in (failure.model, failure.yours)]
        names = failure.names()
        if found := contrast(formulas[0], formulas[1], names, _point(failure, formulas)):
            by_call = any(names.is_of_a_call(s) for each in formulas for s in each.symbols())
            yield finding(found, f"{lead} {entry} becomes:", failure, names, LEGEND * by_call)
            return
    if name == "returned" and (does is None or should is None):
        what = (
            "returns None where it should not"
            if does is None
            else "should return None, and does not"
        )
        yield Finding(f"Yours {what}.", f"That is {lead[0].lower()}{lead[1:-1]}.", failure)
    elif isinstance(should, list) and isinstance(does, list) and len(should) != len(does):
        many = "many" if len(does) > len(should) else "few"
        detail = f"{lead} {entry} holds {len(does)}, and should hold {len(should)}."
        yield Finding(f"Yours has too {many} items in {subject}.", detail, failure)


def _spelled(failure: Failure, call: int) -> str:
    method, given = failure.arguments[METHOD_CALLS].steps[call]
    return (
        f"{method}({', '.join(f'{n}={v}' if isinstance(v, int) else n for n, v in given.items())})"
    )


def _has(value: Any, place: Place) -> bool:
    return not place or (place[0] < len(value) and _has(value[place[0]], place[1:]))


def _at(value: Any, place: Place) -> Any:
    for index in place:
        value = value[index]
    return value


def _brief(value: Any) -> str:
    return listed(number(each) for _, each in leaves(value)) or "empty"


def _formula(derivation: Derivation, at: Place) -> Formula:
    """In terms of the attributes as they stood before that call."""
    formula = derivation.outputs[at]
    made = {entry: each for entry, each in derivation.updates if entry.version == at[0] + 1}
    return next((made[s] for s in formula.symbols() if s in made), formula).renamed(
        lambda symbol: symbol.original
    )


def _point(failure: Failure, formulas: list[Formula]) -> dict[Symbol, float]:
    """Any numbers will do for the attributes that were not given, to tell two formulas apart."""
    others = sorted({s for each in formulas for s in each.symbols()} - failure.point.keys())
    return {**failure.point, **{each: (2.5 + at) ** 0.5 for at, each in enumerate(others)}}
