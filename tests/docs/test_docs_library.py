"""The examples in docs/library.md run, and their assertions hold."""

import re
from pathlib import Path

from rlenv import reference

PAGE = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")


def test_examples():
    examples = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_every_reference_function_is_listed():
    assert [name for name in reference.__all__ if f"`{name}" not in PAGE] == []
