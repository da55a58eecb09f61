"""Tells an answer from the stub that was released in its place."""

from types import FunctionType

_NOT_CALLABLE, _STUB, _BROKEN, _ANSWER = range(4)
_ONLY_RAISES: dict[tuple[str, ...], int] = {
    ("NotImplementedError",): _STUB,
    ("SyntaxError",): _BROKEN,
}


def worth(value: object) -> float:
    """Higher for what is more of an answer. None of the student's code is run."""
    if type(value) is FunctionType:
        code = value.__code__
        # A function that does anything more has longer code than `raise Error("why")`.
        short = len(code.co_code) <= _LONGEST
        return _ONLY_RAISES.get(code.co_names, _ANSWER) if short else _ANSWER
    if issubclass(type(value), type):
        methods = [each for each in vars(value).values() if type(each) is FunctionType]
        return _ANSWER - sum(map(is_stub, methods)) / 1000  # it may come with some written
    return _ANSWER if callable(value) else _NOT_CALLABLE


def is_stub(value: object) -> bool:
    """For a class, whether any of its methods is one."""
    return worth(value) not in (_NOT_CALLABLE, _BROKEN, _ANSWER)


def is_broken(value: object) -> bool:
    """Whether it stands in for a function with a syntax error."""
    return worth(value) == _BROKEN


def _stub() -> None:
    """As released."""
    raise NotImplementedError("name")


_LONGEST = len(_stub.__code__.co_code)
