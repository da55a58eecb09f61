"""Reads one submission's files into memory, within limits."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import InputError
from autograder.intake.tree import READ_ERRORS, InZip, Node, OnDisk, printable, reason

MB = 2**20
MOST_FILE_BYTES = 50 * MB
MOST_BYTES = 200 * MB  # unpacked; the zips themselves may add up to as much again
MOST_MEMBERS = 5_000
MOST_MEMBERS_WITH_JUNK = 200_000
MOST_ZIP_DEPTH = 3  # a zip in a zip in a zip
MOST_FOLDER_DEPTH = 30

CODE = (".py", ".ipynb")
# What was skipped is listed as its path, these words and the reason.
NOT_READ = " was not read: "


class Unreadable(Exception):
    """A damaged, encrypted or oversize submission. The text is shown to the student."""


class _TooLarge(Unreadable):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what}, which is the limit. Hand in only your own code.")


def read_files(path: Path | str) -> dict[str, bytes]:
    """Relative POSIX path -> content, for a file, a folder or a zip.

    Only scripts and notebooks are read: any other file is listed with no content. An inner zip
    appears as a folder, as in "work.zip/n_step.py".
    """
    return read_nodes({printable(Path(path).name): find(Path(path))})


def find(path: Path) -> OnDisk:
    """What the instructor named. It may be reached through a link, unlike anything inside it."""
    try:
        return OnDisk.at(path.resolve(strict=True))
    except (OSError, RuntimeError) as error:
        raise InputError(f"Cannot open {path}: {error}. Check the path.") from None


def read_nodes(nodes: dict[str, Node]) -> dict[str, bytes]:
    """As read_files. A lone folder or zip is a wrapper, and its name is left out of the paths."""
    reader = _Reader()
    if len(nodes) == 1:
        [(name, node)] = nodes.items()
        if node.kind == "folder":
            with _reading(name):
                return reader.read(node.children(), "", 0)
        if node.kind == "file" and is_zip(name):
            return reader.read(reader.unzip(name, node), "", 1)
    return reader.read(nodes, "", 0)


def is_code(name: str) -> bool:
    return name.lower().endswith(CODE)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


@dataclass
class _Reader:
    members: int = 0
    members_with_junk: int = 0
    unpacked: int = 0
    packed: int = 0

    def read(self, nodes: dict[str, Node], prefix: str, zips: int) -> dict[str, bytes]:
        listed = dict(self._walk(nodes, prefix, 0))  # sizes are checked before any reading
        files: dict[str, bytes] = {}
        failures: list[Unreadable] = []
        for path, node in listed.items():
            if node.kind == "link":
                files[f"{path}{NOT_READ}it is a link, not a file."] = b""
            elif not is_zip(path):
                files[path] = _content(path, node) if is_code(path) else b""
            else:
                try:
                    if zips == MOST_ZIP_DEPTH:
                        raise Unreadable(f"{path}{NOT_READ}zips may nest only {zips} deep.")
                    files |= self.read(self.unzip(path, node), f"{path}/", zips + 1)
                except _TooLarge:
                    raise
                except Unreadable as failure:  # a bad zip beside good work costs nothing
                    failures.append(failure)
                    files[str(failure)] = b""
        if failures and not any(files.values()):
            raise failures[0]
        return files

    def unzip(self, path: str, node: Node) -> dict[str, Node]:
        self.packed += node.size
        if self.packed > MOST_BYTES:
            raise _TooLarge(f"With {path}, the zips come to more than {MOST_BYTES // MB} MB")
        content = _content(path, node)
        # Each member has this signature. Counting is far quicker than listing millions of them.
        self.members_with_junk += content.count(b"PK\x01\x02")
        if self.members_with_junk > MOST_MEMBERS_WITH_JUNK:
            raise _TooLarge(f"{path} holds more than {MOST_MEMBERS:,} files and folders")
        with _reading(path):
            archive = zipfile.ZipFile(io.BytesIO(content))
            return InZip.root(lambda: archive).children()

    def _walk(self, nodes: dict[str, Node], prefix: str, depth: int) -> Iterator[tuple[str, Node]]:
        self.members += len(nodes)
        if self.members > MOST_MEMBERS:
            raise _TooLarge(f"The submission holds more than {MOST_MEMBERS:,} files and folders")
        if depth > MOST_FOLDER_DEPTH:
            raise _TooLarge(f"The submission's folders nest more than {MOST_FOLDER_DEPTH} deep")
        for name, node in nodes.items():
            path = prefix + name
            if node.kind == "folder":
                with _reading(path):
                    children = node.children()
                yield from self._walk(children, f"{path}/", depth + 1)
                continue
            if not is_zip(name):
                self._count(path, node.size)
            yield path, node

    def _count(self, path: str, size: int) -> None:
        self.unpacked += size
        if size > MOST_FILE_BYTES:
            raise _TooLarge(f"{path} is larger than {MOST_FILE_BYTES // MB} MB")
        if self.unpacked > MOST_BYTES:
            raise _TooLarge(f"The submission unpacks to more than {MOST_BYTES // MB} MB")


def _content(path: str, node: Node) -> bytes:
    with _reading(path), node.open() as stream:
        return stream.read(node.size + 1)  # bounded, since a zip may understate a size


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except READ_ERRORS as error:
        raise Unreadable(f"{path}{NOT_READ}{reason(error)}.") from None
