"""What each of a learner's updates adds to its entry, and which step it belongs to."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rlcheck.diagnosis.algebra import Formula, Symbol
from rlcheck.diagnosis.derivation import Derivation
from rlcheck.diagnosis.evidence import Failure
from rlcheck.diagnosis.inputs import has_states
from rlcheck.diagnosis.notation import sole_symbol, weighted


@dataclass(eq=False)
class Change:
    entry: Symbol
    reads: set[Symbol]  # with their versions
    formula: Formula  # without versions: each entry stands for its value when it was read
    size: float  # the same for two changes only if their formulas are
    version: int  # of the entry, after it
    step: int = 0
    name: str = ""  # of the entry, as in V(S₂)

    @property
    def rewards(self) -> set[int]:
        return {each.place[0] for each in self.reads if each.name == "rewards"}

    @property
    def is_summed(self) -> bool:
        """Whether it takes the entry off more than once, as the sum for several visits does."""
        own = weighted(self.formula).get(frozenset([(self.entry, 1)]), Formula())
        return any(amount <= -2 for _, amount in own.terms)


def changes_of(failure: Failure) -> tuple[list[Change], list[Change]]:
    """The model's, and the program's."""
    right, made = _changes(failure.model, failure), _changes(failure.yours, failure)
    updates = Counter(each.entry for each in right)
    # With traces, a step changes other entries than its own.
    traces = any(updates[entry] > len(visits_to(entry, failure)) for entry in updates)
    for side in (right, made):
        for change in side:
            visits, own = visits_to(change.entry, failure), of_entry(side, change.entry)
            first = min(change.rewards, default=max(visits, default=0))
            if side is right and len(own) == len(visits) and not traces:
                change.step = visits[own.index(change)]
            elif traces or not visits:
                change.step = first
            else:
                change.step = max((each for each in visits if each <= first), default=visits[0])
            twin = twin_of(change, right) if side is made else None
            change.step = twin.step if twin else change.step
            before = [each for each in visits if each <= change.step]
            change.name = failure.names(max(before, default=change.step)).symbol(change.entry)
    return right, made


def in_every_case(failure: Failure) -> Iterator[tuple[list[Change], list[Change], Failure]]:
    """The changes of each failing case that was read. An interpretation must fit them all."""
    for each in failure.peers or [failure]:
        if each.has_formulas and each.model.updates:
            yield *changes_of(each), each


def _changes(derivation: Derivation, failure: Failure) -> list[Change]:
    changes: list[Change] = []
    for entry, formula in derivation.updates:
        before = entry._replace(version=entry.version - 1)
        formula = _from(before, formula, derivation)
        if before.version or before not in failure.zeros:  # a 0 leaves no trace in a formula
            formula -= Formula.of(before)
        reads, plain = formula.symbols(), formula.renamed(lambda symbol: symbol.original)
        last = changes[-1] if changes else None
        if last and last.entry == entry.original and not last.rewards and before not in reads:
            changes.pop()  # it was scaled by 1 − α in one statement, and added to in the next
            reads, plain = reads | last.reads, plain + last.formula
        changes.append(Change(entry.original, reads, plain, plain.at(failure.point), entry.version))
    return changes


def _from(before: Symbol, formula: Formula, derivation: Derivation) -> Formula:
    """After a step size of 1 an entry equals a reward, and the recording names it as that."""
    match list(dict(derivation.updates).get(before, Formula()).terms):
        case [(product, 1.0)] if same := sole_symbol(product):
            return formula.renamed(lambda each: before if each == same else each)
    return formula


def value_after(change: Change, derivation: Derivation, failure: Failure) -> float:
    point = dict(failure.point)
    for entry, formula in derivation.updates:
        point[entry] = formula.at(point)
    return point[change.entry._replace(version=change.version)]


def of_entry(changes: list[Change], entry: Symbol) -> list[Change]:
    return [each for each in changes if each.entry == entry]


def is_close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-11, abs_tol=1e-12)


def twin_of(change: Change, others: list[Change]) -> Change | None:
    same = [each for each in of_entry(others, change.entry) if is_close(each.size, change.size)]
    return same[0] if same else None


def visits_to(entry: Symbol, failure: Failure) -> list[int]:
    names = failure.names()
    if not names.by_state:  # a bandit's arms
        return [step for step, arm in enumerate(failure.reply.actions) if (arm,) == entry.place]
    if not has_states(entry.name):  # every step changes a vector of weights
        return list(range(len(names.states) - 1))
    return [
        step
        for step, state in enumerate(names.states[:-1])
        if state == entry.place[0] and (not entry.place[1:] or names.taken(entry, step))
    ]
