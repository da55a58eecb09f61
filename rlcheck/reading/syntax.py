"""Confines a syntax error to the definition that holds it. Every line keeps its number."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache

# A string that is never closed matches too, so that no text is searched twice.
STRING_OR_COMMENT = (
    r"#[^\n]*"
    r'|(?P<string>(?P<prefix>(?<!\w)[a-zA-Z]{1,2})?(?:"""(?:\\.?|[^\\])*?(?:"""|\Z)'
    r"|'''(?:\\.?|[^\\])*?(?:'''|\Z)"
    r"""|"(?:\\.|[^\\"\n])*"?|'(?:\\.|[^\\'\n])*'?))"""
)
_STRINGS = re.compile(STRING_OR_COMMENT, re.DOTALL)
# Escapes that were surely meant for Python, unlike the start of \nu or \theta.
_MEANT = re.compile(r"""\\(?:\\(?=[^\s"'])|["'\n]|[nt](?![a-z])|u[0-9a-fA-F]{4}|N\{[A-Z -]+\})""")
_DEFINES = re.compile(r"^[ \t]*(?:async[ \t]+)?(def|class)[ \t]+(\w+)", re.MULTILINE)
_GOES_ON = re.compile(r"[\s#)\]}]|$|(?:else|elif|except|finally)\b")
_MERGE_MARKER = re.compile(r"<{7} |={7}$|>{7} ")
_MOST_PARSED = 10_000_000  # characters, after which the rest of a broken text is given up
CACHED = 8192  # texts: enough for all the cells of one submission


@dataclass(frozen=True)
class Broken:
    """Lines that Python cannot read."""

    lines: range  # counted from 0
    name: str | None  # of the function or class that they define
    line: int  # of the error, counted from 1
    message: str


@dataclass
class Parsed:
    """Shared through a cache: read only."""

    tree: ast.Module
    lines: list[str]  # that the tree was made from
    broken: list[Broken] = field(default_factory=list)


