"""Recognises the code that a released notebook holds besides its answers."""

import ast
import re

_OURS = re.compile(
    r"import (experiment|otter)$"
    r"|from rlcheck\.notebook import Notebook$"
    r"|grader = (otter\.)?Notebook\("
    r"|grader\.(check|check_all|export)\("
    r"|rlenv\.experiments\.draw\("
)


def is_tooling(node: ast.stmt) -> bool:
    """Whether it sets up or runs a check, a figure or the export. Cell metadata gets lost."""
    simple = isinstance(node, ast.Import | ast.ImportFrom | ast.Assign | ast.Expr)
    return simple and bool(_OURS.match(ast.unparse(node)))
