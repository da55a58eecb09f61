"""Starts tasks, follows their progress, and keeps each class folder's files up to date."""

import json
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from autograder.classroom.grading import GradingOptions
from autograder.classroom.pool import cores
from autograder.classroom.run import Inputs
from autograder.classroom.slip_days import term_folder, term_order, term_places
from autograder.errors import InputError
from autograder.sandbox import Confinement
from autograder.site.classes import Classes
from autograder.site.figures import Commission
from autograder.site.task import Drawing, Grading, Task, Writing

QUIET_SECONDS = 20  # after the last decision, before the files are written
MOST_COMMISSIONS = 12  # that wait. Nobody is still looking for the figures of an older one


class Job(threading.Thread):
    """Its attributes are what the task last said."""

    def __init__(self, task: Task, then: Callable[["Job"], None] = lambda job: None) -> None:
        super().__init__(daemon=True)
        self.done, self.of, self.error = 0, 0, ""
        self.moves: list[tuple[str, float | None, float | None]] = []
        self._task, self._then = task, then
        # The working folder is on Python's path, and the user's may hold a student's random.py.
        self._folder = tempfile.TemporaryDirectory(prefix="rlcourse-")
        self._process = subprocess.Popen(
            [sys.executable, "-m", Task.__module__],
            cwd=self._folder.name,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.start()

    def run(self) -> None:
        with self._folder, self._process as process:
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError), process.stdin:
                pickle.dump(self._task, process.stdin)
            for line in process.stdout:
                with suppress(ValueError, TypeError):  # a course's own code may print
                    vars(self).update(json.loads(line))
        if process.returncode and not self.error:
            self.error = "It was cut short. The terminal that runs the site may say why."
        self._then(self)

    def stop(self) -> None:
        self._process.terminate()
        self.join()


class Jobs:
    def __init__(self, classes: Classes, confinement: Confinement) -> None:
        self.grading: dict[str, Job] = {}  # the latest for each assignment
        self.unwritten: dict[str, str] = {}  # assignment -> why its files could not be written
        self._classes, self._confinement = classes, confinement
        self._lock, self._writing = threading.Lock(), threading.Lock()
        self._stale: set[str] = set()
        self._timer: threading.Timer | None = None
        self.undrawn: dict[Commission, str] = {}  # why not
        self._commissions: dict[Commission, str] = {}  # and each one's assignment, the latest last
        self._drawing: dict[Commission, Job] = {}

    def is_grading(self, name: str) -> bool:
        return name in self.grading and self.grading[name].is_alive()

    def grade(self, name: str, inputs: Inputs, regrade: bool = False) -> None:
        with self._lock:
            if self.is_grading(name):
                raise InputError("This assignment is being graded. Try again when that has ended.")
            options = GradingOptions(self._confinement, regrade)
            self.grading[name] = Job(
                Grading(self._classes.course, name, self.place(name), inputs, options)
            )

    def is_drawing(self, commission: Commission | None) -> bool:
        return commission in self._commissions or commission in self._drawing

    def draw(self, name: str, commissions: list[Commission]) -> None:
        """In this order, and before all that were asked for earlier."""
        with self._lock:
            for each in reversed(commissions):
                if each not in self._drawing and each not in self.undrawn:
                    self._commissions.pop(each, None)
                    self._commissions[each] = name
            self._commissions = dict(list(self._commissions.items())[-MOST_COMMISSIONS:])
        self._draw_next()

    def place(self, name: str) -> Path:
        course = self._classes.course
        return (term_folder(course, name) or term_places(course, name)[0]).resolve()

    def write(self, name: str) -> None:
        """Returns when the folder's files are current, or else notes why they are not."""
        with self._writing:
            self._stale.discard(name)
            job = Job(Writing(self._classes.course, name, self.place(name)))
            job.join()
            self.unwritten[name] = job.error

    def write_soon(self, name: str) -> None:
        course = self._classes.course
        order = term_order(course)
        touched = order[order.index(name) :] if course.late.slip_days else [name]
        with self._lock:
            self._stale.update(touched)
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(QUIET_SECONDS, self._write_stale)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        with self._lock:
            self._commissions.clear()
        for job in [*self.grading.values(), *self._drawing.values()]:
            job.stop()
        self._write_stale()
        with self._writing:  # the timer's may be under way
            pass

    def _draw_next(self, ended: Job | None = None) -> None:
        with self._lock:
            for commission in [each for each, job in self._drawing.items() if job is ended]:
                if error := self._drawing.pop(commission).error:
                    self.undrawn[commission] = error
            while self._commissions and len(self._drawing) < max(1, cores() // 2):
                commission, name = self._commissions.popitem()
                task = Drawing(
                    self._classes.course, name, self.place(name), commission, self._confinement
                )
                self._drawing[commission] = Job(task, then=self._draw_next)

    def _write_stale(self) -> None:
        for name in sorted(self._stale):
            if term_folder(self._classes.course, name):
                self.write(name)
