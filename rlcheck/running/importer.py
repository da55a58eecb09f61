"""Imports a student's own modules from their text, wherever the files were."""

import builtins
import importlib
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from rlcheck.reading.imports import LIBRARIES, STANDARD, module_name
from rlcheck.reading.magics import RUN

# What code may use in a notebook to show its progress. A test has no notebook to show it in.
_NOTEBOOK_ONLY = ("IPython", "IPython.display", "tqdm.notebook", "tqdm.autonotebook")
# A student's trace.py is imported as own_trace, so that libraries still get the standard one.
_OWN = "own_"


class Importer(Loader):
    def __init__(self, modules: Mapping[str, str], run: Callable[[str, dict[str, Any]], None]):
        self._run = run
        own = [path for path in modules if module_name(path).partition(".")[0] not in LIBRARIES]
        in_order = sorted(own, key=lambda path: path.endswith("/__init__.py"))
        self._paths = {_apart(module_name(path)): path for path in in_order if path.endswith(".py")}
        self._packages = {
            name.rsplit(".", depth)[0]
            for name, path in self._paths.items()
            for depth in range(not path.endswith("/__init__.py"), name.count(".") + 1)
        }
        self._hidden: dict[str, ModuleType] = {}
        self._real_import = builtins.__import__

    def install(self) -> None:
        """In place of an earlier load's. A kernel may hold older modules than the disk does."""
        uninstall()
        self._hidden = self._take_out()
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        self._real_import = builtins.__import__
        if any(name.startswith(_OWN) for name in self._paths):
            builtins.__import__ = self._import

    def uninstall(self) -> None:
        builtins.__import__ = self._real_import
        sys.meta_path.remove(self)
        self._take_out()
        sys.modules.update(self._hidden)

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        by_student = globals is not None and RUN in globals
        if by_student and not level and _apart(name) in {*self._paths, *self._packages}:
            name = _apart(name)
        return self._real_import(name, globals, locals, fromlist or (), level)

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
        if name.startswith(_OWN) and (standard := name.removeprefix(_OWN)) in STANDARD:
            # In a kernel, or under pytest, the same import may have given the standard one.
            namespace["__getattr__"] = lambda each: _public(standard, each)
        if name in self._packages:
            namespace["__path__"] = [module_file(name.replace(".", "/"))]  # for pkgutil to list
        if path := self._paths.get(name):
            namespace["__file__"] = module_file(path)
            self._run(path, namespace)
        elif name.startswith("tqdm."):
            plain = importlib.import_module("tqdm.std")
            namespace.update(tqdm=plain.tqdm, trange=plain.trange, tqdm_notebook=plain.tqdm)
        elif name == "IPython":
            namespace["get_ipython"] = get_ipython
        elif name == "IPython.display":
            namespace.update(dict.fromkeys(["HTML", "Latex", "Markdown", "Math"], str))
            namespace.update(display=display, clear_output=lambda wait=False: None)


def _apart(name: str) -> str:
    return _OWN + name if name.partition(".")[0] in STANDARD else name


def _public(module: str, name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(importlib.import_module(module), name)


def uninstall() -> None:
    for finder in [each for each in sys.meta_path if isinstance(each, Importer)]:
        finder.uninstall()


def module_file(path: str) -> str:
    return str(Path.cwd() / path)


def get_ipython() -> None:
    """As IPython's own answers where no shell is running."""


def display(*values: object, **options: object) -> None:
    print(*values)
