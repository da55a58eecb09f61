"""Writes generated files without ever destroying one that it did not write."""

import hashlib
import io
import itertools
import json
import zipfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

RECORD = ".written.json"  # path -> hash of what was last written there
SET_ASIDE = "set-aside"


class OutputFolder:
    """A file here is ours only while it is just as we wrote it. One writer may use it at a time."""

    def __init__(self, path: Path, record: Path | None = None) -> None:
        self.path = path
        self._record = record or path / RECORD
        self._journal = self._record.with_suffix(".journal")  # what an unfinished run wrote
        self._draft = self._record.with_suffix(".draft")
        self._record.parent.mkdir(parents=True, exist_ok=True)
        self._hashes: dict[str, str] = {}
        if self._record.exists():
            self._hashes = json.loads(self._record.read_bytes())
        if self._journal.exists():
            for line in self._journal.read_text(encoding="utf-8").split("\n"):
                digest, _, name = line.partition(" ")
                if (path / name).is_file() and digest == self._hash_of(name):
                    self._hashes[name] = digest

    def is_foreign(self, name: str) -> bool:
        """Whether someone else wrote or edited it."""
        return (self.path / name).is_file() and self._hash_of(name) != self._hashes.get(name)

    def adopt(self, name: str, digest: str) -> None:
        """Count the file as ours if it has this hash."""
        if (self.path / name).is_file() and digest == self._hash_of(name):
            self._note(name, digest)

    def write(self, name: str, chunks: Iterable[bytes]) -> None:
        """The file appears whole or not at all. Ask `is_foreign` first."""
        digest = hashlib.sha256()
        with self._draft.open("wb") as draft:
            for chunk in chunks:
                digest.update(chunk)
                draft.write(chunk)
        self._note(name, digest.hexdigest())  # first, so that a kill leaves no file disowned
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        self._draft.replace(self.path / name)

    def names(self) -> set[str]:
        return set(self._hashes)

    def finish(self, current: Collection[str]) -> None:
        """Remove the files of ours that are no longer current."""
        for name in self._hashes.keys() - current:
            if (self.path / name).is_file() and not self.is_foreign(name):
                (self.path / name).unlink()
                with suppress(OSError):
                    (self.path / name).parent.rmdir()  # only if it is empty
            del self._hashes[name]
        self._draft.write_text(json.dumps(self._hashes, indent=1, sort_keys=True))
        self._draft.replace(self._record)
        self._journal.unlink(missing_ok=True)

    def _note(self, name: str, digest: str) -> None:
        self._hashes[name] = digest
        with self._journal.open("a", encoding="utf-8") as journal:
            journal.write(f"{digest} {name}\n")

    def _hash_of(self, name: str) -> str:
        return hashlib.sha256((self.path / name).read_bytes()).hexdigest()


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    return zipped_in_turn(sorted(files.items()))


def zipped_in_turn(files: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            member = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            member.create_system = 3  # Unix, so that the mode below is heeded
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_files(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Replace the last run's files. Returns where it moved any that someone else had changed."""
    output = OutputFolder(folder)
    moved = [
        _set_aside(folder, name)
        for name in sorted({*output.names(), *files})
        if output.is_foreign(name) and (folder / name).read_bytes() != files.get(name)
    ]
    for name, content in files.items():
        output.write(name, [content])
    output.finish(files)
    return moved


def _set_aside(folder: Path, name: str) -> Path:
    places = (folder / SET_ASIDE / str(number) / name for number in itertools.count(1))
    place = next(place for place in places if not place.exists())
    place.parent.mkdir(parents=True, exist_ok=True)
    return (folder / name).rename(place)
