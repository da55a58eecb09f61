"""Finds the first of a learner's updates that is wrong, missing or one too many."""

from collections.abc import Iterator

from rlcheck.diagnosis.algebra import Formula, Symbol
from rlcheck.diagnosis.changes import Change, changes_of, is_close, of_entry, twin_of, visits_to
from rlcheck.diagnosis.evidence import Failure, Finding
from rlcheck.diagnosis.formulas import finding, greedy_actions, legend, setting
from rlcheck.diagnosis.inputs import path_of
from rlcheck.diagnosis.notation import listed
from rlcheck.diagnosis.side_by_side import contrast
from rlcheck.diagnosis.timing import wrong_order, wrong_reads

REVISIT = " With a new state for each visit, yours gets this episode right."
WHICH_STEPS = frozenset(["which steps are updated"])


def wrong_updates(failure: Failure) -> Iterator[Finding]:
    if not failure.has_formulas or not failure.model.updates or path_of(failure.arguments) is None:
        return
    right, made = changes_of(failure)
    entries = dict.fromkeys(each.entry for each in right + made)
    wrong = [each for each in entries if not is_close(_total(right, each), _total(made, each))]
    if out_of_order := [*wrong_order(right, made, failure)]:
        yield from out_of_order
    elif not wrong:
        yield from wrong_reads(right, made, failure)
    missing, extra = _unmatched(right, made, wrong), _unmatched(made, right, wrong)
    pairs = [
        (old, new) for old in missing for new in of_entry(extra, old.entry) if old.step == new.step
    ]
    if not pairs and not greedy_actions(failure.names()):  # there, a step may have no update
        pairs = [(old, new) for old in missing for new in of_entry(extra, old.entry)[:1]]
    skipped = [each for each in missing if not of_entry(extra, each.entry)]
    added = [each for each in extra if not of_entry(missing, each.entry)]
    misplaced = [(old, new) for old in skipped for new in added if old.rewards & new.rewards]
    if added and not misplaced:  # each update may have gone to the next one's entry
        misplaced = [(old, new) for old in missing[:1] for new in extra if _is_moved(old, new)]
    if misplaced:
        yield _misplaced(*misplaced[0], failure)
        return
    if skipped:
        yield _skipped(skipped, right, made, failure)
    if added:
        yield _added(added[0], right, failure)
    for old, new in pairs[:3]:
        yield from _different(old, new, right, made, failure)


def _is_moved(old: Change, new: Change) -> bool:
    moved = old.formula.renamed(lambda each: new.entry if each == old.entry else each)
    return old.entry != new.entry and new.formula in (old.formula, moved)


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
    if alone and at_the_ends and not failure.zeros_on_the_way:
        text = (
            f"{old.name} is visited at {_steps(visits)}. It should learn from all that follows "
            f"step {old.step}, but in yours the rewards start with that of step {new.step}."
        )
        headline = "Yours learns from the last visit, not the first."
        yield Finding(headline, setting(failure, text), failure, topics=WHICH_STEPS)
        return
    expected, yours, subject = old.formula, new.formula, f"the update for step {old.step}"
    sides = of_entry(right, old.entry), of_entry(made, old.entry)
    if len(sides[0]) != len(sides[1]) or (alone and visits[1:] and old.is_summed):
        # Updates that are added up at the end can only be compared as a whole.
        if not any(each.version for side in sides for change in side for each in change.reads):
            expected, yours = (sum((each.formula for each in side), Formula()) for side in sides)
            subject = "the whole episode"
        elif old.is_summed or new.is_summed:
            return
    if found := contrast(expected, yours, names, failure.point, old.entry):
        verb = f"moves {old.name} towards" if found.towards else f"changes {old.name} by"
        where = setting(failure, f"{subject} {verb}:")
        note = legend(names, expected, yours) + REVISIT * failure.needs_a_revisit
        yield finding(found, where, failure, names, note)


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


def _skipped(
    skipped: list[Change], right: list[Change], made: list[Change], failure: Failure
) -> Finding:
    steps = sorted({each.step for each in skipped})
    states = failure.names().states
    revisited = all(of_entry(made, each.entry) for each in skipped)
    if not made:
        what = "returns the table with no update made"
    elif any(each.step in steps for each in right if each not in skipped):
        what = "leaves some entries out of a step's update"
    elif revisited and all(each.step > visits_to(each.entry, failure)[0] for each in skipped):
        what = "skips the update at a revisit"
    elif revisited and all(each.step < visits_to(each.entry, failure)[-1] for each in skipped):
        what = "keeps only the update for the last visit"
    elif failure.needs_a_revisit and all(states[step] in states[:step] for step in steps):
        what = "skips an update if the state has been visited before, even with another action"
    elif steps == list(range(steps[0], len(states) - 1)):
        what = "skips the updates at the end of the episode"
    elif steps == list(range(steps[-1] + 1)):
        what = "skips the updates at the start of the episode"
    else:
        what = "skips some updates"
    named = listed(f"{each.name} for step {each.step}" for each in skipped)
    greedy = greedy_actions(failure.names(steps[0]))
    text = setting(failure, f"it does not update {named}. {greedy}")
    return Finding(f"Yours {what}.", text, failure, vagueness=not made, topics=WHICH_STEPS)


def _added(new: Change, right: list[Change], failure: Failure) -> Finding:
    visits = visits_to(new.entry, failure)
    steps = [each.step for each in of_entry(right, new.entry)]
    greedy = greedy_actions(failure.names(new.step))
    if visits and greedy and new.step not in steps:
        what = "makes an update whose ratio should be 0"
        text = f"it changes {new.name} for step {new.step}, and should not. {greedy}"
    elif not visits:
        what = "updates an entry that should not change"
        text = f"it changes {_indexed(new.name, new.entry)}. No step starts from there."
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
