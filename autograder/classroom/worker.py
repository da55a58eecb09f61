"""What runs in each worker process: one warm grader, which answers task after task."""

import os
import signal
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.course.course import Course, open_course
from autograder.grade.grader import Grader, fingerprint
from autograder.grade.result import Result
from autograder.sandbox import Confinement
from autograder.startup import collect_garbage_seldom
from rlcheck.errors import StaffFault


@dataclass(frozen=True)
class Setup:
    course: Course | dict[str, bytes]  # or its files, for a machine that lacks its folder
    assignment: str
    tests: str  # the fingerprint that results will be stored under
    confinement: Confinement
    secrets: tuple[Path, ...] = ()


Task = dict[str, bytes] | str  # the files, or why they cannot be read

_stack = ExitStack()
_grader: Grader | Exception = StaffFault("This worker was not started.")


def start(setup: Setup) -> None:
    """An error is kept for `grade` to raise, since the pool would only start another worker."""
    global _grader
    collect_garbage_seldom()
    if sys.platform != "win32":
        os.setsid()  # Ctrl-C must not reach student code and pass for its crash
    signal.signal(signal.SIGTERM, _stop)
    os.dup2(2, 1)  # what a test prints is no part of the command's output
    try:
        course = _open(setup)
        if fingerprint(course, setup.assignment) != setup.tests:
            raise StaffFault(
                "A worker has other tests or another version of rlcourse than this command. "
                "Install the same version on every machine, edit nothing, and run it again."
            )
        grader = Grader(course, setup.assignment, setup.confinement, setup.secrets)
        _grader = _stack.enter_context(grader)
    except Exception as error:
        _grader = error


def grade(task: Task) -> Result:
    if isinstance(_grader, Exception):
        raise _grader
    return _grader.unreadable(task) if isinstance(task, str) else _grader.grade(task)


def _stop(*signal_and_frame: object) -> None:
    try:
        _stack.close()
    finally:
        os._exit(1)


def _open(setup: Setup) -> Course:
    if isinstance(setup.course, Course):
        return setup.course
    folder = Path(_stack.enter_context(TemporaryDirectory(prefix="rlcourse-")))
    for name, content in setup.course.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return open_course(folder)
