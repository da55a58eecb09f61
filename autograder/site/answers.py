"""The answers to one written question, and which marker has each."""

import time
import zlib
from dataclasses import dataclass

from autograder.classroom.folder import ClassFolder
from autograder.classroom.store import Store
from autograder.report.concerns import Kind
from autograder.report.standing import Standing

CLAIM_SECONDS = 180  # an open page renews its claim well before then


@dataclass(slots=True)
class WrittenAnswer:
    question: str
    attempt: int
    authors: list[Standing]  # a group's answer is marked once, for them all

    @property
    def has_changed(self) -> bool:
        """Since it was marked."""
        concerns = (concern for each in self.authors for concern in each.concerns)
        return any(
            each.kind is Kind.CHANGED_ANSWER and self.question in each.detail.split()
            for each in concerns
        )

    @property
    def is_marked(self) -> bool:
        return all(self.question in each.by_hand for each in self.authors) and not self.has_changed


def answers_to(folder: ClassFolder, question: str) -> list[WrittenAnswer]:
    """In a fixed order that says nothing of who wrote them."""
    authors: dict[int, list[Standing]] = {}
    with folder.ledger() as ledger:
        for each in ledger.standings():
            summary = ledger.facts.summaries.get(each.attempt or 0)
            if (
                each.attempt
                and summary
                and question in summary.answers
                and each.status != "excused"
            ):
                authors.setdefault(each.attempt, []).append(each)
    order = sorted(authors, key=lambda attempt: zlib.crc32(b"%d" % attempt))
    return [WrittenAnswer(question, attempt, authors[attempt]) for attempt in order]


class Claims:
    """Each browser holds one answer at a time. They are stored, so they outlast a restart."""

    def __init__(self, store: Store, question: str, browser: str) -> None:
        self._store, self._question, self._browser = store, question, browser
        store.rows(
            "CREATE TABLE IF NOT EXISTS claims "
            "(browser TEXT PRIMARY KEY, marker TEXT, question TEXT, attempt INTEGER, until REAL)"
        )

    def of_others(self) -> dict[int, str]:
        """Attempt -> the name of whoever has it."""
        query = (
            "SELECT attempt, marker FROM claims WHERE question = ? AND browser != ? AND until > ?"
        )
        return dict(self._store.rows(query, self._question, self._browser, time.time()))

    def take_first(self, attempts: list[int], marker: str) -> int | None:
        """Lets go of the last one, even if none of these is free."""
        with self._store.transaction():
            taken = self.of_others()
            free = next((each for each in attempts if each not in taken), None)
            row = self._browser, marker, self._question, free, time.time() + CLAIM_SECONDS
            self._store.rows("REPLACE INTO claims VALUES (?, ?, ?, ?, ?)", *row)
        return free
