"""Loading and calling, which the student's own checker shares with the sandbox."""

import collections
import enum
from fractions import Fraction

import numpy as np
import pytest

from rlcheck.calls import Call
from rlcheck.reading.program import Program, Source
from rlcheck.running.execute import Console, execute, plain
from rlcheck.running.loader import load
from rlcheck.running.timer import Timer


def run(*texts, call=None, prefix=""):
    program = Program(tuple(Source(f"{prefix}cell {i}", text) for i, text in enumerate(texts, 1)))
    console = Console(100)
    namespace, outline = load(program, ["f"], console)
    [reply] = execute(namespace, [((call or Call("f", {})).packed, None)], console, Timer())
    return reply, outline


@pytest.mark.parametrize(
    "text",
    [
        "x = 3\nx += 4\ndef f(): return x",
        "t = {}\nfor i in range(8): t[i] = i\ndef f(): return t[7]",
        "t = []\nt.append(7)\ndef f(): return t[0]",
        "t = [[0]]\nrow = t[0]\nrow[0] = 7\ndef f(): return t[0][0]",
        "def set_up():\n global x\n x = 7\nset_up()\ndef f(): return x",
        "def up():\n global x\n x = 7\nup()\ndef up(): pass\ndef f(): return x",
        "x = 7\nclass C:\n x = x\ndef f(): return C.x",
        "class C: pass\nsetattr(C, 'x', 7)\ndef f(): return C.x",
        "def h(): return h.x\nh.x = 7\ndef f(): return h()",
        "r = []\ndef add(g): r.append(g)\n@add\ndef h(): return 7\ndef f(): return r[0]()",
        "def h(): return 7\ndef f(): return globals()['h']()",
        "try:\n import nothing as m\nexcept ImportError:\n m = 7\ndef f(): return m",
        "import not_installed, math as m, os\ndef f(): return m.floor(7.5)",
        "from math import *\ndef f(): return floor(7.5)",
        "from __future__ import annotations\ndef f() -> Missing: return 7",
        "import dataclasses\n@dataclasses.dataclass\nclass C:\n x: 'int' = 7\nf = lambda: C().x",
        "def f(): return 1\r\ndef f():\r\n\x0c\r\n return 7\r\n",
        "if True:\n def f(): return 7",
        "x = 7\nif __name__ == '__main__': x = 0\ndef f(): return x",
        "[y := 7 for _ in 'a']\ndef f(): return y",
        "import sys\ndef f(): sys.stdout.close(); print(flush=True); return 7",
    ],
)
def test_a_program_means_what_it_would_as_a_module(text):
    reply, outline = run(text)
    assert (reply.value, reply.error, outline.notes) == (7, None, [])


@pytest.mark.parametrize(
    "cells",
    [
        ["def f(): display(7, raw=True); return 7"],
        ["@cache\ndef f() -> Any: return 7", "from functools import cache\nfrom typing import Any"],
        ["def floor(x): return 0\ndef f(): return floor(7.5)", "from math import floor"],
    ],
)
def test_a_notebook_means_what_it_did_in_its_kernel(cells):
    reply, outline = run(*cells, prefix="a.ipynb, ")
    assert (reply.value, reply.error, outline.notes) == (7, None, [])


def test_experiments_are_not_run():
    reply, outline = run("seen = []\ndef f(): seen.append(1); return len(seen)\nprint(f(), seen)")
    assert reply.value == 1
    assert outline.notes == []
    assert outline.places == {"f": "cell 1:2"}


@pytest.mark.parametrize(
    ("broken", "says"),
    [
        ("def h(:", "Syntax error in cell 1, line 1"),
        ("def f(a, a): pass", "duplicate argument"),
        ("x = 1 / 0", "ZeroDivisionError"),
        ("while not (x := input()): pass", "input()"),
        ("x = \0", "cell 1"),
        ("x = " + "(" * 1000 + ")" * 1000, "cell 1"),
    ],
    ids=["syntax", "parameters", "error", "input", "null", "deep"],
)
def test_a_broken_cell_is_reported_and_costs_only_itself(broken, says):
    reply, outline = run(broken, "x = 7\ndef f(): return x")
    assert reply.value == 7
    assert says in outline.notes[0]


def test_an_error_shows_only_the_students_lines():
    reply, _ = run("import json\ndef h():\n    json.loads('')\ndef f(): h()")
    assert reply.error.kinds == ["JSONDecodeError", "ValueError", "Exception"]
    assert reply.error.function == "h"
    assert reply.error.trace.splitlines()[2:] == ["cell 1:3, in h", "    json.loads('')"]


def test_each_draw_sees_clean_arguments():
    call = Call("f", {"q": np.zeros(1), "legal": [0, 1]}, draws=3)
    reply, _ = run("def f(q, legal): q += 1; return q[0] + legal.pop()", call=call)
    assert reply.value == [2, 2, 2]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ((np.int8(1), np.bool_(True), np.longdouble(0.5), np.array(2.0)), [1, True, 0.5, 2.0]),
        (collections.deque([Fraction(1, 2)]), [0.5]),
        (enum.IntEnum("Action", "LEFT").LEFT, 1),
        (np.array([[1], 2], dtype=object), [[1], 2]),
        ({np.int64(3): {2, 1}}, {"3": [1, 2]}),
        (2**64, float(2**64)),
    ],
)
def test_values_become_plain(value, expected):
    assert repr(plain(value)) == repr(expected)
