"""The figures of assignments 08 and 09 show what their questions' answers say."""

import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from rlenv.experiments import Code, Lab
from rlenv.reference import importance_sampling, tree_backup

ROOT = Path(__file__).parents[2]
SAMPLING, TREE = "08-importance-sampling", "09-tree-backup"


@cache
def load(name):
    data = runpy.run_path(ROOT / "solutions" / name / "data.py")["data"]()
    lab = Lab(Code(vars(importance_sampling) | vars(tree_backup)), data)
    return runpy.run_path(ROOT / "assignments" / name / "experiment.py"), lab


def lines(name, figure, panel=0):
    experiments, lab = load(name)
    return [line.get_ydata() for line in experiments[figure](lab).axes[panel].lines]


def test_the_paths_are_complete_and_every_error_has_mean_zero():
    experiments, lab = load(SAMPLING)
    V, Q, pi = (np.array(lab.data[name]) for name in ("true_V", "true_Q", "pi"))
    b = experiments["_policy"](0.3)
    chances, paths = zip(*experiments["_paths"]([6], [], [], 1.0, 3, b), strict=True)
    errors = [experiments["_errors"](lab, V, Q, path, 3, pi, b, 0.99) for path in paths]
    assert sum(chances) == pytest.approx(1)
    assert np.dot(chances, errors) == pytest.approx([0] * 4, abs=1e-6)


def test_the_plain_per_decision_variance_grows_more_than_tenfold():
    experiments, lab = load(SAMPLING)
    one, five = (experiments["_variances"](lab, n, experiments["_policy"](0.5)) for n in (1, 5))
    assert five[2] / one[2] == pytest.approx(17, abs=0.5)


def test_a_zero_ratio_at_step_one_cancels_only_the_sarsa_updates():
    experiments, lab = load(SAMPLING)
    bars = experiments["zero_ratio"](lab).axes[0].containers
    assert [method[1].get_height() for method in bars] == pytest.approx([0, 0, -0.5, 0.125])


def test_the_control_variate_breaks_even_at_half_the_variance():
    variances = lines(SAMPLING, "control_variate", panel=1)[0]
    assert variances == pytest.approx(2 - 2 * np.linspace(-1, 1, 21), abs=0.1)


def test_tree_backup_is_slowest_at_first_and_only_uncorrected_sarsa_stalls():
    q_learning, tree, sarsa, expected, uncorrected, _ = lines(TREE, "side_by_side")
    assert tree[29] > max(q_learning[29], sarsa[29], expected[29]) + 0.05
    assert max(q_learning[-1], tree[-1], sarsa[-1], expected[-1]) < 0.15 < 0.35 < uncorrected[-1]


def test_a_fair_coin_halves_each_later_reward():
    assert lines(TREE, "reward_weights")[2][:4] == pytest.approx([1, 1 / 2, 1 / 4, 1 / 8])
