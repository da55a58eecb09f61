"""Rewrites a notebook cell's IPython syntax as plain Python, with every line in its place."""

import ast
import io
import tokenize
import warnings
from typing import Any

# These run their cell as Python. Any other, such as %%bash, holds no answer.
_WRAPPERS = {"%%time", "%%timeit", "%%capture", "%%prun", "%%debug", "%%memit"}
_SHELL = "get_ipython()."
# IPython reads a cell again for each magic in it. This bounds the characters read in a notebook.
_MOST_READ = 2_000_000


class Magics:
    """Transforms the cells of one notebook."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._read = 0

    def to_python(self, cell: str) -> str:
        """Timed code is kept; other magics and shell commands do nothing."""
        from IPython.core import inputtransformer2  # slow, and most cells never need it

        ipython: Any = inputtransformer2
        manager = ipython.TransformerManager()
        lines = io.StringIO(cell.removesuffix("\n") + "\n").readlines()
        length = len(lines)
        while True:
            self._count(lines)
            for clean_up in manager.cleanup_transforms:
                lines = clean_up(lines)
            if not lines or not lines[0].startswith("%%"):
                break
            if lines[0].split()[0] not in _WRAPPERS:
                return ""
            lines = lines[1:]
        lines = ["\n"] * (length - len(lines)) + lines

        while True:
            self._count(lines)
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    changed, after = manager.do_one_token_transform(lines)
            except (SyntaxError, tokenize.TokenError, ValueError, LookupError, AssertionError):
                break  # it is not IPython either, and the loader will name the line
            if not changed or after == lines:
                break
            at = next(i for i, pair in enumerate(zip(lines, after)) if pair[0] != pair[1])  # noqa: B905
            joined = ["\n"] * (len(lines) - len(after))  # lines continued with a backslash
            lines = [*after[:at], _without_shell(after[at]), *joined, *after[at + 1 :]]
        return "".join(lines)

    def _count(self, lines: list[str]) -> None:
        self._read += sum(map(len, lines))
        if self._read > _MOST_READ:
            raise ValueError(f"{self._name} has too many % and ! lines to read. Remove most.")


def _without_shell(line: str) -> str:
    before, shell, call = line.partition(_SHELL)
    if not shell:
        return line
    timed = "run_line_magic('time', "
    if call.startswith(timed):
        statement = ast.literal_eval(call.removeprefix(timed).rstrip().removesuffix(")")).strip()
        return f"{before}{statement or None}\n"
    return f"{before}None\n"
