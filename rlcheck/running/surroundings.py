"""Stands in, during a load, for what top-level code had on its author's machine."""

import builtins
import io
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import PureWindowsPath
from typing import Any

MOST_PROMPTS = 20  # after which a loop that asks until it likes the answer is stopped


@contextmanager
def surroundings(data: Mapping[str, bytes]) -> Iterator[None]:
    """A prompt is answered with Enter, and a path need not exist here to be opened."""
    real_input, real_open, real_mkdir = builtins.input, builtins.open, os.mkdir
    prompts = iter(range(MOST_PROMPTS))
    by_name = {_name(path): content for path, content in data.items()}

    def press_enter(prompt: object = "") -> str:
        return real_input(prompt) if next(prompts, None) is None else ""

    def open_anywhere(file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
        try:
            return real_open(file, mode, *more, **options)
        except FileNotFoundError:
            if "r" not in mode:  # such as a log, in a folder that only its author has
                return real_open(os.devnull, mode.replace("x", "w"), *more, **options)
            if _name(file) not in by_name:
                raise
        stream = io.BytesIO(by_name[_name(file)])
        return stream if "b" in mode else io.TextIOWrapper(stream, options.get("encoding"))

    def try_mkdir(*arguments: Any, **options: Any) -> None:
        with suppress(PermissionError):  # a grader allows no new folders
            real_mkdir(*arguments, **options)

    builtins.input, os.mkdir = press_enter, try_mkdir
    builtins.open = io.open = open_anywhere  # pathlib calls the second
    try:
        yield
    finally:
        builtins.input, os.mkdir = real_input, real_mkdir
        builtins.open = io.open = real_open


def _name(path: Any) -> str:
    """After the last slash of either kind."""
    return PureWindowsPath(os.fsdecode(path)).name
