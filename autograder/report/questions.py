"""The wording, options, rubric and model answer of each question."""

import ast
import inspect
import re
import textwrap
from functools import cached_property
from typing import NamedTuple

from autograder.course.assignment import Assignment
from autograder.course.solution import assemble

_OPTION = re.compile(r"^([A-Z]): (.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_HOW_TO_ANSWER = re.compile(r"^Return .* in quotes\.$", re.MULTILINE)
_HEADING = re.compile(r"^#+ +`?([\w.]+)`?.*$", re.MULTILINE)


class Wording(NamedTuple):
    text: str
    options: dict[str, str]  # by letter; none for a written or a numeric question


class Questions:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._solution = assignment, assemble(assignment)
        self._model_answers: dict[str, str] = {}

    @cached_property
    def wordings(self) -> dict[str, Wording]:
        names = (e.name for e in self._assignment.exercises if e.kind in ("question", "written"))
        return {name: _wording(self._solution.definitions[name].docstring) for name in names}

    def model_answer(self, name: str) -> str:
        if name not in self._model_answers:
            self._model_answers[name] = self._solution.model_answer(name)
        return self._model_answers[name]

    def rubric(self, name: str) -> str:
        """Markdown: all of rubric.md but the sections that are headed by other exercises."""
        text, kept, start = self._assignment.rubric(), [], 0
        others, is_ours = {*self._assignment.names, *self._assignment.dropped()}, True
        for heading in _HEADING.finditer(text):
            if heading[1] in others:
                kept += [text[start : heading.start()]] * is_ours
                start, is_ours = heading.end(), heading[1] == name
        return "".join([*kept, text[start:] * is_ours]).strip()


def _wording(docstring: str) -> Wording:
    text = inspect.cleandoc(ast.literal_eval(textwrap.dedent(docstring).strip() or '""'))
    options = {letter: " ".join(words.split()) for letter, words in _OPTION.findall(text)}
    paragraphs = re.split(r"\n\s*\n", _HOW_TO_ANSWER.sub("", _OPTION.sub("", text)))
    laid_out = (p if "  " in p else " ".join(p.split()) for p in paragraphs if p.strip())
    return Wording("\n\n".join(laid_out), options)
