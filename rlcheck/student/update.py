"""Takes a corrected release into the student's folder: `python -m rlcheck update NEW.zip`."""

import contextlib
import difflib
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rlcheck.judging.display import indent, wrap
from rlcheck.judging.marks import show_points
from rlcheck.manifest import Manifest
from rlcheck.student.release import (
    CONTENTS_FILE,
    MANIFEST_FILE,
    Contents,
    answer_files,
    checksum,
    read_contents,
    read_manifest,
    with_label,
)

MOST_BYTES = 100 * 2**20
_CLIMBS_OUT = re.compile(r"^/|[\\:]|(^|/)\.\.(/|$)")


@dataclass(frozen=True)
class _Release:
    manifest: Manifest
    contents: Contents
    files: dict[str, bytes]


def update(folder: Path, source: Path) -> str:
    """Returns what happened. Raises ValueError, with words for the student, before any change."""
    manifest, old, new = read_manifest(folder), read_contents(folder), _open(source)
    if new.manifest.assignment != manifest.assignment:
        raise ValueError(
            f"{source} is {new.manifest.assignment}, but this folder is {manifest.assignment}. "
            "Unzip it into a folder of its own."
        )
    version = new.manifest.version
    notes, replaced = [], set()
    # The list of contents goes last, so that an interrupted update can be run again.
    for name in sorted({*old.files, *new.files}, key=lambda name: (name == CONTENTS_FILE, name)):
        path, content, released = folder / name, new.files.get(name), old.files.get(name)
        if name in answer_files(manifest) and content and _is_edited(path, released, content):
            if released == checksum(content):
                continue
            path = folder / with_label(name, "new")
            notes.append(f"Your {name} is as you left it. The new stubs are in {path.name}.")
        elif released != new.contents.files.get(name) and "/" not in name:
            replaced.add(name)
        if name != CONTENTS_FILE and _is_edited(path, released, content):
            notes.append(f"You had changed {path.name}. Yours is now {_set_aside(path, folder)}.")
        _put(path, content)

    if version == manifest.version:
        parts = [f"This folder already has release {version}. Any damaged file was put back."]
    else:
        dropped = [name for name in manifest.names if name not in new.manifest.names]
        changes = [
            *(f"{name} is no longer an exercise." for name in dropped),
            *_stub_changes(old, new.contents, dropped),
            *_point_changes(manifest, new.manifest),
        ]
        parts = [
            wrap(
                f"Took release {version} in place of {manifest.version}, with new "
                f"{', '.join([*sorted(replaced), 'expected values'])}."
            ),
            *(changes or ["No exercise, docstring or number of points changed."]),
        ]
        notes.append(
            "Bring any changes into your own file. Then make the comment above its imports read "
            f'"# rlcourse {manifest.assignment}, release {version}", or your results will '
            "remind you of this release. Restart any running notebook, and test again."
        )
    return "\n\n".join([*parts, *map(wrap, notes)])


def _open(source: Path) -> _Release:
    """A zip, with or without a wrapping folder, or a folder: Safari unzips what it downloads."""
    try:
        with contextlib.ExitStack() as stack:
            root: Path | zipfile.Path = source
            if not source.is_dir():
                archive = stack.enter_context(zipfile.ZipFile(source))
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                    raise ValueError("too large")
                lists = (name for name in archive.namelist() if name.endswith(CONTENTS_FILE))
                root = zipfile.Path(archive, min(lists, key=len).removesuffix(CONTENTS_FILE))
            listing = (root / CONTENTS_FILE).read_bytes()
            contents = Contents(**json.loads(listing))
            if any(_CLIMBS_OUT.search(name) for name in contents.files):
                raise ValueError("a path outside the folder")
            files = {name: (root / name).read_bytes() for name in contents.files}
        manifest = Manifest.from_dict(json.loads(files[MANIFEST_FILE]))
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error):
        why = "is not a whole student release" if source.exists() else "does not exist"
        raise ValueError(f"{source} {why}. Download the release again, and name that.") from None
    if edited := [name for name in files if checksum(files[name]) != contents.files[name]]:
        raise ValueError(f"{edited[0]} in {source} is not as released. Download the release again.")
    return _Release(manifest, contents, files | {CONTENTS_FILE: listing})


def _is_edited(path: Path, released: str | None, new: bytes | None) -> bool:
    unedited = released, None if new is None else checksum(new)
    return path.exists() and checksum(path.read_bytes()) not in unedited


def _set_aside(path: Path, folder: Path) -> str:
    """Under a name that neither pytest nor the grader takes for code."""
    aside = path
    while aside.exists():
        aside = aside.with_name(f"{aside.name}.yours")
    return path.rename(aside).relative_to(folder).as_posix()


def _put(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    elif not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.part")
        draft.write_bytes(content)
        draft.replace(path)


def _stub_changes(old: Contents, new: Contents, dropped: list[str]) -> Iterator[str]:
    for name, after in new.stubs.items():
        before = old.stubs.get(name)
        if before is None or name in dropped:
            yield f"{name} is {'now given' if before else 'new'}. Copy it from the new stubs."
        elif before != after:
            lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0))
            shown = "\n".join(line for line in lines[2:] if not line.startswith("@@"))
            yield f"{name} changed:\n{indent(shown)}"


def _point_changes(old: Manifest, new: Manifest) -> Iterator[str]:
    before = {exercise.name: exercise.points for exercise in old.exercises}
    for each in new.exercises:
        if before.get(each.name, each.points) != each.points:
            was, now = show_points(before[each.name]), show_points(each.points)
            yield f"The points for {each.name} went from {was} to {now}."
