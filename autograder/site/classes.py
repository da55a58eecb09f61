"""The term's class folders, kept open, and opened afresh when the course's settings change."""

import operator
import threading
import time
from functools import cached_property
from pathlib import Path

from autograder.classroom.folder import ClassFolder
from autograder.classroom.marks import MARKS
from autograder.classroom.slip_days import term_folder
from autograder.classroom.store import DATABASE
from autograder.classroom.term import Term, term_totals
from autograder.course.course import COURSE_FILE, Course, open_course
from autograder.errors import InputError
from autograder.report.overview import Overview
from autograder.report.questions import Questions

_SETTINGS = (COURSE_FILE, "assignments/*/assignment.toml", "solutions/*/answers.py")


class OpenClass:
    def __init__(self, folder: ClassFolder) -> None:
        self.name, self.folder = folder.assignment.name, folder
        self.identity = _identity(folder.path)
        self._overview: tuple[object, Overview] | None = None
        self._marks_times: dict[str, int] = {}
        self.marks_error = ""

    def take_in_marks(self) -> None:
        """As soon as a marks file is saved, or else it could later replace newer decisions."""
        folder = self.folder
        paths = (folder.path / name for name in (MARKS, *folder.store.state().marks_files))
        times = {str(path): path.stat().st_mtime_ns for path in paths if path.is_file()}
        if times != self._marks_times:
            self._marks_times, self.marks_error = times, ""
            try:
                folder.import_marks()
            except InputError as error:
                self.marks_error = str(error)

    @cached_property
    def questions(self) -> Questions:
        return Questions(self.folder.assignment)

    def overview(self) -> Overview:
        """Slip days let another assignment change a standing, so those are compared too."""
        with self.folder.ledger() as ledger:
            revisions, known = self.folder.store.revisions(), self._overview
            if (
                not known
                or known[0] != revisions
                or not all(map(operator.is_, known[1].standings, ledger.standings()))
            ):
                known = self._overview = revisions, self.folder.overview()
            return known[1]


class Classes:
    def __init__(self, course: Course) -> None:
        self.course = course
        self._lock = threading.Lock()
        self._open: dict[str, OpenClass] = {}
        self._folders: dict[str, ClassFolder] = {}
        self._settings = self._read_times()
        self._totals: tuple[object, Term, list[Overview]] | None = None

    def refresh(self) -> None:
        with self._lock:
            if (times := self._read_times()) != self._settings:
                if not self.course.is_built_in:
                    self.course = open_course(self.course.root)
                self._forget()
                self._settings = times

    def get(self, name: str) -> OpenClass | None:
        """None until the assignment has a folder in the term."""
        with self._lock:
            path = term_folder(self.course, name)
            if name in self._open and self._open[name].identity != (path and _identity(path)):
                self._forget()
            if path and name not in self._open:
                self._folders[name] = ClassFolder(self.course, path, name, self._folders)
                self._open[name] = OpenClass(self._folders[name])
            if found := self._open.get(name):
                found.take_in_marks()
            return found

    def totals(self) -> Term:
        classes = [found for name in self.course.names if (found := self.get(name))]
        # An extension ends by the clock.
        minute, overviews = int(time.time() // 60), [each.overview() for each in classes]
        key, known = (minute, *map(id, overviews)), self._totals
        if not known or known[0] != key:
            term = term_totals(self.course, {each.name: each.folder for each in classes})
            known = self._totals = key, term, overviews  # while they are kept, so are their ids
        return known[1]

    def close(self) -> None:
        for each in self._folders.values():
            each.close()

    def _forget(self) -> None:
        """A request that is under way may still use the folders, so they are not closed."""
        self._open, self._folders = {}, {}

    def _read_times(self) -> dict[Path, int]:
        paths = (path for pattern in _SETTINGS for path in self.course.root.glob(pattern))
        return {path: path.stat().st_mtime_ns for path in paths}


def _identity(folder: Path) -> tuple[Path, int]:
    """It changes if someone deletes the folder and grades the class anew."""
    return folder, (folder / DATABASE).stat().st_ino
