"""The numbers that the figures of 01-bandits and 02-planning show."""

import importlib
import runpy
from pathlib import Path

import numpy as np
import pytest

import rlenv
from rlenv.experiments import Code, Lab

ROOT = Path(__file__).parents[2]
bandits = vars(importlib.import_module("rlenv.reference.bandits"))
planning = vars(importlib.import_module("rlenv.reference.planning"))


def experiments(assignment):
    return runpy.run_path(str(ROOT / "assignments" / assignment / "experiment.py"))


def drawn(assignment, name, code, **options):
    data = runpy.run_path(str(ROOT / "solutions" / assignment / "data.py"))["data"]()
    return experiments(assignment)[name](Lab(Code(code), data, **options)).axes


def lines(ax):
    return {line.get_label(): np.asarray(line.get_ydata()) for line in ax.lines}


@pytest.mark.parametrize("broadcasts", [False, True])
def test_greedy_is_stuck_on_the_walk_however_the_student_breaks_ties(broadcasts):
    last_best = {"greedy_action": lambda q: len(q) - 1 - np.argmax(q[::-1])}
    top, _ = drawn("01-bandits", "regret_on_the_walk", bandits | last_best, broadcasts=broadcasts)
    regret = lines(top)
    assert regret["Greedy"] == pytest.approx(0.6 * np.arange(1, 201))
    assert regret["Random"][-1] == pytest.approx(60, abs=3)


def test_the_testbed_at_the_books_size():
    _, bottom = drawn("01-bandits", "ten_armed_testbed", bandits, full=True, broadcasts=True)
    assert [line[-1] for line in lines(bottom).values()] == pytest.approx([35, 60, 80], abs=4)


@pytest.mark.parametrize("strategy", [("ucb", {"c": 1.0}), ("thompson", {})])
def test_one_run_at_a_time_agrees_with_one_array(strategy):
    compare = experiments("01-bandits")["_compare"]
    problems = rlenv.Bandits([[0.2, 0.8, 0.4]] * 100, bernoulli=True)
    labs = [Lab(Code(bandits), {}, broadcasts=broadcasts) for broadcasts in (False, True)]
    one, other = (
        compare(lab, {"": strategy}, problems, 50)["Cumulative regret"][""] for lab in labs
    )
    assert one[-1] == pytest.approx(other[-1], rel=0.25)


def test_a_strategy_keeps_its_pen_and_shares_it_with_no_other():
    pens = {
        (line.get_label().split(", ")[0], "0.01" in line.get_label(), line.get_c(), line.get_ls())
        for name in ("regret_on_the_walk", "ten_armed_testbed", "ways_to_explore")
        for ax in drawn("01-bandits", name, bandits, broadcasts=True)
        for line in ax.lines
        if "best arm" not in line.get_label()
    }
    assert len(pens) == len({each[:2] for each in pens}) == len({each[2:] for each in pens}) == 9


def test_the_tables_of_the_walks_show_the_terminal_zeros():
    for ax in drawn("02-planning", "crossed_controls", planning):
        last_column = [ax.tables[0][row, 9].get_text().get_text() for row in range(4)]
        assert last_column == ["right end", "0", "0", "0"]


def test_the_routes_on_the_grids_take_13_and_15_steps():
    axes = drawn("02-planning", "gridworlds", planning)
    assert [len(lines(ax)["A greedy route"]) - 1 for ax in axes] == [13, 15]


def test_the_error_lies_between_theta_and_its_bound():
    [ax] = drawn("02-planning", "error_left_by_theta", planning)
    error, bound, theta = lines(ax).values()
    assert ((theta < error) & (error < bound)).all()
