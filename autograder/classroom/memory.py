"""What one run leaves for the next: results, scores and choices, in a small database."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from autograder.errors import InputError
from autograder.grade.result import Result
from autograder.report.standing import Concern, Move, Standing

FORMAT = 1
# The exclusive lock keeps a second run out, and the system frees it if this one is killed.
_OPEN = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS results (student TEXT PRIMARY KEY, inputs TEXT, json TEXT);
"""


@contextmanager
def open_database(path: Path) -> Iterator[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            database.executescript(_OPEN)
            yield database
    except sqlite3.DatabaseError as error:
        if "locked" in str(error):
            raise InputError(f"Another run is using {path.parent.parent}. Let it end.") from None
        raise InputError(
            f"Cannot use {path}: {error}. If the disk has room, choose another --out."
        ) from None


class Memory:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def fact(self, name: str) -> str:
        found = self._database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return str(json.loads(found[0])) if found else ""

    def note(self, name: str, value: str) -> None:
        self._database.execute("REPLACE INTO facts VALUES (?, ?)", [name, json.dumps(value)])

    def claim(self, assignment: str, folder: Path) -> None:
        """Refuse a folder that holds other grades."""
        wanted = f"{assignment} (storage format {FORMAT})"
        if (held := self.fact("assignment")) not in ("", wanted):
            raise InputError(f"{folder} holds the grades of {held}. Choose another --out.")
        self.note("assignment", wanted)

    def result(self, student: str, inputs: str) -> Result | None:
        """The stored result, if it came from the same inputs."""
        query = "SELECT json FROM results WHERE student = ? AND inputs = ?"
        found = self._database.execute(query, [student, inputs]).fetchone()
        return msgspec.convert(json.loads(found[0]), Result) if found else None

    def store(self, student: str, inputs: str, result: Result) -> None:
        row = [student, inputs, json.dumps(msgspec.to_builtins(result))]
        self._database.execute("REPLACE INTO results VALUES (?, ?, ?)", row)

    def begin_regrade(self) -> None:
        """Forget every result, unless this resumes a regrade that was cut short."""
        if self.fact("regrade") != "begun":
            self._database.execute("DELETE FROM results")
            self.note("regrade", "begun")

    def moves(self, standings: list[Standing]) -> list[Move]:
        """The scores that differ from those of the last finished run, if there was one."""
        if not self.fact("scores"):
            return []
        before, after = json.loads(self.fact("scores")), _scores(standings)
        pairs = (Move(each, before.get(each), after.get(each)) for each in after | before)
        return [move for move in pairs if move.before != move.after]

    def stale_marks(self, standings: list[Standing]) -> Iterator[Concern]:
        """Written answers that have changed since their marks or comment last did."""
        marked = json.loads(self.fact("marked") or "{}")
        for each in standings:
            name, manual = each.student.id, each.student.manual
            if not manual.points or each.status in ("missing", "staff fault"):
                continue
            marks = repr([manual.points, manual.comment])
            if name not in marked or marked[name][0] != marks:
                marked[name] = marks, each.writing
            elif marked[name][1] != each.writing:
                why = "the old mark stands. Read it, and then change the mark or the comment"
                yield Concern("Answer changed since it was marked", name, why)
        self.note("marked", json.dumps(marked))

    def finish(self, standings: list[Standing]) -> None:
        self.note("scores", json.dumps(_scores(standings)))
        if self.fact("regrade"):
            self.note("regrade", "finished")


def _scores(standings: list[Standing]) -> dict[str, float | None]:
    return {each.student.id: each.score for each in standings}
