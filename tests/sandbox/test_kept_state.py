"""Only a program that can keep something between calls is loaded anew after a failure."""

import pytest

KEEPERS = [
    "seen = set()\ndef f(): seen.add(1)",
    "def f(seen=[]): seen.append(1)",
    "def f():\n global n\n n = 1",
    "def f(): f.count = 1",
    "def f(): (lambda: setattr(f, 'count', 1))()",
    "import functools\n@functools.cache\ndef f(): return []",
    "import numpy as np\nE = np.zeros(3)\ndef f(): E[0] += 1",
    "class C:\n seen = []\ndef f(): C.seen.append(1)",
    "def make():\n seen = []\n return lambda: seen.append(1)\nf = make()",
]


@pytest.mark.parametrize("text", KEEPERS)
def test_each_way_to_keep_something_is_noticed(best, text):
    with best.runner(text) as runner:
        assert runner.outline().keeps_state


def test_an_ordinary_answer_keeps_nothing(best, n_step_answer):
    with best.runner(n_step_answer(), ["n_step_return", "n_step_td", "rms_error"]) as runner:
        assert not runner.outline().keeps_state
