"""Loads a program's exercises without running its experiments."""

import __future__

import ast
import builtins
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from rlcheck.calls import Outline
from rlcheck.reading.program import Program, Source
from rlcheck.reading.statements import (
    Statement,
    does_something,
    needed_by,
    statements_of,
    with_late_imports_first,
)
from rlcheck.running.execute import Console, describe_error, seed_global_generators

MODULE_NAME = "submission"
MOST_NOTES = 10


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
        self.run(list(statements_of(Source(label, self.helpers[label]))), vars(module))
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
    exercises = {name.partition(".")[0] for name in exercises}  # a method comes with its class
    statements: list[Statement] = []
    for source in program.sources:
        try:
            statements += list(statements_of(source))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            outline.notes.append(_unreadable(source, error))
    needed = needed_by(statements, set(exercises))
    chosen = [statement for statement in statements if statement in needed]
    outline.places = {name: s.place for s in chosen for name in exercises if name in s.binds}

    # dataclasses and pickle look a class's module up by name.
    module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
    namespace = vars(module)
    namespace.update(__builtins__=builtins, __file__=program.sources[0].label)
    if program.is_notebook:
        chosen = with_late_imports_first(chosen)
        namespace["display"] = lambda *values, **options: print(*values)  # as IPython provides
    seed_global_generators()
    stepper = Stepper(program.helpers, console, left_out or {}, announce, outline.notes)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), stepper)
    try:
        with console:
            stepper.run(chosen, namespace)
    finally:
        sys.meta_path.remove(stepper)

    unused = [s.place for s in statements if s not in needed and does_something(s)]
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
