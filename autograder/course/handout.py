"""The structure of a handout, which is otherwise free Markdown."""

import re
from dataclasses import dataclass

# ### `n_step_td`: One episode of n-step TD (6 points)
EXERCISE_HEADING = re.compile(r"###\s+`([\w.]+)`")
HEADING = re.compile(r"#{1,3}\s")
EXPERIMENT = re.compile(r"^<!-- experiment: *(\S+) *-->[ \t]*$", re.MULTILINE)
FENCE = re.compile(r"\s*(```|~~~)")
START = "<!-- From here on, rlcourse sync writes this file."  # then a checksum, and -->
POINTS = re.compile(r"([^\S\n]*\(([\d.]+|no)\spoints?\))?[^\S\n]*$", re.MULTILINE)


@dataclass(frozen=True)
class Section:
    text: str  # from a heading up to the next
    exercise: str | None


def as_written(handout: str) -> str:
    """Without what `rlcourse sync` adds, so that syncing makes no new release."""
    parts = sections(handout.partition(START)[0].rstrip())
    return "".join(POINTS.sub("", p.text, count=1) if p.exercise else p.text for p in parts)


def sections(handout: str) -> list[Section]:
    texts, fenced = [""], False
    for line in handout.splitlines(keepends=True):
        fenced ^= bool(FENCE.match(line))
        if HEADING.match(line) and not fenced:
            texts.append("")
        texts[-1] += line
    headings = ((text, EXERCISE_HEADING.match(text)) for text in texts if text)
    return [Section(text, found[1] if found else None) for text, found in headings]
