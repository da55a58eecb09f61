"""Feedback is laid out for a terminal. On a page, its sentences must fit any width."""

import re
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from rlcheck.judging.display import PASTE, WIDTH

_COLUMNS = re.compile(r"\S  +\S|^\s*[\^~]+\s*$")
_BROKEN_LINE = re.compile(r"^(.{55,})\n(?!\s|[*•-] |\d+[.)] |$)", re.MULTILINE)


class Passage(NamedTuple):
    kind: Literal["prose", "snippet", "columns"]  # only columns cannot be wrapped
    text: str


def passages(feedback: str) -> list[Passage]:
    found = []
    for block in re.split(r"\n\s*\n", feedback.strip("\n")):
        if block.startswith(PASTE):
            found.append(Passage("snippet", block))
            continue
        for is_prose, group in groupby(block.split("\n"), _is_prose):
            lines = list(group)
            if is_prose:
                found.append(Passage("prose", _unwrapped(lines)))
            elif any(_COLUMNS.search(line) and "#" not in line for line in lines):
                found.append(Passage("columns", "\n".join(lines)))
            else:
                margin = min(len(line) - len(line.lstrip()) for line in lines)
                found.append(Passage("snippet", "\n".join(line[margin:] for line in lines)))
    return [each for each in found if each.text.strip()]


def flowing(answer: str) -> str:
    """A written answer without the line breaks that only kept it within an editor's window."""
    return _BROKEN_LINE.sub(r"\1 ", answer)


def _is_prose(line: str) -> bool:
    return not line[:1].isspace() and not _COLUMNS.search(line)


def _unwrapped(lines: list[str]) -> str:
    """A line was broken by wrapping if the next word would not have fitted on it."""
    parts = lines[:1]
    for before, line in pairwise(lines):
        was_wrapped = len(before) + 1 + len(line.partition(" ")[0]) > WIDTH
        parts += [" " if was_wrapped else "\n", line]
    return "".join(parts)
