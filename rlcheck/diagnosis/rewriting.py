"""Makes a twin of a function that does the same, and reports each operation to a `Tape`."""

import ast
import copy
import functools
import linecache
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType
from typing import Any

HOOK = "__tape__"  # the built-in name under which a twin finds the tape
LIBRARIES = {"numpy", "scipy", "rlenv", *sys.stdlib_module_names}


def twin(function: Any) -> Any:
    """A library's function, or one whose source is not at hand, comes back as it is."""
    if isinstance(function, functools.partial):
        return functools.partial(twin(function.func), *function.args, **function.keywords)
    if isinstance(function, MethodType):
        return MethodType(twin(function.__func__), function.__self__)
    if not isinstance(function, FunctionType):
        method = type(function).__call__ if callable(function) else None
        return twin(MethodType(method, function)) if isinstance(method, FunctionType) else function
    if str(function.__module__).partition(".")[0] in LIBRARIES:
        return function
    code = _twin_code(function.__code__, function.__code__.co_filename)
    made = FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    made.__kwdefaults__ = function.__kwdefaults__
    return made


@functools.lru_cache(maxsize=256)
def _twin_code(code: CodeType, filename: str) -> CodeType:
    if HOOK in code.co_names:
        return code
    for statement in _statements("".join(linecache.getlines(filename))):
        if code.co_firstlineno <= (statement.end_lineno or 0):
            module = ast.Module([_Rewriter().visit(copy.deepcopy(statement))], [])
            compiled = compile(ast.fix_missing_locations(module), filename, "exec")
            same = (each for each in _nested(compiled) if _identity(each) == _identity(code))
            return next(same, code)
    return code


@functools.lru_cache(maxsize=8)
def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        return []


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _identity(code: CodeType) -> tuple[object, ...]:
    return code.co_name, code.co_firstlineno, code.co_freevars


def _hook(name: str, *arguments: ast.expr | str) -> ast.expr:
    parts = [ast.Constant(each) if isinstance(each, str) else each for each in arguments]
    return ast.Call(ast.Attribute(ast.Name(HOOK, ast.Load()), name, ast.Load()), parts, [])


def _loaded(target: Any) -> ast.expr:
    loaded: ast.expr = type(target)(**{**dict(ast.iter_fields(target)), "ctx": ast.Load()})
    return loaded


class _Rewriter(ast.NodeTransformer):
    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        return ast.copy_location(self._rewritten(node), node)

    def _rewritten(self, node: Any) -> Any:
        match node:
            case ast.BinOp(left, op, right):
                return _hook("operate", type(op).__name__, left, right)
            case ast.UnaryOp(ast.USub(), operand) if not isinstance(operand, ast.Constant):
                return _hook("operate", "USub", operand)
            case ast.Compare(left, [op], [right]) if not isinstance(op, ast.In | ast.NotIn):
                return _hook("compare", type(op).__name__, left, right, ast.Constant(node.lineno))
            case ast.Call():
                node.func = _hook("callee", node.func)
            case ast.Subscript():
                node.value = _hook("entries", node.value)
            case ast.AugAssign(ast.Subscript() as target, op, value):
                # The entry's place is worked out once, as it may take something off a queue.
                place = ast.Subscript(_hook("places"), target.slice, ast.Load())
                return ast.Expr(_hook("update", target.value, place, type(op).__name__, value))
            case ast.AugAssign(target, op, value):
                result = _hook("operate_in_place", type(op).__name__, _loaded(target), value)
                return ast.Assign([target], result)
            case ast.Assign([ast.Name(name)], value) if _mentions(value, name):
                before = ast.Lambda(ast.arguments([], [], None, [], [], None, []), _name(name))
                node.value = _hook("rebind", before, value)
            case ast.While():
                node.body.insert(0, ast.Expr(_hook("turn")))
        return node


def _name(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _mentions(value: ast.expr, name: str) -> bool:
    return any(isinstance(each, ast.Name) and each.id == name for each in ast.walk(value))
