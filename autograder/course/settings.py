"""Reads TOML settings. Every error names the file, the key and the fix."""

import difflib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from autograder.errors import InputError

T = TypeVar("T")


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
        raise InputError(
            f"{path} is not valid TOML: {error}\n    {_bad_line(text)}\n"
            'Write each key once, as key = value, with text in straight "quotes".'
        ) from None


def convert(table: object, kind: type[T], path: Path, *keys: str) -> T:
    """`keys` lead from the top of the file to this table."""
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        from autograder.course.setting_faults import faults

        # msgspec's errors are only English, so the table is looked through again. What that does
        # not find comes from a check of our own, in words of our own.
        own = (keys, f"{error.__cause__ or error}.")
        place, advice = next(faults(table, kind, keys), own)
        raise InputError(f"{path}: {'.'.join(place) + ': ' if place else ''}{advice}") from None


def suggest(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."


def _bad_line(text: str) -> str:
    import tomlkit  # unlike the quicker parser, it gives the line as a number

    try:
        tomlkit.parse(text)
    except tomlkit.exceptions.ParseError as error:
        return "".join(text.splitlines()[error.line - 1 : error.line]).strip()[:200]
    except (tomlkit.exceptions.TOMLKitError, RecursionError):
        pass
    return ""
