"""The roster, gradebook and marks files that a class folder remembers, and reads on every run."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from autograder.classroom.gradebooks import read_gradebook
from autograder.classroom.marks import MARKS
from autograder.classroom.store import Store
from autograder.intake.roster import read_roster
from autograder.report.standing import Scheme


class Lists(NamedTuple):
    contents: dict[str, object]  # by the name of the fact that stores each
    state: dict[str, Any]  # the fields of `State` that name their files


class NamedFiles:
    def __init__(self, folder: Path, store: Store) -> None:
        self._folder, self._store = folder, store

    def name(self, path: Path) -> str:
        """As seen from the folder, so that a copy of the course reads its own files."""
        path, start = path.resolve(), self._folder.resolve()
        return os.path.relpath(path, start) if path.anchor == start.anchor else str(path)

    def read_lists(
        self, scheme: Scheme, roster: Path | None, gradebook: Path | None, column: str | None
    ) -> Lists:
        """These, or else the remembered ones."""
        state, contents = self._store.state(), dict[str, object]()
        roster_file = self.name(roster) if roster else state.roster_file
        gradebook_file = self.name(gradebook) if gradebook else state.gradebook_file
        column = column or state.column
        if path := self._path(roster_file):
            contents["roster"] = read_roster(path)
        if path := self._path(gradebook_file):
            contents["gradebook"] = read_gradebook(path, scheme, column)
        names = {"roster_file": roster_file, "gradebook_file": gradebook_file, "column": column}
        return Lists(contents, names)

    def remember_lists(self, lists: Lists) -> None:
        for name, content in lists.contents.items():
            self._store.note(name, content, affects_grades=True)
        self._store.change_state(**lists.state)
        self._note_gone_files()

    def marks(self, files: Sequence[Path]) -> dict[str, Path]:
        """These, the remembered ones and marks.csv, as far as they exist."""
        names = [*self._store.state().marks_files, *map(self.name, files), MARKS]
        return {name: path for name in names if (path := self._path(name))}

    def remember_marks(self, files: Collection[Path]) -> None:
        named = dict.fromkeys([*self._store.state().marks_files, *map(self.name, files)])
        self._store.change_state(marks_files=tuple(named))
        self._note_gone_files()

    def _note_gone_files(self) -> None:
        state = self._store.state()
        named = filter(None, (state.roster_file, state.gradebook_file, *state.marks_files))
        self._store.change_state(gone_files=tuple(name for name in named if not self._path(name)))

    def _path(self, name: str) -> Path | None:
        path = (self._folder / name).resolve()
        return path if path.is_file() else None
