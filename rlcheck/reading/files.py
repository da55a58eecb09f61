"""Which of a student's files can matter, and which of two is the more recent."""

import posixpath
import re
from collections.abc import Collection, Mapping
from itertools import pairwise

# What could not be read is listed as its path, these words and the reason.
NOT_READ = " was not read: "
LARGEST_DATA_FILE = 4 * 2**20
MOST_DATA_FILES = 300  # that are looked for in the code, from the top folder down
# Files that were copied or unzipped together have times this close, which mean nothing.
_SAME_MOMENT = 2.0

# .git, .ipynb_checkpoints, .DS_Store, .OTTER_LOG and so on; but ". Ravi" has no first name.
_HIDDEN = re.compile(r"\.(?! )")
_JUNK = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
# Only an environment's own parts are junk, because `python -m venv .` puts them beside the work.
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_PARTS = _ENVIRONMENT_MARKS | {
    *("bin", "dlls", "etc", "include", "lib", "lib64", "library", "libs", "man", "pkgs"),
    *("sbin", "scripts", "share", "ssl", "tools"),
}
_CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json)?$", re.IGNORECASE)  # browsers add the last part
_OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tar|tgz|tar\.\w{2,3})$", re.IGNORECASE)
_SET_ASIDE = re.compile(r"(?<![a-z])(old|draft|backup|bak|scratch)(?![a-z])")
_COPY_NUMBER = re.compile(r"(?:\(|-|[ _]v?|(?<=[a-z]))(\d{1,3})\)?$")


class File(bytes):
    """A file's content, with the time at which it was last saved, if that is known."""

    saved: float | None = None

    @classmethod
    def of(cls, content: bytes, saved: float | None) -> "File":
        file = cls(content)
        file.saved = saved
        return file


def is_code(name: str) -> bool:
    return bool(_CODE.search(name))


def is_notebook(name: str) -> bool:
    found = _CODE.search(name)
    return found is not None and found[1].lower() == "ipynb"


def stem(path: str) -> str:
    return _CODE.sub("", posixpath.basename(path)).lower()


def why_unopened(path: str, module: str) -> str | None:
    """A note, if it may hold work in a form that only a person can open."""
    if _OTHER_ARCHIVE.search(path):
        return f"{path}{NOT_READ}only .zip archives are opened. Hand in your files, or a zip."
    if stem(path) in (module, f"{module}.txt") and not is_code(path):
        return f"{path}{NOT_READ}its name must end in .py or .ipynb."
    return None


def mentions(path: str) -> list[str]:
    """How code may name a file: in full, or without the ending that it then adds."""
    name = posixpath.basename(path)
    bare = name if is_code(name) else posixpath.splitext(name)[0]
    quotes = ("'", '"', '\\"')  # the last is as a notebook's JSON has it
    return [each for quote in quotes for each in (name + quote, quote + bare + quote)]


def without_junk(names: Collection[str]) -> list[str]:
    """Of the names in one folder, in order."""
    junk = _JUNK | _ENVIRONMENT_PARTS if _ENVIRONMENT_MARKS & set(names) else _JUNK
    return [name for name in sorted(names) if not _HIDDEN.match(name) and name.lower() not in junk]


def data_files(sizes: Mapping[str, int], code: Collection[bytes]) -> list[str]:
    """The paths that are worth reading besides code: small files whose names the code holds."""
    small = [path for path, size in sizes.items() if 0 < size <= LARGEST_DATA_FILE]
    nearest = sorted(small, key=lambda path: path.count("/"))[:MOST_DATA_FILES]
    return [
        path
        for path in nearest
        if any(each.encode(errors="replace") in text for each in mentions(path) for text in code)
    ]


def recency(files: Mapping[str, bytes]) -> dict[str, tuple[int, ...]]:
    """A rank for each path, higher for the more recent, and equal where nothing tells."""
    times = {path: getattr(content, "saved", None) for path, content in files.items()}
    moments = dict.fromkeys(files, 0)
    known = sorted((time, path) for path, time in times.items() if time is not None)
    if len(known) == len(files):
        for (before, earlier), (after, later) in pairwise(known):
            moments[later] = moments[earlier] + (after - before > _SAME_MOMENT)
    return {path: _rank(path.lower(), moments[path]) for path in files}


def _rank(path: str, moment: int) -> tuple[int, ...]:
    """Making n_step_old.py gives it a new time, so a name like that outweighs the clock."""
    number = _COPY_NUMBER.search(stem(path))
    return -len(_SET_ASIDE.findall(path)), moment, "final" in path, int(number[1]) if number else 0
