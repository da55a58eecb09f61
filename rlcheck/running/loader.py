"""Loads a program as its author ran it, but without the experiments that no exercise needs."""

import __future__

import ast
import builtins
import linecache
import re
import sys
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from types import ModuleType
from typing import Any

from rlcheck.calls import Outline
from rlcheck.reading.definitions import defined_names
from rlcheck.reading.magics import RUN
from rlcheck.reading.needs import needed, statements_in, steps_of
from rlcheck.reading.program import Program, Source
from rlcheck.reading.statements import Statement, statements_of
from rlcheck.reading.syntax import parse, try_parse, with_backslashes_as_typed
from rlcheck.running.execute import Console, describe_error, seed_global_generators
from rlcheck.running.importer import Importer, display, get_ipython, module_file
from rlcheck.running.stubs import is_broken, worth
from rlcheck.running.surroundings import surroundings

MODULE_NAME = "submission"
MOST_NOTES = 10
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
Namespace = dict[str, Any]


def load(
    program: Program,
    exercises: Collection[str],
    console: Console,
    left_out: Mapping[str, str] | None = None,
    announce: Callable[[str], None] = lambda place: None,
) -> tuple[Namespace, Outline]:
    """Run the top-level statements that the exercises depend on, and return the globals.

    `announce` hears each statement's place before it runs. A supervisor that had to end one
    loads again with that place, and the reason, in `left_out`.
    """
    loading = _Loading(program, defined_names(exercises), console, left_out or {}, announce)
    # dataclasses and pickle look a class's module up by name.
    module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
    namespace = vars(module)
    namespace["__file__"], in_notebook, _ = program.sources[0].label.partition(", cell ")
    if in_notebook:
        namespace["get_ipython"] = get_ipython
    seed_global_generators()
    Importer(program.modules, loading.run_module).install()
    with console, surroundings(program.data):
        loading.run_program(namespace)
    console.take()
    found = ((name, loading.places.get(name.partition(".")[0])) for name in exercises)
    places = {name: place for name, place in found if place}
    return namespace, Outline(places, list(dict.fromkeys(loading.notes))[:MOST_NOTES])


