"""What a piece of code defines and imports, at a glance."""

import ast
import inspect
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from rlcheck.reading.magics import RUN
from rlcheck.reading.program import Source
from rlcheck.reading.syntax import CACHED, parse

State = Literal["stub", "written", "imported"]
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BY_NAME = re.compile(r"""\b(?:import_module|__import__)\(\s*["']([\w.]+)["']""")
_RUNS = re.compile(rf"{RUN}\('([^']+)'")
_HEADING = re.compile(r"""\A.*?def [^\n]*\n(\s*[rR]?(\"\"\"|''').*?\2[ \t]*\n)?""", re.DOTALL)
_RETURN = re.compile(r"""^[ \t]*(?:return\b|print(?=\())[ \t(]*""", re.MULTILINE)
_QUOTES = re.compile(r"""\A[rRfF]{0,2}(\"\"\"|'''|["'])|(\"\"\"|'''|["'])\)?\Z""")


@dataclass(frozen=True)
class Version:
    name: str
    state: State
    node: ast.stmt

    @property
    def code(self) -> str:
        """The same for two definitions that differ only in comments, docstring or layout."""
        nodes = _without_docstring(self.node) if isinstance(self.node, DEFINITIONS) else [self.node]
        try:
            return "".join(map(ast.dump, nodes))
        except RecursionError:
            return "nested too deeply to compare"


@dataclass
class SourceFacts:
    """Shared through a cache: read only."""

    definitions: list[Version] = field(default_factory=list)  # as "f" or "Class.method", in order
    imports: list[str] = field(default_factory=list)  # "a.b", ".sibling", "a.name", "a.*"
    runs: list[str] = field(default_factory=list)  # the paths after %run


@lru_cache(maxsize=CACHED)
def facts_of(text: str) -> SourceFacts:
    facts = SourceFacts(imports=_BY_NAME.findall(text), runs=_RUNS.findall(text))
    waiting: list[tuple[ast.stmt, bool]] = [(n, True) for n in reversed(parse(text).tree.body)]
    while waiting:
        node, top = waiting.pop()
        if isinstance(node, ast.Import):
            facts.imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = "." * node.level + (f"{node.module}." if node.module else "")
            facts.imports += [parent + alias.name for alias in node.names]
        if top:
            facts.definitions += (Version(*bound, node) for bound in _bound_by(node))
            for member in node.body if isinstance(node, ast.ClassDef) else ():
                facts.definitions += (
                    Version(f"{getattr(node, 'name', '')}.{name}", state, member)
                    for name, state in _bound_by(member)
                )
        top = top and not isinstance(node, DEFINITIONS)
        for block in ("finalbody", "orelse", "handlers", "cases", "body"):
            waiting += [(inner, top) for inner in reversed(getattr(node, block, ()))]
    return facts


def defined_names(exercises: Iterable[str]) -> list[str]:
    """The top-level names behind these exercises. One that is a method is found in its class."""
    return list(dict.fromkeys(name.partition(".")[0] for name in exercises))


def definitions(sources: Iterable[Source], names: Collection[str]) -> dict[str, list[Version]]:
    """Every definition of each name that has one, in order."""
    found: dict[str, list[Version]] = {}
    for source in sources:
        if any(name in source.text for name in defined_names(names)):
            for each in facts_of(source.text).definitions:
                if each.name in names:
                    found.setdefault(each.name, []).append(each)
    return found


def written(sources: Iterable[Source], names: Collection[str]) -> dict[str, list[Version]]:
    """As `definitions`, without stubs and imports."""
    every = definitions(sources, names).items()
    own = {name: [each for each in found if each.state == "written"] for name, found in every}
    return {name: found for name, found in own.items() if found}


def typed_answer(sources: Iterable[Source], name: str) -> str:
    """What stands in a written answer's function, for when calling it gives no text."""
    body = ""
    for source in sources:
        for each in written([source], [name]).get(name, [])[-1:]:
            span = range(each.node.lineno - 1, each.node.end_lineno or 0)
            broken = [b.lines for b in parse(source.text).broken if span.start in b.lines]
            lines = source.text.split("\n")
            end = _end_of_prose(lines, broken[0]) if broken else span.stop
            body = "\n".join(lines[span.start : end]) + "\n"
    body = re.sub(r"(?m)^[ \t]*(raise NotImplementedError.*|pass)$", "", body)
    start = _RETURN.search(body)
    text = body[start.end() :] if start else _HEADING.sub("", body)
    text = inspect.cleandoc(_QUOTES.sub("", text.strip())).strip()
    return text if len(text.split()) > 1 else ""


def _end_of_prose(lines: list[str], broken: range) -> int:
    """Its closing quotes may lie further down, past lines that happen to be Python."""
    for at in range(broken.stop, len(lines)):
        if re.match(r"(def|class|import|if) |@|\w+ = ", lines[at]):
            break
        if lines[at].rstrip().endswith(('"""', "'''")) and not re.match("\"\"\".|'''.", lines[at]):
            return at + 1
    return broken.stop


def _bound_by(node: ast.AST) -> Iterator[tuple[str, State]]:
    if isinstance(node, DEFINITIONS):
        yield node.name, "stub" if _is_stub(node) else "written"
    elif isinstance(node, ast.ImportFrom):
        yield from ((alias.asname or alias.name, "imported") for alias in node.names)
    elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            for part in ast.walk(target):
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                    yield part.id, "written"
            if isinstance(target, ast.Attribute) and isinstance(target.value, ast.Name):
                yield f"{target.value.id}.{target.attr}", "written"  # a method, added from outside


def _is_stub(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> bool:
    body = _without_docstring(node)
    match body:
        case [ast.Raise(exc=ast.Call(func=ast.Name(id=error)) | ast.Name(id=error))]:
            return error == "NotImplementedError"
    return False


def _without_docstring(
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef,
) -> list[ast.stmt]:
    return node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body
