"""The students' replay pages, made from the model solution."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.course.assignment import Assignment
from autograder.course.edition import Edition, read_edition
from autograder.course.solution import experiment_data
from autograder.grade.live_key import LiveKey
from rlcheck.calls import Outline
from rlcheck.errors import StaffFault
from rlcheck.judging.plan import PUBLIC_FILE
from rlcheck.judging.planning import make_plan
from rlcheck.running.execute import Console
from rlcheck.running.local import LocalRunner
from rlcheck.watch.page import as_html
from rlcheck.watch.showing import read_scenes, watch


def exercises_with_scenes(edition: Edition, data: dict[str, Any]) -> list[str]:
    scenes = read_scenes(edition.assignment.folder, edition.solution.load(), data)
    staged = {scene.exercise for scene in scenes}
    return [name for name in edition.manifest.names if name in staged]


def write_pages(assignment: Assignment, exercises: tuple[str, ...], out: Path) -> Iterator[Path]:
    """For these exercises; or else those that have scenes; or else all."""
    edition = read_edition(assignment)
    manifest, namespace = edition.manifest, edition.solution.load()
    plan = make_plan(manifest, LiveKey(edition), [assignment.folder / PUBLIC_FILE])
    runner = LocalRunner(namespace, Outline(), Console(0), manifest.cpu_seconds, manifest.names)
    data = experiment_data(assignment)
    scenes = read_scenes(assignment.folder, namespace, data)
    coded = [each.name for each in manifest.exercises if each.kind == "code"]
    for name in exercises or exercises_with_scenes(edition, data) or coded:
        page = watch(name, plan, runner, scenes)
        for take in page.takes:
            if take.problem:
                raise StaffFault(f'The scene "{take.title}" of {name} fails. {take.problem}')
        out.mkdir(parents=True, exist_ok=True)
        path = out / f"{assignment.name}-{name}.html"
        path.write_text(as_html(page), encoding="utf-8")
        yield path
