"""Puts into words how the terms of two weighted sums differ."""

import math
from typing import NamedTuple

from rlcheck.diagnosis.algebra import ONE, Factor, Formula, Product, Symbol, common_factor
from rlcheck.diagnosis.inputs import has_states, path_of
from rlcheck.diagnosis.notation import LETTERS, Notation, counted, indexed, listed, sole_symbol

GAMMA = Symbol("gamma")
ILLEGAL = "for an action that is not legal there"
Weights = dict[Product, Formula]


class Difference(NamedTuple):
    general: str  # completes "Yours ...", and is the same whatever the case
    particular: str = ""
    topic: str = ""  # differences on one topic are most likely one mistake
    swapped: tuple[Product, ...] = ()  # a quantity, and the one that stands in its place


def ratio(yours: Formula, expected: Formula) -> Formula | None:
    """yours / expected, if that is one product."""
    factor = common_factor([yours]) / common_factor([expected])
    scaled = dict((expected * factor).terms)
    if scaled.keys() != dict(yours.terms).keys():
        return None
    amounts = {round(amount / scaled[product], 10) for product, amount in yours.terms}
    return factor * Formula.of(amounts.pop()) if len(amounts) == 1 else None


def differences(
    expected: Weights, yours: Weights, differing: list[Product], names: Notation
) -> list[Difference]:
    found, explained = [], set[Product]()
    for rewards in (True, False):
        if shifted := _shifted(expected, yours, names, rewards):
            found.append(shifted[0])
            explained |= shifted[1]
    for old in differing:
        if old not in yours and old not in explained:
            new = _stand_in(old, expected, yours, [q for q in differing if q not in explained])
            if new is not None:
                found.append(_replaced(old, new, names))
                explained |= {old, new}
                if new not in expected and yours[new] != expected[old]:
                    found += _reweighted([new], expected[old], yours[new], names)
    for old in differing:
        if not {old, ONE} & explained and (index := _index_for(old, expected, yours, names)):
            found.append(index)
            explained |= {old, ONE}
    rest = [each for each in differing if each not in explained]
    # A terminal state's value is 0, so reading the wrong state there adds a term or drops one.
    ends = getattr(path_of(names.arguments), "terminated", False)
    if missing := [each for each in rest if each not in yours]:
        text = f"It lacks {_all(missing, names)}.{_about_its_row(missing, names)}"
        found.append(
            Difference(
                f"leaves out {_noun(missing, names)}", text, f"which {_noun(missing, names)}" * ends
            )
        )
    if extra := [each for each in rest if each not in expected]:
        text = f"It should not have {_all(extra, names)}."
        symbols = [s for each in extra if (s := sole_symbol(each)) and s.name in names.arguments]
        if any(len(each.place) == 2 and not names.is_legal(each) for each in symbols):
            found.append(Difference("counts an action that is not legal"))
        found.append(
            Difference(
                f"includes {_noun(extra, names)} where it does not belong",
                text,
                f"which {_noun(extra, names)}" * ends,
            )
        )
    groups: dict[object, list[Product]] = {}
    for each in rest:
        if each in expected and each in yours:
            groups.setdefault(ratio(yours[each], expected[each]) or each, []).append(each)
    for group in groups.values():
        topic = f"weight of {_noun(group, names)}"
        reweighted = _reweighted(group, expected[group[0]], yours[group[0]], names)
        found += [each._replace(topic=topic) for each in reweighted]
    return found


def of_factors(expected: Formula, yours: Formula, what: str, names: Notation) -> list[Difference]:
    """How two weights of `what` differ, where one is the other times a single product."""
    [(product, amount)] = (ratio(yours, expected) or Formula.of(1.0)).terms
    found = []
    subject = what.capitalize() if what.startswith("the ") else f"The weight of {what}"
    if not math.isclose(abs(amount), 1):  # it may be another number in another case
        does, should = names.formula(yours), names.formula(expected)
        verb = "has the factor" if what.startswith("the ") else "is"
        return [Difference("has a wrong factor", f"{subject} {verb} {does} instead of {should}.")]
    if amount < 0:
        found.append(Difference("has a sign the wrong way round", f"The sign of {what} is wrong."))
    lacks, extra = list[tuple[Factor, int]](), list[tuple[Factor, int]]()
    for factor, change in product:
        right, used = _power(expected, factor), _power(yours, factor)
        if right * used < 0:
            does, should = ("multiplies", "divide") if used > 0 else ("divides", "multiply")
            general = f"{does} by {kind(factor)} where it should {should}"
            found.append(Difference(general))
        elif abs(used) < abs(right):
            lacks.append((factor, -change))
        else:
            extra.append((factor, change))
    kinds = [listed(sorted({kind(each) for each, _ in side})) for side in (lacks, extra)]
    texts = [names.formula(Formula.summing([(frozenset(side), 1.0)])) for side in (lacks, extra)]
    if lacks and extra:
        general = f"uses the wrong {kinds[0]}" if kinds[0] == kinds[1] else "has a wrong factor"
        found.append(Difference(general, f"{subject} has {texts[1]} where {texts[0]} belongs."))
    elif lacks or extra:
        divides = all(power < 0 for _, power in lacks or extra)
        general = ("lacks a " if lacks else "has an extra ") + (
            "division by" if divides else "factor"
        )
        if not all(isinstance(each, Symbol) for each, _ in lacks or extra):  # such as 1 − λ³
            general += " an expression in" if divides else " that depends on"
        text = f"{subject} {'lacks the' if lacks else 'has the extra'} factor {texts[bool(extra)]}."
        found.append(Difference(f"{general} {kinds[bool(extra)]}", text))
    return found


