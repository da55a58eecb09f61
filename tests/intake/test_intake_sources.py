import ast
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcheck.reading.program import Source
from rlcheck.reading.sources import MOST_CODE, begun, read_sources, release_of

STUB = 'def f(x):\n    """Do it."""\n    raise NotImplementedError("f")\n'
DONE = "def f(x):\n    return x\n"


@pytest.fixture(scope="module")
def python_of(notebook):
    return lambda cell: read_sources("a.ipynb", notebook(cell))[0].text


@pytest.mark.parametrize(
    "content",
    ["# γ\nx = 1\n".encode(), "# γ\r\nx = 1\r\n".encode("utf-8-sig")],
)
def test_a_script_as_editors_save_it(content):
    assert read_sources("a.py", content) == (Source("a.py", "# γ\nx = 1\n"),)


def test_a_declared_encoding_is_followed():
    assert "é" in read_sources("a.py", "# coding: cp1252\n# é\n".encode("cp1252"))[0].text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", b"\n\n# \xe9\n", "not UTF-8"),
        ("a.py", "x = 1".encode("utf-16"), "not UTF-8"),
        ("a.py", b"# coding: hex\n", "not UTF-8"),
        ("a.ipynb", "{}".encode("utf-16"), "not UTF-8"),
        ("a.py", b"\xef\xbb\xbf \r\n", "is empty"),
        ("a.ipynb", b"", "is empty"),
        ("a.py", b"x\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n", "merge markers .* line 2"),
        ("a.ipynb", b'{"cells": [\r\n<<<<<<< HEAD\r\n', "merge markers .* line 2"),
        ("a.ipynb", b'{"cells": [', "damaged"),
        ("a.ipynb", b'{"worksheets": []}', "format 4"),
        ("a.ipynb", b'{"cells": [3]}', "damaged"),
        pytest.param("a.ipynb", b"[" * 100_000, "damaged", id="deep"),
        pytest.param("a.py", b"#" * (MOST_CODE + 1), "more than 1 MB of code", id="long"),
    ],
)
def test_what_cannot_be_read_has_its_cause_named(name, content, cause):
    with pytest.raises(ValueError, match=f"^{name} .*{cause}"):
        read_sources(name, content)


def test_merge_markers_in_a_string_are_text():
    assert len(read_sources("a.py", b'"""\n<<<<<<< HEAD\n"""\n')) == 1


def test_cells_are_numbered_as_they_appear_and_outputs_do_not_count(notebook):
    text = {"cell_type": "markdown", "source": "x"}
    loud = {"cell_type": "code", "source": "y = 2\r\n", "outputs": ["#" * 2 * MOST_CODE]}
    assert read_sources("a.ipynb", b"\xef\xbb\xbf" + notebook(text, "x = 1", loud)) == (
        Source("a.ipynb, cell 2", "x = 1"),
        Source("a.ipynb, cell 3", "y = 2\n"),
    )


def test_a_notebooks_limits(notebook, monkeypatch):
    with pytest.raises(ValueError, match="more than 5,000 cells"):
        read_sources("a.ipynb", notebook(*[""] * 5001))
    with pytest.raises(ValueError, match="more than 1 MB of code"):
        read_sources("a.ipynb", notebook(*["#" * 600_000] * 2))
    monkeypatch.setattr("rlcheck.reading.magics._MOST_READ", 1000)
    with pytest.raises(ValueError, match="too many % and ! lines"):
        read_sources("a.ipynb", notebook("!ls\n" * 50))


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%%time\nx = 1", "\nx = 1\n"),
        ("\n%%capture out\n%%time\nx = 1", "\n\n\nx = 1\n"),
        ("# note\n%%time\nx = 1", "# note\nNone\nx = 1\n"),
        ("%%bash\nx=1", ""),
        ("%matplotlib inline\n!pip install a \\\n  b\nx = 1", "None\nNone\n\nx = 1\n"),
        ("if a:\n    !echo it's (\nx = 1", "if a:\n    None\nx = 1\n"),
        ("%time x = f('a')\ny = %time g()\nz = !ls", "x = f('a')\ny = g()\nz = None\n"),
        ("np.zeros?", "None\n"),
        ("  x = 1\n  y = 2", "x = 1\ny = 2\n"),
        ("!ls\nx = (7\n% 4)\ny = 7 \\\n% 4", "None\nx = (7\n% 4)\ny = 7 \\\n% 4\n"),
        ('!ls\nx = """\n%a\n!b\n"""', 'None\nx = """\n%a\n!b\n"""\n'),
    ],
)
def test_magics(python_of, cell, python):
    assert python_of(cell) == python


def test_a_syntax_error_keeps_its_line_below_magics(python_of):
    with pytest.raises(SyntaxError) as error:
        ast.parse(python_of("\n%%time\n!pip \\\n x\ndef f(x)\n    pass"))
    assert error.value.lineno == 5


def test_plain_notebooks_import_nothing_slow(notebook):
    script = (
        "import sys; from rlcheck.reading.sources import read_sources;"
        f"read_sources('a.ipynb', {notebook(DONE)!r});"
        "print(sorted({'IPython', 'nbformat'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (STUB, False),
        (STUB.replace("    raise", "    # to do\n    raise"), False),
        ("def g():\n    def f(): pass\n", False),
        (DONE + STUB, False),
        (STUB + DONE, True),
        (STUB.replace("    raise", "    y = x\n    raise"), True),
        (STUB + "f = lambda x: x", True),
        ("from mine import g as f", True),
        ("try:\n    def f(): pass\nfinally:\n    pass", True),
        ('def f(x):\n    "\\gamma"\n    return x', True),
        ("def f(x)\n    return x", True),
        ("import (\n" + STUB, True),
    ],
)
@pytest.mark.filterwarnings("error")
def test_begun(text, expected):
    assert begun([Source("a.py", text)], ["f"]) == ({"f"} if expected else set())


def test_a_syntax_error_begins_only_the_exercise_that_holds_it():
    assert begun([Source("a.py", STUB + "def g(x):\n    return (")], ["f", "g"]) == {"g"}


def test_release():
    assert release_of([Source("a", "x"), Source("b", "# rlcourse 04-n, release 3fa9\n")]) == "3fa9"
    assert release_of([Source("a", "# rlcourse\xa004-n,\xa0release\xa03fa9")]) == "3fa9"
    assert release_of([Source("a", DONE)]) is None


PIECES = ["%", "%%time", "%time ", "!", "?", "=", "\n", "\\", " ", "\t", "x", "(", ")", "'", '"""']


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, "/", ",", ";", "\0", "\f", "\ud800", ">>> "])))
def test_any_cell_can_be_read_and_keeps_its_lines(python_of, pieces):
    cell = "".join(pieces) + "\nlast = 1\n"
    python = python_of(cell)
    assert python.encode().count(b"\n") in (0, cell.count("\n"))
