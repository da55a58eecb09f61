"""A program's top-level statements, and which of them its exercises depend on."""

import ast
import linecache
import symtable
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from rlcheck.reading.cells import is_tooling
from rlcheck.reading.program import Source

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


def statements_of(source: Source) -> Iterator[Statement]:
    lines = source.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # Tracebacks quote these lines; there may be no such file.
    linecache.cache[source.label] = (0, None, [f"{line}\n" for line in lines], source.label)
    for node in _one_import_each(ast.parse(source.text, source.label).body):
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


def _one_import_each(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    """In `import pandas, itertools`, a library that the grader lacks must cost only itself."""
    for node in nodes:
        if isinstance(node, ast.Import) and len(node.names) > 1:
            yield from (ast.copy_location(ast.Import([name]), name) for name in node.names)
        else:
            yield node


def with_late_imports_first(statements: list[Statement]) -> list[Statement]:
    """A notebook's cells need not have been run from the top: an import may stand below its use."""
    binders = Counter(name for statement in statements for name in statement.binds)
    imports = [each for each in statements if isinstance(each.node, _IMPORTS)]
    sole = {name: each for each in imports for name in each.binds if binders[name] == 1}
    ordered: dict[Statement, None] = {}
    for statement in statements:
        ordered |= dict.fromkeys(
            [*(sole[name] for name in sorted(statement.reads) if name in sole), statement]
        )
    return list(ordered)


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


def needed_by(statements: list[Statement], exercises: set[str]) -> set[Statement]:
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


def does_something(statement: Statement) -> bool:
    calls = (part for part in ast.walk(statement.node) if isinstance(part, ast.Call | ast.While))
    guarded = "__name__" in statement.reads
    return not statement.only_defines and not guarded and any(calls)
