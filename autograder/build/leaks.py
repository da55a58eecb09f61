"""Looks for answers in what students would receive."""

import contextlib
import re
from collections.abc import Iterator

from autograder.build.contents import Files
from autograder.course.course import Course
from autograder.course.edition import Edition
from autograder.course.settings import read_text
from autograder.course.solution import assemble
from autograder.errors import InputError
from rlcheck.judging.plan import HIDDEN_FILE

SHORTEST_LINE = 12  # shorter ones, such as `return V`, are in any program
SHORTEST_ANSWER = 24
TELLING_SHARE = 0.75


def find_leaks(files: Files, edition: Edition, course: Course, seed: str) -> Iterator[str]:
    yield from find_answers(files, course)
    yield from _given_away_by_dropping(edition, course)
    yield from _find(files, {"the hidden tests": _hidden_tests(edition)})
    if len(seed) >= SHORTEST_LINE:
        holders = (path for path, content in files.items() if seed.encode() in content)
        yield from (f"{path} holds the course's seed" for path in holders)


def find_answers(files: Files, course: Course) -> Iterator[str]:
    """The body of any exercise in the course, so that no assignment gives away another."""
    bodies = {}
    for name in course.names if files else ():
        with contextlib.suppress(InputError):  # a draft must not stop this one's release
            solution = assemble(course.assignment(name))
            for exercise in solution.assignment.names:
                bodies[f"the answer to {exercise}"] = solution.definitions[exercise].body
    return _find(files, bodies)


def _given_away_by_dropping(edition: Edition, course: Course) -> Iterator[str]:
    given = edition.solution.stub().definitions
    for name in edition.manifest.dropped:
        if name in given and any(find_answers({name: given[name].body.encode()}, course)):
            yield (
                f"{name} is dropped, but other exercises or figures need it, so students would get "
                "it solved. Keep it with points = 0, or also drop the exercise that it answers."
            )


def _find(files: Files, secrets: dict[str, str]) -> Iterator[str]:
    telling = {name: _telling_lines(text) for name, text in secrets.items()}
    for path, content in files.items():
        text = _squeeze(content.decode(errors="ignore").replace('\\"', '"'))  # as JSON has them
        for name, lines in telling.items():
            whole = sum(map(len, lines))
            found = sum(len(line) for line in lines if line in text)
            if whole >= SHORTEST_ANSWER and found >= TELLING_SHARE * whole:
                yield f"{path} holds {name}"


def _hidden_tests(edition: Edition) -> str:
    """Without the lines that they share with the public file, which say nothing."""
    folder = edition.assignment.folder
    public = set(read_text(folder / "test_public.py").splitlines())
    hidden = read_text(folder / HIDDEN_FILE).splitlines()
    return "\n".join(line for line in hidden if line not in public)


def _telling_lines(code: str) -> set[str]:
    lines = (_squeeze(re.sub(r"(^|\s)#.*", "", line)) for line in code.splitlines())
    return {line for line in lines if len(line) >= SHORTEST_LINE}


def _squeeze(text: str) -> str:
    return "".join(text.split())
