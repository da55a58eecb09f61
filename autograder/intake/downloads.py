"""Opens a whole class's work: a plain folder, or a download from an LMS."""

import hashlib
import json
import os
import re
import tempfile
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.errors import InputError
from autograder.intake import layouts
from autograder.intake.files import Unreadable, find, read_nodes
from autograder.intake.layouts import HandIn
from autograder.intake.people import Person
from autograder.intake.times import Timing
from autograder.intake.tree import READ_ERRORS, InZip, Node, reason

_METADATA = "submission_metadata.yml"
_RESERVED_ON_WINDOWS = re.compile(
    r"^(?=(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$))", re.IGNORECASE
)


@dataclass(frozen=True)
class Entry:
    """One attempt by a student or a group. It can be read only while its download is open."""

    student: str  # theirs alone even when case is ignored, and safe as a folder's name
    people: tuple[Person, ...]
    group: str  # "" unless the download says that this is group work
    timing: Timing
    override: float | None  # a score that was changed by hand on Gradescope
    _nodes: dict[str, Node] = field(repr=False, compare=False)
    _results_file: Path | None = field(repr=False, compare=False)

    @property
    def results(self) -> dict[str, Any] | None:
        """What Gradescope stored. Read afresh each time, so that a class is never all in memory."""
        return json.loads(self._results_file.read_bytes()) if self._results_file else None

    def files(self) -> dict[str, bytes]:
        """As read_files gives them. Raises Unreadable."""
        if not self._nodes:
            raise Unreadable("The download lists this submission, but holds none of its files.")
        return read_nodes(self._nodes)


@dataclass(frozen=True)
class Download:
    layout: str  # "folder", "canvas", "moodle", "blackboard", "d2l" or "gradescope"
    entries: list[Entry]  # in order of `student`, and each one's oldest attempt first
    unmatched: list[str]  # names that fit no student
    strays: list[Entry] = field(default_factory=list)  # those of them that could be someone's work


@contextmanager
def open_download(path: Path | str) -> Iterator[Download]:
    """Raises InputError if it cannot be read or holds no one's work."""
    path = Path(path)
    with ExitStack() as stack:
        try:
            download = _read(path, stack)
        except READ_ERRORS as error:
            raise InputError(
                f"Cannot read {path}: {reason(error)}. Give a folder, or a zip as it was exported."
            ) from error
        yield download


def _read(path: Path, stack: ExitStack) -> Download:
    root: Node = find(path)
    if root.kind != "folder":
        if path.suffix.lower() != ".zip" and not (path.is_file() and zipfile.is_zipfile(path)):
            raise InputError(f"{path} is not a folder or a zip. Give the whole class's work.")
        root = InZip.root(_Archive(path.resolve(), stack))
    nodes, beside = _unwrap(root, path)

    if _METADATA in nodes:
        layout, works = "gradescope", _gradescope(path, nodes.pop(_METADATA), stack)
    else:
        layout, works = layouts.recognise(nodes) or ("folder", layouts.plain(nodes))
    claimed = {name for work in works for name in work.names}
    unmatched = beside + [name for name in nodes if name not in claimed]
    if layout == "d2l":  # its list of who handed in
        unmatched = [name for name in unmatched if name != "index.html"]
    if not works:
        found = f"only {', '.join(unmatched[:5])}" if unmatched else "nothing"
        raise InputError(
            f"{path} holds no submissions: found {found}. Give a download from Canvas, Moodle, "
            "Blackboard, D2L or Gradescope, or a folder with a file or a folder for each student."
        )
    keys = _keys(work.key for work in works)
    entries = [_entry(keys[work.key], work, nodes) for work in works]
    strays = [
        _entry(safe_name(name), HandIn(name, (), names={name: name}), nodes)
        for name in unmatched
        if name in nodes and layouts.could_be_work(name, nodes[name])
    ]
    return Download(layout, sorted(entries, key=lambda entry: entry.student), unmatched, strays)


def _unwrap(root: Node, path: Path) -> tuple[dict[str, Node], list[str]]:
    """Look inside a folder that wraps the class. Also gives the names that lie beside it."""
    nodes = root.children()
    works = layouts.plain(nodes)
    if len(works) != 1 or _METADATA in nodes or layouts.recognise(nodes):
        return nodes, []
    name = works[0].key
    if name not in nodes or nodes[name].kind != "folder":
        return nodes, []
    inner = nodes[name].children()
    # Zipping a folder wraps it. On disk, a lone folder is a class of one.
    zipped = isinstance(root, InZip) and (name == path.stem or len(layouts.plain(inner)) > 1)
    if zipped or _METADATA in inner or layouts.recognise(inner):
        return inner, [other for other in nodes if other != name]
    return nodes, []


def _gradescope(path: Path, metadata: Node, stack: ExitStack) -> list[HandIn]:
    from autograder.intake.gradescope import read_records  # only this layout needs YAML

    if metadata.kind != "file":
        raise InputError(f"{_METADATA} in {path} is not a file. Export the submissions again.")
    spool = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rlcourse-")))
    with metadata.open() as stream:
        try:
            return list(read_records(stream, spool))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"Cannot read {_METADATA} in {path}: {error}. Export the submissions again."
            ) from None


def _entry(key: str, work: HandIn, nodes: dict[str, Node]) -> Entry:
    own: dict[str, Node] = {}
    for name, given in work.names.items():
        if given and name in nodes:
            own[name if given in own else given] = nodes[name]
    return Entry(key, work.people, work.group, work.timing, work.override, own, work.results_file)


def _keys(sources: Iterable[str]) -> dict[str, str]:
    """Names that clash each gain a mark made from the name as it was given, whatever the order."""
    keys = {source: safe_name(source) for source in sources}
    uses = Counter(map(_folded, keys.values()))
    for source, key in keys.items():
        if uses[_folded(key)] > 1:
            keys[source] = f"{key}-{hashlib.sha256(ascii(source).encode()).hexdigest()[:8]}"
    return keys


def safe_name(name: str, most_bytes: int = 100) -> str:
    name = unicodedata.normalize("NFC", name)
    name = "".join(c if c.isprintable() and c not in '<>:"/\\|?*' else "_" for c in name)
    name = name.encode()[:most_bytes].decode(errors="ignore").strip(". ")
    return _RESERVED_ON_WINDOWS.sub("_", name) or "_"


def _folded(key: str) -> str:
    return unicodedata.normalize("NFD", key.upper().casefold())


class _Archive:
    """An open zip that forked workers can read at once: each gets a file position of its own."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._path, self._stack, self._process = path, stack, os.getpid()
        # Unbuffered, so that dropping a worker's copy never moves its parent's position.
        self._zip = stack.enter_context(zipfile.ZipFile(self._open()))

    def _open(self) -> Any:
        return self._stack.enter_context(self._path.open("rb", buffering=0))

    def __call__(self) -> zipfile.ZipFile:
        if self._process != os.getpid():
            self._process, self._zip.fp = os.getpid(), self._open()
        return self._zip
