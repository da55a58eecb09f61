"""A synthetic term for the staff site: one assignment settled, one under way and one to come."""

import random
import shutil
from datetime import timedelta
from pathlib import Path

import tomlkit

from autograder.classroom.decisions import Adjust, SetScore
from autograder.classroom.folder import ClassFolder
from autograder.classroom.grading import GradingOptions
from autograder.classroom.run import Inputs, grade_class
from autograder.classroom.slip_days import term_places
from autograder.course.course import COURSE_FILE, Course, open_course
from autograder.course.edition import read_edition
from autograder.demo.samples import DUE, ROSTER, term_download
from autograder.grade.grader import own_code_confinement
from autograder.scaffold.course import make_course
from autograder.writing import zipped
from rlcheck.errors import StaffFault

SETTLED, UNDER_WAY, TO_COME = NAMES = ("01-bandits", "04-n-step", "05-td-lambda")
DEADLINES = {name: DUE + timedelta(weeks=2 * at) for at, name in enumerate(NAMES, -1)}
DOWNLOADS = "downloads"
STUDENTS = 24
WRITTEN_POINTS = 4
MARKER = "Synthetic Marker"


def make_term(root: Path) -> bool:
    """False if it is there already, in which case whatever was done on the site stays."""
    if root.exists():
        return False
    draft = root.with_name(f".{root.name}-unfinished")
    shutil.rmtree(draft, ignore_errors=True)
    course = synthetic_course(draft)
    downloads = draft / DOWNLOADS
    downloads.mkdir()
    for name in NAMES:
        edition = read_edition(course.assignment(name))
        files = term_download(edition, STUDENTS, DEADLINES[name], with_trouble=name == UNDER_WAY)
        (downloads / ROSTER).write_bytes(files.pop(ROSTER))
        (downloads / f"{name}.zip").write_bytes(zipped(files))
        if name != TO_COME:
            _grade(course, name, Inputs(downloads / f"{name}.zip", downloads / ROSTER))
    draft.rename(root)
    return True


def synthetic_course(root: Path) -> Course:
    make_course(root, "A synthetic term", NAMES)
    late = {"time_zone": "UTC", "percent_per_day": 10, "slip_days": 1, "deadlines": DEADLINES}
    with (root / COURSE_FILE).open("a", encoding="utf-8") as file:
        file.write(f"\n{tomlkit.dumps({'late': late})}")
    for name in NAMES:
        path = root / "assignments" / name / "assignment.toml"
        settings = tomlkit.parse(path.read_text(encoding="utf-8"))
        for exercise in settings["exercises"].values():
            if exercise.get("kind") == "written":
                exercise["points"] = WRITTEN_POINTS
        path.write_text(tomlkit.dumps(settings), encoding="utf-8")
    return open_course(root)


def _grade(course: Course, name: str, inputs: Inputs) -> None:
    with ClassFolder(course, term_places(course, name)[0], name) as folder:
        folder.store.change_state(synthetic=True)
        if faults := grade_class(folder, inputs, GradingOptions(own_code_confinement())).faults:
            raise StaffFault(faults[0].problem)
        if name == SETTLED:
            _settle(folder)


def _settle(folder: ClassFolder) -> None:
    rng = random.Random(0)
    for each in folder.standings():
        if not each.attempt:
            folder.decide(each.student.id, Adjust(0), MARKER)
        for question in folder.scheme.written.keys() - each.points.keys() if each.attempt else ():
            folder.decide(each.student.id, SetScore(question, rng.randint(2, 4)), MARKER)
    for concern in folder.concerns():
        if "accept" in concern.kind.remedies:
            folder.accept(concern, MARKER)
    folder.write()
