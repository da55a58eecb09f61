"""Puts the model's helpers in place of a student's, in a process that only verdicts leave."""

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple


class Loan(NamedTuple):
    names: tuple[str, ...]
    source: str  # defines those, and what they need, and nothing else of the solution


def lend(loan: Loan, namespace: dict[str, Any]) -> None:
    model: dict[str, Any] = {"__name__": "model"}
    exec(loan.source, model)
    for name in loan.names:
        own = inspect.unwrap(namespace[name]) if name in namespace else None
        if type(own) is not FunctionType:
            namespace[name] = model[name]
            continue
        namespace[name] = stand_in = _stand_in(own, model[name])
        if not own.__closure__:
            # A registry, a default value or another module may hold the function itself.
            own.__code__, own.__kwdefaults__ = _forward.__code__, {"_to": stand_in}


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
    extras = [*signature.parameters.values()][count:]

    def stand_in(*arguments: Any, **named: Any) -> Any:
        if len(arguments) == count and not named:
            return model(*arguments)
        given = signature.bind(*arguments, **named)
        if any(given.arguments.get(each.name, each.default) is not each.default for each in extras):
            return kept(*arguments, **named)
        given.apply_defaults()
        return model(*given.args[:count])

    return stand_in
