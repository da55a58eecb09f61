"""Updates whose formulas are right, but whose order or moment of reading the table is not."""

from collections.abc import Iterator

from rlcheck.diagnosis.algebra import Symbol
from rlcheck.diagnosis.changes import Change, of_entry, twin_of
from rlcheck.diagnosis.evidence import Failure, Finding
from rlcheck.diagnosis.formulas import legend, setting
from rlcheck.diagnosis.notation import counted, listed

TIMING = frozenset(["timing"])
AT_THE_START = "as it was at the start of the episode"
CONVENTION = "Some texts do it your way, but this exercise does not."


def wrong_order(right: list[Change], made: list[Change], failure: Failure) -> Iterator[Finding]:
    """Only where it matters: the model's own order may be any."""
    order, expected = [each.step for each in made], [each.step for each in right]
    if sorted(order) != expected or order != expected[::-1] or len(set(order)) < 2:
        return
    if any(each.version for change in right + made for each in change.reads):
        text = (
            f"it makes them for steps {listed(order)}. They should follow the order of the steps, "
            f"which matters when a state is visited twice. {CONVENTION}"
        )
        headline = "Yours makes its updates from the last step back to the first."
        yield Finding(headline, setting(failure, text), failure, topics=TIMING)


def wrong_reads(right: list[Change], made: list[Change], failure: Failure) -> Iterator[Finding]:
    frozen = [not any(s.version for each in side for s in each.reads) for side in (right, made)]
    once = len(made) < len(right) and all(len(of_entry(made, c.entry)) == 1 for c in made)
    headline = text = ""
    for old in right:
        new = twin_of(old, made)
        for symbol in sorted(old.reads - new.reads) if new and not text else ():
            used = max(each for each in new.reads if each.original == symbol.original)  # type: ignore[union-attr]
            names = failure.names(old.step)
            headline = "Yours reads a value from before an update that should already count."
            if used.version > symbol.version:
                headline = "Yours reads a value from after an update that should not count yet."
            text = setting(
                failure,
                f"the update of {old.name} for step {old.step} has the right formula, but should "
                f"read {names.symbol(symbol)} {_when(symbol)}. Yours reads it {_when(used)}. "
                + legend(names, old.formula),
            )
    if frozen == [True, False]:
        headline = f"Yours reads the table as it then stands, not {AT_THE_START}."
        text += f" {CONVENTION}"
    elif frozen == [False, True] and once:
        headline = f"Yours reads the table {AT_THE_START}, and adds all its changes at the end."
        text = f"Each step should change the table that the next one reads. {CONVENTION}"
    if headline:
        yield Finding(headline, text, failure, topics=TIMING)


def _when(symbol: Symbol) -> str:
    return f"after {counted(symbol.version, 'update')} of it" if symbol.version else AT_THE_START
