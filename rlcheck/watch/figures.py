"""Draws an assignment's figures from a student's code, in a notebook or into files."""

import argparse
import importlib.util
import inspect
import json
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from rlcheck.watch.guard import CALL_SECONDS, Guard, Interruption
from rlenv.experiments import Code, Experiment, Lab, NotDrawn, png

DATA_FILE = "data.json"
STUDENT_FOLDER = "my_figures"
FULL_SIZE = 30  # one call may take this many times as long at the book's size


def draw_in_notebook(experiment: Experiment, namespace: dict[str, Any], full: bool) -> None:
    display = importlib.import_module("IPython.display")
    if image := _render(experiment, namespace, full, sys.stdout):
        display.display(display.Image(image))


def draw_to_files(
    module: str, figures: Sequence[Experiment], diagrams: Sequence[Experiment]
) -> int:
    known = {experiment.__name__: experiment for experiment in (*figures, *diagrams)}
    parser = argparse.ArgumentParser(description=f"Draw figures from your {module}.py.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}")
    parser.add_argument("--full", action="store_true", help="use the book's size, which is slow")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"there is no figure {unknown[0]}; choose from {', '.join(known)}")
    chosen = [known[name] for name in dict.fromkeys(options.names)] or figures
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # cp1252 has no α
    try:
        namespace = _load(module) if any(each in figures for each in chosen) else {}
        drawn = [_save(each, namespace, options.full) for each in chosen]
    except NotDrawn as reason:
        print(f"{module}.py could not be loaded. {reason}")
        return 1
    except Interruption as interruption:
        print(interruption)
        return 130
    return 0 if all(drawn) else 1


def read_data(folder: Path) -> dict[str, Any]:
    try:
        data: dict[str, Any] = json.loads((folder / DATA_FILE).read_bytes())
    except (OSError, ValueError) as error:
        problem = f"{folder / DATA_FILE} is missing or damaged. Copy it from the release."
        raise NotDrawn(problem) from error
    return data


def _load(module: str) -> dict[str, Any]:
    spec = importlib.util.find_spec(module)
    if not spec or not spec.loader:
        raise NotDrawn("It is not in this folder.")
    loaded = sys.modules[module] = importlib.util.module_from_spec(spec)
    Guard(vars(loaded)).run(partial(spec.loader.exec_module, loaded))
    return vars(loaded)


def _save(experiment: Experiment, namespace: dict[str, Any], full: bool) -> bool:
    if image := _render(experiment, namespace, full, sys.stderr if sys.stderr.isatty() else None):
        path = _folder(experiment) / STUDENT_FOLDER / f"{experiment.__name__}.png"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(image)
        print(f"Drew {path}\n{inspect.getdoc(experiment)}")
    print()
    return bool(image)


def _folder(experiment: Experiment) -> Path:
    return Path(inspect.getfile(experiment)).parent


def _render(
    experiment: Experiment, namespace: dict[str, Any], full: bool, progress_to: TextIO | None
) -> bytes | None:
    """Prints why, if there is no picture."""
    guard = Guard(namespace, CALL_SECONDS * FULL_SIZE if full else None)
    progress = _Progress(experiment.__name__, progress_to)
    image, problem = None, ""
    try:
        lab = Lab(Code(namespace), read_data(_folder(experiment)), full, progress=progress.show)
        image = guard.run(lambda: png(experiment(lab)))
    except NotDrawn as reason:
        problem = f"{experiment.__name__} was not drawn. {reason}"
    finally:
        progress.clear()
    for text in filter(None, [guard.printed(), problem]):
        print(text)
    return image


class _Progress:
    """One line, which is written over."""

    def __init__(self, name: str, file: TextIO | None) -> None:
        self._name, self._file, self._line = name, file, ""

    def show(self, share: float) -> None:
        line = f"{self._name}: {share:4.0%}"
        if self._file and line != self._line:
            self._line = line
            print(f"\r{line}", end="", file=self._file, flush=True)

    def clear(self) -> None:
        if self._line:
            print(f"\r{' ' * len(self._line)}\r", end="", file=self._file, flush=True)
