"""Zips a saved notebook, and says where it differs from the running one."""

import ast
import contextlib
import inspect
import io
import sys
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rlcheck.judging.marks import Mark, show_points
from rlcheck.judging.plan import Plan
from rlcheck.running.kernel import KernelRunner, own_random_state
from rlcheck.student.libraries import missing_imports
from rlcheck.student.public import Progress, load_work, run_public_tests
from rlcheck.student.release import FOLDER
from rlcheck.student.work import Work, read_work


def export_notebook(
    plan: Plan, notebook: Path, archive: Path, namespace: dict[str, Any]
) -> list[str]:
    """Returns the warnings. Raises ValueError, with words for the student, if it cannot."""
    if archive.suffix.lower() != ".zip":
        raise ValueError(f"The name {archive.name} must end in .zip.")
    manifest = plan.manifest
    work = read_work(notebook.parent, notebook.name, manifest)
    with own_random_state(), _helpers_read_again(work):
        saved = run_public_tests(plan, load_work(work, manifest))
    running = run_public_tests(plan, KernelRunner(namespace, manifest))

    found = list(_score_differences(saved, running))
    if changed := _changed_functions(work, manifest.names, namespace):
        found.insert(
            0,
            f"The saved {work.name} differs from what you last ran, in {', '.join(changed)}. Save "
            "the notebook, restart the kernel, run all cells, and export again.",
        )
    if found:
        found += saved.notes
    if waiting := [name for name in manifest.names if name not in work.begun]:
        found.append(f"Not started in the saved {work.name}: {', '.join(waiting)}.")
    needed, spare = missing_imports(FOLDER, work, manifest)
    found += needed + spare

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
        for name in work.files:
            zipped.write(notebook.parent / name, name)
    archive.write_bytes(buffer.getvalue())
    return [f"Warning: {text}" for text in found]


@contextlib.contextmanager
def _helpers_read_again(work: Work) -> Iterator[None]:
    """The kernel may hold older versions of the student's modules than the disk does."""
    paths = (path.removesuffix(".py").removesuffix("/__init__") for path in work.program.helpers)
    names = [path.replace("/", ".") for path in paths]
    imported = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    try:
        yield
    finally:
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(imported)


def _score_differences(saved: Progress, running: Progress) -> Iterator[str]:
    for on_disk, in_memory in zip(saved.marks, running.marks, strict=True):
        if on_disk.tests != in_memory.tests:
            yield (
                f"{on_disk.exercise} gets {_verdict(in_memory)} here, but {_verdict(on_disk)} "
                "from the saved file, which is what counts. Is a cell unsaved, deleted or not run?"
            )


def _verdict(mark: Mark) -> str:
    return f"{show_points(mark.score)} / {show_points(mark.max_score)} ({mark.status})"


def _changed_functions(work: Work, exercises: list[str], namespace: dict[str, Any]) -> list[str]:
    """The exercises, and the notebook's functions that they call, whose saved code differs."""
    saved = _functions(source.text for source in work.program.sources)
    names, changed = list(exercises), []
    for name in names:
        function = namespace.get(name)
        if not inspect.isfunction(function) or function.__globals__ is not namespace:
            continue
        with contextlib.suppress(OSError):  # no source is known, as after exec()
            running = _functions([inspect.getsource(function)]).get(name)
            if running is None:  # it is not a plain top-level function
                continue
            if name not in saved or ast.dump(saved[name]) != ast.dump(running):
                changed.append(name)
            used = (part.id for part in ast.walk(running) if isinstance(part, ast.Name))
            names += [each for each in dict.fromkeys(used) if each not in names]
    return changed


def _functions(texts: Iterable[str]) -> dict[str, ast.FunctionDef]:
    """The last top-level definition of each."""
    found: dict[str, ast.FunctionDef] = {}
    for text in texts:
        with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as "\gamma" in a docstring
            body = ast.parse(text).body
            found |= {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    return found
