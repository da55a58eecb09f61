"""One class's SQLite database. Any number of threads and processes may use it at once."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from autograder.classroom.decisions import Change, Decision, Match, Signature, Withdraw
from autograder.classroom.near_copies import Shape
from autograder.classroom.records import Attempt, DownloadRecord, State, Summary
from autograder.errors import InputError
from autograder.grade.result import Result
from autograder.report.standing import RubricItem
from rlcheck.reading.files import File

T = TypeVar("T")
Default = TypeVar("Default")
FORMAT = 2
STATE_FOLDER = ".rlcourse"
DATABASE = f"{STATE_FOLDER}/class.sqlite"
# Each `json` column holds the record of that name in records.py or decisions.py.
TABLES = """
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS revisions (people INTEGER, results INTEGER, decisions INTEGER);
CREATE TABLE IF NOT EXISTS downloads (id INTEGER PRIMARY KEY, json TEXT);
CREATE TABLE IF NOT EXISTS attempts (id INTEGER PRIMARY KEY, json TEXT);
CREATE TABLE IF NOT EXISTS files (digest TEXT, path TEXT, content BLOB, saved REAL,
    PRIMARY KEY (digest, path));
CREATE TABLE IF NOT EXISTS summaries (attempt INTEGER PRIMARY KEY, revision INTEGER, json TEXT);
CREATE TABLE IF NOT EXISTS attempt_results (attempt INTEGER PRIMARY KEY, written TEXT, json BLOB);
CREATE TABLE IF NOT EXISTS shapes (attempt INTEGER PRIMARY KEY, code TEXT, prose TEXT);
CREATE TABLE IF NOT EXISTS decisions (id INTEGER PRIMARY KEY, revision INTEGER, json TEXT);
CREATE INDEX IF NOT EXISTS decisions_by_revision ON decisions (revision);
INSERT INTO revisions SELECT 0, 0, 0 WHERE NOT EXISTS (SELECT * FROM revisions)
"""


class Revisions(NamedTuple):
    """Each goes up with every write of its kind, so that a reader can tell what to read again."""

    people: int  # who there is, whose each attempt is, and the state
    results: int
    decisions: int


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / DATABASE
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = threading.RLock()
        self.rolled_back = False  # whoever remembers what they read must then forget it
        with self._explained():
            self._database = sqlite3.connect(
                self.path, timeout=30, isolation_level=None, check_same_thread=False
            )
            self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing, and no other writer meanwhile. One inside another is a part of it."""
        with self._lock, self._explained():
            if self._database.in_transaction:
                yield self._database
                return
            self._database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            changes = self._database.total_changes
            try:
                with self._database:
                    yield self._database
            except BaseException:
                self.rolled_back |= self._database.total_changes != changes
                raise

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, self._explained():
            return self._database.execute(query, values).fetchall()

    def format(self) -> int:
        """0 for a new database, and for one of format 1, which did not set this."""
        return int(self.rows("PRAGMA user_version")[0][0])

    def create(self, assignment: str) -> None:
        with self.transaction():
            for statement in TABLES.split(";"):
                self.rows(statement)
            # In these words, release 0.1.0 refuses the folder instead of damaging it.
            self.note("assignment", f"{assignment} (storage format {FORMAT})")
            self.rows(f"PRAGMA user_version = {FORMAT}")

    def assignment(self) -> str | None:
        if not self.rows("SELECT 1 FROM sqlite_master WHERE name = 'facts'"):
            return None
        return self.fact("assignment", str, "").partition(" (")[0] or None

    def fact(self, name: str, kind: type[T], default: Default) -> T | Default:
        found = self.rows("SELECT value FROM facts WHERE name = ?", name)
        return _load(found[0][0], kind) if found else default

    def note(self, name: str, value: object, affects_grades: bool = False) -> None:
        with self.transaction():
            text = _dump(value)
            if self.rows("SELECT value FROM facts WHERE name = ?", name) != [(text,)]:
                self.rows("REPLACE INTO facts VALUES (?, ?)", name, text)
                if affects_grades:
                    self._advance("people")

    def state(self) -> State:
        return self.fact("state", State, State())

    def change_state(self, **fields: Any) -> None:
        with self.transaction():
            self.note("state", replace(self.state(), **fields), affects_grades=True)

    def revisions(self) -> Revisions:
        return Revisions(*self.rows("SELECT * FROM revisions")[0])

    def downloads(self) -> list[DownloadRecord]:
        return self._records(DownloadRecord, "SELECT json FROM downloads ORDER BY id")

    def attempts(self) -> list[Attempt]:
        return self._records(Attempt, "SELECT json FROM attempts ORDER BY id")

    def put(self, record: Attempt | DownloadRecord) -> int:
        """A record whose id is 0 is new. Gives its id."""
        table = "attempts" if isinstance(record, Attempt) else "downloads"
        with self.transaction():
            record = replace(record, id=record.id or self._next_id(table))
            self.rows(f"REPLACE INTO {table} VALUES (?, ?)", record.id, _dump(record))
            self._advance("people")
        return record.id

    def files(self, digest: str) -> dict[str, bytes]:
        found = self.rows("SELECT path, content, saved FROM files WHERE digest = ?", digest)
        return {path: File.of(zlib.decompress(content), saved) for path, content, saved in found}

    def put_files(self, digest: str, files: dict[str, bytes]) -> None:
        rows = [
            (digest, path, zlib.compress(each, 1), getattr(each, "saved", None))
            for path, each in files.items()
        ]
        with self.transaction() as database:
            database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)", rows)

    def summaries(self, since: int = 0) -> dict[int, Summary]:
        found = self.rows("SELECT attempt, json FROM summaries WHERE revision > ?", since)
        return {attempt: _load(text, Summary) for attempt, text in found}

    def result(self, attempt: int) -> Result | None:
        found = self.rows("SELECT json FROM attempt_results WHERE attempt = ?", attempt)
        return _load(zlib.decompress(found[0][0]), Result) if found else None

    def written(self, attempt: int) -> dict[str, str]:
        """Its written answers, far more quickly than from its whole result."""
        found = self.rows("SELECT written FROM attempt_results WHERE attempt = ?", attempt)
        return _load(found[0][0], dict[str, str]) if found else {}

    def shapes(self) -> dict[int, Shape]:
        return {attempt: Shape(*shape) for attempt, *shape in self.rows("SELECT * FROM shapes")}

    def result_revisions(self) -> dict[int, int]:
        return dict(self.rows("SELECT attempt, revision FROM summaries"))

    def put_result(self, attempt: int, result: Result, tests: str) -> None:
        summary, shape = Summary.of(result, tests), Shape.of(result)
        with self.transaction():
            query = "SELECT json FROM summaries WHERE attempt = ?"
            for before in self._records(Summary, query, attempt):
                rose = not before.fault and result.score > sum(before.points.values()) + 1e-9
                summary = replace(summary, rose_at=now() if rose else before.rose_at)
            revision = self._advance("results")
            self.rows("REPLACE INTO summaries VALUES (?, ?, ?)", attempt, revision, _dump(summary))
            self.rows("REPLACE INTO shapes VALUES (?, ?, ?)", attempt, *shape)
            packed = zlib.compress(_dump(result).encode(), 1)
            row = attempt, _dump(result.written), packed
            self.rows("REPLACE INTO attempt_results VALUES (?, ?, ?)", *row)

    def decisions(self, since: int = 0) -> list[Decision]:
        query = "SELECT json FROM decisions WHERE revision > ? ORDER BY id"
        return self._records(Decision, query, since)

    def add_decision(
        self, student: str, change: Change, attempt: int | None, made: Signature, file: str = ""
    ) -> Decision:
        with self.transaction():
            number = self._next_id("decisions")
            return self._put_decision(Decision(number, student, change, attempt, file, made, None))

    def undo(self, number: int, undone: Signature) -> Decision:
        with self.transaction():
            found = self._records(Decision, "SELECT json FROM decisions WHERE id = ?", number)
            if not found or found[0].undone:
                raise InputError(f"There is no decision {number}, or it is undone already.")
            return self._put_decision(found[0]._replace(undone=undone))

    def rubrics(self) -> dict[str, tuple[RubricItem, ...]]:
        return self.fact("rubrics", dict[str, tuple[RubricItem, ...]], {})

    def put_rubric(self, question: str, items: tuple[RubricItem, ...]) -> None:
        with self.transaction():
            self.note("rubrics", self.rubrics() | {question: items})
            self._advance("decisions")

    def _put_decision(self, decision: Decision) -> Decision:
        revision = self._advance("decisions")
        self.rows("REPLACE INTO decisions VALUES (?, ?, ?)", decision.id, revision, _dump(decision))
        if isinstance(decision.change, Match | Withdraw):
            self._advance("people")
        return decision

    def _advance(self, revision: str) -> int:
        self.rows(f"UPDATE revisions SET {revision} = {revision} + 1")
        return int(self.rows(f"SELECT {revision} FROM revisions")[0][0])

    def _next_id(self, table: str) -> int:
        return int(self.rows(f"SELECT coalesce(max(id), 0) + 1 FROM {table}")[0][0])

    def _records(self, kind: type[T], query: str, *values: object) -> list[T]:
        return [_load(text, kind) for (text,) in self.rows(query, *values)]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # the caller's own affair
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"Cannot use {self.path}: {error}. Check that the disk has room, and that no "
                "other program has the file open."
            ) from None


def now() -> datetime:
    return datetime.now(timezone.utc)


# Unlike msgspec's own JSON, the standard library's carries any text that a student can produce.
def _dump(record: object) -> str:
    return json.dumps(msgspec.to_builtins(record))


def _load(text: str | bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=kind)  # quicker, and records share their keys
    except msgspec.DecodeError:
        return msgspec.convert(json.loads(text), kind)
