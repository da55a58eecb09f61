"""The secret from which hidden cases are made."""

import os
import secrets
import sys
from pathlib import Path

from autograder.course.settings import read_text
from autograder.errors import InputError

PRIVATE_FOLDER = ".rlcourse"
SEED_FILE = f"{PRIVATE_FOLDER}/seed"
VARIABLE = "RLCOURSE_SEED"


def read_or_make_seed(home: Path) -> str:
    path = home / SEED_FILE
    if VARIABLE in os.environ:
        seed, place = os.environ[VARIABLE].strip(), f"The variable {VARIABLE}"
    else:
        if not path.exists():
            _make(path)
        seed, place = read_text(path).strip(), str(path)
    if not seed:
        raise InputError(f"{place} is empty. Put the course's seed in it, or remove it.")
    return seed


def _make(path: Path) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    (path.parent / ".gitignore").write_text("*\n")
    draft = path.with_name(f"seed-{os.getpid()}")
    draft.write_text(secrets.token_hex(16) + "\n")
    try:
        os.link(draft, path)  # of two commands that start together, only one can win
    except FileExistsError:
        return
    finally:
        draft.unlink()
    print(f"Made a secret seed for hidden cases. Keep it, for staff only: {path}", file=sys.stderr)
