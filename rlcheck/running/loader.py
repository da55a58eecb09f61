"""Loads a program's exercises without running its experiments."""

import __future__

import ast
import builtins
import linecache
import symtable
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from rlcheck.calls import Outline
from rlcheck.reading.cells import is_tooling
from rlcheck.reading.program import Program, Source
from rlcheck.running.execute import Console, describe_error, seed_global_generators

MODULE_NAME = "submission"
MOST_NOTES = 10
_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(eq=False)
class Statement:
    label: str
    node: ast.stmt
    binds: set[str]
    reads: set[str]
    assigns_later: set[str]  # through `global`, once it is called

    @property
    def place(self) -> str:
        column = self.node.col_offset  # not 0 after a semicolon
        return f"{self.label}:{self.node.lineno}" + (f":{column + 1}" if column else "")

    @property
    def only_defines(self) -> bool:
        return isinstance(self.node, _IMPORTS + _DEFINITIONS)


@dataclass(eq=False)
class Stepper(Loader):
    """Runs statements one at a time, so that a failure costs only itself.

    It is also the importer of the student's own modules, whose top-level code may fail as well.
    """

    helpers: Mapping[str, str]
    console: Console
    left_out: Mapping[str, str]
    announce: Callable[[str], None]
    notes: list[str]
    place: str = ""

    def run(self, statements: Iterable[Statement], namespace: dict[str, Any]) -> None:
        flags = 0
        for statement in statements:
            self.place = place = statement.place
            if reason := self.left_out.get(place):
                self.notes.append(f"{place} was left out, and the rest still ran: {reason}")
                continue
            self.announce(place)
            try:
                tree = ast.Module([statement.node], [])
                code = compile(tree, statement.label, "exec", flags, dont_inherit=True)
                flags |= code.co_flags & __future__.annotations.compiler_flag
                exec(code, namespace)
            except BaseException as raised:
                self.console.let_interruptions_through(raised)
                error = describe_error(raised, namespace)
                self.notes.append(
                    f"{place} failed, and the rest still ran: {error.kinds[0]}: {error.message}"
                )

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        for label in self.helpers.keys() & {f"{stem}.py", f"{stem}/__init__.py"}:
            spec = PathFinder.find_spec(name, path)
            if spec and spec.origin == str(Path.cwd() / label):
                spec.loader, spec.loader_state = self, label
                return spec
        return None

    def exec_module(self, module: ModuleType) -> None:
        label, importing = vars(module)["__spec__"].loader_state, self.place
        self.run(list(_statements(Source(label, self.helpers[label]))), vars(module))
        self.place = importing
        self.announce(importing)


def load(
    program: Program,
    exercises: Collection[str],
    console: Console,
    left_out: Mapping[str, str] | None = None,
    announce: Callable[[str], None] = lambda place: None,
) -> tuple[dict[str, Any], Outline]:
    """Run the top-level statements that the exercises depend on, and return the globals.

    `announce` hears each statement's place before it runs. A supervisor that had to end one
    loads again with that place, and the reason, in `left_out`.
    """
    outline = Outline()
    statements: list[Statement] = []
    for source in program.sources:
        try:
            statements += list(_statements(source))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            outline.notes.append(_unreadable(source, error))
    needed = _needed(statements, set(exercises))
    chosen = [statement for statement in statements if statement in needed]
    outline.places = {name: s.place for s in chosen for name in exercises if name in s.binds}

    # dataclasses and pickle look a class's module up by name.
    module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
    namespace = vars(module)
    namespace.update(__builtins__=builtins, __file__=program.sources[0].label)
    seed_global_generators()
    stepper = Stepper(program.helpers, console, left_out or {}, announce, outline.notes)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), stepper)
    try:
        with console:
            stepper.run(chosen, namespace)
    finally:
        sys.meta_path.remove(stepper)

    unused = [s.place for s in statements if s not in needed and _does_something(s)]
    if unused:
        more = f" and {len(unused) - 3} more" if len(unused) > 3 else ""
        outline.notes.append(
            f"Top-level code that no exercise needs was not run: {'; '.join(unused[:3])}{more}."
        )
    del outline.notes[MOST_NOTES:]
    console.take()
    return namespace, outline


def _unreadable(source: Source, error: Exception) -> str:
    if not isinstance(error, SyntaxError):
        return f"Python cannot read {source.label}: {type(error).__name__}: {error}"
    line = (error.text or "").strip()[:200]
    return (
        f"Syntax error in {source.label}, line {error.lineno}: {error.msg}\n    {line}\n"
        f"Nothing in {source.label} can run until that is mended."
    )


