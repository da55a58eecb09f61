"""Small automatic changes to a function: operators, constants and index offsets."""

import ast
import copy
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from autograder.course.definitions import Definition

OPERATORS: dict[type[ast.AST], list[Any]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
PAIRS = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("any", "all")]
PAIRS += [("zeros", "ones"), ("zeros_like", "ones_like")]
OPPOSITES = dict(PAIRS) | {right: left for left, right in PAIRS}


@dataclass(frozen=True)
class Mutation:
    function: str
    before: str  # the line that changes
    after: str  # what it becomes, which also names the mutation
    body: str


def mutations(definition: Definition) -> Iterator[Mutation]:
    function = ast.parse(definition.text).body[0]
    if not isinstance(function, ast.FunctionDef):
        return
    body = ast.Module(function.body[bool(ast.get_docstring(function)) :], [])
    original = ast.unparse(body)
    seen, names = {original}, Counter[str]()
    for text in _changed_texts(body, body):
        if text not in seen:
            seen.add(text)
            lines = zip(original.splitlines(), text.splitlines(), strict=False)
            before, after = next((old.strip(), new.strip()) for old, new in lines if old != new)
            names[after] += 1
            name = after if names[after] == 1 else f"{after} ({names[after]})"
            yield Mutation(definition.name, before, name, textwrap.indent(text + "\n", "    "))


def _changed_texts(parent: ast.AST, root: ast.AST) -> Iterator[str]:
    """Puts each alternative in place below `parent`, writes `root` out, and takes it back."""
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns") or isinstance(parent, ast.Raise):
            continue
        holder: Any = value if isinstance(value, list) else vars(parent)
        for key in range(len(value)) if holder is value else [field]:
            node = holder[key]
            if isinstance(node, ast.AST):
                for alternative in _alternatives(node):
                    holder[key] = alternative
                    yield ast.unparse(ast.fix_missing_locations(root))
                holder[key] = node
                yield from _changed_texts(node, root)


def _alternatives(node: ast.AST) -> Iterator[ast.AST]:
    yield from (operator() for operator in OPERATORS.get(type(node), []))
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.parse(f"{value + step}", mode="eval").body for step in (1, -1))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value)
        case ast.Name(id=name) if name in OPPOSITES:
            yield ast.Name(OPPOSITES[name])
        case ast.Attribute(value=value, attr=name) if name in OPPOSITES:
            yield ast.Attribute(value, OPPOSITES[name])
        case ast.Subscript(value=value, slice=index):
            yield from (ast.Subscript(value, shifted) for shifted in _shifted(index))
        case ast.Call(func=ast.Name(id="range") as function, args=bounds):
            yield from (ast.Call(function, shifted, []) for shifted in _one_shifted(bounds))


def _shifted(index: ast.expr) -> Iterator[ast.expr]:
    if isinstance(index, ast.Tuple):
        yield from (ast.Tuple(shifted) for shifted in _one_shifted(index.elts))
    elif isinstance(index, ast.Slice):
        for field in ("lower", "upper"):
            for bound in _shifted(getattr(index, field)) if getattr(index, field) else ():
                shifted = copy.copy(index)
                setattr(shifted, field, bound)
                yield shifted
    elif not isinstance(index, ast.Constant):  # constants are changed anyway
        yield from (ast.BinOp(index, sign, ast.Constant(1)) for sign in (ast.Add(), ast.Sub()))


def _one_shifted(parts: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for at, part in enumerate(parts):
        yield from ([*parts[:at], shifted, *parts[at + 1 :]] for shifted in _shifted(part))
