"""Readies a machine that has only the notebook. It may lack NumPy, so this does without."""

import importlib.metadata
import re
import shutil
import subprocess
import sys
from pathlib import Path

KIT = Path(__file__).parents[1]  # where the notebook unpacked it
NOT_NEEDED = ("charset-normalizer", "tqdm")  # by anything that a notebook's own cells do


def prepare() -> None:
    # An assignment's data files are read from the notebook's folder.
    for file in KIT.glob("data/**/*"):
        place = file.relative_to(KIT)
        if file.is_file() and not place.exists():
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, place)
    wanted = (KIT / "requirements.txt").read_text(encoding="utf-8").split()
    if missing := [each for each in wanted if not each.startswith(NOT_NEEDED) and _lacks(each)]:
        _install(missing)


def _lacks(requirement: str) -> bool:
    name, _, least = requirement.partition(">=")
    try:
        installed = importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return True
    have, need = ([*map(int, re.findall(r"\d+", each))] for each in (installed, least))
    return have < need


def _install(requirements: list[str]) -> None:
    print(f"Installing {', '.join(requirements)}, which this Python lacks.")
    command = [sys.executable, "-m", "pip", "install", "--quiet", *requirements]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    importlib.invalidate_caches()
    if done.returncode:
        why = done.stderr.strip().rpartition("\n")[2]
        print(f"That failed, so the checks may not run. Ask whoever runs this machine.\n{why}")
