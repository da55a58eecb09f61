"""Opens the release that a student has unzipped."""

import json
from pathlib import Path

from rlcheck.key import StoredKey
from rlcheck.manifest import Manifest

MANIFEST_FILE = "rlcheck/assignment.json"
KEY_FILE = "rlcheck/expected.json"


def read_manifest(folder: Path) -> Manifest:
    return Manifest.from_dict(json.loads((folder / MANIFEST_FILE).read_bytes()))


def read_key(folder: Path) -> StoredKey:
    return StoredKey(json.loads((folder / KEY_FILE).read_bytes()))
