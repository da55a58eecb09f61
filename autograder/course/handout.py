"""The structure of a handout, which is otherwise free Markdown."""

import re
from dataclasses import dataclass

# ### `n_step_td`: One episode of n-step TD (6 points)
EXERCISE_HEADING = re.compile(r"###\s+`(\w+)`")
HEADING = re.compile(r"#{1,3}\s")
FENCE = re.compile(r"\s*(```|~~~)")


@dataclass(frozen=True)
class Section:
    text: str  # from a heading up to the next
    exercise: str | None


def sections(handout: str) -> list[Section]:
    texts, fenced = [""], False
    for line in handout.splitlines(keepends=True):
        fenced ^= bool(FENCE.match(line))
        if HEADING.match(line) and not fenced:
            texts.append("")
        texts[-1] += line
    headings = ((text, EXERCISE_HEADING.match(text)) for text in texts if text)
    return [Section(text, found[1] if found else None) for text, found in headings]