class _Loading:
    """Runs statements one at a time, so that a failure costs only itself."""

    def __init__(
        self,
        program: Program,
        exercises: Collection[str],
        console: Console,
        left_out: Mapping[str, str],
        announce: Callable[[str], None],
    ) -> None:
        self._program, self._exercises, self._console = program, exercises, console
        self._left_out, self._announce = left_out, announce
        self._steps = steps_of(program, exercises)
        self._prose: set[Statement] = set()
        self._place = ""
        self._loaded = False
        self.places: dict[str, str] = {}
        self.notes: list[str] = []

    def run_program(self, namespace: Namespace) -> None:
        self._run(self._program.sources, statements_in(self._program), self._steps, namespace)
        self._loaded = True

    def run_module(self, path: str, namespace: Namespace, as_main: bool = False) -> None:
        """One of the student's own, as far as the rest of their code mentions its names."""
        program, importing = self._program, self._place
        source = Source(path, program.modules[path])
        statements = statements_of(source, as_main)
        others = [text for other, text in program.modules.items() if other != path]
        words = set(re.findall(r"\w+", " ".join([*(s.text for s in self._steps), *others])))
        if program.thorough or words & {"getattr", "vars", "dir", "inspect", "globals", "eval"}:
            words.update(name for each in statements if each.only_defines for name in each.binds)
        steps = needed(statements, words | set(self._exercises), self._exercises, program)
        self._run([source], statements, steps, namespace)
        self._go_to(importing)

    def _run_file(self, namespace: Namespace, path: str, shares_names: bool) -> None:
        """As %run does: in a namespace of its own, unless it has -i, whose names are copied."""
        if path not in self._program.modules:
            raise FileNotFoundError(f"%run did not find {path}")
        own = (
            namespace if shares_names else {"__name__": MODULE_NAME, "__file__": module_file(path)}
        )
        self.run_module(path, own, as_main=True)
        namespace.update({name: value for name, value in own.items() if name[:2] != "__"})

    def _run(
        self,
        sources: Sequence[Source],
        statements: Sequence[Statement],
        steps: Sequence[Statement],
        namespace: Namespace,
    ) -> None:
        namespace.update({"__builtins__": builtins, RUN: partial(self._run_file, namespace)})
        namespace.setdefault("display", display)  # as IPython provides
        for source in sources:
            self._read(source)
        self._find_prose(statements)
        lazy = any(re.match(r"from __future__ .*annotations", step.text) for step in steps)
        # A notebook keeps only each cell's last run, so a name may be bound below its first use.
        waiting: dict[Statement, str] = {}
        for step in steps:
            if missing := self._step(step, namespace, lazy, may_wait=True):
                waiting[step] = missing
                continue
            if step.binds:
                waiting = {
                    s: name for s, name in waiting.items() if not s.binds or s.binds - step.binds
                }
            while ready := next((s for s, name in waiting.items() if name in namespace), None):
                waiting[ready] = self._step(ready, namespace, lazy, may_wait=True)
                if not waiting[ready] or waiting[ready] in namespace:
                    del waiting[ready]
        for step in waiting:  # a name that only an annotation uses may be missing for good
            self._step(step, namespace, lazy=True, may_wait=False)

    def _read(self, source: Source) -> None:
        lines = source.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        # Tracebacks quote these lines; there may be no such file.
        linecache.cache[source.label] = (0, None, [f"{line}\n" for line in lines], source.label)
        for broken in parse(source.text).broken:
            if broken.name not in self._program.prose:
                cost = f"Only {broken.name} is" if broken.name else "Only that statement is"
                self.notes.append(
                    f"Syntax error in {source.label}, line {broken.line}: {broken.message}\n"
                    f"    {lines[broken.line - 1].strip()[:200]}\n"
                    f"{cost} left out until that is mended."
                )

    def _find_prose(self, statements: Sequence[Statement]) -> None:
        """The statements that only written answers need."""
        program, exercises = self._program, self._exercises
        if program.prose and any("\\" in statement.text for statement in statements):
            code = needed(statements, set(exercises) - set(program.prose), exercises, program)
            prose = set(needed(statements, program.prose, exercises, program)) - set(code)
            self._prose |= prose | {s for s in statements if s.binds & set(program.prose)}

    def _step(self, statement: Statement, namespace: Namespace, lazy: bool, may_wait: bool) -> str:
        """Returns the name that it must wait for, if any."""
        place = statement.place
        if reason := self._left_out.get(place):
            self.notes.append(f"{place} was left out, and the rest still ran: {reason}")
            return ""
        self._go_to(place)
        before = {name: namespace.get(name) for name in (*self._exercises, *statement.binds)}
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                tree, flags = self._tree(statement), _LAZY_ANNOTATIONS * lazy
                code = compile(tree, statement.label, "exec", flags, dont_inherit=True)
            exec(code, namespace)
        except BaseException as raised:
            self._console.let_interruptions_through(raised)
            if may_wait and type(raised) is NameError and raised.name:
                return raised.name
            error = describe_error(raised, namespace)
            # As when a notebook imports, from a script that is not there, what it holds already.
            needless = (
                statement.only_defines and statement.binds and statement.binds <= {*namespace}
            )
            if not (needless and isinstance(raised, ImportError)):
                self.notes.append(
                    f"{place} failed, and the rest still ran: {error.kinds[0]}: {error.message}"
                )
        for name, old in before.items():
            new = namespace.get(name)
            is_exercise = name in self._exercises
            if new is old or not (is_exercise or statement.only_defines):
                continue
            if name in namespace and worth(new) < worth(old) and (is_exercise or is_broken(new)):
                namespace[name] = old  # such as a stub that was pasted or imported over an answer
            elif is_exercise:
                self.places[name] = place
        return ""

    def _tree(self, statement: Statement) -> ast.Module:
        if statement in self._prose:
            above = "\n" * (statement.node.lineno - 1)
            tree = try_parse(above + with_backslashes_as_typed(statement.text))
            if isinstance(tree, ast.Module):
                return tree
        return ast.Module([statement.node], [])

    def _go_to(self, place: str) -> None:
        self._place = place
        if not self._loaded:  # an import inside a function is part of a call
            self._announce(place)
