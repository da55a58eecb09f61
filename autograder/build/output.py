"""Writes generated files without ever destroying one that it did not write."""

import hashlib
import io
import itertools
import json
import zipfile
from pathlib import Path

RECORD = ".written.json"  # path -> hash of what was last written there
SET_ASIDE = "set-aside"


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            member = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            member.create_system = 3  # Unix, so that the mode below is heeded
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_files(folder: Path, files: dict[str, bytes]) -> list[Path]:
    """Replace the last run's files. Returns where it moved any that someone else had changed."""
    record = folder / RECORD
    written: dict[str, str] = json.loads(record.read_bytes()) if record.exists() else {}
    moved = []
    for name in sorted({*written, *files}):
        path = folder / name
        if path.is_file() and (content := path.read_bytes()) != files.get(name):
            if _hash(content) == written.get(name):
                path.unlink()
            else:
                moved.append(_set_aside(folder, name))
        if name in files and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files[name])
    record.write_text(json.dumps({name: _hash(files[name]) for name in sorted(files)}, indent=1))
    return moved


def _set_aside(folder: Path, name: str) -> Path:
    places = (folder / SET_ASIDE / str(number) / name for number in itertools.count(1))
    place = next(place for place in places if not place.exists())
    place.parent.mkdir(parents=True, exist_ok=True)
    return (folder / name).rename(place)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
