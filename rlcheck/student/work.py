"""Finds the student's saved work in their folder."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from rlcheck.manifest import Manifest
from rlcheck.reading.imports import begun_anywhere, own_modules
from rlcheck.reading.program import Program
from rlcheck.reading.sources import decode_script, read_sources
from rlcheck.student.release import answer_files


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
        helpers = own_modules(sources, lambda path: _module_text(folder / path))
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
    return Work(
        name, content, Program(sources, helpers), begun_anywhere(sources, helpers, manifest.names)
    )


def _module_text(path: Path) -> str | None:
    return decode_script(path.name, path.read_bytes()) if path.is_file() else None
