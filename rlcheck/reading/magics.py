"""Rewrites IPython's syntax as plain Python, with every line in its place.

IPython's own transformer is slow to import, and a student who has only a script lacks it.
"""

import ast
import posixpath
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PureWindowsPath

from rlcheck.reading.syntax import STRING_OR_COMMENT

RUN = "__run__"  # the loader's function that does what %run does
# These run their cell as Python. Any other, such as %%bash, holds no answer.
_WRAPPERS = {"time", "timeit", "capture", "prun", "debug", "memit"}
_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)\n?")
_COMMAND = re.compile(
    r"(?P<start>[ \t]*(?:[\w.]+(?:[ \t]*,[ \t]*\w+)*[ \t]*=[ \t]*)?)"
    r"(?P<command>(?:[!%?]|[\w.*]+\?\??[ \t]*$"
    # IPython also takes a magic without its % sign.
    r"|(?:pip|conda|cd|ls|run|matplotlib|load_ext|autoreload)[ ]+"
    r"(?!(?:if|in|is|and|or)\b)(?=[\w/]))"
    r"(?:\\\n|.)*)",
    re.MULTILINE,
)
_TOKEN = re.compile(rf"{STRING_OR_COMMENT}|\\\n|[][(){{}}\n]", re.DOTALL)
_DEFINES = re.compile(r"(def|class) ")
_BY_NBCONVERT = re.compile(
    r"^([ \t]*)get_ipython\(\)\.run_(cell|line)_magic(\(.*\))$", re.MULTILINE
)
_BY_COLAB = re.compile(
    r"(?<=^# Commented out IPython magic to ensure Python compatibility\.\n)(?:#.*\n)+",
    re.MULTILINE,
)
_JUPYTEXT_HEADER = re.compile(r"^# jupyter:$", re.MULTILINE)
_BY_JUPYTEXT = re.compile(r"^([ \t]*)# (%(?:run|time|env|pylab)\b.*)", re.MULTILINE)


class Magics:
    """Transforms the code of one file, in the order in which it ran."""

    def __init__(self) -> None:
        self.written: dict[str, str] = {}  # by %%writefile: path -> text

    def cell(self, text: str) -> str:
        above = ""
        while found := _CELL_MAGIC.match(text):
            above, text = above + "\n" * found[0].count("\n"), text[found.end() :]
            if found[1] in ("writefile", "file"):
                self._write(found[2], text)
            if found[1] not in _WRAPPERS or len(above) > 100:
                return above + "\n" * text.count("\n")
        if text.lstrip().startswith(">>> "):
            text = re.sub(r"(?m)^[ \t]*(>>>|\.\.\.) ?", "", text)
        if text.lstrip("\n")[:1] in (" ", "\t"):
            text = textwrap.dedent(text)
        return above + plain_lines(text)

    def script(self, text: str) -> str:
        """Undo what Colab, nbconvert and Jupytext do to magics as they make a script."""
        if _JUPYTEXT_HEADER.search(text):
            text = _BY_JUPYTEXT.sub(lambda found: found[1] + _python(found[2]), text)
        return _BY_NBCONVERT.sub(self._from_call, _BY_COLAB.sub(self._from_comments, text))

    def _from_comments(self, found: re.Match[str]) -> str:
        text = re.sub(r"(?m)^# ?", "", found[0])
        return self.cell(text) if text.startswith(("%%", "%run ")) else found[0]

    def _from_call(self, found: re.Match[str]) -> str:
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            name, line, *body = ast.literal_eval(found[3])
            cell = f"%%{name} {line}\n{body[0]}" if body else f"%{name} {line}"
            return textwrap.indent(self.cell(cell).strip("\n"), found[1])
        return found[0]

    def _write(self, line: str, text: str) -> None:
        words = _words(line)
        for path in [_path(word) for word in words if word[0] != "-"][:1]:
            kept = self.written.get(path, "") if {"-a", "--append"} & set(words) else ""
            self.written[path] = kept + text.removesuffix("\n") + "\n"


def plain_lines(text: str) -> str:
    """%time, %run, %pylab and %env keep their effect. Other magics and `!` do nothing."""
    return "".join(_pieces(text))


def _pieces(text: str) -> Iterator[str]:
    """A magic can stand only where a statement starts: not in a string or between brackets."""
    at, depth, starts = 0, 0, True
    while at < len(text):
        if starts and (found := _COMMAND.match(text, at)):
            yield found["start"] + _python(found["command"]) + "\n" * found[0].count("\n")
            at = found.end()
        token = _TOKEN.search(text, at)
        end = token.end() if token else len(text)
        yield text[at:end]
        at, mark = end, token[0] if token else ""
        depth = max(0, depth + (mark in ("(", "[", "{")) - (mark in (")", "]", "}")))
        if mark == "\n" and _DEFINES.match(text, at):
            depth = 0  # a bracket was left open above
        starts = mark == "\n" and not depth


def _python(command: str) -> str:
    name, _, rest = command.replace("\\\n", " ").removeprefix("%").partition(" ")
    words = _words(rest)
    if name == "time" and rest.strip():
        return rest.strip()
    if name == "run" and (paths := [word for word in words if word[0] != "-"]):
        path = paths[0].replace(".", "/") if "-m" in words else _path(paths[0])
        path += "" if path.endswith((".py", ".ipynb")) else ".py"
        return f"{RUN}({path!r}, {'-i' in words or path.endswith('.ipynb')})"
    if name == "pylab":
        return "import numpy, numpy as np; from numpy import *"
    if name == "env" and (setting := re.fullmatch(r"(\w+)[= ]+(.*)", rest.strip())):
        return f"import os as __os; __os.environ[{setting[1]!r}] = {setting[2]!r}"
    return "None"


def _path(word: str) -> str:
    """Of one that leads out of the work's folder, only the file's name means anything here."""
    path = PureWindowsPath(word)  # which takes slashes of both kinds
    relative = posixpath.normpath(path.as_posix())
    return path.name if path.anchor or relative.startswith(("~", "../")) else relative


def _words(line: str) -> list[str]:
    return ["".join(each) for each in re.findall(r""""([^"]+)"|'([^']+)'|(\S+)""", line)]
