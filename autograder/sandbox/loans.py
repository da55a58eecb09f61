"""Puts the model's helpers in place of a student's, in a process that only verdicts leave."""

import inspect
import sys
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any

import numpy as np

from rlcheck.running.execute import find
from rlenv import Integers, Mask, Table


def lend(
    namespace: dict[str, Any],
    exercises: Iterable[str],
    names: Iterable[str],
    methods: Iterable[str],
    source: str,
) -> None:
    """The last three arguments are those of a `Loan`."""
    model: dict[str, Any] = {"__name__": "model"}
    exec(source, model)
    functions = {name: find(model, name) for name in (*names, *methods)}
    # The model's code works on the student's classes.
    owners = {name.partition(".")[0] for name in exercises if "." in name}
    model.update({name: namespace[name] for name in owners & namespace.keys()})
    for name, function in functions.items():
        theirs = find(namespace, name)
        own = inspect.unwrap(theirs)
        if name in methods:
            stand_in = _by_caller(theirs, function)
        else:
            stand_in = _stand_in(own, function) if type(own) is FunctionType else function
        owner, _, method = name.partition(".")
        if not method:
            namespace[name] = stand_in
        elif isinstance(kind := namespace.get(owner), type):
            setattr(kind, method, stand_in)
            for cell in function.__closure__ or ():  # it holds the class, for super()
                cell.cell_contents = kind
        if type(own) is FunctionType and not own.__closure__ and not method:
            # A registry, a default value or another module may hold the function itself.
            own.__code__, own.__kwdefaults__ = _forward.__code__, {"_to": stand_in}


def _by_caller(own: Callable[..., Any], model: FunctionType) -> Callable[..., Any]:
    """Each side keeps its own version of a method: one may give a list, the other an array."""

    def either(*arguments: Any, **named: Any) -> Any:
        by_model = sys._getframe(1).f_globals is model.__globals__
        return (model if by_model else own)(*arguments, **named)

    return either


def _forward(*arguments: Any, _to: Callable[..., Any], **named: Any) -> Any:
    return _to(*arguments, **named)


def _stand_in(own: FunctionType, model: FunctionType) -> Callable[..., Any]:
    """The model, called as the student calls their own: by their names, with their defaults.

    A call that sets a parameter of the student's own invention is one that only they can answer.
    """
    kept = FunctionType(own.__code__, own.__globals__, None, own.__defaults__, own.__closure__)
    kept.__kwdefaults__ = own.__kwdefaults__
    signature, count = inspect.signature(kept), model.__code__.co_argcount
    if own.__code__.co_argcount < count:
        return model
    kinds = [each.annotation for each in inspect.signature(model).parameters.values()]
    extras = [*signature.parameters.values()][count:]

    def stand_in(*arguments: Any, **named: Any) -> Any:
        if len(arguments) == count and not named:
            return model(*map(_as_annotated, arguments, kinds))
        given = signature.bind(*arguments, **named)
        if any(given.arguments.get(each.name, each.default) is not each.default for each in extras):
            return kept(*arguments, **named)
        given.apply_defaults()
        return model(*map(_as_annotated, given.args, kinds))

    return stand_in


def _as_annotated(value: Any, kind: object) -> Any:
    """A student's helper may take a list where the model's needs an array."""
    if isinstance(value, list | tuple) and kind in (Table, Integers, Mask):
        return np.array(value, float if kind == Table else None)
    return value
