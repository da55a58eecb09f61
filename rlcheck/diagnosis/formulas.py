"""Sets the formula of a wrong result beside the right one."""

import math
from collections.abc import Iterator

import numpy as np

from rlcheck.cases import METHOD_CALLS
from rlcheck.diagnosis.algebra import Formula, Symbol
from rlcheck.diagnosis.derivation import SETTLED, Place, flattened
from rlcheck.diagnosis.differences import Difference
from rlcheck.diagnosis.evidence import Failure, Finding
from rlcheck.diagnosis.inputs import find, path_of, sweeps
from rlcheck.diagnosis.notation import Notation, counted, indexed, letter, listed, number
from rlcheck.diagnosis.side_by_side import Contrast, contrast
from rlenv import TabularEnv

MOST_ENTRIES = 4
OUTCOMES = "p(s, a, k) and r(s, a, k) belong to outcome k of action a in state s."


def wrong_formulas(failure: Failure) -> Iterator[Finding]:
    if not failure.has_formulas or failure.yours.outputs.keys() != failure.model.outputs.keys():
        return
    if METHOD_CALLS in failure.arguments:
        return
    if all(isinstance(each, int) for each in flattened(failure.check.expected.value)):
        return  # steps, actions and verdicts have no formula
    is_formula = () in failure.model.outputs or any(
        each.symbols() for each in failure.model.outputs.values()
    )
    if sweeps(failure.arguments) and (unswept := list(_unswept(failure))):
        yield unswept[0]
        return
    point, shown = dict(failure.point), 0
    for place, expected in failure.model.outputs.items():
        yours = failure.yours.outputs[place]
        if _is_learned(failure, place) or shown == MOST_ENTRIES:
            continue
        if sweeps(failure.arguments):  # any numbers will do for V, to tell two equations apart
            symbols = (expected.symbols() | yours.symbols()) - point.keys()
            point |= {each: math.sqrt(2.5 + each.place[0]) for each in symbols}
        by_step = path_of(failure.arguments) is not None and len(place) == 1
        names = failure.names(place[0] if by_step else None)
        if not expected.symbols() | yours.symbols() and not is_formula:
            continue
        if found := contrast(expected, yours, names, point):
            shown += 1
            where = setting(failure, f"{_entry(failure, place)} is:")
            note = OUTCOMES if "r(" in found.picture else legend(names, expected, yours)
            note += _about_the_row(failure, place)
            if _is_a_bound(failure, yours) and expected.size > yours.size:
                general = "returns a bound where a formula belongs, in the case below"
                text = (
                    f"A comparison, such as max or min, chose {names.formula(yours)} here. "
                    "Check the value that it was compared with, and which of the two is kept."
                )
                found.differences = [Difference(general, text)]
            yield finding(found, where, failure, names, note)


def _is_a_bound(failure: Failure, yours: Formula) -> bool:
    """Whether a comparison chose a bare setting. The branch that lost is in no formula."""
    symbols = yours.symbols()
    is_bare = any(yours == Formula.of(each) and not each.place for each in symbols)
    compared = [side for each in failure.recording["comparisons"] for side in each[:2]]
    return is_bare and failure.recording["value"] in compared + failure.oddities.get("picked", [])


def _unswept(failure: Failure) -> Iterator[Finding]:
    """Values that may never have been swept, or only once, show no equation of the program's."""
    right, yours = failure.check.expected.value, failure.reply.value
    for state, value in enumerate(yours):
        if value == 0 and abs(right[state]) > SETTLED:
            detail = (
                f"V[{state}] should be {number(right[state])}. Check that the sweeps reach this "
                "state, and that nothing holds its value at 0."
            )
            yield Finding("Yours gives exactly 0 to a state that is not worth 0.", detail, failure)
    reads = [
        any(each.name == "V" for formula in side.outputs.values() for each in formula.symbols())
        for side in (failure.model, failure.yours)
    ]
    if reads == [True, False]:
        headline = "Yours returns values that take nothing from the next states, in the case below."
        detail = "Either it stops after its first sweep, or its sweeps do not read the values."
        yield Finding(headline, detail, failure, topics=frozenset(["stopping"]))


def finding(
    found: Contrast, where: str, failure: Failure, names: Notation, note: str = ""
) -> Finding:
    general = list(dict.fromkeys(each.general for each in found.differences))
    particulars = [each.particular for each in found.differences][:4]
    if not found.terms:
        particulars.append(greedy_actions(names))
    # A mistake that only removes or adds terms may be any of several, seen at an episode's end.
    vague = int(any(each.startswith(("leaves out", "includes")) for each in general))
    # An action that plays two parts does not show which of them counts.
    said = "".join(particulars)
    vague += ("and the highest" in said) + 2 * (" = A" in said)
    clauses = listed(general[:3]).replace("much and discounts a reward too", "much and another too")
    return Finding(
        f"Yours {clauses}.",
        where,
        failure,
        "formula",
        found.picture,
        " ".join(filter(None, [*particulars, note])),
        vagueness=(found.terms < 3) + 2 * (not found.terms) + vague,
        topics=frozenset(each.topic or each.general for each in found.differences),
    )


