"""Finds the first of a learner's updates that is wrong, missing or one too many."""

from collections import Counter
from collections.abc import Iterator

from rlcheck.diagnosis.algebra import Formula, Symbol
from rlcheck.diagnosis.changes import (
    Change,
    changes_of,
    in_every_case,
    is_close,
    of_entry,
    twin_of,
    value_after,
    visits_to,
)
from rlcheck.diagnosis.evidence import Failure, Finding
from rlcheck.diagnosis.formulas import finding, greedy_actions, legend, setting
from rlcheck.diagnosis.inputs import path_of
from rlcheck.diagnosis.notation import listed
from rlcheck.diagnosis.side_by_side import contrast
from rlcheck.diagnosis.skipping import way_of_skipping
from rlcheck.diagnosis.timing import wrong_order, wrong_reads

REVISIT = " With a new state for each visit, yours gets this episode right."
ONLY_ACTION_0 = " In the updates that were compared, it lacks a value only when the action is 0."
WHICH_STEPS = frozenset(["which steps are updated"])


def wrong_updates(failure: Failure) -> Iterator[Finding]:
    if not failure.has_formulas or not failure.model.updates or path_of(failure.arguments) is None:
        return
    right, made = changes_of(failure)
    wrong = _wrong_entries(right, made)
    if out_of_order := [*wrong_order(right, made, failure)]:
        yield from out_of_order
    elif not wrong:
        yield from wrong_reads(right, made, failure)
    missing, extra = _unmatched(right, made, wrong), _unmatched(made, right, wrong)
    pairs = _pairs(missing, extra, right, made, failure)
    if moved := [(a, b) for a in missing for b in extra if _is_misplaced(a, b, right, made)]:
        yield _misplaced(*moved[0], failure)
        # What comes later may only follow from that.
        earlier = made[: min(made.index(new) for _, new in moved)]
        pairs = [(old, new) for old, new in pairs if new in earlier]
    else:
        if skipped := _left_out(right, made):
            yield _skipped(skipped, failure)
        if added := _left_out(made, right):
            yield _added(added[0], right, failure)
    for old, new in pairs[:3]:
        yield from _different(old, new, right, made, failure)


def _wrong_entries(right: list[Change], made: list[Change]) -> list[Symbol]:
    entries = dict.fromkeys(each.entry for each in right + made)
    return [each for each in entries if not is_close(_total(right, each), _total(made, each))]


def _left_out(changes: list[Change], others: list[Change]) -> list[Change]:
    """Those for which the other side has no update, not even a wrong one."""
    wrong = _wrong_entries(changes, others)
    spare = _unmatched(others, changes, wrong)
    return [each for each in _unmatched(changes, others, wrong) if not of_entry(spare, each.entry)]


def _pairs(
    missing: list[Change],
    extra: list[Change],
    right: list[Change],
    made: list[Change],
    failure: Failure,
) -> list[tuple[Change, Change]]:
    """Each wrong update, with the right one for the same step and entry."""
    pairs = []
    for old in missing:
        own = of_entry(extra, old.entry)
        same = [new for new in own if new.step == old.step]
        same = [new for new in same if new.rewards == old.rewards] or same
        in_turn = len(of_entry(right, old.entry)) == len(of_entry(made, old.entry))
        # With a greedy target policy, a step may have no update.
        if not same and in_turn and not greedy_actions(failure.names()):
            same = [of_entry(made, old.entry)[of_entry(right, old.entry).index(old)]]
        for new in same[:1]:
            after = (
                value_after(old, failure.model, failure),
                value_after(new, failure.yours, failure),
            )
            if not is_close(*after):  # a mean can be kept in several ways
                pairs.append((old, new))
    return pairs


def _is_misplaced(old: Change, new: Change, right: list[Change], made: list[Change]) -> bool:
    """Whether `new` is the update for the step of `old`, made to another entry."""
    if old.entry == new.entry or old.rewards != new.rewards or not old.rewards:
        return False
    others = of_entry(made, old.entry) + of_entry(right, new.entry)
    if any(each.rewards == old.rewards for each in others):
        return False
    counts = [Counter(each.entry for each in side) for side in (right, made)]
    if counts[0] == counts[1]:  # the right entries, with each other's rewards
        return False
    moved = old.formula.renamed(lambda each: new.entry if each == old.entry else each)
    # Rewards that are read a step late also look like another step's, but come out of turn.
    return (
        right.index(old) == made.index(new)
        or new.formula in (old.formula, moved)
        or counts[1][new.entry] > counts[0][new.entry]
    )


def _total(changes: list[Change], entry: Symbol) -> float:
    return sum(each.size for each in of_entry(changes, entry))


def _unmatched(changes: list[Change], others: list[Change], entries: list[Symbol]) -> list[Change]:
    left, found = list(others), []
    for change in changes:
        if twin := twin_of(change, left):
            left.remove(twin)
        elif change.entry in entries:
            found.append(change)
    return found


