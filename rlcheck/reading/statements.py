"""A program's top-level statements, and the names that each one touches."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from rlcheck.reading.cells import is_tooling
from rlcheck.reading.definitions import DEFINITIONS
from rlcheck.reading.magics import RUN
from rlcheck.reading.program import Source
from rlcheck.reading.syntax import CACHED, parse

IMPORTS = (ast.Import, ast.ImportFrom)
# What code can touch without naming it. These are read and changed as if they were variables.
ANY_NAME, FILES, FIGURES = "<any name>", "<files>", "<matplotlib>"
_REACH_ANY_NAME = {"globals", "exec", "eval", "builtins", "__builtins__", "__main__"}
_FILE_METHOD = re.compile(r"\.(?:open|save[zt]?|load|dump|read_|write_|genfromtxt)(?!fig)\w*\(")
_CHANGES_A_SETTING = re.compile(r"set(?!_[xy]|_title).+|register.*|install.*|.+filter.*")
_CHANGES_NOTHING_GRADED = re.compile(r"seed|shuffle|save.*|assert.*|sleep|exit|write|flush|at")


@dataclass(eq=False)
class Statement:
    """Shared through a cache: read only."""

    label: str
    node: ast.stmt
    text: str
    binds: set[str] = field(default_factory=set)
    reads_now: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)  # once a function in it is called
    binds_later: set[str] = field(default_factory=set)  # through `global`

    @property
    def place(self) -> str:
        column = self.node.col_offset  # not 0 after a semicolon
        return f"{self.label}:{self.node.lineno}" + (f":{column + 1}" if column else "")

    @cached_property
    def reads(self) -> set[str]:
        return self.reads_now | self.reads_later

    @property
    def words(self) -> list[str]:
        return re.findall(r"\w+", self.text)

    @property
    def only_defines(self) -> bool:
        return isinstance(self.node, IMPORTS + DEFINITIONS)

    @property
    def runs_a_file(self) -> bool:
        return RUN in self.reads_now

    @cached_property
    def calls(self) -> set[str]:
        """The globals that it calls, or hands to a function that may call them."""
        calls = [part for part in self._parts if isinstance(part, ast.Call)]
        given = (each for call in calls for each in [call.func, *call.args, *call.keywords])
        nodes = (each.value if isinstance(each, ast.keyword) else each for each in given)
        return {node.id for node in nodes if isinstance(node, ast.Name)} & self.reads

    @cached_property
    def sets(self) -> set[str]:
        """The globals that it assigns into: `x[i] = ...`, `setattr(x, ...)`, `x.seterr(...)`."""
        changed: list[ast.expr] = []
        for part in self._parts:
            match part:
                case ast.Attribute(value, _, ast.Store() | ast.Del()):
                    changed.append(value)
                case ast.Subscript(value, _, ast.Store() | ast.Del()):
                    changed.append(value)
                case ast.Call(ast.Name("setattr" | "delattr"), [value, *_]):
                    changed.append(value)
                case ast.Call(func) if _CHANGES_A_SETTING.fullmatch(_last_name(func)):
                    changed.append(func)
        return set(map(_first_name, changed)) & self.reads

    @cached_property
    def commands(self) -> list[ast.expr]:
        """What it calls only for the effect, such as `x.append`."""
        values = (part.value for part in self._parts if isinstance(part, ast.Expr))
        called = (value.func for value in values if isinstance(value, ast.Call))
        return [each for each in called if not _CHANGES_NOTHING_GRADED.fullmatch(_last_name(each))]

    @cached_property
    def changes(self) -> set[str]:
        """The variables that it plainly changes."""
        methods = (each for each in self.commands if isinstance(each, ast.Attribute))
        return self.sets | (set(map(_first_name, methods)) & self.reads)

    @property
    def commanded(self) -> set[str]:
        return set(map(_first_name, self.commands)) & self.reads

    @cached_property
    def _parts(self) -> list[ast.AST]:
        return list(ast.walk(self.node))


@lru_cache(maxsize=CACHED)
def statements_of(source: Source, as_main: bool) -> tuple[Statement, ...]:
    """Without our own checks and figures, and with the test of `__name__` already decided."""
    parsed = parse(source.text)
    found = []
    for node in _steps(parsed.tree.body, as_main):
        try:
            if not is_tooling(node):
                found.append(_statement(source.label, node, parsed.lines))
        except RecursionError:  # too deep to look into, so it is taken to touch everything
            found.append(Statement(source.label, node, "", reads_now={ANY_NAME}))
    return tuple(found)


def _steps(nodes: list[ast.stmt], as_main: bool) -> Iterator[ast.stmt]:
    for node in nodes:
        match node:
            # In `import pandas, itertools`, a library that the grader lacks costs only itself.
            case ast.Import([_, _, *_] as names):
                yield from (ast.copy_location(ast.Import([name]), name) for name in names)
            case ast.If(test) if _asks_if_main(test):
                yield from _steps(node.body if as_main else node.orelse, as_main)
            case ast.If(ast.BoolOp(ast.And(), tests)) if any(map(_asks_if_main, tests)):
                rest = [each for each in tests if not _asks_if_main(each)]
                test = ast.BoolOp(ast.And(), [ast.Constant(True), *rest, ast.Constant(True)])
                inner = ast.copy_location(ast.If(test, node.body, node.orelse), node)
                ast.fix_missing_locations(inner)
                yield from _steps([inner] if as_main else node.orelse, as_main)
            case ast.Expr(ast.Constant()):
                pass
            case _:
                yield node


def _asks_if_main(test: ast.expr) -> bool:
    match test:
        case ast.Compare(left, [ast.Eq() | ast.In()], [right]):
            sides = ast.unparse(left), ast.unparse(right)
            return "__name__" in sides and "'__main__'" in "".join(sides)
    return False


def _statement(label: str, node: ast.stmt, lines: list[str]) -> Statement:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    text = "\n".join(lines[first - 1 : node.end_lineno])
    if node.col_offset or not (isinstance(node, DEFINITIONS) or "\\" in text):
        text = ast.unparse(node)
    statement = Statement(label, node, text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            _gather_names(symtable.symtable(text, label, "exec"), statement, top=True, now=True)
    except SyntaxError:  # such as a parameter named twice: running it will report the line
        statement.binds.add(getattr(node, "name", ""))
    if isinstance(node, ast.AugAssign | ast.Delete):
        statement.reads_now |= statement.binds
    if isinstance(node, ast.For):  # it does not depend on every earlier loop over `i`
        statement.reads_now -= _names(node.target) - _names(node.iter)
    if ":=" in text and not isinstance(node, DEFINITIONS):  # symtable misses it in a comprehension
        statement.binds.update(n.target.id for n in ast.walk(node) if isinstance(n, ast.NamedExpr))
    statement.reads_later |= set(_unnamed(statement.reads_now | statement.reads_later, text))
    return statement


def _unnamed(reads: set[str], text: str) -> Iterator[str]:
    signs = ("vars()", "locals()", "dir()", "sys.modules")
    shares_names = RUN in reads and ", True)" in text
    if reads & _REACH_ANY_NAME or shares_names or any(sign in text for sign in signs):
        yield ANY_NAME
    if "open" in reads or _FILE_METHOD.search(text):
        yield FILES
    if reads & {"plots", "experiments"} or ".plots." in text or ".experiments." in text:
        yield FIGURES


def _gather_names(scope: symtable.SymbolTable, statement: Statement, top: bool, now: bool) -> None:
    for symbol in scope.get_symbols():
        is_global = top or symbol.is_global()
        # In a class, `gamma = gamma` reads the global.
        if symbol.is_referenced() and (is_global or isinstance(scope, symtable.Class)):
            (statement.reads_now if now else statement.reads_later).add(symbol.get_name())
        if is_global and (symbol.is_assigned() or symbol.is_imported()):
            (statement.binds if top else statement.binds_later).add(symbol.get_name())
    for child in scope.get_children():
        at_once = isinstance(child, symtable.Class) or child.get_name().endswith("comp")
        _gather_names(child, statement, top=False, now=now and at_once)


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _first_name(node: ast.expr) -> str:
    """The `a` of `a.b[0]().c`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _last_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")
