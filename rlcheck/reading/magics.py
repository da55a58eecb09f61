"""Rewrites a notebook cell's IPython syntax as plain Python, with every line in its place."""

import ast
import io
import tokenize
import warnings
from typing import Any

# These run their cell as Python. Any other, such as %%bash, holds no answer.
_WRAPPERS = {"%%time", "%%timeit", "%%capture", "%%prun", "%%debug", "%%memit"}
_SHELL = "get_ipython()."
# IPython reads a cell again for each magic in it. This bounds the characters read in all.
_MOST_READ = 2_000_000


class Magics:
    """Transforms the cells of one submission."""

    def __init__(self) -> None:
        self._read = 0

    def to_python(self, name: str, cell: str) -> str:
        """Timed code is kept; other magics and shell commands do nothing."""
        from IPython.core import inputtransformer2  # slow, and most cells never need it

        ipython: Any = inputtransformer2
        manager = ipython.TransformerManager()
        lines = _split(cell.removesuffix("\n") + "\n")
        length = len(lines)
        while True:
            self._count(name, lines)
            for clean_up in manager.cleanup_transforms:
                lines = _split("".join(clean_up(lines)))
            if not lines or not lines[0].startswith("%%"):
                break
            if lines[0].split()[0] not in _WRAPPERS:
                return ""
            lines = lines[1:]
        lines = ["\n"] * (length - len(lines)) + lines

        while True:
            self._count(name, lines)
            try:
                after = _transform_one(manager, lines)
            except (SyntaxError, tokenize.TokenError, ValueError, LookupError, AssertionError):
                after = lines  # it is not IPython either, and the loader will name the line
            if after == lines:
                return "".join(lines)
            lines = after

    def _count(self, name: str, lines: list[str]) -> None:
        self._read += sum(map(len, lines))
        if self._read > _MOST_READ:
            raise ValueError(f"{name} has too many % and ! lines to read. Remove most.")


def _split(text: str) -> list[str]:
    """As Python counts lines. str.splitlines also breaks at form feeds and the like."""
    return io.StringIO(text).readlines()


def _transform_one(manager: Any, lines: list[str]) -> list[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        _, after = manager.do_one_token_transform(lines)
    for at, (old, new) in enumerate(zip(lines, after, strict=False)):
        if old != new:
            joined = ["\n"] * (len(lines) - len(after))  # lines continued with a backslash
            return [*after[:at], _without_shell(new), *joined, *after[at + 1 :]]
    return lines


def _without_shell(line: str) -> str:
    before, shell, call = line.partition(_SHELL)
    if not shell:
        return line
    timed = "run_line_magic('time', "
    if call.startswith(timed):
        statement = ast.literal_eval(call.removeprefix(timed).rstrip().removesuffix(")")).strip()
        return f"{before}{statement or None}\n"
    return f"{before}None\n"
