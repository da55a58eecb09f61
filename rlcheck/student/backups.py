"""Copies of the student's work, for when they unzip a release over it."""

import contextlib
from pathlib import Path

from rlcheck.manifest import Manifest
from rlcheck.student.outputs import without_bulk
from rlcheck.student.release import answer_files, checksum, read_contents, with_label
from rlcheck.student.work import Work

# Holds <exercises begun>-<release>/<file>, so that a fresh start never replaces fuller work.
BACKUPS = ".backups"
SWOLLEN = 20 * 2**20  # bytes, which only a notebook with its outputs can have


def back_up(work: Work, manifest: Manifest) -> list[str]:
    """Keep a copy. Returns a note if an earlier copy shows that work has been lost."""
    folder, count, release = work.folder, 0, "unknown"
    for copy in work.submission.copies:
        count, release = max(
            (count, release), (len(copy.begun), copy.document.release or "unknown")
        )
        if copy.begun and copy.path in answer_files(manifest):  # unzipping replaces no other
            label = f"{len(copy.begun)}-{copy.document.release or 'unknown'}"
            with contextlib.suppress(OSError):  # a read-only folder can still be tested
                path = folder / BACKUPS / label / copy.path
                path.parent.mkdir(parents=True, exist_ok=True)
                draft = path.with_suffix(".part")
                content = work.files[copy.path]
                draft.write_bytes(without_bulk(content) if len(content) > SWOLLEN else content)
                draft.replace(path)
    fullest = _fullest(folder, manifest)
    if not fullest or _count(fullest) <= count or (count and release in fullest.parent.name):
        return []
    return [
        f"Your {fullest.name} once had more exercises begun. If you unzipped a release over it, "
        "get it back with: python -m rlcheck restore"
    ]


def restore(folder: Path, manifest: Manifest) -> str:
    """Put the fullest copy back, and replace nothing that the student wrote."""
    fullest = _fullest(folder, manifest)
    if not fullest:
        raise ValueError("There is no copy of your work here. One is kept each time you test it.")
    path, content = folder / fullest.name, fullest.read_bytes()
    released = read_contents(folder).files[fullest.name]
    aside = ""
    if path.exists() and checksum(path.read_bytes()) == released:
        stub = path.replace(_free(folder / with_label(path.name, "new"), "new", path.read_bytes()))
        aside = f" The released file is now {stub.name}: compare its docstrings with yours."
    restored = _free(path, "restored", content)
    restored.write_bytes(content)
    if restored != path:
        aside = f" {path.name} has newer work and was left alone. Copy what you need into it."
    return f"{restored.name} now holds your work as it was last tested.{aside}"


def _free(path: Path, label: str, content: bytes) -> Path:
    """A name under which this content replaces no other."""
    while path.exists() and path.read_bytes() != content:
        path = path.with_name(with_label(path.name, label))
    return path


def _fullest(folder: Path, manifest: Manifest) -> Path | None:
    patterns = (f"{BACKUPS}/[0-9]*-*/{name}" for name in answer_files(manifest))
    copies = (path for pattern in patterns for path in folder.glob(pattern))
    return max(copies, key=lambda path: (_count(path), path.stat().st_mtime), default=None)


def _count(copy: Path) -> int:
    return int(copy.parent.name.partition("-")[0])
