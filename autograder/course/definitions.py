"""Finds the source text of functions, in the reference or in an instructor's own file."""

import ast
import importlib
import inspect
import re
import textwrap
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from autograder.course.settings import read_text
from autograder.errors import InputError

REFERENCE = "rlenv.reference"
_GAP = re.compile(r"^([ \t]+)\.\.\. # (\w+\.\w+)\n", re.MULTILINE)


@dataclass(frozen=True)
class Definition:
    """A top-level function, class or constant, or a method written out as a function."""

    name: str
    path: Path
    line: int
    head: str  # a function's signature and docstring, which its stub keeps
    body: str
    parameters: tuple[str, ...]
    head_needs: tuple[str, ...]  # the global names in each part
    body_needs: tuple[str, ...]
    docstring: str = ""  # the end of the head, as it is written
    methods: tuple["Definition", ...] = ()  # of a class, each named Class.method
    returns: bool = True  # False if it has no `return` with a value

    @property
    def text(self) -> str:
        return self.head + self.body

    def without(self, methods: Collection[str]) -> "Definition":
        """This class with a gap for each of these methods, which `filled` closes again."""
        cut = [each for each in self.methods if each.name in methods]
        if not cut:
            return self
        lines = self.body.splitlines(keepends=True)
        for each in reversed(cut):
            at = each.line - self.line
            margin = lines[at][: -len(lines[at].lstrip())]
            lines[at : at + each.text.count("\n")] = [f"{margin}... # {each.name}\n"]
        rest = _define(self.name, ast.parse("".join(lines)).body[0], self.path, lines)
        needs = (*rest.body_needs, *(need for each in cut for need in each.head_needs))
        return replace(self, body=rest.body, body_needs=needs, methods=())

    def filled(self, methods: Mapping[str, "Definition"]) -> str:
        return _GAP.sub(lambda gap: textwrap.indent(methods[gap[2]].text, gap[1]), self.text)


@dataclass(frozen=True)
class Import:
    module: str  # "" for a plain `import`
    alias: str  # "numpy as np" or "Episode"


def find(name: str, path: Path) -> Definition | Import | None:
    """What the name means at the top level of this file, followed into the reference."""
    found = bindings(path).get(name)
    if isinstance(found, Import) and f"{found.module}.{found.alias}".strip(".").startswith(
        REFERENCE
    ):
        if not found.module.startswith(REFERENCE) or found.alias != name:
            raise InputError(
                f"{path}: the model solution must stand alone, so the functions that it takes from "
                f"the reference are copied into it. Write: from {REFERENCE} import function_name"
            )
        module = importlib.import_module(found.module)
        return find_in_reference(name) if found.module == REFERENCE else find(name, _file(module))
    return found


def find_need(name: str, user: Definition) -> Definition | Import | None:
    """A function that replaces one of the reference's may use whatever that one could."""
    if found := find(name, user.path):
        return found
    replaced = find_in_reference(user.name.partition(".")[0])
    return find(name, replaced.path) if replaced else None


def reworded(wording: Definition) -> Definition:
    """The reference's function, under the docstring of a function that has nothing else."""
    original = find_in_reference(wording.name)
    if not original or wording.parameters not in ((), original.parameters):
        raise InputError(
            f"{wording.path}, line {wording.line}: {wording.name} has a docstring and no code, "
            "but rlenv.reference has no such function to reword. Write its code, or correct its "
            "name and leave its brackets empty."
        )
    head = original.head.removesuffix(original.docstring) + wording.docstring
    line = original.line + original.head.count("\n") - head.count("\n")  # errors keep their lines
    return replace(original, head=head, docstring=wording.docstring, line=line)


def find_in_reference(name: str) -> Definition | None:
    function = getattr(importlib.import_module(REFERENCE), name, None)
    if not inspect.isfunction(function) and not inspect.isclass(function):
        return None
    found = bindings(_file(inspect.unwrap(function))).get(name)
    return found if isinstance(found, Definition) else None


def _file(thing: object) -> Path:
    return Path(inspect.getfile(thing))  # type: ignore[arg-type]


def bindings(path: Path) -> dict[str, Definition | Import]:
    return _parse(path, read_text(path))


@lru_cache(maxsize=64)
def _parse(path: Path, text: str) -> dict[str, Definition | Import]:
    try:
        tree = ast.parse(text)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    lines = [f"{line}\n" for line in text.split("\n")]
    found: dict[str, Definition | Import] = {}
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None) or ""
            for alias in node.names:
                found[alias.asname or alias.name.split(".")[0]] = Import(module, ast.unparse(alias))
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = _define(node.name, node, path, lines)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            found |= {
                name: _define(name, node, path, lines) for name in _names(ast.walk(node), ast.Store)
            }
    return found


def _define(name: str, node: ast.stmt, path: Path, lines: list[str]) -> Definition:
    start = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
    parameters: tuple[str, ...] = ()
    split, signature, docstring = start, [], ""
    if isinstance(node, ast.FunctionDef):
        first = node.body[0]
        split = (first.end_lineno or 0) if ast.get_docstring(node) else first.lineno - 1
        docstring = "".join(lines[first.lineno - 1 : split])
        parameters = tuple(each.arg for each in (*node.args.posonlyargs, *node.args.args))
        signature = [node.args, *node.decorator_list, *filter(None, [node.returns])]
    parts = list(ast.walk(node))
    local = {*_names(parts, ast.Store), *(a.arg for a in parts if isinstance(a, ast.arg))}
    return Definition(
        name,
        path,
        start + 1,
        "".join(lines[start:split]),
        "".join(lines[split : node.end_lineno]),
        parameters,
        tuple(used for part in signature for used in _names(ast.walk(part), ast.Load)),
        tuple(used for used in _names(parts, ast.Load) if used not in local),
        docstring,
        tuple(_methods(node, path, lines)) if isinstance(node, ast.ClassDef) else (),
        any(isinstance(part, ast.Return) and part.value for part in parts),
    )


def _methods(kind: ast.ClassDef, path: Path, lines: list[str]) -> list[Definition]:
    margin = kind.body[0].col_offset
    flush = [line[margin:] if line[:margin].isspace() and line.strip() else line for line in lines]
    functions = (node for node in kind.body if isinstance(node, ast.FunctionDef))
    methods = (_define(f"{kind.name}.{node.name}", node, path, flush) for node in functions)
    return [replace(each, parameters=each.parameters[1:]) for each in methods]


def _names(parts: Iterable[ast.AST], context: type[ast.expr_context]) -> list[str]:
    names = (part for part in parts if isinstance(part, ast.Name))
    return list(dict.fromkeys(name.id for name in names if isinstance(name.ctx, context)))