def _statements(source: Source) -> Iterator[Statement]:
    lines = source.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # Tracebacks quote these lines; there may be no such file.
    linecache.cache[source.label] = (0, None, [f"{line}\n" for line in lines], source.label)
    for node in ast.parse(source.text, source.label).body:
        if is_tooling(node):
            continue
        if isinstance(node, _DEFINITIONS):
            first = min(part.lineno for part in (node, *node.decorator_list))
            text = "\n".join(lines[first - 1 : node.end_lineno])
        else:
            text = ast.unparse(node)
        statement = Statement(source.label, node, set(), set(), set())
        try:
            _gather_names(symtable.symtable(text, source.label, "exec"), statement, top=True)
        except SyntaxError:  # such as a parameter named twice: running it will report the line
            statement.binds.add(getattr(node, "name", ""))
        yield statement


def _gather_names(scope: symtable.SymbolTable, statement: Statement, top: bool) -> None:
    for symbol in scope.get_symbols():
        is_global = top or symbol.is_global()
        # In a class, `gamma = gamma` reads the global.
        if symbol.is_referenced() and (is_global or isinstance(scope, symtable.Class)):
            statement.reads.add(symbol.get_name())
        if is_global and (symbol.is_assigned() or symbol.is_imported()):
            (statement.binds if top else statement.assigns_later).add(symbol.get_name())
    for child in scope.get_children():
        _gather_names(child, statement, top=False)


def _needed(statements: list[Statement], exercises: set[str]) -> set[Statement]:
    """The statements that bind a name which the exercises use, or may change its value."""
    actions = [s for s in statements if not s.only_defines]
    variables = {name for s in actions for name in s.binds}
    variables.update(name for s in statements for name in s.assigns_later)
    variables.update(s.node.name for s in statements if isinstance(s.node, ast.ClassDef))
    mentions: dict[str, set[str]] = {}
    for statement in statements:
        if statement.only_defines:
            for name in statement.binds:
                mentions.setdefault(name, set()).update(statement.reads, statement.assigns_later)

    affects: dict[str, list[Statement]] = {}
    for statement in statements:
        names = set(statement.binds)
        if not statement.only_defines:
            names.update(_assigned_into(statement.node))
            reached = _closure(statement.reads, lambda name: mentions.get(name, ()))
            if not reached & exercises:  # code that calls an exercise is an experiment
                names.update(reached & variables)
        elif getattr(statement.node, "decorator_list", None):  # it may register itself
            names.update(_closure(statement.reads, lambda n: mentions.get(n, ())) & variables)
        for name in names:
            affects.setdefault(name, []).append(statement)

    always = [s for s in statements if _sets_up(s)]
    wanted = _closure(
        exercises.union(*(s.reads for s in always)),
        lambda name: (used for s in affects.get(name, ()) for used in s.reads | _aliases(s)),
    )
    if wanted & {"globals", "eval", "exec"}:  # then any name may be used
        wanted.update(affects)
    return {statement for name in wanted for statement in affects.get(name, ())}.union(always)


def _closure(start: set[str], following: Callable[[str], Iterable[str]]) -> set[str]:
    found, waiting = set(start), list(start)
    while waiting:
        new = set(following(waiting.pop())) - found
        found |= new
        waiting += new
    return found


def _assigned_into(node: ast.stmt) -> Iterator[str]:
    """The `x` of each `x.a = ...`, `x[i] = ...` and `x := ...`."""
    for part in ast.walk(node):
        if isinstance(part, ast.NamedExpr):  # symtable overlooks one in a comprehension
            yield part.target.id
        if isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store):
            yield from (name.id for name in ast.walk(part.value) if isinstance(name, ast.Name))


def _aliases(statement: Statement) -> set[str]:
    """After `row = TABLE[0]`, whatever changes `row` changes TABLE."""
    value = statement.node.value if isinstance(statement.node, ast.Assign) else None
    return statement.binds if isinstance(value, ast.Name | ast.Attribute | ast.Subscript) else set()


def _sets_up(statement: Statement) -> bool:
    """Whether it has effects that no name reveals, such as `sys.setrecursionlimit(...)`."""
    node = statement.node
    if isinstance(node, ast.ImportFrom):
        return node.module == "__future__" or node.names[0].name == "*"
    return isinstance(node, ast.Expr) and ast.unparse(node).startswith(
        ("sys.setrecursionlimit(", "sys.path.", "setrecursionlimit(")
    )


def _does_something(statement: Statement) -> bool:
    calls = (part for part in ast.walk(statement.node) if isinstance(part, ast.Call | ast.While))
    guarded = "__name__" in statement.reads
    return not statement.only_defines and not guarded and any(calls)
