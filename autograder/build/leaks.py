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
from rlcheck.suite import HIDDEN_FILE

SHORTEST_LINE = 12  # shorter ones, such as `return V`, are in any program
SHORTEST_ANSWER = 24
TELLING_SHARE = 0.75


def find_leaks(files: Files, edition: Edition, course: Course, seed: str) -> Iterator[str]:
    secrets = {name: _telling_lines(text) for name, text in _secrets(edition, course)}
    for path, content in files.items():
        text = _squeeze(content.decode(errors="ignore").replace('\\"', '"'))  # as JSON has them
        if len(seed) >= SHORTEST_LINE and seed in text:
            yield f"{path} holds the course's seed"
        for name, lines in secrets.items():
            whole = sum(map(len, lines))
            found = sum(len(line) for line in lines if line in text)
            if whole >= SHORTEST_ANSWER and found >= TELLING_SHARE * whole:
                yield f"{path} holds {name}"


def _secrets(edition: Edition, course: Course) -> Iterator[tuple[str, str]]:
    """The body of every exercise in the course, so that no assignment gives away another."""
    for name in course.names:
        with contextlib.suppress(InputError):  # a draft must not stop this one's release
            solution = assemble(course.assignment(name))
            for exercise in solution.assignment.names:
                yield f"the answer to {exercise}", solution.definitions[exercise].body
    # The lines that it shares with the public file say nothing.
    folder = edition.assignment.folder
    public = set(read_text(folder / "test_public.py").splitlines())
    hidden = [line for line in read_text(folder / HIDDEN_FILE).splitlines() if line not in public]
    yield "the hidden tests", "\n".join(hidden)


def _telling_lines(code: str) -> set[str]:
    lines = (_squeeze(re.sub(r"(^|\s)#.*", "", line)) for line in code.splitlines())
    return {line for line in lines if len(line) >= SHORTEST_LINE}


def _squeeze(text: str) -> str:
    return "".join(text.split())
