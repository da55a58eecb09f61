"""Follows a program's imports into the student's own modules."""

import posixpath
import re
import sys
from collections.abc import Callable, Iterable, Iterator

from rlcheck.reading.definitions import facts_of
from rlcheck.reading.magics import RUN
from rlcheck.reading.program import Source

SHIPPED_PACKAGES = {"rlenv", "rlcheck"}
SHIPPED_SCRIPTS = {"conftest", "experiment", "scenes", "test_public"}
STANDARD = sys.stdlib_module_names - {"test"}
# A file with one of these names never takes the place of the real thing.
LIBRARIES = {
    *SHIPPED_PACKAGES,
    *SHIPPED_SCRIPTS,
    *("autograder", "gymnasium", "matplotlib", "numpy", "otter", "pytest", "test_hidden", "tqdm"),
}
PROVIDED = STANDARD | LIBRARIES
_BY_COMPUTED_NAME = re.compile(r"""\b(?:import_module|__import__)\((?!\s*["'][\w.]+["']\s*[,)])""")


def imports_of(texts: Iterable[str]) -> Iterator[str]:
    return (dotted for text in texts if "import" in text for dotted in facts_of(text).imports)


def own_modules(
    sources: Iterable[Source], read: Callable[[str], str | None], spare: Iterable[str]
) -> dict[str, str]:
    """Path -> text, for all that are imported or run. `read` gives None if there is no file.

    Code that works out what to import may mean any of the `spare` paths.
    """
    found: dict[str, str] = {}
    waiting = [("", [source.text for source in sources])]
    for package, texts in waiting:
        imported = (path for dotted in imports_of(texts) for path in _paths(dotted, package))
        run = (path for text in texts if RUN in text for path in facts_of(text).runs)
        computed = spare if any(map(_BY_COMPUTED_NAME.search, texts)) else ()
        for path in dict.fromkeys([*imported, *run, *computed]):
            if path not in found and (text := read(path)) is not None:
                found[path] = text
                waiting.append((posixpath.dirname(path), [text]))
    return dict(sorted(found.items()))


def module_name(path: str) -> str:
    return posixpath.splitext(path)[0].removesuffix("/__init__").replace("/", ".")


def _paths(dotted: str, package: str) -> Iterator[str]:
    """The files that importing this name from within `package` could read."""
    name = dotted.lstrip(".")
    level = len(dotted) - len(name)
    parents = package.split("/") if package else []
    start = parents[: len(parents) - level + 1] if level else []
    parts = [*start, *name.removesuffix("*").split(".")][:30]  # no submission nests deeper
    if level <= len(parents) and parts[0] not in LIBRARIES:
        for end in range(1, len(parts) + bool(parts[-1])):
            stem = "/".join(parts[:end])
            yield from (f"{stem}/__init__.py", f"{stem}.py")
