"""Finds the student's saved work in their folder."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from rlcheck.manifest import Manifest
from rlcheck.program import Program, Source
from rlcheck.release import answer_files
from rlcheck.sources import begun, decode_script, definitions, facts_of, read_sources

# A file with one of these names is never taken for a module of the student's own.
_PROVIDED = {"conftest", "experiment", "numpy", "rlcheck", "rlenv", "test_public"}


@dataclass(frozen=True)
class Work:
    name: str  # of the script or the notebook
    content: bytes
    program: Program
    begun: set[str]
    notes: list[str] = field(default_factory=list)

    @property
    def files(self) -> list[str]:
        """All that must be handed in."""
        return [self.name, *sorted(self.program.helpers)]


def saved_work(folder: Path, manifest: Manifest) -> Work:
    """The file that the grader would choose: more exercises begun, or else the script.

    Raises ValueError with words for the student.
    """
    found: list[Work] = []
    unreadable: list[str] = []
    missing: list[str] = []
    for name in answer_files(manifest):
        try:
            found.append(read_work(folder, name, manifest))
        except ValueError as error:
            (unreadable if (folder / name).exists() else missing).append(str(error))
    worked = [work for work in found if work.begun]
    if not found or (unreadable and not worked):
        raise ValueError("\n".join(unreadable or missing))
    chosen = max(found, key=lambda work: len(work.begun))  # on a tie, the first
    passed_over = [
        f"There is also work in {work.name}, which was not tested. Keep your answers in one file."
        for work in worked
        if work.name not in chosen.files
    ]
    return replace(chosen, notes=[*unreadable, *passed_over, *([] if worked else missing)])


def read_work(folder: Path, name: str, manifest: Manifest) -> Work:
    """Raises ValueError with words for the student."""
    try:
        content = (folder / name).read_bytes()
        sources = read_sources(name, content)
        helpers = _helpers(folder, sources)
    except FileNotFoundError:
        raise ValueError(f"There is no {name} in {folder}.") from None
    except OSError as error:
        raise ValueError(f"{name} cannot be read: {error}") from None
    except ModuleNotFoundError:
        raise ValueError(
            f"{name} has a syntax error, or a line that starts with % or !. Reading it takes "
            "IPython: python -m pip install ipython"
        ) from None
    helpers.pop(name, None)
    return Work(name, content, Program(sources, helpers), _begun(sources, helpers, manifest.names))


def imports_of(texts: Iterable[str]) -> Iterator[str]:
    return (dotted for text in texts if "import" in text for dotted in facts_of(text).imports)


def _helpers(folder: Path, sources: Iterable[Source]) -> dict[str, str]:
    helpers: dict[str, str] = {}
    waiting = [(Path(), source.text) for source in sources]
    for package, text in waiting:
        for path in (path for dotted in imports_of([text]) for path in _files(dotted, package)):
            name = path.as_posix()
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                if name not in helpers:
                    helpers[name] = decode_script(name, (folder / path).read_bytes())
                    waiting.append((path.parent, helpers[name]))
    return helpers


def _files(dotted: str, package: Path) -> Iterator[Path]:
    """Those that importing this name from within `package` could read."""
    name = dotted.lstrip(".")
    level = len(dotted) - len(name)
    if level > len(package.parts):
        return
    start = package.parts[: len(package.parts) - level + 1] if level else ()
    parts = [*start, *name.removesuffix("*").split(".")]
    if parts[0] not in _PROVIDED and parts[0] not in sys.stdlib_module_names:
        for end in range(1, len(parts) + bool(parts[-1])):
            yield Path(*parts[:end], "__init__.py")
            yield Path(*parts[:end]).with_suffix(".py")


def _begun(sources: tuple[Source, ...], helpers: dict[str, str], names: list[str]) -> set[str]:
    """Written here, or imported from a helper in which it is written."""
    last = {name: states[-1] for name, states in definitions(sources, names).items()}
    elsewhere = {name for item in helpers.items() for name in begun([Source(*item)], names)}
    starred = any(dotted.endswith("*") for dotted in imports_of(each.text for each in sources))
    unnamed = "imported" if starred else "stub"
    imported = {name for name in elsewhere if last.get(name, unnamed) == "imported"}
    return imported | {name for name in last if last[name] == "written"}
