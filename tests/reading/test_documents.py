import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcheck.reading.definitions import written
from rlcheck.reading.documents import MOST_CODE, Document, read_document
from rlcheck.reading.program import Source
from rlcheck.reading.syntax import parse


def read_sources(name, content):
    return read_document(name, content).sources


STUB = 'def f(x):\n    """Do it."""\n    raise NotImplementedError("f")\n'
DONE = "def f(x):\n    return x\n"


@pytest.fixture(scope="module")
def python_of(ipynb):
    return lambda cell: read_sources("a.ipynb", ipynb(cell))[0].text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("γ é", each) for each in ("utf-8", "utf-8-sig", "utf-16")),
        *((each, "cp1252") for each in ("é", "año", "“naïve” – ± n²", "à côté")),
    ],
)
def test_text_as_editors_save_it(text, encoding):
    script = f"x = 1\r\n# {text}\r\n".encode(encoding)
    assert read_sources("a.py", script) == (Source("a.py", f"x = 1\n# {text}\n"),)
    cells = f'{{"cells": [{{"cell_type": "code", "source": "# {text}"}}]}}'.encode(encoding)
    assert read_sources("a.ipynb", cells)[0].text == f"# {text}"


@pytest.mark.parametrize("encoding", ["gbk", "shift_jis", "euc_kr"])
def test_a_comment_in_any_encoding_leaves_the_code_whole(encoding):
    [source] = read_sources("a.py", f"# 分散\n{DONE}".encode(encoding))
    assert source.text.endswith(f"\n{DONE}")


def test_a_declared_encoding_is_followed():
    assert "é" in read_sources("a.py", "# coding: cp1252\n# é\n".encode("cp1252"))[0].text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", b"\xef\xbb\xbf \r\n", "is empty"),
        ("a.ipynb", b"", "is empty"),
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


def test_cells_are_numbered_as_they_appear_and_outputs_do_not_count(ipynb):
    text = {"cell_type": "markdown", "source": "x"}
    loud = {"cell_type": "code", "source": "y = 2\r\n", "outputs": ["#" * 2 * MOST_CODE]}
    assert read_sources("a.ipynb", b"\xef\xbb\xbf" + ipynb(text, "x = 1", loud)) == (
        Source("a.ipynb, cell 2", "x = 1"),
        Source("a.ipynb, cell 3", "y = 2\n"),
    )


def test_a_notebooks_limits(ipynb):
    with pytest.raises(ValueError, match="more than 5,000 cells"):
        read_sources("a.ipynb", ipynb(*[""] * 5001))
    with pytest.raises(ValueError, match="more than 1 MB of code"):
        read_sources("a.ipynb", ipynb(*["#" * 600_000] * 2))


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%%time\nx = 1", "\nx = 1\n"),
        ("\n%%capture out\n%%time\nx = 1", "\n\n\nx = 1\n"),
        ("# note\n%%time\nx = 1", "# note\nNone\nx = 1\n"),
        ("%%bash\nx=1", "\n"),
        ("pip install numpy", "None"),
        (">>> x = 1", "x = 1"),
        ("!ls\nrun = 3\nrun if run else 0", "None\nrun = 3\nrun if run else 0"),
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
    assert python_of(cell).removesuffix("\n") == python.removesuffix("\n")


def test_a_syntax_error_keeps_its_line_below_magics(python_of):
    [broken] = parse(python_of("\n%%time\n!pip \\\n x\ndef f(x)\n    pass")).broken
    assert (broken.name, broken.line) == ("f", 5)


def test_notebooks_import_nothing_slow(ipynb):
    script = (
        "import sys; from rlcheck.reading.documents import read_document;"
        f"read_document('a.ipynb', {ipynb(DONE, '!ls')!r});"
        "print(sorted({'IPython', 'nbformat', 'charset_normalizer'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (STUB, False),
        (STUB.replace("    raise", "    # to do\n    raise"), False),
        ("def g():\n    def f(): pass\n", False),
        (DONE + STUB, True),
        (STUB + DONE, True),
        (STUB.replace("    raise", "    y = x\n    raise"), True),
        (STUB + "f = lambda x: x", True),
        ("try:\n    def f(): pass\nfinally:\n    pass", True),
        ('def f(x):\n    "\\gamma"\n    return x', True),
        ("def f(x)\n    return x", True),
        ("import (\n" + STUB, False),
    ],
)
@pytest.mark.filterwarnings("error")
def test_begun(text, expected):
    assert bool(written([Source("a.py", text)], ["f"])) == expected


def test_a_syntax_error_begins_only_the_exercise_that_holds_it():
    assert written([Source("a.py", STUB + "def g(x):\n    return (")], ["f", "g"]).keys() == {"g"}


def test_release():
    def release_of(sources):
        return Document(tuple(sources)).release

    assert release_of([Source("a", "x"), Source("b", "# rlcourse 04-n, release 3fa9\n")]) == "3fa9"
    assert release_of([Source("a", "# rlcourse\xa004-n,\xa0release\xa03fa9")]) == "3fa9"
    assert release_of([Source("a", DONE)]) is None


PIECES = ["%", "%%time", "%time ", "!", "?", "=", "\n", "\\", " ", "\t", "x", "(", ")", "'", '"""']


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, "/", ",", ";", "\0", "\f", "\ud800", ">>> "])))
def test_any_cell_can_be_read_and_keeps_its_lines(python_of, pieces):
    cell = "".join(pieces) + "\nlast = 1\n"
    python = python_of(cell)
    assert python.encode().count(b"\n") == cell.count("\n")
    assert len(parse(python).lines) == cell.count("\n") + 1
