"""What goes into each part of a release. Only what is named here is shipped."""

import importlib.metadata
import json
from dataclasses import asdict

from autograder.build.handout import student_handout, with_figure_commands
from autograder.build.handout_page import PAGE_FILE, handout_page
from autograder.build.notebook import notebook
from autograder.build.otter_tests import otter_tests
from autograder.build.stored_key import public_key_files
from autograder.build.templating import render_folder
from autograder.course.assignment import EXPERIMENT_FILE, HANDOUT_FILE
from autograder.course.course import Course
from autograder.course.edition import Edition
from autograder.course.kit import files_under, grader_kit, student_kit
from autograder.course.solution import experiment_data
from autograder.sandbox.permitted import installed
from rlcheck.judging.plan import PUBLIC_FILE, Plan
from rlcheck.student.release import CONTENTS_FILE, MANIFEST_FILE, Contents, checksum
from rlcheck.watch import SCENES_FILE
from rlcheck.watch.figures import DATA_FILE

Files = dict[str, bytes]
PICTURES = [f"figures/*.{suffix}" for suffix in ("png", "jpg", "svg")]


def student_files(edition: Edition, course: Course, plan: Plan) -> Files:
    assignment, manifest = edition.assignment, edition.manifest
    handout, stub = student_handout(edition, course), edition.solution.stub()
    texts = {
        HANDOUT_FILE: with_figure_commands(handout),
        PAGE_FILE: handout_page(edition, with_figure_commands(handout)),
        f"{assignment.module}.py": stub.text(manifest.version),
        MANIFEST_FILE: json.dumps(asdict(manifest), indent=1),
        DATA_FILE: json.dumps(experiment_data(assignment)),
    }
    files = (
        student_kit()
        | public_key_files(edition)
        | render_folder("student", assignment=assignment)
        | files_under(assignment.folder, PUBLIC_FILE, EXPERIMENT_FILE, SCENES_FILE, *PICTURES)
        | edition.solution.supplies
        | {name: text.encode() for name, text in texts.items()}
        | otter_tests(plan, with_hidden=False)
    )
    libraries = ["rlcheck", "rlenv", *_permitted_modules(assignment.libraries)]

    def with_contents(files: Files) -> Files:
        contents = Contents(
            files={name: checksum(files[name]) for name in sorted(files)},
            stubs={"The list of imports": stub.preamble()} | stub.blocks(),
            libraries=libraries,
        )
        return files | {CONTENTS_FILE: json.dumps(asdict(contents), indent=1).encode()}

    alone = notebook(edition, stub, handout, with_contents(files))
    return with_contents(files | {f"{assignment.module}.ipynb": alone})


def solution_files(edition: Edition, student: Files | None = None) -> Files:
    rubric = files_under(edition.assignment.solution_folder, "rubric.md")
    solved = notebook(edition, edition.solution, student_handout(edition), student)
    return rubric | _solved_script(edition) | {f"{edition.assignment.module}.ipynb": solved}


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


def _permitted_modules(libraries: list[str]) -> list[str]:
    """scikit-learn is imported as sklearn."""
    return sorted({name for name, _ in installed(libraries) if name.isidentifier()})


def _solved_script(edition: Edition) -> Files:
    text = edition.solution.text(edition.manifest.version)
    return {f"{edition.assignment.module}.py": text.encode()}
