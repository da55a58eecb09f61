"""Tells a student about one failure."""

import contextlib
from collections.abc import Sequence

from rlcheck.calls import Runner
from rlcheck.errors import Stopped
from rlcheck.judging.diagnosis import Answer
from rlcheck.judging.display import indent, show_arguments, wrap
from rlcheck.manifest import KnownMistake


def explain_smallest(failures: Sequence[tuple[str, Answer]], runner: Runner) -> str:
    """Show one of the wrong answers, each of which comes with its test's title."""
    title, (check, reply, _) = min(failures, key=lambda failure: _size(failure[1]))
    heading = f"{title}: {check.case.title}" if check.case.title else f"{title}:"
    # These calls only improve the message, so a failure among them must not cost marks.
    with contextlib.suppress(Stopped):
        prefixes = check.prefixes()
        replies = runner.run([prefix.call for prefix in prefixes]) if prefixes else []
        for steps, (prefix, early) in enumerate(zip(prefixes, replies, strict=True), start=1):
            if not prefix.accepts(early):
                heading += f" it first goes wrong at step {steps}, so the case is cut off there."
                check, reply = prefix, early
                break
    parts = [wrap(heading), show_arguments(check.call), check.explain(reply)]
    if reply.printed:
        parts.append(f"Your code printed:\n{indent(reply.printed.rstrip(), 4)}")
    return "\n\n".join(part.rstrip() for part in parts if part)


def _size(answer: Answer) -> int:
    return 0 if answer.check.case.title else len(answer.check.call.packed)


def name_mistake(mistake: KnownMistake) -> str:
    return f"{wrap(f'Your numbers match a solution that {mistake.does}.')}\n{wrap(mistake.hint)}"
