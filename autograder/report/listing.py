"""A student's code as highlighted lines, and the places in it that feedback names."""

import ast
import keyword
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cached_property
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from autograder.grade.result import Result

MOST_LINES = 3000  # that a page shows
LONGEST_LINE = 400
MOST_EXCERPT_LINES = 80
_LABEL = re.compile(r"""# ---- ('.*'|".*") ----""")  # as rlcheck.reading.program.listing writes it
_KEYWORDS = "|".join(keyword.kwlist)
# A lexer such as Pygments would take about as long as grading does.
_TOKEN = re.compile(
    r"""(?P<comment>#.*)"""
    r'''|(?P<string>"""(?s:\\.|[^\\])*?(?:"""|\\?\Z)'''
    r"""|'''(?s:\\.|[^\\])*?(?:'''|\\?\Z)"""
    r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
    rf"""|\b(?:(?P<keyword>{_KEYWORDS})\b|(?P<constant>\d[\w.]*))"""
    r"""|(?P<defined>(?:(?<=\bdef )|(?<=\bclass ))\w+)"""
)
_NAME = re.compile(rf"\b(?!(?:{_KEYWORDS})\b)[^\W\d]\w*")
_CONTINUED = "\0"  # marks a line that begins inside a string


class Line(NamedTuple):
    id: int  # unique within the listing
    label: str  # of its file or cell
    number: int  # within that
    text: str
    html: Markup
    in_string: bool  # it begins inside one


class CodeListing:
    def __init__(self, result: Result) -> None:
        self._result = result
        self.is_cut = result.code.count("\n") > MOST_LINES

    @cached_property
    def sources(self) -> dict[str, list[Line]]:
        """Each file or cell, under the label that feedback calls it by."""
        label = posixpath.basename(self._result.graded_file or "")
        texts: dict[str, list[str]] = {label: []}
        for line in self._result.code.split("\n", MOST_LINES)[:MOST_LINES]:
            if (heading := _label_in(line)) and not texts.get(heading):
                label = heading
            else:
                cut = f"{line[:LONGEST_LINE]} …" if len(line) > LONGEST_LINE else line
                texts.setdefault(label, []).append(cut)
        sources, first = {}, 1
        for label, lines in texts.items():
            if text := "\n".join(lines).rstrip():
                sources[label] = list(_lines(text, label, first))
                first += len(lines)
        return sources

    def links(self, text: str) -> Markup:
        """The text, with a link from each place that it names."""
        parts, end = [], 0
        for found, line in self._named(text):
            link = f'<a href="#L{line.id}">{escape(found[0])}</a>'
            parts += [escape(text[end : found.start()]), link]
            end = found.end()
        return Markup("".join([*parts, escape(text[end:])]))

    def named_in(self, exercise: str) -> list[Line]:
        """The lines that its feedback names."""
        texts = (mark.feedback for mark in self._result.marks if mark.exercise == exercise)
        return list(dict.fromkeys(line for text in texts for _, line in self._named(text)))

    def excerpt(self, exercise: str) -> list[Line]:
        """Its definition without the docstring, and any other line that its feedback names."""
        named, shown = self.named_in(exercise), []
        owner, _, method = exercise.partition(".")
        every = [line for lines in self.sources.values() for line in lines]
        # Of several definitions, the feedback names the one that was graded.
        starts = [line for line in [*every, *named] if _defines(line, owner)]
        if starts:
            shown = self._block(starts[-1])
            methods = [line for line in shown if method and _defines(line, method)]
            shown = _without_docstring(self._block(methods[-1]) if methods else shown)
        return sorted({*shown[:MOST_EXCERPT_LINES], *named})

    def _block(self, start: Line) -> list[Line]:
        block, margin = [start], _margin(start.text)
        for line in self.sources[start.label][start.number :]:
            is_statement = not line.in_string and line.text.strip()[:1] not in ("", "#", ")")
            if is_statement and _margin(line.text) <= margin:
                break
            block.append(line)
        while not block[-1].text.strip():
            block.pop()
        return block

    @cached_property
    def _by_name(self) -> dict[str, list[Line]]:
        """A traceback leaves out a module's folder."""
        return {posixpath.basename(k): lines for k, lines in self.sources.items()} | self.sources

    def _named(self, text: str) -> Iterator[tuple[re.Match[str], Line]]:
        # A general pattern cannot tell where a name with spaces begins.
        labels = sorted((k for k in self._by_name if k and k in text), key=len, reverse=True)
        if labels:
            place = rf"({'|'.join(map(re.escape, labels))})(?::|, line )(\d{{1,6}})\b"
            for found in re.finditer(rf"(?<![\w.-]){place}", text):
                lines, number = self._by_name[found[1]], int(found[2])
                if 0 < number <= len(lines):
                    yield found, lines[number - 1]


def alike(lines: list[Line], others: list[Line]) -> list[Line]:
    """Those in a run that the others have too, but for names, spacing and comments."""

    def shapes(these: list[Line]) -> dict[Line, str]:
        bare = {
            line: "".join(_NAME.sub("_", line.text.partition("#")[0]).split()) for line in these
        }
        return {line: shape for line, shape in bare.items() if shape}

    ours, theirs = shapes(lines), shapes(others)
    matcher = SequenceMatcher(None, list(ours.values()), list(theirs.values()), autojunk=False)
    runs = (run for run in matcher.get_matching_blocks() if run.size > 1)
    return [line for run in runs for line in list(ours)[run.a : run.a + run.size]]


def _label_in(line: str) -> str | None:
    if line.startswith("# ---- ") and (found := _LABEL.fullmatch(line[:LONGEST_LINE])):
        with suppress(SyntaxError, ValueError, TypeError):
            return str(ast.literal_eval(found[1]))
    return None


def _lines(text: str, label: str, first: int) -> Iterator[Line]:
    def coloured(token: re.Match[str]) -> str:
        start = f'<span class="{token.lastgroup}">'
        return start + token[0].replace("\n", f"</span>\n{_CONTINUED}{start}") + "</span>"

    html = _TOKEN.sub(coloured, escape(text.replace(_CONTINUED, "\ufffd"), quote=False))
    for at, (plain, shown) in enumerate(zip(text.split("\n"), html.split("\n"), strict=True)):
        markup = Markup(shown.removeprefix(_CONTINUED))
        yield Line(first + at, label, at + 1, plain, markup, shown.startswith(_CONTINUED))


def _margin(text: str) -> int:
    return len(text) - len(text.lstrip())


def _defines(line: Line, name: str) -> bool:
    pattern = rf"\s*(?:def|class) +{re.escape(name)}\b|{re.escape(name)} *="
    return name in line.text and not line.in_string and bool(re.match(pattern, line.text))


def _without_docstring(block: list[Line]) -> list[Line]:
    """A written answer, which follows `return`, stays."""
    for at, line in enumerate(block[1:], 1):
        if line.text.lstrip().startswith(('"""', "'''", 'r"""')) and not line.in_string:
            rest = next((n for n in range(at + 1, len(block)) if not block[n].in_string), None)
            return block[:at] + block[rest:] if rest else block
    return block
