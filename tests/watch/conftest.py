import functools
import textwrap

import numpy as np
import pytest

from autograder.course.course import built_in_course
from autograder.course.edition import read_edition
from autograder.course.solution import experiment_data
from autograder.grade.live_key import LiveKey
from rlcheck.calls import Outline
from rlcheck.judging.plan import PUBLIC_FILE
from rlcheck.judging.planning import make_plan
from rlcheck.running.execute import Console
from rlcheck.running.local import LocalRunner
from rlcheck.watch.page import as_html
from rlcheck.watch.showing import read_scenes, watch

NUMBERS = """side => Object.fromEntries(
    [...document.querySelectorAll(`#stage > section:${side}-child [data-entry]`)]
        .map(each => [each.dataset.entry, each.textContent]))"""
SCRUB = """frame => {
    const scrub = document.getElementById("scrub");
    scrub.value = frame;
    scrub.dispatchEvent(new Event("input"));
}"""


class Student:
    """The model solution of an assignment, with some code of one's own after it."""

    def __init__(self, edition, plan, data, code):
        self.plan, self.namespace = plan, edition.solution.load()
        exec(compile(textwrap.dedent(code), "mine.py", "exec"), self.namespace)
        self.runner = LocalRunner(self.namespace, Outline(), Console(500), 10, plan.manifest.names)
        self.scenes = read_scenes(edition.assignment.folder, self.namespace, data)

    def watch(self, exercise, scenes=None):
        return watch(exercise, self.plan, self.runner, self.scenes if scenes is None else scenes)


@pytest.fixture(scope="session")
def student(tmp_path_factory):
    course = built_in_course(tmp_path_factory.mktemp("seed"))

    @functools.cache
    def prepared(name):
        edition = read_edition(course.assignment(name))
        edition.solution.load()
        plan = make_plan(
            edition.manifest, LiveKey(edition), [edition.assignment.folder / PUBLIC_FILE]
        )
        return edition, plan, experiment_data(edition.assignment)

    return lambda name, code="": Student(*prepared(name), code)


class Player:
    """A replay in a real browser, as a student reads and works it."""

    def __init__(self, page, file):
        self.page, self.file, self.fetched = page, file, []
        page.on("request", lambda request: self.fetched.append(request.url))

    def open(self, replay):
        self.file.write_text(as_html(replay), encoding="utf-8")
        return self.open_file(self.file)

    def open_file(self, file):
        self.page.goto(file.as_uri())
        self.page.wait_for_selector("body[data-scene]")
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def scrub(self, frame):
        self.page.evaluate(SCRUB, frame)

    def numbers(self, side="last"):
        shown = self.page.evaluate(NUMBERS, side)
        return {name: float(text.replace("−", "-")) for name, text in shown.items() if text}

    @staticmethod
    def named(name, table, env, left_out=()):
        """As the page names the entries of a table."""
        states = [s for s in range(env.n_states) if not env.terminal[s] and s not in left_out]
        if np.ndim(table) == 1:
            return {f"{name}[{env.state_names[s]}]": table[s] for s in states}
        return {
            f"{name}[{env.state_names[s]}, {env.action_names[a]}]": table[s][a]
            for s in states
            for a in range(env.n_legal[s])
        }

    def shows(self, expected, side="last"):
        """To the three digits of a cell."""
        shown = self.numbers(side)
        assert expected
        assert {name: shown.get(name) for name in expected} == pytest.approx(
            expected, rel=5.1e-3, abs=5.1e-4
        )

    def arrows(self, state):
        actions = self.page.locator(f'.arrows[data-state="{state}"]').first.get_attribute(
            "data-actions"
        )
        return [int(action) for action in actions.split(",") if action]

    @property
    def frame(self):
        return int(self.page.input_value("#scrub"))

    @property
    def status(self):
        return self.page.inner_text("#status")

    @property
    def listed(self):
        return self.page.locator("#changes li").all_inner_texts()


@pytest.fixture
def player(page, tmp_path):
    return Player(page, tmp_path / "replay.html")
