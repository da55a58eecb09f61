"""The output folder. A file in it is replaced or removed only if it is just as we wrote it."""

import hashlib
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from autograder.errors import InputError

STATE_FOLDER = ".rlcourse"
_OPEN = """
CREATE TABLE IF NOT EXISTS written (name TEXT, digest BLOB, PRIMARY KEY (name, digest));
CREATE TEMPORARY TABLE current (name TEXT PRIMARY KEY, digest BLOB);
"""


class Output:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database
        self._draft = folder / STATE_FOLDER / "draft"
        database.executescript(_OPEN)

    def check(self, name: str) -> None:
        if (self.folder / name).exists() and not self._is_ours(name):
            raise InputError(
                f"{self.folder / name} was not written by this command, or has been edited since, "
                "so it is left as it is. Move it away and run again, or choose another --out. "
                "Marks and comments of your own belong in the marks file."
            )

    def write(self, name: str, chunks: Iterable[str]) -> None:
        """The file appears whole or not at all."""
        self.check(name)
        digest = self._write_draft(chunks)
        # Recorded before the file appears, so that a kill leaves no file that we would disown.
        self._database.execute("INSERT OR IGNORE INTO written VALUES (?, ?)", [name, digest])
        self._database.execute("REPLACE INTO current VALUES (?, ?)", [name, digest])
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        self._draft.replace(path)

    def give(self, name: str, chunks: Iterable[str]) -> None:
        """Start a file that belongs to the instructor from then on."""
        if not (self.folder / name).exists():
            self._write_draft(chunks)
            self._draft.replace(self.folder / name)

    def remove_stale(self) -> None:
        """Remove what earlier runs wrote and this one did not, so that nothing is there twice."""
        stale = "SELECT DISTINCT name FROM written WHERE name NOT IN (SELECT name FROM current)"
        for (name,) in self._database.execute(stale).fetchall():
            path = self.folder / name
            if path.is_file() and self._is_ours(name):
                path.unlink()
                with suppress(OSError):
                    path.parent.rmdir()  # only if it is empty
        self._database.execute(
            "DELETE FROM written WHERE digest IS NOT "
            "(SELECT digest FROM current WHERE current.name = written.name)"
        )

    def _write_draft(self, chunks: Iterable[str]) -> bytes:
        digest = hashlib.sha256()
        with self._draft.open("wb") as draft:
            for chunk in chunks:
                data = chunk.encode(errors="replace")
                digest.update(data)
                draft.write(data)
        return digest.digest()

    def _is_ours(self, name: str) -> bool:
        digest = hashlib.sha256((self.folder / name).read_bytes()).digest()
        query = "SELECT 1 FROM written WHERE name = ? AND digest = ?"
        return self._database.execute(query, [name, digest]).fetchone() is not None
