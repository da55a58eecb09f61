"""One view of a folder and of a zip, with junk left out. Nothing is extracted."""

import calendar
import re
import stat
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from rlcheck.reading.files import without_junk

Kind = Literal["file", "folder", "link"]  # a link is anything else, and is never opened

# What reading a damaged zip or an unreadable file can raise.
READ_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    OverflowError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
)
_NO_STEP_DOWN = re.compile(r"(?<![^/])\.{0,2}/")  # "../", "./" or a spare "/"


class _Unsupported(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class OnDisk:
    path: Path
    kind: Kind
    size: int
    saved: float | None

    @classmethod
    def at(cls, path: Path) -> "OnDisk":
        status = path.lstat()
        mode = status.st_mode
        kind: Kind = "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else "link"
        return cls(path, kind, status.st_size, status.st_mtime)

    def children(self) -> "dict[str, Node]":
        return _without_junk({printable(p.name): OnDisk.at(p) for p in self.path.iterdir()})

    def open(self) -> IO[bytes]:
        return self.path.open("rb")


@dataclass(frozen=True, slots=True)
class InZip:
    archive: Callable[[], zipfile.ZipFile]
    kind: Kind
    members: list[zipfile.ZipInfo]  # the file itself, or all that lies below a folder
    depth: int = 0
    clock: float = 0  # what to add to the zip's times, which are in the zone of whoever made it

    @classmethod
    def root(cls, archive: Callable[[], zipfile.ZipFile], saved: float | None = None) -> "InZip":
        """With `saved`, its newest file counts as saved then, so that others can be compared."""
        # Of two members with one name the later wins, but never one that tries to climb out.
        members = sorted(archive().infolist(), key=lambda info: "../" not in info.filename)
        for info in members:  # older Windows tools write backslashes
            info.filename = _NO_STEP_DOWN.sub("", info.filename.replace("\\", "/"))
        newest = max(filter(None, map(_time_of, members)), default=0) if saved else 0
        return cls(archive, "folder", members, clock=(saved or 0) - newest)

    @property
    def size(self) -> int:
        return self.members[0].file_size

    @property
    def saved(self) -> float | None:
        time = _time_of(self.members[0])
        return time and time + self.clock

    def children(self) -> "dict[str, Node]":
        files: dict[str, Node] = {}
        folders: dict[str, list[zipfile.ZipInfo]] = {}
        for info in self.members:
            name, *below = info.filename.split("/", self.depth + 1)[self.depth :]
            if below:
                folders.setdefault(name, []).append(info)
            elif name:
                kind: Kind = "link" if stat.S_ISLNK(info.external_attr >> 16) else "file"
                files[name] = InZip(self.archive, kind, [info], clock=self.clock)
        for name, members in folders.items():
            files.setdefault(
                name, InZip(self.archive, "folder", members, self.depth + 1, self.clock)
            )
        return _without_junk(files)

    def open(self) -> IO[bytes]:
        info = self.members[0]
        if info.flag_bits & 1:
            raise _Unsupported("it is encrypted with a password")
        # zipfile cannot bound what the other methods unpack to.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _Unsupported("it is compressed by a method other than the usual Deflate")
        return self.archive().open(info)


Node = OnDisk | InZip


def _time_of(member: zipfile.ZipInfo) -> float | None:
    """Some tools write no date."""
    year, month, *_ = member.date_time
    return calendar.timegm(member.date_time) if year > 1980 and 1 <= month <= 12 else None


def printable(name: str) -> str:
    """A name from the file system, where it may hold bytes that are not text."""
    return name.encode(errors="backslashreplace").decode()


def reason(error: Exception) -> str:
    """Why one of READ_ERRORS was raised, with no path of this machine."""
    if isinstance(error, OSError) and error.filename:
        return str(error.strerror).lower()
    return str(error) if isinstance(error, _Unsupported) else "it is damaged or incomplete"


def _without_junk(nodes: dict[str, Node]) -> dict[str, Node]:
    return {name: nodes[name] for name in without_junk(nodes)}
