"""Reads into memory those of a submission's files that it needs, within limits."""

import mmap
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import msgspec

from autograder.errors import InputError
from autograder.intake.outputs import without_printed_output
from autograder.intake.tree import READ_ERRORS, InZip, Node, OnDisk, printable, reason
from rlcheck.reading.files import NOT_READ, File, data_files, is_code, is_notebook

MB = 2**20
MOST_FILE_BYTES = 20 * MB  # in memory: a larger notebook is read without what it printed
MOST_BYTES = 100 * MB  # in memory
MOST_BYTES_PASSED = 2048 * MB  # of zips and large notebooks, which are looked through on disk
MOST_CODE_FILES = 5_000
MOST_MEMBERS = 200_000
MOST_ZIP_DEPTH = 3  # a zip in a zip in a zip
MOST_FOLDER_DEPTH = 30
_LINK = "it is a link, not a file."


class Unreadable(Exception):
    """A damaged, encrypted or oversize submission. The text is shown to the student."""


def read_files(path: Path | str) -> dict[str, bytes]:
    """Relative POSIX path -> content, for a file, a folder or a zip.

    Scripts, notebooks and the small files that they name are read. Any other file is listed with
    no content. An inner zip appears as a folder, as in "work.zip/n_step.py".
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
    with ExitStack() as stack:
        reader, zips = _Reader(stack), 0
        if len(nodes) == 1:
            [(name, node)] = nodes.items()
            if node.kind == "folder" or (node.kind == "file" and is_zip(name)):
                nodes, zips = reader.inside(name, node), node.kind == "file"
        return reader.read(dict(reader.walk(nodes, zips)))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


@dataclass
class _Reader:
    """What cannot be read costs nothing to the work beside it."""

    stack: ExitStack
    members: int = 0
    kept: int = 0
    passed: int = 0
    failures: list[Unreadable] = field(default_factory=list)

    def read(self, listed: dict[str, Node]) -> dict[str, bytes]:
        files = dict.fromkeys(listed, b"")
        code = sorted(
            filter(is_code, listed), key=lambda path: (path.count("/"), listed[path].size)
        )
        for path in code[:MOST_CODE_FILES]:
            try:
                files[path] = self._content(path, listed[path])
            except Unreadable as failure:
                self.failures.append(failure)
                del files[path]
        for path in code[MOST_CODE_FILES:]:
            del files[path]
        for path in code[MOST_CODE_FILES : MOST_CODE_FILES + 1]:
            self.failures.append(_over(path, f"{MOST_CODE_FILES:,} scripts and notebooks"))
        lost = [each for each in self.failures if _LINK not in str(each)]
        if lost and not any(files.values()):
            raise lost[0]
        others = {path: node.size for path, node in listed.items() if not is_code(path)}
        for path in data_files(others, [text for text in files.values() if text][:20]):
            with self._failing():
                files[path] = self._content(path, listed[path])
        return files | dict.fromkeys(map(str, self.failures), b"")

    def walk(self, top: dict[str, Node], zips: int) -> Iterator[tuple[str, Node]]:
        """From the top down, so that a limit is met in the depths and not among the work."""
        waiting = [("", top, zips)]
        for prefix, nodes, zips in waiting:
            for name, node in nodes.items():
                path = prefix + name
                if node.kind == "link":
                    self.failures.append(Unreadable(f"{path}{NOT_READ}{_LINK}"))
                elif node.kind == "file" and not is_zip(name):
                    yield path, node
                elif node.kind == "file" and zips == MOST_ZIP_DEPTH:
                    self.failures.append(_over(path, f"nesting zips {zips} deep"))
                elif path.count("/") >= MOST_FOLDER_DEPTH:
                    self.failures.append(_over(path, f"nesting {MOST_FOLDER_DEPTH} folders"))
                else:
                    with self._failing():
                        inner = self.inside(path, node)
                        waiting.append((f"{path}/", inner, zips + (node.kind == "file")))

    def inside(self, path: str, node: Node) -> dict[str, Node]:
        """What a folder or a zip holds."""
        self._count(path, 0)
        with _reading(path):
            if node.kind == "folder":
                children = node.children()
                self.members += len(children)
                return children
            with self._on_disk(path, node) as (stream, content):
                # Each member has this signature. Counting is far quicker than listing millions.
                pieces = (content[at : at + MB] for at in range(0, len(content), MB))
                self._count(path, sum(piece.count(b"PK\x01\x02") for piece in pieces))
            archive = zipfile.ZipFile(stream)
            return InZip.root(lambda: archive, node.saved).children()

    def _count(self, path: str, members: int) -> None:
        if self.members + members > MOST_MEMBERS or len(self.failures) > 100:
            raise _over(path, f"{MOST_MEMBERS:,} files and folders")
        self.members += members

    def _content(self, path: str, node: Node) -> File:
        with _reading(path):
            if node.size <= MOST_FILE_BYTES and self.kept + node.size <= MOST_BYTES:
                with node.open() as stream:
                    content = stream.read(node.size + 1)  # a zip may understate a size
            elif is_notebook(path):
                with self._on_disk(path, node) as (_, whole):
                    content = without_printed_output(whole, MOST_FILE_BYTES // 2)
            else:
                content = None
        if content is None or len(content) > min(MOST_FILE_BYTES, MOST_BYTES - self.kept):
            raise _over(
                path, f"{MOST_FILE_BYTES // MB} MB a file, and {MOST_BYTES // MB} MB in all,"
            )
        self.kept += len(content)
        return File.of(content, node.saved)

    @contextmanager
    def _on_disk(self, path: str, node: Node) -> Iterator[tuple[IO[bytes], mmap.mmap]]:
        """The file, which stays open, and a view of it that takes no memory of our own."""
        if self.passed + node.size > MOST_BYTES_PASSED:
            raise _over(path, f"{MOST_BYTES_PASSED // MB:,} MB of zips and notebooks")
        self.passed += node.size
        stream = self.stack.enter_context(node.open())
        if isinstance(node, InZip):
            member = stream
            stream = self.stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(member, stream, MB)
            stream.flush()
        with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
            yield stream, content

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except Unreadable as failure:
            self.failures.append(failure)


def _over(path: str, limit: str) -> Unreadable:
    return Unreadable(f"{path}{NOT_READ}{limit} is the limit. Hand in only your own code.")


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except (*READ_ERRORS, msgspec.MsgspecError) as error:
        raise Unreadable(f"{path}{NOT_READ}{reason(error)}.") from None
