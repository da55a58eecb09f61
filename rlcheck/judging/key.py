"""Where the right replies, and those of known mistakes, come from."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from rlcheck.calls import Call, Error, Reply
from rlcheck.errors import StaffFault
from rlenv import TabularEnv

SOLUTION = ""  # its entry among a call's stored replies
SECONDS = "seconds"  # the entry for the time that the solution takes

# The solution with these known mistakes made in it.
Variant = frozenset[str]


class Key(Protocol):
    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        """The model solution's."""

    def variant_replies(self, calls: Sequence[Call], variant: Variant) -> list[Reply] | None:
        """None if they are not known."""

    def remembered(self, label: str, work_out: Callable[[], Any]) -> Any:
        """Plain data that is worked out from the solution once. None if it is not known."""

    def matrices(self, env: TabularEnv) -> Any:
        """A small model's transition and reward matrices, or None.

        They come as numbers, because the code that makes them would answer an exercise.
        """


class StoredKey:
    """A student's key: numbers for the public cases, and no code."""

    def __init__(self, for_judging: Path, for_diagnosis: Path) -> None:
        self._stored = json.loads(for_judging.read_bytes())  # by the digest of a call
        self._for_diagnosis = for_diagnosis

    @cached_property
    def _further(self) -> dict[str, Any]:
        """Only a failure pays for reading it."""
        further: dict[str, Any] = json.loads(self._for_diagnosis.read_bytes())
        return further

    def replies(self, calls: Sequence[Call]) -> list[Reply]:
        return [_restore(entry[SOLUTION], entry[SECONDS]) for entry in map(self._entry, calls)]

    def variant_replies(self, calls: Sequence[Call], variant: Variant) -> None:
        return None

    def remembered(self, label: str, work_out: Callable[[], Any]) -> Any:
        return self._further.get(label)

    def matrices(self, env: TabularEnv) -> Any:
        return self._further.get(label_of_model(env))

    def _entry(self, call: Call) -> dict[str, Any]:
        name = digest(call)
        entry: dict[str, Any] | None = self._stored.get(name) or self._further.get(name)
        if entry is None:
            raise StaffFault(
                f"this release holds no expected value for a case of {call.function}. If you "
                "changed test_public.py or rlenv, take them from the release again; tests of "
                "your own belong in a file of their own."
            )
        return entry


def store(reply: Reply) -> list[Any]:
    """Without the error's text, which would quote the solution."""
    return [reply.value, reply.actions, reply.error.kinds if reply.error else None, reply.changed]


def _restore(stored: list[Any], seconds: float = 0) -> Reply:
    value, actions, kinds, changed = stored
    return Reply(value, Error(kinds, "") if kinds else None, actions, "", changed, seconds)


def label_of_model(env: TabularEnv) -> str:
    return f"model {digest(Call('', {'env': env}))}"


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
