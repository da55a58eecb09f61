"""The `grader` of a released notebook. It has Otter's interface, without Otter's imports."""

import contextlib
import html
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from rlcheck.errors import StaffFault
from rlcheck.judging.display import clean, wrap
from rlcheck.judging.marks import total
from rlcheck.judging.summary import NOT_YOUR_FAULT
from rlcheck.running.kernel import KernelRunner
from rlcheck.student.backups import back_up
from rlcheck.student.export import export_notebook
from rlcheck.student.public import public_plan, run_public_tests
from rlcheck.student.release import FOLDER, answer_files, read_manifest
from rlcheck.student.script_imports import prefer_the_notebooks_answers
from rlcheck.student.work import saved_work
from rlenv.experiments import NotDrawn

T = TypeVar("T")
_GREEN, _RED = "#2e9e4f", "#d9453d"


@dataclass(repr=False)
class Report:
    """What a cell shows."""

    text: str
    passed_all: bool = False
    score: float = 0
    possible: float = 0

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        edge = f"border-left: 4px solid {_GREEN if self.passed_all else _RED}; padding: 4px 10px"
        return f'<pre style="{edge}">{html.escape(self.text)}</pre>'


@dataclass(repr=False)
class Replay:
    """A page in a cell's output. The frame keeps its styles and keys apart from the notebook's."""

    page: str
    path: Path

    def __repr__(self) -> str:
        return f"To replay your code, open {self.path.parent.name}/{self.path.name} in a browser."

    def _repr_html_(self) -> str:
        frame = 'title="Replay" style="width: 100%; height: 720px; border: 0"'
        saved = html.escape(f"Also saved as {self.path.parent.name}/{self.path.name}.")
        return f'<iframe {frame} srcdoc="{html.escape(self.page)}"></iframe><p>{saved}</p>'


class Notebook:
    def __init__(self, home: str | Path = FOLDER) -> None:
        """`home` is the notebook's folder. If the notebook came alone, the kit is elsewhere."""
        self._manifest = read_manifest(FOLDER)
        self._home = Path(home).resolve()
        self._notebook = self._home / answer_files(self._manifest)[1]
        self._backed_up: int | None = None  # the notebook's time of saving, when it was
        prefer_the_notebooks_answers(self._manifest.module, _callers())

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> Report:
        """Run one exercise's public tests on the functions as they now are in memory."""
        if question not in self._manifest.names:
            names = ", ".join(self._manifest.names)
            return Report(wrap(clean(f"There is no exercise {question!r}. Choose from: {names}.")))
        return self._check([question], _callers() if global_env is None else global_env)

    def check_all(self) -> Report:
        """Run all the public tests."""
        return self._check(self._manifest.names, _callers())

    def watch(self, exercise: str) -> "Replay | Report":
        """Replay your code step by step. If the exercise fails, open on the failing case."""
        from rlcheck.student.watching import write_page

        namespace = _callers()
        runner = KernelRunner(namespace, self._manifest)
        return _reporting(
            namespace, lambda: Replay(*write_page(exercise, runner, self._home, None))
        )

    def debug(self, exercise: str) -> Report | None:
        """Step through the exercise's failing case in the debugger, with no time limit."""
        from rlcheck.watch.debugging import debug

        namespace = _callers()
        runner = KernelRunner(namespace, self._manifest)
        return _reporting(namespace, lambda: debug(exercise, public_plan(FOLDER), runner))

    def export(self, nb_path: str | None = None, export_path: str | None = None) -> Report:
        """Zip the saved notebook and your own modules, and compare it with what is in memory."""
        if "google.colab" in sys.modules:  # any notebook on its disk is the untouched one
            return Report(
                "Colab keeps this notebook where Python cannot read it. Choose File > Download >\n"
                "Download .ipynb, and hand that in with any modules of your own that it imports."
            )
        notebook = Path(nb_path) if nb_path else None
        archive = Path(export_path or self._home / f"{self._manifest.module}_submission.zip")
        try:
            return Report(
                *export_notebook(public_plan(FOLDER), self._home, notebook, archive, _callers())
            )
        except (ValueError, OSError) as error:
            return Report(wrap(clean(f"Nothing was exported. {error}")))
        except StaffFault as fault:
            return Report(wrap(f"{NOT_YOUR_FAULT} {fault}"))

    def _check(self, names: list[str], namespace: dict[str, Any]) -> Report:
        runner = KernelRunner(namespace, self._manifest)
        progress = _reporting(
            namespace, lambda: run_public_tests(public_plan(FOLDER), runner, names)
        )
        if isinstance(progress, Report):
            return progress
        progress.notes += map(wrap, self._back_up())
        if absent := [name for name in names if name.partition(".")[0] not in namespace]:
            progress.notes.append(wrap(f"First run the cell that defines {', '.join(absent)}."))
        score = total(mark.score for mark in progress.marks)
        possible = total(mark.max_score for mark in progress.marks)
        text = progress.show()
        for name in progress.failing_code[:1]:
            text += f'\n\nTo see the failing case: grader.watch("{name}")'
            text += f'\nTo step through it:      grader.debug("{name}")'
        return Report(text, progress.next is None, score, possible)

    def _back_up(self) -> list[str]:
        with contextlib.suppress(OSError, ValueError):  # a check needs no saved file
            saved = self._notebook.stat().st_mtime_ns
            if saved != self._backed_up:
                self._backed_up = saved
                return back_up(saved_work(self._home, self._manifest), self._manifest)
        return []


def _reporting(namespace: dict[str, Any], work: Callable[[], T]) -> T | Report:
    """No traceback of ours reaches the student."""
    try:
        return work()
    except StaffFault as fault:
        return Report(wrap(f"{NOT_YOUR_FAULT} {fault}"))
    except (NotDrawn, OSError) as reason:
        return Report(clean(str(reason)))
    except KeyboardInterrupt as raised:
        from rlcheck.watch.guard import Interruption

        raise Interruption.of(raised, namespace) from None  # raised, so that Run All stops too


def _callers() -> dict[str, Any]:
    """The globals of the cell that called the method that calls this."""
    return sys._getframe(2).f_globals
