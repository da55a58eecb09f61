"""Finds that a function gives different results for the same case."""

from collections.abc import Iterator

from rlcheck.diagnosis.evidence import Evidence, Finding
from rlcheck.judging.compare import first_difference

MOST_REPEATED = 3


def keeps_something(evidence: Evidence) -> Iterator[Finding]:
    """This must make the first calls of a diagnosis, while the grader's process is still new."""
    failures = [e for e in evidence.failures if not e.reply.stopped]
    earlier = [(each.check, each.reply) for each in failures[:MOST_REPEATED]]
    # Where the program cannot be loaded anew, the very first call is the one that had no past.
    earlier += [each[:2] for each in evidence.answers[:1] if failures and each.right]
    for (check, before), (_, now, _) in zip(
        earlier, evidence.answer([c for c, _ in earlier]), strict=False
    ):
        if now.stopped:
            continue
        if (
            bool(before.error) != bool(now.error)
            or first_difference(before.value, now.value) is not None
        ):
            if any("own generator" in each.oddities for each in evidence.read):
                return  # random draws differ too, and another module says what they replace
            failure = next((each for each in failures if each.check is check), failures[0])
            detail = (
                "The same case gave different results on two calls. Look for a global variable, a "
                "default argument or an attribute that a call changes. The case below may pass "
                "when it is run first, so run it twice."
            )
            yield Finding(
                "Yours keeps something from one call to the next.",
                detail,
                failure,
                needs_a_past=True,
            )
            return
