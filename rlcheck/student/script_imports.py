"""Keeps `from n_step import n_step_td`, in a notebook, from replacing an answer with a stub.

The handouts' examples import from the script, which a notebook's author leaves as released.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from rlcheck.running.importer import Importer
from rlcheck.running.stubs import is_stub


def prefer_the_notebooks_answers(script: str, namespace: dict[str, Any]) -> None:
    """From now on, the module `script` gives what `namespace` holds in place of each stub."""
    sys.meta_path[:] = [each for each in sys.meta_path if not isinstance(each, _Finder)]
    sys.meta_path.insert(0, _Finder(script, namespace))
    sys.modules.pop(script, None)


class _Finder:
    def __init__(self, script: str, namespace: dict[str, Any]) -> None:
        self._script, self._namespace = script, namespace

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        # While saved work is tested, its own importer stands just before the PathFinder.
        ours = any(isinstance(each, Importer) for each in sys.meta_path)
        spec = PathFinder.find_spec(name, path) if name == self._script and not ours else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
            spec.loader_state = self._namespace
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        names = vars(module)
        namespace = names["__spec__"].loader_state
        stubs = {name: names.pop(name) for name in list(names) if is_stub(names[name])}

        def look_up(name: str) -> Any:
            if name not in stubs:
                raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
            return namespace.get(name, stubs[name])

        names["__getattr__"] = look_up
