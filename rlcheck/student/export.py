"""Zips the saved notebook, and says what it earns and where it differs from the running one."""

import ast
import contextlib
import inspect
import io
import textwrap
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rlcheck.judging.display import clean, wrap
from rlcheck.judging.plan import Plan
from rlcheck.reading.definitions import DEFINITIONS, defined_names, facts_of
from rlcheck.reading.files import is_notebook
from rlcheck.running.kernel import KernelRunner, own_random_state
from rlcheck.running.stubs import is_stub
from rlcheck.student.handin import NOT_READY, READY, what_is_left, what_it_earns
from rlcheck.student.outputs import without_bulk
from rlcheck.student.public import Progress, run_public_tests
from rlcheck.student.saved import Tested, try_saved_work
from rlcheck.student.work import Work, read_folder, work_among

MOST_NOTEBOOKS = 3  # that are compared with the running one
Namespace = dict[str, Any]


@dataclass
class _Candidate:
    tested: Tested
    unsaved: list[str]  # the exercises and functions that are otherwise in memory


def export_notebook(
    plan: Plan, folder: Path, notebook: Path | None, archive: Path, namespace: Namespace
) -> tuple[str, bool]:
    """The report, and whether all is well. Raises ValueError with words for the student."""
    if archive.suffix.lower() != ".zip":
        raise ValueError(f"The name {archive.name} must end in .zip.")
    running = run_public_tests(plan, KernelRunner(namespace, plan.manifest))
    candidates: list[_Candidate] = []
    for work in _notebooks(plan, folder, notebook or _named_by_the_editor(namespace)):
        with own_random_state():
            tested = try_saved_work(plan, work)
        candidates.append(_Candidate(tested, _unsaved(tested, running, namespace)))
        if not candidates[-1].unsaved or len(candidates) == MOST_NOTEBOOKS:
            break
    chosen = candidates[0] if candidates[-1].unsaved else candidates[-1]
    tested, left = chosen.tested, list(what_is_left(chosen.tested))
    if chosen.unsaved:
        left.append(
            f"The saved file differs from what you last ran, in {', '.join(chosen.unsaved)}. "
            "Run the cells that you changed, save the notebook, and export again."
        )
    if chosen is not candidates[0]:
        left.append(
            f"{candidates[0].tested.names} was saved later, but is not what you last ran. To say "
            f'which you mean, name it: grader.export("{tested.names}")'
        )
    _write(archive, tested)
    wrote = f"Wrote {archive.name}, with {', '.join(tested.files)}."
    ending = f"{NOT_READY} {wrote}" if left else f"{READY} {wrote} Export again after any change."
    lines = (wrap(clean(line)) for line in [*what_it_earns(tested), *left, ending])
    return "\n".join([*map(clean, tested.progress.notes), *lines]), not left


def _named_by_the_editor(namespace: Namespace) -> Path | None:
    """VS Code says which notebook runs. Jupyter's word on that is stale after a renaming."""
    path = Path(str(namespace.get("__vsc_ipynb_file__")))
    return path if path.is_file() else None


def _notebooks(plan: Plan, folder: Path, named: Path | None) -> Iterator[Work]:
    """Each that may be the running one, the last saved first, with the files that it needs."""
    folder = named.resolve().parent if named else folder
    files = read_folder(folder)
    paths = [path for path in files if is_notebook(path) and "/" not in path]
    paths.sort(key=lambda path: getattr(files[path], "saved", 0), reverse=True)
    # Another assignment's notebook may share an exercise or two.
    names = [name.encode() for name in defined_names(plan.manifest.names)]
    about_this = [p for p in paths if 2 * sum(name in files[p] for name in names) > len(names)]
    paths = [path for path in paths if path == named.name] if named else about_this or paths
    if not paths:
        raise ValueError(f"There is no {named.name if named else 'saved notebook'} in {folder}.")
    for path in paths:
        alone = work_among(folder, files, plan.manifest, only=path).submission.or_untouched()
        needed = {each: files[each] for copy in alone.copies for each in copy.files}
        yield work_among(folder, needed, plan.manifest)  # all that the grader will see


def _unsaved(saved: Tested, running: Progress, namespace: Namespace) -> list[str]:
    """What the kernel has not run is no sign of a missed save, so its stubs do not count."""
    picks = saved.choice.picks
    answers = [
        mark.exercise
        for mark in running.marks
        if mark.status == "passed"
        and (mark.status, mark.choice) != (picks[mark.exercise].status, picks[mark.exercise].answer)
    ]
    return list(dict.fromkeys([*answers, *_changed_functions(saved, namespace)]))


def _changed_functions(saved: Tested, namespace: Namespace) -> Iterator[str]:
    """The exercises, and the notebook's functions that they call, that ran unlike the saved."""
    sources = (source for copy in saved.choice.copies for source in copy.sources)
    on_disk = {
        (d.name.rpartition(".")[2], d.code)
        for source in sources
        for d in facts_of(source.text).definitions
    }
    names = list(saved.choice.picks)
    for name in names:
        value = inspect.unwrap(_find(namespace, name))
        if not inspect.isfunction(value) or value.__globals__ is not namespace or is_stub(value):
            continue
        with contextlib.suppress(OSError):  # no source is known, as after exec()
            ran = facts_of(textwrap.dedent(inspect.getsource(value))).definitions[:1]
            for each in (each for each in ran if each.name == name.rpartition(".")[2]):
                if isinstance(each.node, DEFINITIONS) and (each.name, each.code) not in on_disk:
                    yield name
                used = (part.id for part in ast.walk(each.node) if isinstance(part, ast.Name))
                names += [other for other in dict.fromkeys(used) if other not in names]


def _find(namespace: Namespace, name: str) -> Any:
    owner, _, method = name.partition(".")
    return (
        getattr(namespace.get(owner), "__dict__", {}).get(method) if method else namespace.get(name)
    )


def _write(archive: Path, tested: Tested) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for path in tested.files:
            content = tested.work.files[path]
            saved = max(time.localtime(getattr(content, "saved", None))[:6], (1980, 1, 1, 0, 0, 0))
            content = without_bulk(content) if is_notebook(path) else content
            zipped.writestr(zipfile.ZipInfo(path, saved), content, zipfile.ZIP_DEFLATED)
    archive.write_bytes(buffer.getvalue())
