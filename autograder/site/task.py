"""What runs in a process of its own, so that the site stays quick: grading, and writing files.

It reads a pickled `Task`, and prints one line of JSON for each thing that it has to say.
"""

import json
import pickle
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.folder import ClassFolder
from autograder.classroom.gradebooks import read_gradebook
from autograder.classroom.grading import GradingOptions
from autograder.classroom.run import Inputs, grade_class
from autograder.classroom.store import DATABASE
from autograder.course.course import Course
from autograder.errors import InputError
from autograder.intake.downloads import open_download
from autograder.intake.roster import read_roster
from autograder.report.standing import Scheme
from rlcheck.errors import StaffFault


@dataclass(frozen=True)
class Task:
    course: Course
    assignment: str
    path: Path
    inputs: Inputs | None = None  # without them nothing is graded, and the files are only written
    options: GradingOptions | None = None


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers are stopped
    try:
        _run(pickle.load(sys.stdin.buffer))
    except (InputError, StaffFault, OSError) as error:
        _say(error=str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _run(task: Task) -> None:
    if task.inputs and not (task.path / DATABASE).exists():
        _try_reading(task, task.inputs)
    with ClassFolder(task.course, task.path, task.assignment) as folder:
        if not task.inputs:
            folder.import_marks()
            folder.write()
            return
        graded = grade_class(
            folder, task.inputs, task.options, lambda done, of: _say(done=done, of=of)
        )
        _say(moves=graded.overview.moves)


def _try_reading(task: Task, inputs: Inputs) -> None:
    """A wrong file must not leave an empty class behind, which would count in the term."""
    if inputs.roster:
        read_roster(inputs.roster)
    if inputs.gradebook:
        scheme = Scheme.of(task.course.title, task.course.assignment(task.assignment))
        read_gradebook(inputs.gradebook, scheme, inputs.column)
    if not isinstance(inputs.download, Path):
        raise InputError("Give the class's download too. A roster or gradebook can come with it.")
    with open_download(inputs.download):
        pass


def _say(**news: object) -> None:
    print(json.dumps(news), flush=True)


if __name__ == "__main__":
    main()
