"""What an exercise's docstring forbids it to change. What students are told is what is graded."""

import re
from collections.abc import Sequence

_FORBIDS = re.compile(r"\b(?:Do not|Don't|Never|must not) (?:change|modify) ([^.:;]*)", re.I)
_ALLOWS = re.compile(r"\bmay (?:change|modify) ([^.:;]*)", re.I)


def protected_parameters(docstring: str, parameters: Sequence[str]) -> list[str]:
    """ "Do not change Q" protects Q. With no name, it protects all that "may change" leaves out."""
    text = " ".join(docstring.split())

    def named(phrase: str) -> set[str]:
        return set(re.findall(r"\w+", phrase)) & set(parameters)

    allowed = {name for phrase in _ALLOWS.findall(text) for name in named(phrase) or parameters}
    forbidden = {
        name
        for phrase in _FORBIDS.findall(text)
        for name in named(phrase) or set(parameters) - allowed
    }
    return [name for name in parameters if name in forbidden]


def says_what_may_change(docstring: str) -> bool:
    text = " ".join(docstring.split())
    return bool(_FORBIDS.search(text) or _ALLOWS.search(text))
