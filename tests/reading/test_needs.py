"""Experiments are left out of a load, and then cost no time even in a program that fails."""

from dataclasses import replace

import pytest

from rlcheck.reading.needs import steps_of
from rlcheck.reading.program import Program, Source

WORK = """
import os, time, math
import numpy as np
import matplotlib.pyplot as plt
import rlenv
from rlenv import plots, Table
rng = np.random.default_rng(0)
GAMMA = 0.9
WEIGHTS = []
for i in range(3):
    WEIGHTS.append(i)
def f(V: Table):
    print(V)
    return np.sum(V) * GAMMA * WEIGHTS[1] + rng.random()
"""


def kept(experiment, **options):
    program = replace(Program((Source("work", WORK), Source("more", experiment))), **options)
    return [
        step.text
        for step in steps_of(program, ["f"])
        if step.label == "more" or "plt" in step.binds
    ]


@pytest.mark.parametrize(
    "experiment",
    [
        "for i in range(10**9): f(i)",
        "while True: pass",
        "time.sleep(99)",
        "V = [f(x * GAMMA) for x in rng.random(10**6)]\nplt.plot(V)\nplt.show()\nnp.save('a', V)",
        "def run(learn):\n np.random.seed(0)\n return [learn(x) for x in range(10**9)]\nr = run(f)\nnp.mean(r)",
        "figure, ax = plots.panels('a', 1)\nplots.walk_diagram(ax, rlenv.chain(5))\nax.set_title('a')",
        "rlenv.record_episodes(rlenv.chain(19), 10**6)",
        "plt.rcParams['font.size'] = 9\nimport pandas as pd\npd.set_option('a', 1)",
        "os.makedirs('figures')\nplt.savefig(os.path.join('figures', 'a.png'))",
        "if __name__ == '__main__':\n np.testing.assert_allclose(f([1]), 1)",
        "grader.check('f')\nfor name in 'ab': grader.check(name)",
        "class Trial:\n def go(self): return f(1)\nTrial().go()",
    ],
)
def test_an_experiment_that_cannot_matter_is_never_run(experiment):
    assert kept(experiment) == kept(experiment, thorough=True, as_main=True) == []


def test_an_experiment_that_might_matter_waits_for_the_thorough_reading():
    experiment = "results = [f(WEIGHTS) for _ in range(10**9)]\nprint(results)"
    assert kept(experiment) == []
    assert len(kept(experiment, thorough=True)) == 2
