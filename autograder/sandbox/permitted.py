"""What a student's code may import, and the finder that imports it."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import machinery, metadata, util
from pathlib import Path

from autograder.sandbox.process import KIT

# What a release's requirements.txt installs.
RELEASED_LIBRARIES = ("charset-normalizer", "matplotlib", "numpy", "pytest", "tqdm")
_WITHHELD = {"autograder", "rlcourse_content", "rlenv", "rlenv.reference"}
# These hold other people's packages, or take a name that a student's own module may well have.
_NOT_STANDARD = {"site-packages", "dist-packages", "sitecustomize", "test"}


def find(libraries: Iterable[str]) -> dict[str, Path]:
    """Each readable file or folder, under its module's name or else its own."""
    standard = Path(os.__file__).parent
    extensions = [Path(each) for each in sys.path if Path(each).name in ("lib-dynload", "DLLs")]
    found = dict(installed(libraries))
    for folder in [*extensions[:1], standard]:
        found.update(entry for entry in _entries(folder) if entry[0] not in _NOT_STANDARD)
    found.update((f"rlenv.{name}", path) for name, path in _entries(KIT / "rlenv"))
    found["rlcheck"] = KIT / "rlcheck"
    return {name: path for name, path in found.items() if name not in _WITHHELD}


def _entries(folder: Path) -> Iterator[tuple[str, Path]]:
    return ((_name(path.name), path) for path in folder.glob("*"))


def _name(file: str) -> str:
    return file.partition(".")[0] if file.endswith((".py", ".so", ".pyd")) else file


def installed(libraries: Iterable[str]) -> Iterator[tuple[str, Path]]:
    """The top-level files of these distributions, and of all that they depend on."""
    asked = list(libraries)
    waiting, seen = [*RELEASED_LIBRARIES, *asked], {"rlcourse"}
    while waiting:
        name = waiting.pop()
        if name in seen:
            continue
        seen.add(name)
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            if name in asked:
                sys.exit(f"The assignment permits the library {name}, which is not installed.")
            continue
        waiting += _dependencies(distribution)
        # Linux distributions' own packages come without a RECORD.
        listing = distribution.read_text("RECORD") or distribution.read_text("top_level.txt")
        for top in set(re.findall(r"^\w[^/,\n]*", listing or name, re.MULTILINE)) - {"__pycache__"}:
            path = Path(str(distribution.locate_file(top)))
            yield _name(top), path if path.exists() else path.with_suffix(".py")


def _dependencies(distribution: metadata.Distribution) -> list[str]:
    # `requires` parses all of a long licence as an e-mail, which would slow every start.
    text = distribution.read_text("METADATA")
    needs = re.findall(r"\nRequires-Dist: (.*)", text) if text else distribution.requires or []
    return [re.split(r"[^\w.-]", each)[0] for each in needs if not re.search(r"extra *==", each)]


def holds(folder: Path, path: Path) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def refuse_overlap(readable: Iterable[Path], secrets: list[Path]) -> None:
    folders = {os.path.realpath(path) for path in readable if path.is_dir()}
    for secret in secrets:
        for folder in folders.intersection(map(str, [secret, *secret.parents])):
            sys.exit(f"{secret} must stay secret, but students' code reads {folder}. Move it.")


class Finder:
    """Finds permitted modules without listing the folders that they share with other things.

    It is asked before the student's own modules are, so they can shadow nothing.
    """

    def __init__(self, modules: dict[str, Path]) -> None:
        self._modules = modules
        self.order: Callable[[str], None] = lambda name: None  # makes the files appear in a jail

    def install(self) -> None:
        sys.meta_path.insert(sys.meta_path.index(machinery.PathFinder), self)
        sys.path.clear()
        sys.path_importer_cache.clear()

    def find_spec(self, name: str, *unused: object) -> machinery.ModuleSpec | None:
        if name in _WITHHELD:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        path = self._modules.get(name)
        if path is None:
            # The package may have been imported by the server, and so never ordered.
            parts = name.split(".")
            package = ".".join(parts[: 2 if parts[0] == "rlenv" else 1])
            if package in self._modules:
                self.order(package)
            return None
        self.order(name)
        source = path / "__init__.py" if path.is_dir() else path
        if source.exists():
            return util.spec_from_file_location(name, source)
        namespace_package = machinery.ModuleSpec(name, None)
        namespace_package.submodule_search_locations = [str(path)]
        return namespace_package if path.is_dir() else None

    def find_distributions(
        self, context: metadata.DistributionFinder.Context
    ) -> Iterator[metadata.Distribution]:
        """Some libraries look up their own version as they are imported."""
        start = re.sub(r"[-.]", "_", context.name.lower()) + "-" if context.name else ""
        for name, path in self._modules.items():
            if name.endswith(".dist-info") and name.lower().startswith(start):
                self.order(name)
                yield metadata.PathDistribution(path)
