"""The assignment as a notebook, from the same handout and stubs as the script."""

import base64
import json
import re
from collections.abc import Iterator
from typing import Any

import nbformat

from autograder.build.handout_page import with_pictures
from autograder.build.lectures import exercises_with_scenes
from autograder.build.templating import render
from autograder.course.edition import Edition
from autograder.course.handout import EXPERIMENT, Section, sections
from autograder.course.solution import Solution
from autograder.writing import zipped
from rlcheck.student.release import MANIFEST_FILE
from rlcheck.watch.figures import DATA_FILE

_NOT_FOR_RUNNING = re.compile(r"^(\.|figures/|tests/|[^/]*\.(html|ipynb|md)$)")
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
_HOW_TO = (
    "Run the cells in order. Write each answer in place of its `raise NotImplementedError`, run "
    "that cell, and then run the check below it. This notebook needs no other file."
)
# rlcheck.reading.cells must recognise each of these lines, or it would pass for the student's.
_CHECK = 'grader.check("{}")'
_WATCH = 'grader.watch("{}")'
_FIGURE = (
    "import experiment\nimport rlenv.experiments\n\n"
    "rlenv.experiments.draw(experiment.{}, globals())"
)
_EXPORT = "# Save the notebook first.\ngrader.export()"

Cell = tuple[str, str]  # its kind, and its source


def notebook(
    edition: Edition, solution: Solution, handout: str, kit: dict[str, bytes] | None = None
) -> bytes:
    """`solution` is the stub or the model solution. The same inputs give the same bytes.

    With the files of the student's folder as its `kit`, it needs no folder around it.
    """
    v4: Any = nbformat.v4
    cells = []
    for number, (kind, source) in enumerate(_cells(edition, solution, handout, kit or {}), 1):
        if kind == "text":
            cell = v4.new_markdown_cell(with_pictures(source, edition.assignment.folder))
        else:
            cell = v4.new_code_cell(source)
        cell.id = f"{kind}-{number}"
        if kind in ("figure", "watch", "export"):
            cell.metadata.tags = ["otter_ignore"]  # Otter runs every other cell when it grades
        if kind == "set-up":  # folded away, in JupyterLab and VS Code, and in Colab
            cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
        cells.append(cell)
    text: str = v4.writes(v4.new_notebook(cells=cells, metadata=_METADATA))  # this validates it
    return f"{text}\n".encode()


def _cells(
    edition: Edition, solution: Solution, handout: str, kit: dict[str, bytes]
) -> Iterator[Cell]:
    manifest = edition.manifest
    owners = {name.partition(".")[0] for name in manifest.names}  # a class has one cell
    given = [name for name in edition.solution.stub().blocks() if name not in owners]
    waiting = solution.blocks()

    def take(names: list[str]) -> list[str]:
        return [waiting.pop(name) for name in list(waiting) if name in names]

    opening = [
        ("text", _HOW_TO),
        ("set-up", _set_up(manifest.assignment, kit)),
        ("imports", solution.preamble(manifest.version)),
        ("given", "\n\n".join(take(given))),
    ]
    kinds = {exercise.name: exercise.kind for exercise in manifest.exercises}
    watched = exercises_with_scenes(edition, json.loads(kit[DATA_FILE])) if kit else []
    cells: list[Cell] = []
    for section in sections(handout):
        parts, name = _text_and_figures(section), section.exercise
        if name in kinds:
            helpers = [each for each in solution.uses(name) if each not in owners]
            answer = "\n\n".join(take([*helpers, name.partition(".")[0]]))
            # Code is needed to draw a figure, and a figure to answer a question.
            at = 1 if kinds[name] == "code" else len(parts)
            watch = _WATCH.format(name) if name in watched else ""
            parts[at:at] = [("answer", answer), ("check", _CHECK.format(name)), ("watch", watch)]
        cells += parts
    cells[1:1] = opening
    cells += [("check", "grader.check_all()"), ("export", _EXPORT)]
    return ((kind, source.strip("\n")) for kind, source in cells if source.strip())


def _set_up(assignment: str, kit: dict[str, bytes]) -> str:
    needed = {name: kit[name] for name in kit if not _NOT_FOR_RUNNING.search(name)}
    packed = base64.b64encode(zipped(needed)).decode()
    return render("set-up.py.j2", assignment=assignment, manifest_file=MANIFEST_FILE, kit=packed)


def _text_and_figures(section: Section) -> list[Cell]:
    return [
        ("figure", _FIGURE.format(part)) if position % 2 else ("text", part)
        for position, part in enumerate(EXPERIMENT.split(section.text))
    ]
