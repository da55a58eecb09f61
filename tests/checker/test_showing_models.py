"""How a failure shows an MDP, and a value that a view cannot use."""

import textwrap

import numpy as np
import pytest

import rlenv
from rlcheck.calls import Call, Reply
from rlcheck.cases import Case
from rlcheck.judging.checks import ValueCheck
from rlcheck.judging.display import MOST_LINES, show_arguments


def shown(env):
    return textwrap.dedent(show_arguments(Call("plan", {"env": env})))


@pytest.mark.parametrize(
    "env",
    [
        rlenv.slippery_walk(3),
        rlenv.maximization_bias(),
        rlenv.TabularEnv.from_transitions(
            [(1, 0, 0.5, 0, 2), (1, 0, 0.5, 0, -1), (1, 1, 1, 2, 0), (2, 0, 1, 1, 1.234567)],
            terminal=[0],
            start=2,
        ),
    ],
)
def test_a_small_model_can_be_pasted(env):
    names = {"TabularEnv": rlenv.TabularEnv}
    exec(shown(env), names)
    for table in ("probabilities", "next_states", "rewards", "terminal", "start"):
        assert np.allclose(getattr(names["env"], table), getattr(env, table))


def test_a_large_model_is_cut_short():
    lines = shown(rlenv.cliff()).splitlines()
    assert "terminal=[47], start=36" in lines[0]
    assert (len(lines), lines[-1].strip()) == (MOST_LINES + 1, "...")


def test_unusable_values_are_alike_only_if_refused_for_the_same_reason():
    def view(row, case):
        raise ValueError(f"it sums to {sum(row)}")

    check = ValueCheck(Call("plan", {}), Case(), None, view)
    assert check.resembles(Reply([2, 0]), Reply([1, 1]))
    assert not check.resembles(Reply([2, 0]), Reply([0, 0]))
