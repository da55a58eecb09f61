"""The scripted chooser, coin and error function, and how a student is shown them."""

import numpy as np
import pytest

from rlcheck.draw import Draw
from rlcheck.scripted import (
    AlternatingCoin,
    ScriptedChooser,
    ScriptedEnv,
    ScriptedErrorFunction,
)
from rlenv import Episode

Q = np.array([[0.0, 0], [1, 2], [4, 8]])


def two_steps():
    return ScriptedEnv([1, 2, 0], [0.0, 0.0], True, 3, 2, [2] * 3)


def test_a_spare_choice_past_the_script_is_the_first_best():
    env = two_steps()
    choose_action = ScriptedChooser(env, [0, 0])
    for _ in range(2):
        env.step(choose_action(Q[1]))
    assert (env.taken, choose_action(Q[1])) == ([0, 0], 1)


def test_a_drawn_coin_is_the_same_before_a_step_and_after():
    sides = {tuple(Draw(seed).coin(two_steps()).script) for seed in range(20)}
    assert sides == {(True,) * 3, (False,) * 3}


@pytest.mark.parametrize("first", [True, False])
def test_an_alternating_coin_turns_on_every_call(first):
    flip = AlternatingCoin(first)
    assert [flip() for _ in range(3)] == [first, not first, first]


def test_the_error_function_reads_the_newest_pair_or_the_ending():
    error = ScriptedErrorFunction()
    assert error(Q, Episode([1, 2], [0, 1], [100.0], False), 0) == 100 + 8 - 1
    assert error(Q, Episode([1, 2, 0], [0, 1], [100.0, 200.0]), 1) == 200 + 10 - 8


@pytest.mark.parametrize(("actions", "t", "why"), [([0], 0, "no action"), ([0, 1], 1, "t = 1")])
def test_the_error_function_says_how_it_was_misused(actions, t, why):
    with pytest.raises(ValueError, match=why):
        ScriptedErrorFunction()(Q, Episode([1, 2], actions, [0.0], False), t)