def _different(
    old: Change, new: Change, right: list[Change], made: list[Change], failure: Failure
) -> Iterator[Finding]:
    names, visits = failure.names(old.step), visits_to(old.entry, failure)
    alone = len(of_entry(right, old.entry)) == len(of_entry(made, old.entry)) == 1
    at_the_ends = bool(visits[1:]) and (old.step, new.step) == (visits[0], visits[-1])
    if alone and at_the_ends and not failure.zeros_on_the_way and _starts_at_last_visits(failure):
        text = (
            f"{old.name} is visited at {_steps(visits)}. It should learn from all that follows "
            f"step {old.step}, but in yours the rewards start with that of step {new.step}."
        )
        which = "every visit" if old.is_summed else "the first"
        headline = f"Yours learns from the last visit, not {which}."
        yield Finding(headline, setting(failure, text), failure, topics=WHICH_STEPS)
        return
    expected, yours, subject = old.formula, new.formula, f"the update for step {old.step}"
    sides = of_entry(right, old.entry), of_entry(made, old.entry)
    if old.step != new.step:
        turn = f"update number {sides[0].index(old) + 1} of {old.name}"
        subject = "the whole episode" if alone else turn
    elif len(sides[0]) != len(sides[1]) or (alone and visits[1:] and old.is_summed):
        # Updates that are added up at the end can only be compared as a whole.
        if not any(each.version for side in sides for change in side for each in change.reads):
            expected, yours = (sum((each.formula for each in side), Formula()) for side in sides)
            subject = "the whole episode"
        elif old.is_summed or new.is_summed:
            return
        elif len(sides[1]) == 1:  # it may stand for any of the steps, or for all
            steps = _steps([each.step for each in sides[0]])
            text = setting(failure, f"{old.name} should change for {steps}. Yours changes it once.")
            headline = "Yours updates an entry less often than it should."
            yield Finding(headline, text, failure, topics=WHICH_STEPS)
            return
    if found := contrast(expected, yours, names, failure.point, old.entry):
        verb = f"moves {old.name} towards" if found.towards else f"changes {old.name} by"
        where = setting(failure, f"{subject} {verb}:")
        note = legend(names, expected, yours) + REVISIT * failure.needs_a_revisit
        if _lacks_only_action_0(failure) and _next_values(old) - new.formula.symbols():
            note += ONLY_ACTION_0
        yield finding(found, where, failure, names, note)


def _next_values(change: Change) -> set[Symbol]:
    """The action values that it reads, besides the one that it changes."""
    values = {each for each in change.formula.symbols() if each.name == change.entry.name}
    return {each for each in values if each.place[1:]} - {change.entry}


def _lacks_only_action_0(failure: Failure) -> bool:
    """As when an action is tested for truth."""
    lacking, present = list[int](), list[int]()
    for right, made, _ in in_every_case(failure):
        for old in right:
            same = [new for new in of_entry(made, old.entry) if new.step == old.step]
            for value in _next_values(old):
                is_read = any(value in new.formula.symbols() for new in same)
                (present if is_read else lacking).append(value.place[1])
    return len(lacking) > 1 and not any(lacking) and bool(present) and all(present)


def _starts_at_last_visits(failure: Failure) -> bool:
    return all(
        [min(change.rewards, default=None)] == visits_to(change.entry, each)[-1:]
        for _, made, each in in_every_case(failure)
        if not each.zeros_on_the_way
        for change in made
    )


def _misplaced(old: Change, new: Change, failure: Failure) -> Finding:
    other = failure.names(old.step).symbol(new.entry)
    text = (
        f"the update for step {old.step} should change {_indexed(old.name, old.entry)}. "
        f"Yours changes {_indexed(other, new.entry)}."
    )
    what = "entry" if old.entry.name == new.entry.name else "table"
    return Finding(
        f"Yours updates the wrong {what}.", setting(failure, text), failure, topics=WHICH_STEPS
    )


def _indexed(name: str, entry: Symbol) -> str:
    index = f"{entry.name}[{', '.join(map(str, entry.place))}]"
    return name if name == index else f"{name}, which is {index}"


def _steps(steps: list[int]) -> str:
    return f"step{'s' * (len(steps) > 1)} {listed(steps)}"


def _skipped(skipped: list[Change], failure: Failure) -> Finding:
    what = way_of_skipping(
        (gone, made, each)
        for right, made, each in in_every_case(failure)
        if (gone := _left_out(right, made)) and (each is failure or not each.zeros_on_the_way)
    )
    names = failure.names(min(each.step for each in skipped))
    named = listed(f"{each.name} for step {each.step}" for each in skipped)
    same = legend(names, *(Formula.of(each.entry) for each in skipped))
    text = " ".join(filter(None, [f"it does not update {named}.", same, greedy_actions(names)]))
    return Finding(
        f"Yours {what}.",
        setting(failure, text),
        failure,
        vagueness=not failure.yours.updates,
        topics=WHICH_STEPS,
    )


def _added(new: Change, right: list[Change], failure: Failure) -> Finding:
    visits = visits_to(new.entry, failure)
    steps = [each.step for each in of_entry(right, new.entry)]
    greedy = greedy_actions(failure.names(new.step))
    if visits and greedy and new.step not in steps:
        what = "makes an update where there should be none"
        text = f"it changes {new.name} for step {new.step}, and should not. {greedy}"
    elif not visits:
        what = "updates an entry that should not change"
        text = f"it changes {_indexed(new.name, new.entry)}. That entry belongs to no step."
    elif new.step in visits and steps and new.step not in steps:
        what = "also updates at visits that should not count"
        text = (
            f"it updates {new.name} for step {new.step}. That entry is visited at "
            f"{_steps(visits)}, and should be updated only for {_steps(steps)}."
        )
    else:
        what = "updates an entry more often than it should"
        formula = failure.names(new.step).formula(new.formula)
        text = f"besides the right update it changes {new.name} by {formula}."
        text = text if steps else f"it changes {new.name} by {formula}, and should not change it."
    return Finding(f"Yours {what}.", setting(failure, text), failure, topics=WHICH_STEPS)