def kind(factor: Factor) -> str:
    """Its name without a step or a state."""
    if not isinstance(factor, Symbol):
        return listed(sorted({kind(each) for each in Formula.of(factor).symbols()}))
    return {"probabilities": "p", "features": "x", **LETTERS}.get(factor.name, factor.name)


def _power(weight: Formula, factor: Factor) -> int:
    [(product, _)] = common_factor([weight]).terms
    return dict(product).get(factor, 0)


def _reweighted(
    group: list[Product], expected: Formula, yours: Formula, names: Notation
) -> list[Difference]:
    factor, noun = ratio(yours, expected), _noun(group, names)
    first = names.quantity(group[0]) if group[0] else "the result"
    if factor and factor.symbols() == {GAMMA} and factor.at({GAMMA: 1}) == 1:
        right, used = _power(expected, GAMMA), _power(yours, GAMMA)
        does = f"discounts {first} {_times(used)}" if used > 0 else f"does not discount {first}"
        does = f"divides {first} by γ" if used < 0 else does
        should = f"should be discounted {_times(right)}" if right else "should not be discounted"
        general = f"discounts {noun} too {'much' if used > right else 'little'}"
        return [Difference(general, f"Yours {does}. It {should}.")]
    if factor and all(math.isclose(abs(amount), 1) for _, amount in factor.terms):
        return of_factors(expected, yours, _all(group, names) if group[0] else first, names)
    both = names.formula(yours), names.formula(expected)
    if group == [ONE]:
        return [Difference("computes another formula", "It has {} where {} belongs.".format(*both))]
    text = "It weights {} by {} instead of {}.".format(first, *both)
    if group[1:]:
        text += f" It is off by the same factor for {_all(group[1:], names)}."
    return [Difference(f"gives {noun} the wrong weight", text)]


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _shifted(
    expected: Weights, yours: Weights, names: Notation, rewards: bool
) -> tuple[Difference, set[Product]] | None:
    """Rewards, or else state values, that each have the weight of one a few steps away."""

    def by_step(side: Weights) -> dict[int, Product]:
        symbols = {q: s for q in side if (s := sole_symbol(q)) and len(s.place) == 1}
        steps = {
            q: names.step_of(s) for q, s in symbols.items() if (s.name == "rewards") == rewards
        }
        return {step: quantity for quantity, step in steps.items() if step is not None}

    right, used = by_step(expected), by_step(yours)
    shift = min(used, default=0) - min(right, default=0)
    pairs = [(right[k], used[k + shift]) for k in right if k + shift in used]
    # The episode's end may hide the last term on either side.
    enough = max(len(right), len(used)) - 1
    if not shift or len(pairs) < max(enough, 1 if rewards else 2):
        return None
    if len(pairs) < min(len(right), len(used)):
        return None
    if len(right) != len(used) and (not pairs[1:] or max([*right, *used]) < len(names.states) - 2):
        return None
    if all(expected[each] == yours[each] for each in expected.keys() & used.values()) and (
        right.keys() <= used.keys() or used.keys() <= right.keys()
    ):
        return None  # more simply, a term is missing or extra
    if any(expected[old] != yours[new] for old, new in pairs):
        return None
    (old, new), when = pairs[0], "late" if shift > 0 else "early"
    old, new = right[min(right)], used[min(used)]
    text = f"It has {names.quantity(new)} where {names.quantity(old)} belongs"
    text += f", and so on: {counted(abs(shift), 'step')} {when}." if pairs[1:] else "."
    text += f" {names.quantity(old)} is the reward at index {min(right)}." * rewards
    general = f"reads its {'rewards' if rewards else 'values'} from too {when} a step"
    general = general if pairs[1:] else f"reads a reward from too {when} a step"
    return Difference(general, text, "which a reward" if rewards else "which a value"), {
        *right.values(),
        *used.values(),
    }


def _stand_in(
    old: Product, expected: Weights, yours: Weights, differing: list[Product]
) -> Product | None:
    """The quantity that has taken over the weight of a missing one."""
    alike = [each for each in differing if each in yours and _alike(old, each)]
    shared = Symbol("epsilon") in expected[old].symbols()  # ε is moved about in other ways too
    alike.sort(key=lambda each: _row_of(each) != _row_of(old))
    for new in alike:
        is_entry = any(each.place for each in Formula.summing([(new, 1.0)]).symbols())
        if yours[new] - expected.get(new, Formula()) == expected[old] and is_entry and not shared:
            return new
    # With another weight, it stands in only if nothing else could.
    extra = [each for each in alike if each not in expected]
    missing = [each for each in differing if each not in yours and _alike(old, each)]
    same = [each for each in extra if yours[each] == expected[old]]
    return next(iter(same or extra * (len(extra) == len(missing))), None)


