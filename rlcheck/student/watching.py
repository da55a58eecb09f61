"""`watch` in a student's folder: where the page goes, and what is said of it."""

from pathlib import Path

from rlcheck.running.local import LocalRunner
from rlcheck.student.public import public_plan
from rlcheck.student.release import FOLDER
from rlcheck.watch.figures import STUDENT_FOLDER, read_data
from rlcheck.watch.page import as_html
from rlcheck.watch.showing import read_scenes, watch


def write_page(
    exercise: str, runner: LocalRunner, home: Path, out: Path | None
) -> tuple[str, Path]:
    """The page and its file, which is in the student's `home` unless they name one."""
    plan = public_plan(FOLDER)
    scenes = read_scenes(FOLDER, runner.namespace, read_data(FOLDER))
    page = as_html(watch(exercise, plan, runner, scenes))
    path = out or home / STUDENT_FOLDER / f"{plan.manifest.assignment}-{exercise}.html"
    if path.suffix not in (".html", ".htm"):  # so that a slip cannot replace their answers
        raise ValueError(f"The page's name must end in .html, and {path.name} does not.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")
    return page, path
