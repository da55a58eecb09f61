"""Turns a script or a notebook into plain Python, and finds which exercises are begun.

Nothing here runs a student's code.
"""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import decode_source
from typing import Literal

from rlcheck.reading.magics import Magics
from rlcheck.reading.program import Source

# Parsing takes hundreds of bytes of memory for each character. Saved outputs do not count.
MOST_CODE = 1_000_000
MOST_CELLS = 5_000
_RELEASE = re.compile(r"^#\s?rlcourse\s\S+,\srelease\s(\w+)", re.MULTILINE)
_MERGE_MARKER = re.compile(r"^<{7}(?: |\r?$)", re.MULTILINE)

State = Literal["stub", "written", "imported"]


@dataclass
class Facts:
    """What one source says at a glance. Shared through a cache: read only."""

    parses: bool = True
    bindings: list[tuple[str, State]] = field(default_factory=list)  # top level, in order
    imports: list[str] = field(default_factory=list)  # "a.b", ".sibling", "a.name", "a.*"


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def read_sources(name: str, content: bytes, magics: Magics | None = None) -> tuple[Source, ...]:
    """A script, or each code cell of a notebook. Raises ValueError with words for the student.

    A syntax error is not raised here: the loader reports it with its line. Files that share
    one `magics` share its limit.
    """
    if not content.removeprefix(b"\xef\xbb\xbf").strip():
        raise ValueError(f"{name} is empty. Save your work, and hand in the saved file.")
    if is_notebook(name):
        return tuple(_read_notebook(name, content, magics or Magics()))
    text = decode_script(name, content)
    if _MERGE_MARKER.search(text) and not facts_of(text).parses:
        raise _unmerged(name, text)
    return (Source(name, text),)


def decode_script(name: str, content: bytes) -> str:
    """The text as Python would read it. Raises ValueError with words for the student."""
    _check_size(name, len(content))
    try:
        return _storable(decode_source(content))
    except (SyntaxError, ValueError, LookupError):
        raise _not_utf8(name) from None


def begun(sources: Iterable[Source], exercises: Collection[str]) -> set[str]:
    """The exercises whose last definition is something other than the released stub."""
    found = definitions(sources, exercises)
    return {name for name, states in found.items() if states[-1] != "stub"}


def definitions(sources: Iterable[Source], exercises: Collection[str]) -> dict[str, list[State]]:
    """Every definition of each exercise that has one, in order."""
    found: dict[str, list[State]] = {}
    exercises = {name.partition(".")[0] for name in exercises}  # a method comes with its class
    for source in sources:
        if not any(name in source.text for name in exercises):
            continue
        facts = facts_of(source.text)
        for name, state in facts.bindings if facts.parses else _salvage(source.text, exercises):
            if name in exercises:
                found.setdefault(name, []).append(state)
    return found


def release_of(sources: Iterable[Source]) -> str | None:
    """The version in the comment that heads a released file, unless it was deleted."""
    matches = (_RELEASE.search(source.text) for source in sources)
    return next((match[1] for match in matches if match), None)


@lru_cache(maxsize=128)
def facts_of(text: str) -> Facts:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as "\gamma" in a docstring
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Facts(parses=False)
    facts = Facts()
    waiting: list[tuple[ast.AST, bool]] = [(tree, True)]
    while waiting:
        node, top = waiting.pop()
        if isinstance(node, ast.Import):
            facts.imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = "." * node.level + (f"{node.module}." if node.module else "")
            facts.imports += [parent + alias.name for alias in node.names]
        if top:
            facts.bindings += _bound_by(node)
        top = top and not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        for block in ("finalbody", "orelse", "handlers", "cases", "body"):
            waiting += [(inner, top) for inner in reversed(getattr(node, block, ()))]
    return facts


def _bound_by(node: ast.AST) -> Iterator[tuple[str, State]]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name, "stub" if _is_stub(node) else "written"
    elif isinstance(node, ast.ImportFrom):
        yield from ((alias.asname or alias.name, "imported") for alias in node.names)
    elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            for part in ast.walk(target):
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                    yield part.id, "written"


def _is_stub(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> bool:
    body = node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body
    if isinstance(node, ast.ClassDef):
        return bool(body) and all(isinstance(m, ast.FunctionDef) and _is_stub(m) for m in body)
    match body:
        case [ast.Raise(exc=ast.Call(func=ast.Name(id="NotImplementedError")))]:
            return True
    return False


def _salvage(text: str, exercises: Collection[str]) -> Iterator[tuple[str, State]]:
    """Cut text that does not parse at each exercise. The piece with the error counts as begun."""
    names = "|".join(map(re.escape, exercises))
    heads = list(re.finditer(rf"^[ \t]*(?:def|class)[ \t]+({names})\b", text, re.MULTILINE))
    cuts = [0, *(head.start() for head in heads[1:]), len(text)]
    for head, start, end in zip(heads, cuts, cuts[1:], strict=False):
        stub = (head[1], "stub") in facts_of(text[start:end]).bindings
        yield head[1], "stub" if stub else "written"


def _read_notebook(name: str, content: bytes, magics: Magics) -> Iterator[Source]:
    cells = _code_cells(name, content)
    _check_size(name, sum(map(len, cells.values())))
    for number, cell in cells.items():
        text = _storable(cell).replace("\r\n", "\n").replace("\r", "\n")
        plain = text if facts_of(text).parses else magics.to_python(name, text)
        yield Source(f"{name}, cell {number}", plain)


def _code_cells(name: str, content: bytes) -> dict[int, str]:
    """By position among all cells. Read as JSON: nbformat refuses notebooks that Jupyter opens."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _not_utf8(name) from None
    try:
        cells = json.loads(text)["cells"]
        code = {
            number: "".join(cell.get("source") or "")
            for number, cell in enumerate(cells[: MOST_CELLS + 1], 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, KeyError, TypeError, RecursionError):
        if _MERGE_MARKER.search(text):
            raise _unmerged(name, text) from None
        raise ValueError(
            f"{name} is damaged, or is not a Jupyter notebook (format 4). "
            "Save or download it again as .ipynb, and check that it opens."
        ) from None
    if len(cells) > MOST_CELLS:
        raise ValueError(f"{name} has more than {MOST_CELLS:,} cells, which is the limit.")
    return code


def _storable(text: str) -> str:
    """JSON can spell half a surrogate pair, which cannot be printed or sent on."""
    return text.encode(errors="replace").decode()


def _check_size(name: str, size: int) -> None:
    if size > MOST_CODE:
        raise ValueError(
            f"{name} holds more than {MOST_CODE // 10**6} MB of code, which is the limit. "
            "Remove any data that you pasted into it."
        )


def _not_utf8(name: str) -> ValueError:
    return ValueError(f"{name} is not UTF-8 text. In your editor, save it with the UTF-8 encoding.")


def _unmerged(name: str, text: str) -> ValueError:
    line = _MERGE_MARKER.split(text, maxsplit=1)[0].count("\n") + 1
    return ValueError(
        f"{name} has Git merge markers (<<<<<<< at line {line}). "
        "Keep one version of each conflict, delete the markers, and hand it in again."
    )
