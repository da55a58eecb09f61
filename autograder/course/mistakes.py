"""The catalogue: each known mistake, as the code in which it differs from the solution.

The mistakes of `rlenv/reference/n_step.py` are beside it, in `n_step.mistakes.toml`, for every
assignment that sets one of its functions. An assignment's own `mistakes.toml` adds to them.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from autograder.course.definitions import Definition, bindings
from autograder.course.settings import convert, read_toml, suggest
from autograder.course.solution import Solution
from autograder.errors import InputError
from rlcheck.manifest import KnownMistake

MISTAKES_FILE = "mistakes.toml"
# Strings are matched too, so that a # inside one is not taken for a comment.
STRING_OR_COMMENT = re.compile(
    r"""(?P<string>(?P<quote>'''|\"\"\"|'|")(?:\\.|[^\\])*?(?P=quote))"""
    r"|(?<=\n)[ \t]*#[^\n]*\n|[ \t]*#[^\n]*",
    re.DOTALL,
)


class _Entry(Struct, forbid_unknown_fields=True):
    does: str
    hint: str
    edits: list[tuple[str, str]]  # code in the function's body, and what replaces it


@dataclass(frozen=True)
class Mistake:
    known: KnownMistake  # the part that students receive
    body: str
    shared: bool = False  # it comes with the kit, and was not written for this assignment's tests


def read_mistakes(solution: Solution, dropped: list[str]) -> list[Mistake]:
    """The usable entries. An assignment's own replaces a shared one with its name or its code."""
    found = [each for each in _catalogue(solution, dropped) if isinstance(each, Mistake)]
    own = [each for each in found if not each.shared]
    names = {each.known.name for each in own}
    bodies = {(each.known.exercise, each.body) for each in own}
    shared = [
        each
        for each in found
        if each.known.name not in names and (each.known.exercise, each.body) not in bodies
    ]
    order = solution.assignment.names
    return sorted(own + shared, key=lambda each: order.index(each.known.exercise))


def catalogue_faults(solution: Solution, dropped: list[str]) -> list[str]:
    """Why each broken entry, or unreadable file, is left out of `read_mistakes`."""
    return [str(each) for each in _catalogue(solution, dropped) if isinstance(each, InputError)]


def _catalogue(solution: Solution, dropped: list[str]) -> Iterator[Mistake | InputError]:
    exercises = {name: solution.definitions[name] for name in solution.assignment.names}
    own = solution.assignment.solution_folder / MISTAKES_FILE
    yield from _read_file(own, exercises, ignored=dropped, shared=False)
    for source in dict.fromkeys(each.path for each in exercises.values()):
        here = {name: each for name, each in exercises.items() if each.path == source}
        found = bindings(source)
        methods = (m.name for each in found.values() for m in getattr(each, "methods", ()))
        others = [name for name in (*found, *methods) if name not in here]
        yield from _read_file(source.with_suffix(f".{MISTAKES_FILE}"), here, others, shared=True)


def _read_file(
    path: Path, exercises: dict[str, Definition], ignored: list[str], shared: bool
) -> Iterator[Mistake | InputError]:
    try:
        tables = read_toml(path) if path.exists() else {}
    except InputError as fault:
        yield fault
        return
    except OSError as error:
        yield InputError(f"{path} cannot be read: {error.strerror}.")
        return
    for name, entries in tables.items():
        if name in ignored:
            continue
        if name not in exercises:
            yield InputError(f"{path}: {name} is no exercise. {suggest(name, [*exercises])}")
        elif not isinstance(entries, dict):
            yield InputError(f"{path}: {name}: start each entry with [{name}.a-label].")
        else:
            for label, table in entries.items():
                try:
                    entry = convert(table, _Entry, path, name, label)
                    body = _edited(exercises[name], entry, f"{path}: {name}.{label}.edits")
                except InputError as fault:
                    yield fault
                else:
                    known = KnownMistake(f"{name}.{label}", name, entry.does, entry.hint)
                    yield Mistake(known, body, shared)


def _edited(function: Definition, entry: _Entry, place: str) -> str:
    # A method is kept as a function, but is quoted as it stands in its class.
    margin = function.body.removesuffix(function.body.lstrip(" ")) if "." in function.name else ""
    body = original = textwrap.indent(_without_comments(function.body), margin)
    for quoted, new in entry.edits:
        old = _without_comments(quoted)
        if not old or body.count(old) != 1:
            raise InputError(
                f"{place}: {quoted!r} is in the code of {function.name} "
                f"{body.count(old) if old else 0} times. Quote code that is there exactly once."
            )
        body = body.replace(old, _without_comments(new))
    if body == original:
        raise InputError(f"{place}: they leave the code of {function.name} as it is.")
    body = re.sub(f"(?m)^{margin}", "", body)
    try:
        compile(function.head + body, function.name, "exec")
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{place}: the edited function is not valid Python: {error}") from None
    return body


def _without_comments(code: str) -> str:
    if "#" not in code:
        return code
    return STRING_OR_COMMENT.sub(lambda found: found["string"] or "", f"\n{code}")[1:]
