"""`watch` and `debug` on a student's work, and where the page goes."""

import sys
import webbrowser
from pathlib import Path

from rlcheck.judging.display import clean
from rlcheck.running.local import LocalRunner
from rlcheck.student.public import public_plan
from rlcheck.student.release import FOLDER
from rlcheck.student.saved import loaded, try_saved_work
from rlcheck.student.work import saved_work
from rlcheck.watch.debugging import debug
from rlcheck.watch.examining import exercises_named
from rlcheck.watch.figures import STUDENT_FOLDER, read_data
from rlcheck.watch.page import as_html
from rlcheck.watch.showing import read_scenes, watch
from rlenv.experiments import NotDrawn


def look_into(command: str, exercise: str, out: Path | None) -> tuple[str, bool]:
    """Watch or debug the saved work. Returns what to print, and whether it could be done."""
    plan, out = public_plan(FOLDER), out and out.resolve()
    try:
        names = [each.name for each in exercises_named(exercise, plan.manifest)]
        tested = try_saved_work(plan, saved_work(FOLDER, plan.manifest), only=names)
        pick = tested.choice.picks[tested.progress.next or names[-1]]
        print(clean("\n\n".join([*tested.progress.notes, f"Running the saved {pick.copy.path}."])))
        with loaded(pick.reading.program, FOLDER, plan.manifest) as runner:
            if command == "debug":
                debug(exercise, plan, runner)
                return "", True
            _, path = write_page(exercise, runner, FOLDER, out)
    except NotDrawn as reason:
        return str(reason), False
    if not out and sys.stdout.isatty():
        webbrowser.open(path.as_uri())
    return f"Wrote {path}", True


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