def setting(failure: Failure, text: str) -> str:
    """The text as a sentence, after the facts of the case that decide which formula is right."""
    arguments, path = failure.arguments, path_of(failure.arguments)
    settings = [
        f"{letter(name)} = {value if isinstance(value, bool) else number(value)}"
        for name, value in arguments.items()
        if isinstance(value, int) or (isinstance(value, float) and value in (0, math.inf))
    ]
    settings += [
        f"a tie in {name}"
        for name, row in arguments.items()
        if path is None
        and isinstance(row, np.ndarray)
        and row.ndim == 1
        and name.endswith("q")
        and (row == row.max()).sum() > 1
    ]
    lead = f"with {listed(settings)}, " if settings else ""
    if path is not None:
        ending = "terminates" if path.terminated else "is cut off"
        lead += f"in an episode that {ending} after {counted(len(path), 'step')}, "
    text = lead + text
    return text[0].upper() + text[1:]


def legend(names: Notation, *formulas: Formula) -> str:
    """Which of the states in the formulas are the same, and which values."""
    symbols = {each for formula in formulas for each in formula.symbols() if each.name != "rewards"}
    states = {each.place[0] for each in symbols if names.step_of(each) is not None}
    visits = ([k for k, each in enumerate(names.states) if each == state] for state in states)
    same = [" = ".join(indexed("S", k) for k in each[:4]) for each in sorted(visits) if each[1:]]
    text = f"Here {listed(same)}." if same else ""
    for each in sorted(symbols):
        if each.name == "Q" and each.place[1:] and {"Q", "pi"} <= names.arguments.keys():
            row = names.legal_row(each)
            if names.is_best(each) and row.count(max(row)) > 1:  # a recording cannot part them
                tie = f"{names.symbol(each)} also stands for the actions that tie with it."
                return f"{text} {tie}".strip()
    return text


def greedy_actions(names: Notation) -> str:
    """Where no π is given, it is greedy, so a ratio is 0 unless the action is the best."""
    if "b" not in names.arguments or "pi" in names.arguments or "Q" not in names.arguments:
        return ""
    facts = []
    for step, (state, action) in enumerate(zip(names.states, names.actions, strict=False)):
        if names.start <= step <= names.start + min(3, names.arguments.get("n", 3)):
            entry = Symbol("Q", (state, action))
            row, legal = names.arguments["Q"][state], names.legal_row(entry)
            fact = "is not greedy"
            if names.is_best(entry):
                fact = "ties for best" if legal.count(max(legal)) > 1 else "is greedy"
                fact += " (an illegal action has a higher value)" * bool(row.max() > max(legal))
            facts.append(f"{indexed('A', step)} {fact}")
    return f"By the table that it is given, {listed(facts)}."


def _about_the_row(failure: Failure, place: Place) -> str:
    """For a result that shares 1 among actions or steps."""
    right, yours = failure.check.expected.value, failure.reply.value
    if len(place) != 1 or path_of(failure.arguments) or not math.isclose(sum(flattened(right)), 1):
        return ""
    row, text = find(failure.arguments, np.ndarray), ""
    if row is not None and row.shape == np.shape(yours):
        text = f" Action {place[0]} is {'' if row[place] == row.max() else 'not '}a best one."
    if not math.isclose(sum(yours), 1, rel_tol=1e-4):
        text += f" Your entries sum to {number(sum(yours))}, not 1."
    return text


def _is_learned(failure: Failure, place: Place) -> bool:
    """A learner's table is explained by its updates."""
    learned = {each.entry.name for side in (failure.model, failure.yours) for each in side.updates}
    formulas = failure.model.outputs[place], failure.yours.outputs[place]
    return any(symbol.name in learned for each in formulas for symbol in each.symbols())


def _entry(failure: Failure, place: Place) -> str:
    env = find(failure.arguments, TabularEnv)
    index = "".join(f"[{each}]" for each in place)
    if env is not None and place:
        index += ", for a terminal state," * bool(env.terminal[place[0]])
        if sweeps(failure.arguments):
            return f"in the last sweep, V{index}"
    tables = [name for name, each in failure.arguments.items() if hasattr(each, "shape")]
    if path_of(failure.arguments) is not None and len(place) == 2 and len(tables) == 2:
        return f"the new {tables[place[0]]}[{place[1]}]"
    return f"entry {index} of the result" if place else "the result"
