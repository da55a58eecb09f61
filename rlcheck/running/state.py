"""Whether a loaded program can carry anything over from one call to the next."""

import opcode
from types import CodeType, FunctionType, ModuleType
from typing import Any

from rlcheck.reading.magics import RUN
from rlcheck.running.execute import is_own_module

_STORES = {
    opcode.opmap[f"{how}_{what}"] for how in ("STORE", "DELETE") for what in ("GLOBAL", "ATTR")
}
_STORES.add(opcode.opmap["IMPORT_NAME"])  # it may bring in a module of the student's
_TELLING_NAMES = {"globals", "vars", "eval", "exec", "setattr", "open", "__dict__", "__import__"}
_FIXED = (bool, int, float, str, bytes, type(None))


def keeps_state(namespace: dict[str, Any]) -> bool:
    """It errs towards yes, which only costs a new process after a failure."""
    values = (each for name, each in namespace.items() if name != RUN and name[:2] != "__")
    return not all(_is_inert(value, namespace) for value in values)


def _is_inert(value: Any, namespace: dict[str, Any]) -> bool:
    if type(value) is ModuleType:
        return not is_own_module(vars(value))
    if type(value) is FunctionType and value.__globals__ is namespace:
        defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        holds = value.__closure__ or vars(value) or any(type(d) not in _FIXED for d in defaults)
        return not holds and not _stores(value.__code__)
    # What is left must be a library's function, class or type alias.
    library = str(getattr(value, "__module__", "")).partition(".")[0]
    from_library = library in ("collections", "math", "numpy", "rlcheck", "rlenv", "typing")
    return type(value) in _FIXED or (callable(value) and from_library)


def _stores(code: CodeType) -> bool:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    telling = _STORES.intersection(code.co_code[::2]) or _TELLING_NAMES.intersection(code.co_names)
    return bool(telling) or any(map(_stores, inner))
