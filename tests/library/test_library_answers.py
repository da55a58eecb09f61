"""The reference against literal numbers: tables, independent data and sums done by hand."""

import json
import math
from inspect import signature
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rlenv
from rlcheck.scripted import ScriptedChooser, ScriptedCoin, ScriptedEnv
from rlenv import Episode, reference

GOLDEN = Path(__file__).parents[1] / "data" / "targets.jsonl"
MINI_TABLES = [
    ("n_step_td", 1, [[0, 0, 0, 0, .5], [-.5, 0, 0, 0, .5], [-.25, 0, 0, .25, .75]]),
    ("n_step_td", 3, [[0, 0, .5, .5, .5], [-.5, -.5, -.25, .5, .5], [0, 0, .375, .75, .75]]),
    ("n_step_td", math.inf, [
        [0, .5, .5, .5, .5], [-.5, -.25, -.25, .5, .5], [.25, .375, .375, .75, .75],
    ]),
    ("td_lambda", .5, [
        [0, .0625, .125, .25, .5],
        [-.5, -.21875, -.046875, .25, .5],
        [-.248046875, .00390625, .2265625, .5, .75],
    ]),
]  # fmt: skip
REVISITS = Episode([1, 2, 1, 0], [0, 1, 0], [1, 2, 4])  # at γ = 1/2 the returns are 3, 4, 4


@pytest.mark.parametrize(("learner", "setting", "tables"), MINI_TABLES)
def test_mini_chain(learner, setting, tables):
    V = np.zeros(7)
    for episode, table in zip(rlenv.mini_chain_episodes(), tables, strict=True):
        V = getattr(reference, learner)(V, episode, setting, 0.5, 1)
        assert V.tolist() == [0, *table, 0]


@pytest.mark.parametrize("line", GOLDEN.read_text().splitlines(), ids=lambda line: "")
def test_golden_returns(line):
    case = json.loads(line)
    case["episode"] = Episode(case["states"], case["actions"], case["rewards"], case["terminated"])
    assert len(case["expected"]) == 7
    for name, expected in case["expected"].items():
        function = getattr(reference, name)
        arguments = {key: case[key] for key in signature(function).parameters if key != "t"}
        actual = [function(t=t, **arguments) for t in range(len(case["episode"]))]
        assert_allclose(actual, expected, rtol=1e-9, atol=1e-9, err_msg=name)


def test_bandit_pieces():
    assert reference.incremental_mean(2, 4, 6) == 3
    assert reference.greedy_action([-3, -1, -2]) == 1
    assert_allclose(reference.epsilon_greedy_probabilities([1, 5, 2], 0.3), [0.1, 0.8, 0.1])
    assert_allclose(reference.epsilon_greedy_probabilities([5, 5, 2], 0.3), [0.45, 0.45, 0.1])
    assert_allclose(reference.softmax_probabilities([9e3, 9e3 + 2 * math.log(3)], 2), [0.25, 0.75])
    assert_allclose(reference.ucb_scores([1, 1], [4, 0], 9, 3), [3.2234557, math.inf])
    assert_allclose(reference.ucb_scores([1, 1], [4, 0], 1, 0), [1, math.inf])
    assert_allclose(reference.optimistic_start(2, 5, 3), [[5, 5], [3, 3]])
    assert_allclose(reference.cumulative_regret([1, 4, 2], [0, 1, 2]), [3, 3, 5])
    env = ScriptedEnv([0] * 4, [4, 1, 7], True, 1, 2, [2])
    learned = reference.bandit_learner(env, [2, 0], [1, 0], ScriptedChooser(env, [None, 1, 1]))
    assert_allclose(learned, [[3, 4], [2, 2]])


@pytest.mark.parametrize(
    ("name", "arguments", "chances"),
    [
        ("random_action", ([9, 0, 0],), [1 / 3] * 3),
        ("epsilon_greedy_action", ([0, 1, 0], 0.6), [0.2, 0.6, 0.2]),
        ("thompson_action", ([1, 0], [0, 1]), [5 / 6, 1 / 6]),  # Beta(2, 1) against Beta(1, 2)
    ],
)
def test_action_frequencies(name, arguments, chances):
    rng = np.random.default_rng(0)
    actions = [getattr(reference, name)(*arguments, rng) for _ in range(3000)]
    assert_allclose(np.bincount(actions) / 3000, chances, atol=0.03)


def test_schedules():
    assert_allclose([reference.linear_decay(1, 0.2, 4, t) for t in (0, 1, 9)], [1, 0.8, 0.2])
    assert_allclose([reference.exponential_decay(8, 1, 3, t) for t in (0, 1, 9)], [8, 4, 1])
    powers = [0, 0.5, 0.6, 1, 1.1]
    assert [power for power in powers if reference.meets_robbins_monro(power, 0)] == [0.6, 1]
    assert [power for power in powers if reference.is_glie(power, 0)] == [0.5, 0.6, 1]
    assert not reference.meets_robbins_monro(1, 0.01)
    assert not reference.is_glie(1, 0.01)


