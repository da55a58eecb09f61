"""What goes into each part of a release. Only what is named here is shipped."""

import importlib.metadata
import json
from dataclasses import asdict

from autograder.build.handout import student_handout
from autograder.build.stored_key import record_key
from autograder.build.templating import render_folder
from autograder.course.assignment import HANDOUT_FILE
from autograder.course.course import Course
from autograder.course.edition import Edition
from autograder.course.kit import files_under, grader_kit, student_kit
from autograder.course.solution import experiment_data
from rlcheck.release import KEY_FILE, MANIFEST_FILE
from rlcheck.suite import PUBLIC_FILE

Files = dict[str, bytes]
PICTURES = [f"figures/*.{suffix}" for suffix in ("png", "jpg", "svg")]


def student_files(edition: Edition, course: Course) -> Files:
    assignment, manifest = edition.assignment, edition.manifest
    texts = {
        HANDOUT_FILE: student_handout(edition, course),
        f"{assignment.module}.py": edition.solution.stub().text(manifest.version),
        MANIFEST_FILE: json.dumps(asdict(manifest), indent=1),
        KEY_FILE: json.dumps(record_key(edition), separators=(",", ":")),
        "data.json": json.dumps(experiment_data(assignment)),
    }
    return (
        student_kit()
        | render_folder("student", assignment=assignment)
        | files_under(assignment.folder, PUBLIC_FILE, "experiment.py", *PICTURES)
        | {name: text.encode() for name, text in texts.items()}
    )


def solution_files(edition: Edition) -> Files:
    rubric = files_under(edition.assignment.solution_folder, "rubric.md")
    return rubric | _solved_script(edition)


def gradescope_files(edition: Edition, course: Course) -> Files:
    assignment = edition.assignment
    pins = [f"{name}=={importlib.metadata.version(name)}" for name in assignment.libraries]
    return (
        render_folder("gradescope", assignment=assignment, pins=pins)
        | inside("kit", grader_kit())
        | inside("course", course.bundle(assignment.name))
        | inside("solution", _solved_script(edition))
    )


def inside(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _solved_script(edition: Edition) -> Files:
    text = edition.solution.text(edition.manifest.version)
    return {f"{edition.assignment.module}.py": text.encode()}
