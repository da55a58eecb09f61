"""Reads TOML settings. Every error names the file, the key and the fix."""

import difflib
import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from autograder.errors import InputError

T = TypeVar("T")
PLAIN_WORDS = {
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`array`": "a list in [brackets]",
    "`object`": "a table",
}


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise InputError(f"{path} is missing.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it with that encoding.") from None


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return msgspec.toml.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        found = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1].strip()[:200] if found else ""
        raise InputError(
            f"{path} is not valid TOML: {error}\n    {line}\n"
            'Write each key once, as key = value, with text in straight "quotes".'
        ) from None


def convert(table: object, kind: type[T], path: Path, *keys: str) -> T:
    """`keys` lead from the top of the file to this table."""
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        inner = re.findall(r"\.(\w+)", place)
        where = ".".join([*keys, *inner])
        raise InputError(
            f"{path}: {where + ': ' if where else ''}{_advise(problem, _nested(kind, inner))}"
        ) from None


def suggest(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."


def _nested(kind: Any, keys: list[str]) -> Any:
    for key in keys:
        kind = {field.name: field.type for field in msgspec.structs.fields(kind)}.get(key)
    return kind


def _advise(problem: str, kind: Any) -> str:
    if found := re.match(r"Object contains unknown field `(.*)`", problem):
        return (
            f"there is no setting {found[1]}. {suggest(found[1], list(kind.__struct_fields__))} "
            "If the name is right, move the line: it belongs to the nearest [heading] above it."
        )
    if found := re.match(r"Object missing required field `(.*)`", problem):
        return f"{found[1]} is missing. Add {found[1]} = ..."
    if found := re.match(r"Invalid enum value '(.*)'", problem):
        return f'"{found[1]}" is not allowed. {suggest(found[1], list(kind.__args__))}'
    for technical, plain in PLAIN_WORDS.items():
        problem = problem.replace(technical, plain)
    return problem.replace("Expected", "write").replace(", got", ", not").rstrip(".") + "."
