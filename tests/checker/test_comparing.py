import math
import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcheck.calls import Call, Reply
from rlcheck.cases import Case
from rlcheck.draw import Draw
from rlcheck.judging.checks import FormCheck, letters
from rlcheck.judging.compare import first_difference
from rlcheck.judging.display import clean, show_difference
from rlcheck.judging.frequencies import RISK, FrequencyCheck
from rlcheck.judging.key import digest
from rlcheck.judging.marks import total

seeded = settings(derandomize=True, deadline=None, max_examples=200)
plain_data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=12,
)


@pytest.mark.parametrize(
    ("expected", "actual", "place"),
    [
        (1.0, 1 + 1e-10, None),
        (0.0, 1e-10, None),
        (1e12, 1e12 + 1, None),
        (2.0, 2, None),
        (math.inf, math.inf, None),
        (1.0, 1 + 1e-8, ()),
        (1.0, math.nan, ()),
        (1.0, [1.0], ()),
        (1.0, "1.0", ()),
        (0.0, None, ()),
        ([1.0, 1.0], 1.0, ()),
        ([1.0, 1.0], [], ()),
        ([1.0, 1.0], [[1.0], [1.0]], (0,)),
        ([[1, 2], [3, 4]], [[1, 2], [3, 5]], (1, 1)),
        ({"a": [1]}, {"a": [2]}, ("a", 0)),
    ],
)
def test_the_first_difference_is_found(expected, actual, place):
    assert first_difference(expected, actual) == place


@seeded
@given(st.sampled_from([1.5, [1.0, 2.0], [[1.0, 2.0], [3.0, 4.0]], {"a": 1.0}]), plain_data)
def test_any_reply_is_equal_or_can_be_shown(expected, actual):
    place = first_difference(expected, actual)
    if place is None:
        assert actual == expected or np.allclose(actual, expected)
    else:
        assert 0 < len(show_difference(expected, actual, place, 1e-9)) < 2000


def test_numbers_that_round_alike_are_shown_with_more_digits():
    assert "1.00000001" in show_difference([1.0], [1.00000001], (0,), 1e-9)


def test_a_long_row_is_shown_around_its_first_difference():
    expected = [float(n) for n in range(100)]
    shown = show_difference(expected, [*expected[:60], -1.0, *expected[61:]], (60,), 1e-9)
    headings, _, _, marks = shown.splitlines()
    assert headings[: len(marks)].endswith("[60]")


@seeded
@given(st.text(st.characters()))
def test_cleaned_text_holds_no_control_character(text):
    cleaned = clean(text + "\x1b[2J\r\0\ud800")
    assert not {"\x1b", "\r", "\0"} & set(cleaned.encode().decode())


def test_public_cases_are_the_same_on_every_python():
    draw = Draw("test")
    assert (
        digest(Call("f", {"V": draw.values(5), "episode": draw.episode(5, 6)}))
        == "ac00108c336ee75c"
    )


def test_a_digest_ignores_the_last_bits_and_survives_a_pickle():
    env = Draw(0).env(5, 2, 4)
    call = Call("f", {"x": np.array([0.3]), "env": env, "choose": Draw(0).chooser(env)})
    copied = pickle.loads(pickle.dumps(call.arguments)) | {"x": [0.1 + 0.2]}
    assert digest(Call("f", copied)) == digest(call)
    assert digest(Call("f", copied | {"x": [0.31]})) != digest(call)


@pytest.mark.parametrize("answer", ["AC", "ca", "A, C", "(a) and (c)", ["C", "A"], " A C. "])
def test_letters_may_be_typed_in_many_ways(answer):
    assert letters(answer) == "AC"


@pytest.mark.parametrize("answer", ["", "AB", "E", "because", 1, None, [1]])
def test_a_question_of_one_letter_refuses_other_forms(answer):
    check = FormCheck(Call("q", {}), Case(), "ABCD", several=False)
    assert check.accepts(Reply("b"))
    assert not check.accepts(Reply(answer))


def test_points_add_up_as_on_paper():
    assert total([0.1] * 10) == 1


def frequency_check(expected, draws):
    return FrequencyCheck(Call("f", {}, draws), Case(expected=expected))


@pytest.mark.parametrize("draws", [100, 1000])
@pytest.mark.parametrize("p", [0.001, 0.05, 0.5, 0.93])
def test_the_exact_chance_that_correct_code_fails_is_below_the_stated_risk(p, draws):
    check = frequency_check({0: p, 1: 1 - p}, draws)
    refused = [k for k in range(draws + 1) if not check.accepts(Reply({"0": k, "1": draws - k}))]
    chance = sum(math.comb(draws, k) * p**k * (1 - p) ** (draws - k) for k in refused)
    assert refused
    assert chance < RISK


def test_tied_actions_may_share_their_probability_in_any_way():
    check = frequency_check({(0, 1): 0.8, 2: 0.2}, 1000)
    assert check.accepts(Reply({"0": 800, "2": 200}))
    assert check.accepts(Reply({"0": 400, "1": 400, "2": 200}))
    assert not check.accepts(Reply({"0": 600, "2": 400}))


def test_one_impossible_action_fails_and_is_shown():
    check, reply = frequency_check({0: 0.5, 1: 0.5}, 1000), Reply({"0": 500, "1": 499, "7": 1})
    assert not check.accepts(reply)
    assert "was 7" in check.explain(reply)


def test_two_samples_of_one_program_resemble_each_other():
    check, source = frequency_check({0: 0.5, 1: 0.5}, 1000), random.Random(0)

    def sample(p):
        zeros = sum(source.random() < p for _ in range(1000))
        return Reply({"0": zeros, "1": 1000 - zeros})

    assert all(check.same_tallies(sample(0.3).value, sample(0.3).value) for _ in range(50))
    assert not check.same_tallies(sample(0.3).value, sample(0.5).value)
