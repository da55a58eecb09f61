"""Follows a program's imports into the student's own modules."""

import posixpath
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from rlcheck.reading.program import Source
from rlcheck.reading.sources import begun, definitions, facts_of

SHIPPED_PACKAGES = {"rlenv", "rlcheck"}
SHIPPED_SCRIPTS = {"conftest", "experiment", "test_public"}
# A file with one of these names never takes the place of the real thing.
PROVIDED = {
    *SHIPPED_PACKAGES,
    *SHIPPED_SCRIPTS,
    *sys.stdlib_module_names,
    *("autograder", "gymnasium", "matplotlib", "numpy", "otter", "pytest", "test_hidden"),
}


def imports_of(texts: Iterable[str]) -> Iterator[str]:
    return (dotted for text in texts if "import" in text for dotted in facts_of(text).imports)


def own_modules(sources: Iterable[Source], read: Callable[[str], str | None]) -> dict[str, str]:
    """Path -> text, for all that are imported. `read` gives None where there is no such file."""
    found: dict[str, str] = {}
    waiting = [("", [source.text for source in sources])]
    for package, texts in waiting:
        for dotted in dict.fromkeys(imports_of(texts)):
            for path in _paths(dotted, package):
                if path not in found and (text := read(path)) is not None:
                    found[path] = text
                    waiting.append((posixpath.dirname(path), [text]))
    return dict(sorted(found.items()))


def begun_anywhere(
    sources: Sequence[Source], modules: dict[str, str], exercises: Collection[str]
) -> set[str]:
    """The exercises that are written here, or imported from a module in which they are."""
    last = {name: states[-1] for name, states in definitions(sources, exercises).items()}
    elsewhere = {name for item in modules.items() for name in begun([Source(*item)], exercises)}
    starred = any(dotted.endswith("*") for dotted in imports_of(each.text for each in sources))
    unnamed = "imported" if starred else "stub"
    imported = {name for name in elsewhere if last.get(name, unnamed) == "imported"}
    return imported | {name for name in last if last[name] == "written"}


def _paths(dotted: str, package: str) -> Iterator[str]:
    """The files that importing this name from within `package` could read."""
    name = dotted.lstrip(".")
    level = len(dotted) - len(name)
    parents = package.split("/") if package else []
    start = parents[: len(parents) - level + 1] if level else []
    parts = [*start, *name.removesuffix("*").split(".")][:30]  # no submission nests deeper
    if level <= len(parents) and parts[0] not in PROVIDED:
        for end in range(1, len(parts) + bool(parts[-1])):
            stem = "/".join(parts[:end])
            yield from (f"{stem}/__init__.py", f"{stem}.py")
