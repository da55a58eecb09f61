"""The term's class folders, kept open, and opened afresh when the course's settings change."""

import operator
import threading
from functools import cached_property
from pathlib import Path

from autograder.classroom.folder import ClassFolder
from autograder.classroom.slip_days import term_folder
from autograder.classroom.store import DATABASE
from autograder.course.course import COURSE_FILE, Course, open_course
from autograder.report.overview import Overview
from autograder.report.questions import Questions

_SETTINGS = (COURSE_FILE, "assignments/*/assignment.toml", "solutions/*/answers.py")


class OpenClass:
    def __init__(self, course: Course, path: Path, name: str) -> None:
        self.name, self.folder = name, ClassFolder(course, path, name)
        self.identity = _identity(path)
        self._overview: tuple[object, Overview] | None = None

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
        self._settings = self._read_times()

    def refresh(self) -> None:
        with self._lock:
            if (times := self._read_times()) != self._settings:
                if not self.course.is_built_in:
                    self.course = open_course(self.course.root)
                # A request that is under way may still use the old ones, so they are not closed.
                self._open, self._settings = {}, times

    def get(self, name: str) -> OpenClass | None:
        """None until the assignment has a folder in the term."""
        with self._lock:
            if not (path := term_folder(self.course, name)):
                return None
            if name not in self._open or self._open[name].identity != _identity(path):
                self._open[name] = OpenClass(self.course, path, name)
            return self._open[name]

    def close(self) -> None:
        for each in self._open.values():
            each.folder.close()

    def _read_times(self) -> dict[Path, int]:
        paths = (path for pattern in _SETTINGS for path in self.course.root.glob(pattern))
        return {path: path.stat().st_mtime_ns for path in paths}


def _identity(folder: Path) -> tuple[Path, int]:
    """It changes if someone deletes the folder and grades the class anew."""
    return folder, (folder / DATABASE).stat().st_ino
