"""Which exercises each exercise may call, read from the loaded functions without running them."""

import gc
import sys
from collections.abc import Collection, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

from rlcheck.running.execute import find, is_own_module

MOST_OBJECTS = 20_000
# Code that mentions one of these can call anything.
_ANYTHING = {"globals", "eval", "exec"}


def exercises_called(namespace: dict[str, Any], exercises: Collection[str]) -> dict[str, list[str]]:
    """It errs towards too many: a call that is missed would charge a helper's mistake twice."""
    functions = {name: find(namespace, name) for name in exercises}
    calls = {}
    for name in exercises:
        mentioned, reached = _reach(_starting_points(name, namespace, exercises), namespace)
        calls[name] = [
            other
            for other, function in functions.items()
            if other != name
            and (
                mentioned & {other, *_ANYTHING}
                or (
                    other.rpartition(".")[2] in mentioned
                    if function is None
                    else id(function) in reached
                )
            )
        ]
    return calls


def _starting_points(name: str, namespace: dict[str, Any], exercises: Collection[str]) -> list[Any]:
    """A method's cases may also call any method of its class that is no exercise."""
    owner = namespace.get(name.partition(".")[0])
    if "." not in name or not isinstance(owner, type):
        return [owner]
    members = ((kind, *pair) for kind in owner.__mro__[:-1] for pair in vars(kind).items())
    given = [each for kind, key, each in members if f"{kind.__name__}.{key}" not in exercises]
    return [owner, find(namespace, name), *given]


def _reach(waiting: list[Any], namespace: dict[str, Any]) -> tuple[set[str], set[int]]:
    """The names in all of the student's code that these lead to, and the objects on the way."""
    mentioned: set[str] = set()
    reached: dict[int, object] = {}
    scopes: dict[int, Mapping[str, Any]] = {id(namespace): namespace}
    while waiting:
        if len(reached) > MOST_OBJECTS:
            return _ANYTHING, set()
        thing = waiting.pop()
        if id(thing) not in reached and gc.is_tracked(thing):
            reached[id(thing)] = thing
            if type(thing) is ModuleType:
                if is_own_module(vars(thing)):
                    scopes[id(vars(thing))] = vars(thing)
            elif type(thing) is FunctionType:
                waiting += [thing.__closure__, thing.__defaults__, thing.__kwdefaults__]
                if thing.__globals__ is namespace or is_own_module(thing.__globals__):
                    mentioned.update(_names_in(thing.__code__))
                    scopes[id(thing.__globals__)] = thing.__globals__
            elif not isinstance(thing, type):
                waiting += gc.get_referents(thing)  # a registry, a partial, an instance
            elif _is_own_class(thing, namespace):
                members = scopes[id(thing)] = vars(thing)
                waiting += [*thing.__bases__, *(members[key] for key in members if key[:2] == "__")]
        if not waiting:
            named = (scope[name] for scope in scopes.values() for name in mentioned & scope.keys())
            waiting = [each for each in named if id(each) not in reached and gc.is_tracked(each)]
    return mentioned, set(reached)


def _is_own_class(kind: type, namespace: dict[str, Any]) -> bool:
    home = getattr(sys.modules.get(kind.__module__), "__dict__", {})
    return kind.__module__ == namespace.get("__name__") or is_own_module(home)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
        elif isinstance(constant, str):  # as in getattr(module, "n_step_return")
            yield constant
