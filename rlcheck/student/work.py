"""Reads the student's saved work from their folder, as the grader will read it."""

import contextlib
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from rlcheck.manifest import Manifest
from rlcheck.reading.files import NOT_READ, File, data_files, is_code, without_junk
from rlcheck.reading.imports import SHIPPED_PACKAGES
from rlcheck.reading.submission import Submission, Wanted, gather
from rlcheck.student.release import FOLDER, answer_files, read_contents

MOST_FILES = 2000  # from the top folder down


@dataclass(frozen=True)
class Work:
    folder: Path
    files: dict[str, bytes]
    submission: Submission


def saved_work(folder: Path, manifest: Manifest) -> Work:
    """Raises ValueError, with words for the student, if there is nothing to test."""
    return work_among(folder, read_folder(folder), manifest)


def work_among(
    folder: Path, files: dict[str, bytes], manifest: Manifest, only: str | None = None
) -> Work:
    """With `only`, any other file counts just as far as that one imports it."""
    supplied = read_contents(FOLDER).files.keys() - answer_files(manifest)
    submission = gather(files, Wanted.of(manifest, supplied), only)
    if not submission.copies and (submission.unread or not submission.untouched):
        raise ValueError("\n".join(submission.notes))
    return Work(folder, files, submission)


def read_folder(folder: Path) -> dict[str, bytes]:
    """Scripts, notebooks and the small files that they name. Any other has no content."""
    sizes = dict(islice(_listing(folder), MOST_FILES))
    files = dict.fromkeys(sizes, b"")
    _read(folder, [path for path in sizes if is_code(path)], files)
    others = {path: size for path, size in sizes.items() if not is_code(path)}
    _read(folder, data_files(others, [text for text in files.values() if text]), files)
    return files


def _listing(folder: Path) -> Iterator[tuple[str, int]]:
    waiting = [""]
    for prefix in waiting:
        with contextlib.suppress(OSError):
            entries = {entry.name: entry for entry in os.scandir(folder / prefix)}
            for name in without_junk(entries):
                if entries[name].is_file():
                    yield prefix + name, entries[name].stat().st_size
                elif entries[name].is_dir(follow_symlinks=False) and name not in SHIPPED_PACKAGES:
                    waiting += [f"{prefix}{name}/"] * (len(waiting) < MOST_FILES)


def _read(folder: Path, paths: Collection[str], files: dict[str, bytes]) -> None:
    for path in paths:
        try:
            files[path] = File.of((folder / path).read_bytes(), (folder / path).stat().st_mtime)
        except OSError as error:
            del files[path]
            files[f"{path}{NOT_READ}{error.strerror}."] = b""
