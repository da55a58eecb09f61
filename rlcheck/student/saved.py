"""Runs the public tests on saved work, with the grader's choice among its readings."""

import contextlib
import os
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rlcheck.judging.choice import choose
from rlcheck.judging.display import wrap
from rlcheck.judging.picks import Choice, Showing
from rlcheck.judging.plan import Plan
from rlcheck.manifest import Manifest
from rlcheck.reading.program import Program
from rlcheck.running import importer
from rlcheck.running.execute import Console
from rlcheck.running.local import LocalRunner
from rlcheck.student.libraries import missing_imports
from rlcheck.student.public import Progress, run_public_tests
from rlcheck.student.work import Work


@dataclass
class Tested:
    work: Work
    choice: Choice
    progress: Progress
    warnings: list[str]  # what would go worse for the grader than it does here

    @property
    def names(self) -> str:
        return " and ".join(dict.fromkeys(copy.path for copy in self.choice.copies))

    @property
    def files(self) -> list[str]:
        """All that must be handed in."""
        return list(dict.fromkeys(path for copy in self.choice.copies for path in copy.files))

    def place(self, exercise: str) -> str:
        pick = self.choice.picks[exercise]
        return pick.place or pick.copy.path


def try_saved_work(
    plan: Plan, work: Work, only: Collection[str] | None = None, debugging: bool = False
) -> Tested:
    manifest = plan.manifest

    def run(program: Program, names: Collection[str]) -> Showing:
        with loaded(program, work.folder, manifest, debugging) as runner:
            progress = run_public_tests(plan, runner, names)
        marks = {mark.exercise: mark for mark in progress.marks}
        return Showing(marks, progress.written, runner.outline())

    choice = choose(work.submission.or_untouched(), manifest, run, only)
    picks = choice.picks.items()
    marks = [pick.showing.marks[name] for name, pick in picks if name in pick.showing.marks]
    notes = [
        note if "\n" in note else wrap(note) for note in choice.notes if note not in choice.clashes
    ]
    warnings = [f"{clash} Delete the one that you do not mean." for clash in choice.clashes]
    for program in {id(pick.reading): pick.reading.program for _, pick in picks}.values():
        names = [name for name, pick in picks if pick.reading.program is program]
        warnings += missing_imports(program, names)
    progress = Progress(manifest, marks, choice.written, notes)
    return Tested(work, choice, progress, list(dict.fromkeys(warnings)))


@contextlib.contextmanager
def loaded(
    program: Program, folder: Path, manifest: Manifest, debugging: bool = False
) -> Iterator[LocalRunner]:
    """As the grader loads it. Debugging lifts the time limit and leaves the console alone.

    Afterwards the settings that programs commonly change are put back.
    """
    console = Console(None if debugging else manifest.output_characters, interruptible=True)
    seconds = None if debugging else manifest.cpu_seconds
    before = Path.cwd(), sys.path[:], sys.getrecursionlimit(), np.geterr()
    try:
        os.chdir(folder)
        yield LocalRunner.loading(program, manifest.names, console, seconds)
    finally:
        importer.uninstall()
        os.chdir(before[0])
        sys.path[:] = before[1]
        sys.setrecursionlimit(before[2])
        np.seterr(**before[3])
