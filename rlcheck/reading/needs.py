"""Finds the top-level statements that cannot affect an exercise, so that a load can skip them.

Whatever could affect one runs. The exception is an experiment (code that calls an exercise or
plots) that only might: it waits for the `thorough` reading, which is tried if a public test fails.
"""

import ast
import builtins
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from rlcheck.reading.definitions import defined_names, facts_of
from rlcheck.reading.imports import module_name
from rlcheck.reading.program import Program
from rlcheck.reading.statements import ANY_NAME, FIGURES, FILES, IMPORTS, Statement, statements_of

# Beyond these, working out what to skip could take longer than skipping saves.
MOST_STATEMENTS, MOST_ROUNDS = 2000, 20
# A library counts as one more name, such as "<numpy>", and all the student's modules as this one.
_OWN_MODULES = "<own modules>"
_PLOTTING = {FIGURES, "<pylab>", "<seaborn>", "<plotly>", "<experiment>", "grader"}
_INTERPRETER = {"<sys>", "<os>", "<warnings>", "<site>", "<importlib>"}
# Using one of these leaves nothing behind that a grade depends on, unless it is plainly changed.
_STATELESS = re.compile(
    r"<(numpy|math|rlenv|rlcheck|random|itertools|collections|typing|functools|dataclasses"
    r"|time|tqdm|copy|statistics|operator|matplotlib)>"
)
_GENERATOR = re.compile(r"\w+ = [\w.]*\b(default_rng|RandomState|Random)\(\w*\)")


def statements_in(program: Program) -> list[Statement]:
    every = (s for source in program.sources for s in statements_of(source, program.as_main))
    return [statement for statement in every if statement.place not in program.without]


def steps_of(program: Program, exercises: Collection[str]) -> list[Statement]:
    """The statements that a load runs."""
    return needed(statements_in(program), exercises, exercises, program)


def needed(
    statements: Sequence[Statement],
    names: Iterable[str],
    exercises: Collection[str],
    program: Program,
) -> list[Statement]:
    """Those that `names` depend on, in order."""
    if len(statements) > MOST_STATEMENTS:
        return list(statements)
    needs = _Needs(statements, set(defined_names(exercises)), program)
    needs.want((name, math.inf) for name in defined_names(names))
    needs.take(each for each in statements if _always_runs(each, needs.libraries_of(each)))
    for _ in range(MOST_ROUNDS):
        if not (more := needs.with_effects()):
            return [statement for statement in statements if statement in needs.taken]
        needs.take(more)
    return list(statements)


def _always_runs(statement: Statement, libraries: set[str]) -> bool:
    node = statement.node
    starred = isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
    return starred or statement.runs_a_file or bool(libraries & {"<__future__>", _OWN_MODULES})


