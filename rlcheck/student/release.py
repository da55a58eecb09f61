"""Opens the release that a student has unzipped."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from rlcheck.judging.key import StoredKey
from rlcheck.manifest import Manifest

FOLDER = Path(__file__).parents[2]
MANIFEST_FILE = "rlcheck/assignment.json"
KEY_FILE = "rlcheck/expected.json"
DIAGNOSIS_FILE = "rlcheck/diagnosis.json"
CONTENTS_FILE = "rlcheck/contents.json"


@dataclass(frozen=True)
class Contents:
    """What was released, to tell it from what the student has done since."""

    files: dict[str, str]  # path -> checksum
    stubs: dict[str, str]  # each part of the stub, by name
    libraries: list[str]  # the modules that the grader has, besides the standard ones


def read_manifest(folder: Path) -> Manifest:
    return Manifest.from_dict(json.loads((folder / MANIFEST_FILE).read_bytes()))


def read_key(folder: Path) -> StoredKey:
    return StoredKey(folder / KEY_FILE, folder / DIAGNOSIS_FILE)


def read_contents(folder: Path) -> Contents:
    return Contents(**json.loads((folder / CONTENTS_FILE).read_bytes()))


def checksum(content: bytes) -> str:
    """Git on Windows changes line endings, and that is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def answer_files(manifest: Manifest) -> tuple[str, str]:
    """The script and the notebook."""
    return f"{manifest.module}.py", f"{manifest.module}.ipynb"


def with_label(name: str, label: str) -> str:
    """n_step.py becomes n_step.new.py."""
    return name.replace(".", f".{label}.", 1)