@lru_cache(maxsize=CACHED)
def parse(text: str) -> Parsed:
    """A broken function becomes one that raises SyntaxError, and other broken lines are blank."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    tree = try_parse(text)
    if isinstance(tree, ast.Module):
        return Parsed(tree, lines)
    mender = _Mender(lines)
    mender.mend(range(len(lines)), "")
    tree = try_parse("\n".join(lines))
    if isinstance(tree, SyntaxError):
        whole = Broken(range(len(lines)), None, tree.lineno or 1, tree.msg)
        return Parsed(ast.Module([], []), [], [whole])
    return Parsed(tree, lines, mender.broken)


def try_parse(text: str) -> ast.Module | SyntaxError:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as "\gamma" in a docstring
            return ast.parse(text)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "it is nested too deeply")


def with_backslashes_as_typed(code: str) -> str:
    """Make raw each string that holds LaTeX, or anything else that is not meant for Python."""

    def raw(found: re.Match[str]) -> str:
        plain = found["string"] and (found["prefix"] or "").lower() in ("", "f")
        return f"r{found[0]}" if plain and "\\" in _MEANT.sub("", found[0]) else found[0]

    return _STRINGS.sub(raw, code)


class _Mender:
    """Parses one statement at a time, and rewrites `lines` where it cannot."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._parsed = 0
        self.broken: list[Broken] = []

    def mend(self, block: range, indent: str) -> None:
        starts = self._starts(block, indent)
        at = 0
        while at < len(starts) - 1:
            if self._parsed > _MOST_PARSED:
                rest = range(starts[at], block.stop)
                self._replace(
                    rest, indent, SyntaxError("too many errors", ("", rest[0] + 1, 0, ""))
                )
                return
            span = range(starts[at], starts[at + 1])
            error = self._error(span, indent)
            if error and (end := self._closed_later(starts, at, indent, error)):
                at = end
                continue
            if error:
                self._replace(span, indent, error)
            at += 1

    def _starts(self, block: range, indent: str) -> list[int]:
        """The lines that may begin a statement, and then the block's end."""
        starts, decorated = [block.start], False
        for at in block:
            line = self._lines[at]
            if not line.startswith(indent) or _GOES_ON.match(line, len(indent)):
                continue
            if _MERGE_MARKER.match(line) and (at + 1 in block and self._lines[at + 1][:1] == " "):
                continue  # the conflict is inside a function
            if at > block.start and not decorated:
                starts.append(at)
            decorated = line.startswith("@", len(indent))
        return [*starts, block.stop]

    def _error(self, span: range, indent: str) -> SyntaxError | None:
        text = "\n".join(self._lines[span.start : span.stop]) + "\n"
        self._parsed += len(text) + 200
        opening = "if 1:\n" if indent else "\n"
        error = try_parse(opening + text)
        if isinstance(error, ast.Module):
            return None
        if "unicodeescape" in error.msg:  # as in "\underline" or "C:\Users"
            typed = with_backslashes_as_typed(text)
            if isinstance(try_parse(opening + typed), ast.Module):
                self._lines[span.start : span.stop] = typed.split("\n")[:-1]
                return None
        line = min(max(span.start + (error.lineno or 0) - 1, span.start + 1), span.stop)
        return SyntaxError(error.msg, ("", line, 0, ""))

    def _closed_later(self, starts: list[int], at: int, indent: str, error: SyntaxError) -> int:
        """A string or a bracket may hold lines that only look like the start of a statement."""
        first = self._lines[starts[at]].strip()
        if first in ('"""', "'''") and self.broken and self.broken[-1].lines.stop == starts[at]:
            return 0  # it closes a broken string, and opens none
        for end in range(at + 2, len(starts)):
            in_string = "triple-quoted" in error.msg
            in_bracket = "never closed" in error.msg or "unexpected EOF" in error.msg
            defines = _DEFINES.match(self._lines[starts[end - 1]])
            if not (in_string or (in_bracket and not defines)) or self._parsed > _MOST_PARSED:
                break
            longer = self._error(range(starts[at], starts[end]), indent)
            if longer is None:
                return end
            error = longer
        return 0

    def _replace(self, span: range, indent: str, error: SyntaxError) -> None:
        lines, line = self._lines, error.lineno or 1
        # A definition that is indented by mistake is no fault of the one above it.
        if "unindent" in error.msg and _DEFINES.match(lines[line - 1]) and line - 1 > span.start:
            span = range(line - 1, span.stop)
        head = next((at for at in span if not re.match(r"\s*([@#]|$)", lines[at])), span.start)
        defines = _DEFINES.match(lines[head])
        if defines and defines[1] == "class" and not indent and self._mend_methods(span, head):
            return
        name = defines[2] if defines and _is_name(defines[2]) else None
        merging = any(_MERGE_MARKER.match(lines[at]) for at in span)
        message = "Git's merge markers are still in the file" if merging else error.msg
        previous = self.broken[-1] if self.broken else None
        if previous and not name and previous.lines.stop == span.start:
            whole = range(previous.lines.start, span.stop)
            self.broken[-1] = Broken(whole, previous.name, previous.line, previous.message)
        else:
            self.broken.append(Broken(span, name, line, message))
        lines[span.start : span.stop] = [""] * len(span)
        if name:
            complaint = f"{message}, at line {line}"
            lines[head] = f"{indent}def {name}(*_, **__): raise SyntaxError({complaint!a})"

    def _mend_methods(self, span: range, head: int) -> bool:
        body = range(head + 1, span.stop)
        first = next(
            filter(None, (re.match(r"[ \t]+(?=[^\s#])", self._lines[n]) for n in body)), None
        )
        if first is None:
            return False
        typed, known = self._lines[span.start : span.stop], len(self.broken)
        self.mend(body, first[0])
        if self._error(span, "") is None:
            return True
        self._lines[span.start : span.stop] = typed
        del self.broken[known:]
        return False


def _is_name(word: str) -> bool:
    return isinstance(try_parse(f"def {word}(): pass"), ast.Module)
