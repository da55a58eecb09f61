"""A process that keeps one warm grader and answers jobs until its input ends."""

import os
import pickle
import signal
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from autograder.classroom.jobs import Job, Outcome, Setup, outcome
from autograder.course.course import Course, open_course
from autograder.errors import InputError
from autograder.grade.grader import Grader, fingerprint
from rlcheck.errors import StaffFault


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the grader is closed
    # The pipes move to other descriptors, where nothing that a test prints can land among replies.
    with (
        suppress(KeyboardInterrupt, EOFError, BrokenPipeError, pickle.UnpicklingError),
        os.fdopen(os.dup(0), "rb") as requests,
        os.fdopen(os.dup(1), "wb") as replies,
    ):
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        try:
            _serve(requests, replies)
        except (InputError, StaffFault) as error:  # no submission can be graded
            pickle.dump(error, replies)


def _serve(requests: BinaryIO, replies: BinaryIO) -> None:
    setup: Setup = pickle.load(requests)
    with ExitStack() as stack:
        course = _open(setup, stack)
        tests = fingerprint(course, setup.assignment)
        grader = Grader(course, setup.assignment, setup.confinement, setup.secrets)
        stack.enter_context(grader)
        reply: Outcome | None = None  # the first says that we are ready
        while True:
            pickle.dump(reply, replies)
            replies.flush()
            job: Job = pickle.load(requests)
            if job.fingerprint != tests:
                raise StaffFault(
                    "A worker has other tests or another version of rlcourse than this command. "
                    "Install the same version on every machine, edit nothing, and run it again."
                )
            reply = _grade(grader, job)


def _open(setup: Setup, stack: ExitStack) -> Course:
    if isinstance(setup.course, Course):
        return setup.course
    folder = Path(stack.enter_context(TemporaryDirectory(prefix="rlcourse-")))
    for name, content in setup.course.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return open_course(folder)


def _grade(grader: Grader, job: Job) -> Outcome:
    result = grader.unreadable(job.work) if isinstance(job.work, str) else grader.grade(job.work)
    return outcome(job.outline, job.students, result)
