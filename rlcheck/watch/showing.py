"""`watch`: the page for one exercise."""

import runpy
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rlcheck.errors import StaffFault
from rlcheck.judging.plan import Plan
from rlcheck.manifest import Manifest
from rlcheck.running.kernel import own_random_state
from rlcheck.running.local import LocalRunner
from rlcheck.watch import SCENES_FILE
from rlcheck.watch.cases import case_take
from rlcheck.watch.examining import examine
from rlcheck.watch.film import Film
from rlcheck.watch.guard import Guard, NeverEnds
from rlcheck.watch.page import Page, Take
from rlcheck.watch.scenes import Scene
from rlenv.experiments import Code, Lab, NotDrawn, NotWritten

# Code that fails its tests may well never find the goal, or never end.
SECONDS_IF_WRONG, FRAMES_IF_WRONG = 3, 20_000


def read_scenes(folder: Path, namespace: Mapping[str, Any], data: Mapping[str, Any]) -> list[Scene]:
    path = folder / SCENES_FILE
    if not path.exists():
        return []
    try:
        return list(runpy.run_path(str(path))["scenes"](Lab(Code(namespace), data)))
    except Exception as error:
        raise StaffFault(f"{path} could not be loaded: {error!r}") from error


def watch(name: str, plan: Plan, runner: LocalRunner, scenes: list[Scene]) -> Page:
    """Raises `NotDrawn` if there is nothing to show."""
    subject = examine(name, plan, runner)
    takes = [case_take(subject, plan, runner)] if subject.feedback else []
    waiting: list[str] = []
    if not subject.hung:
        chosen = _scenes_for(subject.verdict.exercise.name, scenes, plan.manifest)
        takes += _record(chosen, runner.namespace, plan.manifest, bool(subject.feedback), waiting)
    if not takes:
        takes = [case_take(subject, plan, runner)]
        takes[0].caption = " ".join([takes[0].caption, *waiting[:1]]).strip()
    return Page(f"{plan.manifest.assignment}: {name}", takes)


def _scenes_for(name: str, scenes: list[Scene], manifest: Manifest) -> list[Scene]:
    """Its own, or else those of its class, or of the first exercise that builds on it."""
    users = [each.name for each in manifest.exercises if name in each.uses]
    kind = name.partition(".")[0]
    users[:0] = [each for each in manifest.names if each.startswith(f"{kind}.")]
    groups = ([scene for scene in scenes if scene.exercise == each] for each in [name, *users])
    return next(filter(None, groups), [])


def _record(
    scenes: list[Scene],
    namespace: dict[str, Any],
    manifest: Manifest,
    wrong: bool,
    waiting: list[str],
) -> Iterator[Take]:
    """A scene that fails keeps its steps until then. One that needs a stub joins `waiting`."""
    for scene in scenes:
        owner = scene.exercise.partition(".")[0]
        if not callable(namespace.get(owner)):
            continue
        film, failure = Film(scene.world), None
        film.most_frames = FRAMES_IF_WRONG if wrong else film.most_frames
        parameters = manifest.exercise(scene.exercise).parameters
        record = partial(scene.record, film, getattr(Code(namespace), owner), parameters)
        try:
            with own_random_state(), np.errstate(all="ignore"):
                Guard(namespace, SECONDS_IF_WRONG if wrong else None).run(record)
        except NotWritten as reason:
            waiting.append(f"There will be more to watch later: {reason}")
            continue
        except NotDrawn as reason:
            failure = reason
        if not film:
            film.begin()
        problem = f"The run ends here. {failure}" if failure else ""
        yield Take(scene.title, [film], scene.caption, problem, len(film) - 1 if failure else 0)
        if isinstance(failure, NeverEnds):
            return