def _index_for(
    old: Product, expected: Weights, yours: Weights, names: Notation
) -> Difference | None:
    """A constant that has a missing action value's weight, and equals that action's index."""
    symbol = sole_symbol(old)
    if symbol is None or symbol.name[0] != "Q" or len(symbol.place) != 2 or old in yours:
        return None
    action = symbol.place[1]
    if ONE in expected or yours.get(ONE) != expected[old] * Formula.of(float(action)):
        return None
    which = "the best" if symbol.name in names.arguments and names.is_best(symbol) else "that"
    text = (
        f"It has {action} where {names.symbol(symbol)} belongs. {action} is {which} action's index."
    )
    return Difference("has a constant where a value belongs", text, "leaves out a value")


def _about_its_row(missing: list[Product], names: Notation) -> str:
    """A maximum that lets a 0 take part drops the value from just such a row."""
    symbol = sole_symbol(missing[0])
    if missing[1:] or symbol is None or len(symbol.place) != 2 or not has_states(symbol.name):
        return ""
    table = names.arguments.get(symbol.name)
    if table is None or not names.is_best(symbol) or max(row := names.legal_row(symbol)) >= 0:
        return ""
    spare = ", and the row also has an action that is not legal" * (len(row) < len(table[0]))
    return f" Yours has 0 in its place. Every legal value in its row is below 0{spare}."


def _row_of(quantity: Product) -> set[tuple[int, ...]]:
    return {each.place[:-1] for each, _ in quantity if isinstance(each, Symbol)}


def _alike(old: Product, new: Product) -> bool:
    first, second = sole_symbol(old), sole_symbol(new)
    if first is None or second is None:
        return False
    same_kind = first.name.startswith("reward") == second.name.startswith("reward")
    return same_kind and len(first.place) == len(second.place)


def _replaced(old: Product, new: Product, names: Notation) -> Difference:
    right, used = sole_symbol(old), sole_symbol(new)
    assert right is not None and used is not None
    text = f"It has {names.symbol(used)} where {names.symbol(right)} belongs."
    by_action = len(right.place) == 2 or not (names.states or right.name[0].isupper())
    if right.name != used.name:
        general = f"reads {used.name} where it should read {right.name}"
    elif right.name in ("rewards", "reward"):
        general = "reads the wrong reward"
    elif right.name not in names.arguments or not (
        has_states(right.name) or right.name.endswith("q")
    ):
        general = f"reads the wrong entry of {right.name}"
    elif not by_action or right.place[:-1] != used.place[:-1]:
        general = "reads the value of the wrong state"
        text += _how_far(right, used, names)
    else:
        roles = {each: _roles(each, names) for each in (right, used)}
        notes = [f"{names.symbol(each)} is {listed(role)}" for each, role in roles.items() if role]
        text += f" {'; '.join(notes)}." * bool(notes)
        for name, row in names.arguments.items():
            if name != used.name and getattr(row, "shape", ()) == names.arguments[used.name].shape:
                best = [str(a) for a in range(len(row)) if row.ndim == 1 and row[a] == row.max()]
                text += f" {name} is highest for action {listed(best)}." * bool(best)
        which = "an action that is not legal" if ILLEGAL in roles[used] else "the wrong action"
        general = f"reads the value of {which}"
    return Difference(general, text, f"which {_noun([old], names)}", (old, new))


def _how_far(right: Symbol, used: Symbol, names: Notation) -> str:
    should, does = names.step_of(right), names.step_of(used)
    if should is not None and does is not None and abs(should - does) == 1:
        return f" That is one step {'early' if does < should else 'late'}."
    return f" Its state, {should}, has the same number as the step." * (used.place[0] == should)


def _roles(symbol: Symbol, names: Notation) -> list[str]:
    row, action, step = names.legal_row(symbol), symbol.place[-1], names.step_of(symbol)
    if action >= len(row):
        return [ILLEGAL]
    steps = [] if step is None else range(min(step, names.start), max(step, names.start) + 1)
    taken = [indexed("A", each) for each in steps if names.taken(symbol, each)]
    roles = [f"for the action {' = '.join(taken)}"] * bool(taken)
    if row[action] == max(row):
        tied = row.count(max(row)) > 1
        roles.append(f"{'tied for' if tied else 'the'} highest in its row")
    elif row[action] == min(row) and (len(row) > 2 or not roles):
        roles.append("the lowest in its row")
    return roles


def _all(quantities: list[Product], names: Notation) -> str:
    return listed(names.quantity(each) if each else "a constant term" for each in quantities)


def _noun(quantities: list[Product], names: Notation) -> str:
    def noun(quantity: Product) -> str:
        symbol = sole_symbol(quantity)
        if symbol is None:
            return "a term"
        if symbol.name in ("rewards", "reward"):
            return "a reward"
        return "a value" if symbol.place else kind(symbol)

    nouns = set(map(noun, quantities))
    return nouns.pop() if len(nouns) == 1 else "a term"
