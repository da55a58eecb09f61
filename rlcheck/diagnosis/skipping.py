"""Names the rule by which a learner skips updates, if one rule alone fits every failing case."""

from collections.abc import Iterable

from rlcheck.diagnosis.changes import Change, of_entry, visits_to
from rlcheck.diagnosis.evidence import Failure

NO_UPDATE = "returns the table with no update made"
SOME_ENTRIES = "leaves some entries out of a step's update"
AT_A_REVISIT = "skips the update at a revisit"
BEFORE_THE_LAST = "keeps only the update for the last visit"
BY_STATE = "skips an update if the state has been visited before, even with another action"
AT_THE_END = "skips the updates at the end of the episode"
AT_THE_START = "skips the updates at the start of the episode"
NO_RULE = "skips some updates"


def way_of_skipping(cases: Iterable[tuple[list[Change], list[Change], Failure]]) -> str:
    """Each case comes with the updates that were skipped, and those that were made."""
    rules = set.intersection(*(_rules(*each) for each in cases))
    if NO_UPDATE in rules:
        return NO_UPDATE
    return rules.pop() if len(rules) == 1 else NO_RULE


def _rules(skipped: list[Change], made: list[Change], failure: Failure) -> set[str]:
    steps, names = sorted({each.step for each in skipped}), failure.names()
    states, kept = names.states, {each.step for each in made}
    visits = [(each.step, visits_to(each.entry, failure)) for each in skipped]
    updated = all(of_entry(made, each.entry) for each in skipped)
    whole = kept.isdisjoint(steps)  # nothing at all is updated for those steps
    at_a_revisit = whole and updated and all(step in seen[1:] for step, seen in visits)
    seen_before = names.by_state and all(states[step] in states[:step] for step in steps)
    by_place = whole and not failure.needs_a_revisit
    fits = {
        NO_UPDATE: not made,
        SOME_ENTRIES: not whole,
        AT_A_REVISIT: at_a_revisit,
        BEFORE_THE_LAST: whole and updated and all(step in seen[:-1] for step, seen in visits),
        BY_STATE: whole and seen_before and any(step in seen[:1] for step, seen in visits),
        AT_THE_END: by_place and steps == list(range(steps[0], len(states) - 1)),
        AT_THE_START: by_place and steps == list(range(steps[-1] + 1)),
    }
    return {rule for rule, holds in fits.items() if holds}
