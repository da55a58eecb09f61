"""A shown case is Python that rebuilds the same arguments and makes the same call."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rlenv
from rlcheck.calls import Call
from rlcheck.draw import Draw
from rlcheck.judging.key import digest
from rlcheck.judging.pasting import as_python
from rlcheck.scripted import AlternatingCoin, ScriptedErrorFunction


def pasted(**arguments):
    """The arguments that the pasted text passes, in a namespace that holds nothing else."""
    passed = []
    exec(as_python(Call("f", arguments)), {"f": lambda *values: passed.extend(values)})
    return dict(zip(arguments, passed, strict=True))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 40), st.booleans())
def test_a_learners_case_comes_back_whole(seed, steps, terminated):
    draw = Draw(seed)
    env = draw.env(30, 3, steps, terminated)
    arguments = {
        "choose_action": draw.chooser(env),  # before the environment that it holds
        "env": env,
        "Q": draw.action_values(30, 3),
        "flip": draw.coin(env),
        "other": AlternatingCoin(True),
        "error": ScriptedErrorFunction(),
        "episode": draw.episode(4, steps, terminated),
        "n": math.inf,
        "alpha": draw.alpha(),
    }
    again = pasted(**arguments)
    assert digest(Call("f", again)) == digest(Call("f", arguments))
    assert again["choose_action"].env is again["flip"].env is again["env"]
    lines = as_python(Call("f", arguments)).splitlines()
    assert max(len(line) for line in lines if "import" not in line) <= 88


@pytest.mark.parametrize(
    "array",
    [
        np.zeros(0, int),
        np.zeros((3, 4)),
        np.zeros(20, bool),
        np.arange(8).reshape(2, 2, 2),
        np.array([-math.inf, math.nan, 1e-300]),
        np.array([True, False]),
    ],
)
def test_an_array_keeps_its_shape_and_kind(array):
    np.testing.assert_array_equal(pasted(x=array)["x"], array, strict=True)


@pytest.mark.parametrize(
    "value", [{(0, 1): (2.5, 3)}, (1,), (), [], {1}, set(), range(3), "a'\n", Fraction(1, 3), max]
)
def test_other_values_keep_their_kind(value):
    again = pasted(x=value)["x"]
    assert (type(again), again) == (type(value), value)


def test_a_generator_makes_the_same_draws():
    assert pasted(rng=Draw(1).rng())["rng"].random() == Draw(1).rng().random()


OWN = [(s, a, 1, (s + a) % 30, -s / 7) for s in range(1, 30) for a in range(2)]


@pytest.mark.parametrize(
    "env",
    [
        rlenv.slippery_walk(3),
        rlenv.maximization_bias(),
        rlenv.chain(19),
        rlenv.cliff(),
        rlenv.TabularEnv.from_transitions(OWN, terminal=[0], start=[0, 0.5, 0.5, *[0] * 27]),
    ],
)
def test_a_model_of_any_size_can_be_pasted(env):
    again = pasted(env=env)["env"]
    for table in ("probabilities", "next_states", "rewards", "terminal", "start", "noise"):
        assert np.allclose(getattr(again, table), getattr(env, table))


def test_a_large_model_from_the_library_is_named():
    assert "env = cliff()" in as_python(Call("f", {"env": rlenv.cliff()}))