def test_monte_carlo():
    assert reference.all_returns(REVISITS, 0.5) == [3, 4, 4]
    assert reference.discounted_return(REVISITS, 1, 0.5) == 4
    for first_visit, mean, count, stepped in ((True, 2, 2, 1.5), (False, 8 / 3, 3, 2.125)):
        averaged = reference.mc_sample_mean([0, 1, 9], [0, 1, 0], REVISITS, first_visit, 0.5)
        assert_allclose(averaged, [[0, mean, 4], [0, count, 1]])
        V = reference.mc_step_size([0, 1, 0], REVISITS, first_visit, 0.25, 0.5)
        assert_allclose(V, [0, stepped, 1])


def test_traces():
    assert_allclose(reference.eligibility_update([4, 8], 1, 0.5, 0.5, False), [1, 3])
    assert_allclose(reference.eligibility_update([4, 8], 1, 0.5, 0.5, True), [1, 1])
    episode = Episode([1, 1, 0], [0, 0], [0, 8])
    assert_allclose(reference.td_lambda([0, 0], episode, 0.5, 0.25, 0.5), [0, 2.5])
    assert_allclose(reference.replacing_td_lambda([0, 0], episode, 0.5, 0.25, 0.5), [0, 2])


def test_rms_error_before_learning():
    env = rlenv.chain(19)
    values = [0, *np.arange(-9, 10) / 10, 0]
    assert reference.rms_error([0] * 21, values, env.terminal) == pytest.approx(0.5477, abs=5e-5)


def self_loop(terminated):
    """Two steps from state 1, paying -8 and 4. Its third action is not legal."""
    env = ScriptedEnv([1, 1, 0 if terminated else 1], [-8, 4], terminated, 2, 3, [2, 2])
    return env, np.array([[0.0, 0, 0], [4, 2, 99]]), ScriptedChooser(env, [None] * 3)


@pytest.mark.parametrize(
    ("name", "terminated", "extra", "taken", "row"),
    [
        ("sarsa", True, (), [0, 0], [2.125, 2]),  # A_1 is chosen before Q(1, 0) falls to 1.5
        ("sarsa", False, (), [0, 0], [2.375, 2]),
        ("q_learning", True, (), [0, 1], [1.5, 2.5]),
        ("q_learning", False, (), [0, 1], [1.5, 2.75]),
        ("expected_sarsa", True, (0.5,), [0, 1], [1.4375, 2.5]),
        ("mc_control", True, (), [0, 0], [1.5, 2]),
        ("n_step_sarsa", True, (2,), [0, 0], [2.125, 2]),
        ("n_step_sarsa", False, (2,), [0, 0], [2.53125, 2]),
    ],
)
def test_control_by_hand(name, terminated, extra, taken, row):
    env, Q, chooser = self_loop(terminated)
    Q = getattr(reference, name)(env, Q, chooser, *extra, 0.25, 0.5)
    assert env.taken == taken
    assert_allclose(Q, [[0, 0, 0], [*row, 99]])


def test_double_q_by_hand():
    env, Q1, chooser = self_loop(terminated=False)
    Q2, coin = [[0, 0, 0], [-4, 6, 99]], ScriptedCoin(env, [False, True, False])
    Q1, Q2 = reference.double_q_learning(env, Q1, Q2, chooser, coin, 0.25, 0.5)
    assert env.taken == [1, 1]
    assert_allclose([Q1[1], Q2[1]], [[4, -1, 99], [-4, 5.375, 99]])
    assert reference.double_q_target(1, [3, 3], [2, 8], 0.5) == 2


@pytest.mark.parametrize(
    ("terminated", "n", "sarsa_ratio", "expected_ratio"),
    [(True, 1, 1.5, 1), (True, 2, 0.75, 1.5), (True, 3, 0.75, 0.75), (False, 3, 1.125, 0.75)],
)
def test_which_steps_the_ratios_cover(terminated, n, sarsa_ratio, expected_ratio):
    """Every return is 1 and every estimate 0, so the error is the ratio. Its factors: 0.5, 1.5."""
    actions = [0, 1, 0] if terminated else [0, 1, 0, 1]
    episode = Episode([0, 1, 2, 3], actions, [1, 0, 0], terminated)
    arguments = np.zeros((4, 2)), episode, 0, n, [[0.25, 0.75]] * 4, [[0.5, 0.5]] * 4, 0.9
    assert reference.n_step_off_policy_sarsa_error(*arguments) == sarsa_ratio
    assert reference.n_step_expected_sarsa_error(*arguments) == expected_ratio


def test_a_ratio_of_zero():
    arguments = [0, 7, 5], REVISITS, 0, 2, [[0, 1]] * 3, [[0.5, 0.5]] * 3, 0.9
    assert reference.pdis_return(*arguments) == 0
    assert reference.pdis_cv_return(*arguments) == 7


@pytest.mark.parametrize("slope", [0.4, 0.6])
def test_a_control_variate_keeps_the_mean_and_helps_only_above_half(slope):
    y = np.array([1.0, 2, 6])
    x = slope * y + 3  # so Cov(X, Y) = slope * Var(Y)
    samples = reference.control_variate_samples(x, y, 3)
    assert samples.mean() == pytest.approx(x.mean())
    assert (samples.var() < x.var()) == (slope > 0.5)
