"""Where the right replies, and those of known mistakes, come from."""

import hashlib
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from rlcheck.calls import Call, Error, Reply
from rlcheck.errors import StaffFault

SOLUTION = ""  # its entry among a call's stored replies
SECONDS = "seconds"  # the entry for the time that the solution takes
VARIANTS = "variants"  # the entry that lists the variants whose replies are stored

# The solution with these known mistakes made in it.
Variant = frozenset[str]


class Key(Protocol):
    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        """The model solution's."""

    def variant_replies(self, calls: Sequence[Call], variant: Variant) -> list[Reply] | None:
        """None if they are not known."""


class StoredKey:
    """A student's key: outputs for the public cases, and no code."""

    def __init__(self, stored: dict[str, dict[str, Any]]) -> None:
        self._stored = stored  # digest of a call -> SOLUTION or a variant -> reply

    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        return [_restore(entry[SOLUTION], entry[SECONDS]) for entry in map(self._entry, calls)]

    def variant_replies(self, calls: Sequence[Call], variant: Variant) -> list[Reply] | None:
        entries, name = [self._entry(call) for call in calls], label(variant)
        if name not in self._stored[VARIANTS]:
            return None
        # A variant's reply is stored only where it differs from the solution's.
        return [_restore(entry.get(name, entry[SOLUTION])) for entry in entries]

    def _entry(self, call: Call) -> dict[str, Any]:
        try:
            return self._stored[digest(call)]
        except KeyError:
            raise StaffFault(
                f"this release holds no expected value for a case of {call.function}. If you "
                "changed test_public.py or rlenv, take them from the release again; tests of "
                "your own belong in a file of their own."
            ) from None


def label(variant: Variant) -> str:
    return "+".join(sorted(variant))


def store(reply: Reply) -> list[Any]:
    """Without the error's text, which would quote the solution."""
    return [reply.value, reply.actions, reply.error.kinds if reply.error else None, reply.changed]


def _restore(stored: list[Any], seconds: float = 0) -> Reply:
    value, actions, kinds, changed = stored
    return Reply(value, Error(kinds, "") if kinds else None, actions, "", changed, seconds)


def digest(call: Call) -> str:
    """The same on every platform and NumPy, which a pickle is not."""
    text = _spell([call.function, call.arguments, call.draws])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _spell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.9g}"
    if isinstance(value, int | str | None):
        return str(value)
    if isinstance(value, np.ndarray | np.generic):
        return _spell(value.tolist())
    if isinstance(value, list | tuple | range):
        return f"[{','.join(map(_spell, value))}]"
    if isinstance(value, dict):
        return _spell([[key, item] for key, item in value.items() if not str(key).startswith("_")])
    if isinstance(value, set | frozenset):
        return _spell(sorted(value))
    return type(value).__name__ + _spell(getattr(value, "__dict__", None))
