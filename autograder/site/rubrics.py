"""A written question's rubric. A mark names its items, so changing one changes all who have it."""

import re
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from markdown_it import MarkdownIt

from autograder.classroom.store import Store
from autograder.report.standing import RubricItem

MOST_ITEMS = 30
_STATED_POINTS = re.compile(r"\s*[(\[]([-+]?\d+(?:\.\d+)?) (?:points?|marks?)[)\]][.:]?")
Rubric = tuple[RubricItem, ...]


class Edit(NamedTuple):
    before: Rubric
    after: Rubric
    by: str
    at: datetime


def suggested(markdown: str, worth: float) -> Rubric:
    """An item for each bullet. Those that state no points share what the others leave."""
    tokens = MarkdownIt().parse(markdown)
    starts = (at for at, t in enumerate(tokens) if t.type == "list_item_open" and t.level == 1)
    texts = [" ".join(tokens[at + 2].content.split()) for at in starts][:MOST_ITEMS]
    texts = [text for text in texts if text] or ["A full answer"]
    stated = [Decimal(found[1]) if (found := _STATED_POINTS.search(t)) else None for t in texts]
    left = max(Decimal(0), Decimal(str(worth)) - sum(each for each in stated if each and each > 0))
    items, sharing = [], stated.count(None)
    for number, (text, points) in enumerate(zip(texts, stated, strict=True), 1):
        if points is None:
            points = left if sharing == 1 else round(left / sharing, 2)
            left, sharing = left - points, sharing - 1
        items.append(RubricItem(number, _STATED_POINTS.sub("", text).strip(), float(points)))
    return tuple(items)


def edits(store: Store, question: str) -> list[Edit]:
    """The oldest first."""
    return store.fact(f"edits of rubric {question}", list[Edit], [])


def unused_id(store: Store, question: str, current: Rubric) -> int:
    earlier = (item for edit in edits(store, question) for item in edit.before)
    return 1 + max((item.id for item in (*current, *earlier)), default=0)


def save(store: Store, question: str, edit: Edit) -> None:
    with store.transaction():
        store.put_rubric(question, edit.after)
        store.note(f"edits of rubric {question}", [*edits(store, question), edit])
