"""Finds the modules and data that a piece of work means, wherever they were handed in."""

import posixpath
from collections.abc import Collection, Mapping
from dataclasses import replace

from rlcheck.reading.files import is_notebook, mentions, recency
from rlcheck.reading.imports import STANDARD
from rlcheck.reading.needs import steps_of
from rlcheck.reading.program import Program


class Companions:
    """Among these files. Each `folder` below is that of the work, and is "" or ends in a slash."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._by_name: dict[str, list[str]] = {}
        for path in files:
            self._by_name.setdefault(posixpath.basename(path), []).append(path)

    def module(self, relative: str, folder: str) -> str | None:
        """The path of the file that an import or a %run reads."""
        same_name = self._by_name.get(posixpath.basename(relative), [])
        if (beside := posixpath.normpath(folder + relative)) in same_name:
            return beside
        if relative.partition("/")[0].removesuffix(".py") in STANDARD:
            return None
        # One in another folder was reached through sys.path, or was uploaded apart.
        elsewhere = [path for path in same_name if f"/{path}".endswith(f"/{relative}")]
        if not elsewhere and "/" not in relative:  # Canvas and browsers number a repeated name
            name = relative.removesuffix(".py")
            elsewhere = [
                path
                for path in self._files
                if path.endswith(".py")
                and posixpath.basename(path).startswith((f"{name}-", f"{name} ("))
            ]
        ranks = recency({path: self._files[path] for path in elsewhere})
        return max(elsewhere, key=ranks.__getitem__, default=None)

    def data(self, program: Program, exercises: Collection[str], folder: str) -> list[str]:
        """The paths of those whose names stand in quotes, in code that an exercise may need."""
        paths = [path for path, content in self._files.items() if content and not is_notebook(path)]
        if not (paths := _named(paths, program.text)):
            return []
        steps = steps_of(replace(program, thorough=True, as_main=True), exercises)
        named = _named(paths, "".join([*(step.text for step in steps), *program.modules.values()]))
        beside = [path for path in named if path.startswith(folder)]
        names = set(map(posixpath.basename, beside))
        return [path for path in named if posixpath.basename(path) not in names] + beside


def _named(paths: list[str], code: str) -> list[str]:
    return [path for path in paths if any(each in code for each in mentions(path))]
