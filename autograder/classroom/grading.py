"""Takes each submission to its result: from an earlier run, or else from a worker."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from autograder.classroom.jobs import Job, Outcome, fault, outcome
from autograder.classroom.memory import Memory
from autograder.classroom.pool import Pool
from autograder.course.edition import hash_files
from autograder.intake.downloads import Entry
from autograder.intake.files import Unreadable
from autograder.report.standing import Outline, Student

QUEUED_PER_WORKER = 3  # enough to keep it busy, and few enough that memory stays flat


class Grading:
    def __init__(self, outline: Outline, fingerprint: str, memory: Memory, pool: Pool) -> None:
        self.sent = 0  # submissions that had no stored result
        self._outline, self._fingerprint = outline, fingerprint
        self._memory, self._pool = memory, pool
        self._running: dict[Future[Outcome], tuple[Entry, list[Student], str]] = {}

    def outcomes(
        self, work: list[tuple[Entry, list[Student]]]
    ) -> Iterator[tuple[list[Student], Outcome]]:
        """In the order in which they finish."""
        for entry, students in work:
            files = _read(entry)
            digest = hash_files(files) if isinstance(files, dict) else ascii(files)
            inputs = f"{self._fingerprint} {digest}"
            if stored := self._memory.result(entry.student, inputs):
                yield students, outcome(self._outline, students, stored)
                continue
            future = self._pool.submit(Job(self._outline, self._fingerprint, students, files))
            self._running[future] = entry, students, inputs
            self.sent += 1
            yield from self._collect(until=QUEUED_PER_WORKER * self._pool.size)
        yield from self._collect(until=0)

    def _collect(self, until: int) -> Iterator[tuple[list[Student], Outcome]]:
        while len(self._running) > until:
            for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                entry, students, inputs = self._running.pop(future)
                try:
                    done = future.result()
                except self._pool.deaths:
                    why = "Every worker that took this submission died. Memory may be short."
                    done = outcome(self._outline, students, fault(self._outline, why))
                if not done.result.fault:  # a fault is tried again by the next run
                    self._memory.store(entry.student, inputs, done.result)
                yield students, done


def _read(entry: Entry) -> dict[str, bytes] | str:
    try:
        return entry.files()
    except Unreadable as why:
        return str(why)
