"""Finds the student's own modules that a program imports."""

import posixpath
import sys
from collections.abc import Iterable, Iterator

from rlcheck.program import Source
from rlcheck.sources import facts_of

SHIPPED_PACKAGES = {"rlenv", "rlcheck"}
SHIPPED_SCRIPTS = {"conftest", "experiment", "test_public"}
# A file with one of these names never takes the place of the real thing.
_PROVIDED = {
    *SHIPPED_PACKAGES,
    *SHIPPED_SCRIPTS,
    *("autograder", "gymnasium", "matplotlib", "numpy", "otter", "pytest", "test_hidden"),
}


class Modules:
    """The scripts of one submission, as `import` would look for them."""

    def __init__(self, scripts: set[str]) -> None:
        self._scripts = scripts
        self._by_name: dict[str, list[str]] = {}
        for path in scripts:
            self._by_name.setdefault(posixpath.basename(path), []).append(path)

    def imported_by(
        self, sources: Iterable[Source], folder: str, package: str = ""
    ) -> Iterator[tuple[str, str]]:
        """For a program in `folder`: each (path to import it from, path in the submission)."""
        imports = (facts_of(source.text).imports for source in sources if "import" in source.text)
        for dotted in dict.fromkeys(name for names in imports for name in names):
            parts = _absolute(dotted, package)
            if not parts or parts[0] in _PROVIDED:
                continue
            for end in range(1, len(parts) + 1):
                stem = "/".join(parts[:end])
                for relative in (f"{stem}/__init__.py", f"{stem}.py"):
                    if path := self._find(relative, folder):
                        yield relative, path

    def _find(self, relative: str, folder: str) -> str | None:
        if (beside := posixpath.join(folder, relative)) in self._scripts:
            return beside
        # One in another folder was reached through sys.path, or was uploaded apart.
        elsewhere = self._by_name.get(relative, [])
        standard = relative.removesuffix(".py") in sys.stdlib_module_names
        return elsewhere[0] if len(elsewhere) == 1 and not standard else None


def _absolute(dotted: str, package: str) -> list[str]:
    name = dotted.lstrip(".")
    level = len(dotted) - len(name)
    parents = package.split("/") if package else []
    if level > len(parents):
        return []
    start = parents[: len(parents) - level + 1] if level else []
    return [*start, *name.split(".")][:30]  # no submission's folders nest deeper
