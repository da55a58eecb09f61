"""The figures of 03-prediction and 05-td-lambda show the answers to their questions."""

import importlib
import runpy
from pathlib import Path

import numpy as np
import pytest

from rlenv.experiments import Code, Lab

ROOT = Path(__file__).parents[2]


def drawn(assignment, name):
    code = importlib.import_module(f"rlenv.reference.{assignment[3:].replace('-', '_')}")
    data = runpy.run_path(str(ROOT / "solutions" / assignment / "data.py"))["data"]()
    experiments = runpy.run_path(str(ROOT / "assignments" / assignment / "experiment.py"))
    return experiments[name](Lab(Code(vars(code)), data, broadcasts=True)).axes


def test_monte_carlo_targets_are_0_or_1_and_td_targets_settle_in_two_bands():
    mc, td = (np.array(ax.collections[0].get_offsets()) for ax in drawn("03-prediction", "targets"))
    assert (len(mc), set(mc[:, 1])) == (500, {0, 1})
    assert len(td) == pytest.approx(1500, abs=200)
    late = td[td[:, 0] > 400, 1]
    assert late == pytest.approx(np.where(late < 0.5, 1 / 3, 2 / 3), abs=0.08)


def test_only_early_td_targets_are_biased():
    mc, td = (line.get_ydata() for line in drawn("03-prediction", "targets_over_runs")[0].lines[:2])
    assert mc[:10] == pytest.approx([0.5] * 10, abs=0.1)
    assert td[:10].max() < 0.1


def test_the_gap_between_the_views_goes_as_alpha_squared():
    gap = drawn("05-td-lambda", "two_views")[0].lines[1].get_ydata()
    assert gap[1:] / gap[:-1] == pytest.approx([100] * 3, rel=0.15)


def test_only_accumulating_traces_do_harm_at_a_large_alpha():
    lines = drawn("05-td-lambda", "kinds_of_trace")[0].lines
    errors = [dict(line.get_xydata()) for line in lines]
    assert [error[0.8] > error[0] for error in errors] == [True, False]