class _Needs:
    def __init__(self, statements: Sequence[Statement], exercises: set[str], program: Program):
        self._statements, self._exercises, self._thorough = statements, exercises, program.thorough
        self._own = {"", *(module_name(path).partition(".")[0] for path in program.modules)}
        self._position = {statement: at for at, statement in enumerate(statements)}
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        self._libraries: dict[str, set[str]] = defaultdict(set)  # that a name is imported from
        for statement in statements:
            libraries = self.libraries_of(statement)
            for name in statement.binds:
                self._binders[name].append(statement)
                self._libraries[name] |= libraries
        self._wanted: dict[str, float] = {}  # name -> the position of its last use
        self.taken: set[Statement] = set()

    def libraries_of(self, statement: Statement) -> set[str]:
        if not isinstance(statement.node, (*IMPORTS, ast.Try, ast.If)):
            return set()
        packages = {dotted.partition(".")[0] for dotted in facts_of(statement.text).imports}
        return {_OWN_MODULES if each in self._own else f"<{each}>" for each in packages}

    def take(self, statements: Iterable[Statement]) -> None:
        self.want([use for statement in statements for use in self._take(statement)])

    def want(self, uses: Iterable[tuple[str, float]]) -> None:
        """Take whatever binds each name before the position at which it is used."""
        waiting = list(uses)
        while waiting:
            name, position = waiting.pop()
            if self._wanted.get(name, -1) >= position:
                continue
            self._wanted[name] = position
            waiting += [(library, math.inf) for library in self._origins(name)]
            binders = self._binders.get(name, [])
            # With none before it, the cells were run in another order.
            for binder in [s for s in binders if self._position[s] < position] or binders:
                waiting += self._take(binder)

    def _take(self, statement: Statement) -> list[tuple[str, float]]:
        if statement in self.taken:
            return []
        self.taken.add(statement)
        now = [(name, float(self._position[statement])) for name in statement.reads_now]
        return now + [(name, math.inf) for name in statement.reads_later]

    def _origins(self, name: str) -> set[str]:
        """A name that nothing here binds may come from `import *` or %run."""
        unbound = name not in self._binders and not hasattr(builtins, name) and name[:1] != "<"
        return {_OWN_MODULES} if unbound else self._libraries.get(name, set())

    def with_effects(self) -> list[Statement]:
        """The statements, not yet taken, that may change something that is wanted."""
        left = [each for each in self._statements if each not in self.taken]
        anything = ANY_NAME in self._wanted
        if not anything and not (left := [each for each in left if _acts(each)]):
            return []
        holders = self._holders()
        wanted = self._wanted.keys() | _INTERPRETER
        changers = {
            name
            for statement in self._statements
            if statement.only_defines and self._changed_by(statement) & wanted
            for name in statement.binds
        }
        stateful = {name for name in self._wanted if self._has_state(name)}
        if not self._thorough:
            stateful, changers = stateful - self._exercises, changers - self._exercises
        reaching = _closure({ANY_NAME, *changers, *stateful}, holders, self._exercises)
        experimental = self._experimental(holders)
        # An experiment that plainly changes one of these is set-up as well.
        variables = {name for name in wanted if not self._origins(name) and name[:1] != "<"}
        setters = {
            name
            for statement in self._statements
            if statement.only_defines and (statement.sets | statement.binds_later) & variables
            for name in statement.binds - self._exercises
        }
        found = []
        for statement in left:
            used = statement.reads_now if statement.only_defines else statement.reads
            changed = set() if statement.only_defines else self._changed_by(statement)
            if not _acts(statement):
                matters = True  # any name may be used
            elif not self._thorough and (used & experimental or self._tries_out(statement)):
                matters = bool(
                    changed & variables or statement.calls & setters - self._wanted.keys()
                )
            else:
                matters = anything or bool(changed & wanted or used & reaching)
            found += [statement] * matters
        return found

    def _changed_by(self, statement: Statement) -> set[str]:
        libraries = {each for name in statement.sets for each in self._origins(name)}
        commanded = {each for name in statement.commanded for each in self._origins(name)}
        # A command to `os` changes files, which the student's own folder should be spared.
        libraries.update(filter(self._has_state, commanded - {"<os>"}))
        variables = (name for name in statement.changes if not self._origins(name))
        return {*variables, *statement.binds_later, *libraries}

    def _holders(self) -> dict[str, set[str]]:
        """For each name, the names through which its value can be reached."""
        holders: dict[str, set[str]] = defaultdict(set)
        for at, statement in enumerate(self._statements):
            acts, itself = not statement.only_defines, f"<statement {at}>"
            given = statement.binds | {n for n in statement.changes if not self._origins(n)}
            holders[itself] = given if acts else statement.binds
            for name in statement.reads | (statement.binds if acts else set()):
                holders[name].add(itself)
                for library in self._origins(name):
                    holders[library].add(name)
        return holders

    def _experimental(self, holders: Mapping[str, set[str]]) -> set[str]:
        """The names of experiments, and of their results."""
        results = {
            name
            for statement in self._statements
            if statement not in self.taken and self._tries_out(statement)
            for name in statement.binds | statement.changes
            if not self._origins(name)
        }
        return _closure(results | _PLOTTING, holders, self._wanted) - self._wanted.keys()

    def _tries_out(self, statement: Statement) -> bool:
        return bool(statement.calls & self._exercises)

    def _has_state(self, name: str) -> bool:
        if name[:1] == "<":
            return name == FILES or not _STATELESS.fullmatch(name)
        return not all(map(_makes_nothing_that_changes, self._binders.get(name, [])))


def _acts(statement: Statement) -> bool:
    """Whether running it can do more than bind a name. A class may register with its base."""
    node = statement.node
    if isinstance(node, ast.FunctionDef):
        return bool(node.decorator_list)
    return not isinstance(node, IMPORTS)


def _makes_nothing_that_changes(statement: Statement) -> bool:
    match statement.node:
        case ast.FunctionDef(decorator_list=[], args=arguments):
            defaults = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
            return all(isinstance(each, ast.Constant) for each in defaults)
        case ast.Assign(value=ast.Constant() | ast.UnaryOp(operand=ast.Constant())):
            return True
    # No test depends on how many numbers a generator has given.
    return isinstance(statement.node, IMPORTS) or bool(_GENERATOR.fullmatch(statement.text))


def _closure(start: set[str], following: Mapping[str, set[str]], stop: Collection[str]) -> set[str]:
    found, waiting = set(start), list(start)
    while waiting:
        new = {name for name in following.get(waiting.pop(), ()) if name not in stop} - found
        found |= new
        waiting += new
    return found
