"""Imports a student's own modules from their text, wherever the files were."""

import importlib
import sys
from collections.abc import Callable, Mapping
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from rlcheck.reading.imports import PROVIDED, module_name

# What code may use in a notebook to show its progress. A test has no notebook to show it in.
_NOTEBOOK_ONLY = ("IPython", "IPython.display", "tqdm.notebook", "tqdm.autonotebook")


class Importer(Loader):
    def __init__(self, modules: Mapping[str, str], run: Callable[[str, dict[str, Any]], None]):
        self._run = run
        own = [path for path in modules if module_name(path).partition(".")[0] not in PROVIDED]
        in_order = sorted(own, key=lambda path: path.endswith("/__init__.py"))
        self._paths = {module_name(path): path for path in in_order if path.endswith(".py")}
        self._packages = {
            name.rsplit(".", depth)[0]
            for name, path in self._paths.items()
            for depth in range(not path.endswith("/__init__.py"), name.count(".") + 1)
        }
        self._hidden: dict[str, ModuleType] = {}

    def install(self) -> None:
        """In place of an earlier load's. A kernel may hold older modules than the disk does."""
        uninstall()
        self._hidden = self._take_out()
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def uninstall(self) -> None:
        sys.meta_path.remove(self)
        self._take_out()
        sys.modules.update(self._hidden)

    def _take_out(self) -> dict[str, ModuleType]:
        names = {*self._paths, *self._packages}
        ours = [n for n in _NOTEBOOK_ONLY if getattr(sys.modules.get(n), "__loader__", 0) is self]
        return {name: sys.modules.pop(name) for name in (*names, *ours) if name in sys.modules}

    def find_spec(self, name: str, *unused: object) -> ModuleSpec | None:
        if name in self._paths or name in self._packages or name in _NOTEBOOK_ONLY:
            return ModuleSpec(name, self, is_package=name in self._packages or name == "IPython")
        return None

    def exec_module(self, module: ModuleType) -> None:
        name, namespace = module.__name__, vars(module)
        if path := self._paths.get(name):
            namespace["__file__"] = module_file(path)
            self._run(path, namespace)
        elif name.startswith("tqdm."):
            plain = importlib.import_module("tqdm.std")
            namespace.update(tqdm=plain.tqdm, trange=plain.trange, tqdm_notebook=plain.tqdm)
        elif name == "IPython":
            namespace["get_ipython"] = lambda: None
        elif name == "IPython.display":
            namespace.update(dict.fromkeys(["HTML", "Latex", "Markdown", "Math"], str))
            namespace.update(display=display, clear_output=lambda wait=False: None)


def uninstall() -> None:
    for finder in [each for each in sys.meta_path if isinstance(each, Importer)]:
        finder.uninstall()


def module_file(path: str) -> str:
    return str(Path.cwd() / path)


def display(*values: object, **options: object) -> None:
    print(*values)
