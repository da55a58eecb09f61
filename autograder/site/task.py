"""What runs in a process of its own, so that the site stays quick: grading, drawing, writing.

It reads a pickled `Task`, and prints one line of JSON for each thing that it has to say.
"""

import json
import pickle
import signal
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.folder import ClassFolder
from autograder.classroom.gradebooks import read_gradebook
from autograder.classroom.grading import GradingOptions
from autograder.classroom.run import Inputs, grade_class
from autograder.classroom.store import DATABASE, Store
from autograder.course.course import Course
from autograder.errors import InputError
from autograder.grade.figures import draw_figures
from autograder.intake.downloads import open_download
from autograder.intake.roster import read_roster
from autograder.report.standing import Scheme
from autograder.sandbox import Confinement
from autograder.site.figures import Commission
from rlcheck.errors import StaffFault


@dataclass(frozen=True)
class Task:
    course: Course
    assignment: str
    path: Path  # of its class folder

    def run(self) -> None:
        raise NotImplementedError


class Writing(Task):
    def run(self) -> None:
        with ClassFolder(self.course, self.path, self.assignment) as folder:
            folder.import_marks()
            folder.write()


@dataclass(frozen=True)
class Grading(Task):
    inputs: Inputs
    options: GradingOptions

    def run(self) -> None:
        if not (self.path / DATABASE).exists():
            _try_reading(self, self.inputs)
        with ClassFolder(self.course, self.path, self.assignment) as folder:
            graded = grade_class(
                folder, self.inputs, self.options, lambda done, of: _say(done=done, of=of)
            )
        _say(moves=graded.overview.moves)


@dataclass(frozen=True)
class Drawing(Task):
    commission: Commission
    confinement: Confinement

    def run(self) -> None:
        digest, graded_file, fact = self.commission
        assignment, drawn = self.course.assignment(self.assignment), []
        with closing(Store(self.path)) as store:
            work = store.files(digest), graded_file
            for each in draw_figures(self.course, assignment, *work, self.confinement, [self.path]):
                drawn.append(each)
                store.note(fact, drawn)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers are stopped
    try:
        pickle.load(sys.stdin.buffer).run()
    except (InputError, StaffFault, OSError) as error:
        _say(error=str(error))
    except KeyboardInterrupt:
        sys.exit(130)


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
