"""Recognises the code that a released notebook holds besides its answers."""

import ast
import re

_OURS = re.compile(
    r"import (experiment|otter)$"
    r"|from rlcheck\.notebook import Notebook$"
    r"|grader = (otter\.)?Notebook\("
    r"|grader\.\w+\("
    r"|rlenv\.experiments\.draw\("
)
_SET_UP = re.compile(r"^# rlcheck: set-up.*?(?:^# rlcheck: end of set-up[^\n]*|\Z)", re.M | re.S)
_DEFINITION = re.compile(r"^(?:def|class|import|from) ", re.MULTILINE)


def is_tooling(node: ast.stmt) -> bool:
    """Whether it sets up or runs a check, a figure or the export. Cell metadata gets lost."""
    simple = isinstance(node, ast.Import | ast.ImportFrom | ast.Assign | ast.Expr)
    return simple and bool(_OURS.match(ast.unparse(node)))


def without_set_up(text: str) -> str:
    """Blank our set-up code. If its closing comment was deleted, keep all that may be theirs."""

    def blank(found: re.Match[str]) -> str:
        unclosed = "# rlcheck: end of set-up" not in found[0]
        if unclosed and _DEFINITION.search(found[0]):
            return found[0]
        return "\n" * found[0].count("\n")

    return _SET_UP.sub(blank, text, count=1)
