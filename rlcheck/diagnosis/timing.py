"""Updates whose formulas are right, but whose order or moment of reading the table is not."""

from collections.abc import Iterator

from rlcheck.diagnosis.algebra import Symbol
from rlcheck.diagnosis.changes import Change, in_every_case, of_entry, twin_of
from rlcheck.diagnosis.evidence import Failure, Finding
from rlcheck.diagnosis.formulas import legend, setting
from rlcheck.diagnosis.notation import counted, listed

TIMING = frozenset(["timing"])
AT_THE_START = "as it was at the start of the episode"
CONVENTION = "Some texts do it your way, but this exercise does not."


def wrong_order(right: list[Change], made: list[Change], failure: Failure) -> Iterator[Finding]:
    """Only where it matters: the model's own order may be any."""
    order = [each.step for each in made]
    if len(set(order)) < 2 or not _is_backwards(right, made) or _is_frozen(right + made):
        return
    all_right = all(twin_of(each, right) for each in made)
    if not all_right and [each.entry for each in made] == [each.entry for each in right]:
        return  # it may as well be the rewards that are in another order
    cases = [(old, new) for old, new, _ in in_every_case(failure) if len(old) == len(new)]
    text = f"it makes them for steps {listed(order)}. They should follow the order of the steps."
    headline = "Yours makes its updates in another order."
    if all(_is_backwards(*each) for each in cases):
        headline = "Yours makes its updates from the last step back to the first."
        # Texts differ on the order only where no update reads another entry.
        if all_right and not any(map(_bootstraps, right)):
            text += f" That matters when a state is visited twice. {CONVENTION}"
    yield Finding(headline, setting(failure, text), failure, topics=TIMING)


def wrong_reads(right: list[Change], made: list[Change], failure: Failure) -> Iterator[Finding]:
    cases = [(old, new) for old, new, _ in in_every_case(failure)]
    if (
        not _is_frozen(right)
        and len(made) < len(right)
        and all(_is_offline(new) for _, new in cases)
    ):
        headline = f"Yours reads the table {AT_THE_START}, and adds all its changes at the end."
        text = f"Each step should change the table that the next one reads. {CONVENTION}"
        yield Finding(headline, text, failure, topics=TIMING)
        return
    for old, should, used in _misread(right, made):
        names = failure.names(old.step)
        headline = "Yours reads a value from before an update that should already count."
        if used.version > should.version:
            headline = "Yours reads a value from after an update that should not count yet."
        when, note = (_when(should), _when(used)), legend(names, old.formula)
        between = [
            each.step
            for each in of_entry(made, used.original)
            if should.version < each.version <= used.version
        ]
        if between == [old.step]:
            when = "as it was before this step's updates", "after this step has changed it"
        elif all(_is_frozen(model) and _is_current(yours) for model, yours in cases):
            headline = f"Yours reads the table as it then stands, not {AT_THE_START}."
            note = f"{note} {CONVENTION}".strip()
        text = (
            f"the update of {old.name} for step {old.step} has the right formula, but should "
            f"read {names.symbol(should)} {when[0]}. Yours reads it {when[1]}. {note}"
        )
        yield Finding(headline, setting(failure, text.strip()), failure, topics=TIMING)
        return


def _misread(right: list[Change], made: list[Change]) -> Iterator[tuple[Change, Symbol, Symbol]]:
    """An update with the right formula, a value that it should read, and the one read instead."""
    for old in right:
        if new := twin_of(old, made):
            for should in sorted(old.reads - new.reads):
                if used := [each for each in new.reads if each.original == should.original]:
                    yield old, should, max(used)


def _is_backwards(right: list[Change], made: list[Change]) -> bool:
    expected = [each.step for each in right]
    return expected == sorted(expected) == [each.step for each in reversed(made)]


def _bootstraps(change: Change) -> bool:
    return any(s.name == change.entry.name and s.place != change.entry.place for s in change.reads)


def _is_frozen(changes: list[Change]) -> bool:
    return not any(symbol.version for each in changes for symbol in each.reads)


def _is_offline(changes: list[Change]) -> bool:
    return _is_frozen(changes) and len({each.entry for each in changes}) == len(changes)


def _is_current(changes: list[Change]) -> bool:
    """Whether each reads every entry as it then stands."""
    latest: dict[Symbol, int] = {}
    for change in changes:
        if any(each.version != latest.get(each.original, 0) for each in change.reads):
            return False
        latest[change.entry] = change.version
    return True


def _when(symbol: Symbol) -> str:
    return (
        f"after {counted(symbol.version, 'update')} of it"
        if symbol.version
        else "before any update of it"
    )
