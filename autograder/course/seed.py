"""The secret from which hidden cases are made."""

import hashlib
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
    """For the built-in course, of which there is no other copy to disagree with."""
    if VARIABLE not in os.environ and make_seed(home):
        kept = f"Keep it, for staff only: {home / SEED_FILE}"
        print(f"Made a secret seed for hidden cases. {kept}", file=sys.stderr)
    return _read(home)[0]


def read_course_seed(settings_file: Path, check: str | None) -> str:
    """Never a fresh one: a clone of the course would then grade with other cases."""
    home = settings_file.parent
    if VARIABLE not in os.environ and not (home / SEED_FILE).exists():
        raise InputError(
            f"{home / SEED_FILE} is missing. It is the course's secret seed, which git leaves out. "
            f"Copy it from another copy of the course, or from course/{SEED_FILE} in any of its "
            f"gradescope.zip files, or set the variable {VARIABLE}. To start afresh, with other "
            "hidden cases, put 30 or more random letters in that file."
        )
    seed, place = _read(home)
    if check not in (None, check_of(seed)):
        raise InputError(
            f"{place} does not hold the seed that {settings_file} was made with, so grades would "
            "differ from those of other copies of the course. Put that seed there. To change to "
            f'this one, for every copy, write seed_check = "{check_of(seed)}".'
        )
    return seed


def check_of(seed: str) -> str:
    """Tells seeds apart, and is safe to commit."""
    return hashlib.sha256(seed.encode()).hexdigest()[:8]


def private_folder(home: Path) -> Path:
    """Kept from other users, and from git."""
    folder = home / PRIVATE_FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    (folder / ".gitignore").write_text("*\n")
    return folder


def make_seed(home: Path) -> bool:
    """False if there is one already."""
    path = home / SEED_FILE
    if path.exists():
        return False
    private_folder(home)
    draft = path.with_name(f"seed-{os.getpid()}")
    # The variable is read in place of the file, so a new course would refuse any other seed.
    draft.write_text((os.environ.get(VARIABLE, "").strip() or secrets.token_hex(16)) + "\n")
    try:
        os.link(draft, path)  # of two commands that start together, only one can win
    except FileExistsError:
        return False
    finally:
        draft.unlink()
    return True


def _read(home: Path) -> tuple[str, str]:
    """The seed, and where it came from."""
    if VARIABLE in os.environ:
        seed, place = os.environ[VARIABLE].strip(), f"The variable {VARIABLE}"
    else:
        seed, place = read_text(home / SEED_FILE).strip(), str(home / SEED_FILE)
    if not seed:
        raise InputError(f"{place} is empty. Put the course's seed in it, or remove it.")
    return seed, place
