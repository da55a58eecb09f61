"""Whole learners reach the right answers. Every run is seeded."""

import math
from functools import partial

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_allclose

import rlenv
from rlenv import TabularEnv
from rlenv import reference as ref

WALK = rlenv.slippery_walk(3)
MOSTLY_RIGHT = np.tile([0.2, 0.8], (5, 1))


def falling(episode):
    return 6 / (episode + 30)


def test_train_feeds_schedules_and_keeps_history():
    def learn(env, table, step, scale):
        rlenv.record_episode(env, [[1, 0], [0, 1], [1, 0]])
        table += step * scale
        return table.tolist()

    start = np.zeros(1)
    run = rlenv.train(rlenv.bandit_walk(), learn, start, 5, step=lambda k: k, scale=2, keep_every=2)
    assert (start.tolist(), run.history.tolist(), run.estimates.tolist()) == (
        [0],
        [[2], [12]],
        [20],
    )
    assert run.total_rewards.tolist() == run.lengths.tolist() == [1] * 5


def test_sample_action():
    rng = np.random.default_rng(0)
    actions = [rlenv.sample_action([0.25, 0, 0.75, 0], rng) for _ in range(4000)]
    assert_allclose(np.bincount(actions) / 4000, [0.25, 0, 0.75], rtol=0.1)


@pytest.mark.parametrize(
    ("learner", "settings"),
    [
        (ref.mc_sample_mean, {"first_visit": True}),
        (ref.mc_step_size, {"first_visit": True, "alpha": falling}),
        (ref.td_zero, {"alpha": falling}),
        (ref.n_step_td, {"n": 3, "alpha": falling}),
        (ref.forward_td_lambda, {"lam": 0.3, "alpha": falling}),
        (ref.td_lambda, {"lam": 0.3, "alpha": falling}),
        (ref.replacing_td_lambda, {"lam": 0.3, "alpha": falling}),
        (ref.per_decision_td, {"n": 2, "control_variate": True, "alpha": falling}),
    ],
)
def test_prediction_finds_the_values_of_pi(learner, settings):
    run = ref.run_prediction(learner, WALK, 1500, pi=MOSTLY_RIGHT, gamma=0.9, rng=0, **settings)
    assert run.history.shape == (1500, 5)
    assert_allclose(run.estimates, ref.exact_values(WALK, MOSTLY_RIGHT, 0.9), atol=0.06)


def test_whole_monte_carlo_bootstraps_when_cut_off():
    loop = TabularEnv.from_transitions([(0, 0, 1, 0, 1)], terminal=[], start=0, max_steps=2)
    run = ref.run_prediction(ref.mc_step_size, loop, 30, first_visit=True, alpha=1, gamma=0.5)
    assert_allclose(run.estimates, [2])


@pytest.mark.parametrize(
    ("learner", "settings", "aim"),
    [
        (ref.mc_control, {}, "epsilon-greedy"),
        (ref.sarsa, {}, "epsilon-greedy"),
        (ref.expected_sarsa, {}, "epsilon-greedy"),
        (ref.n_step_sarsa, {"n": 3}, "epsilon-greedy"),
        (ref.q_learning, {}, "greedy"),
        (ref.double_q_learning, {}, "greedy"),
        (ref.n_step_q_learning, {"n": 2}, "greedy"),
        (ref.n_step_tree_backup, {"n": 3}, "greedy"),
        (ref.n_step_off_policy_sarsa, {"n": 2}, "greedy"),
        (ref.n_step_expected_sarsa, {"n": 2}, "greedy"),
        (ref.n_step_tree_backup, {"n": 2, "pi": MOSTLY_RIGHT[:, ::-1], "b": MOSTLY_RIGHT}, "left"),
    ],
)
def test_control_finds_the_values_it_aims_at(learner, settings, aim):
    run = ref.run_control(
        learner, WALK, 3000, epsilon=0.8, alpha=falling, gamma=0.9, rng=0, **settings
    )
    right = {"greedy": 1, "epsilon-greedy": 0.6, "left": 0.2}[aim]
    V = ref.exact_values(WALK, [[1 - right, right]] * 5, 0.9)
    assert_allclose(run.estimates, ref.q_from_v(WALK, V, 0.9), atol=0.06)
    assert_allclose(run.history[-1], run.estimates)


def test_control_explores_all_actions_and_breaks_ties_at_random():
    for alpha, share_right in ((0, 0.5), (1, 0.8)):
        run = ref.run_control(
            ref.q_learning, rlenv.bandit_walk(), 4000, epsilon=0.4, alpha=alpha, gamma=1, rng=0
        )
        assert run.total_rewards.mean() == pytest.approx(share_right, abs=0.025)


def test_off_policy_learners_keep_to_legal_actions():
    for learner in (ref.n_step_off_policy_sarsa, ref.n_step_q_learning, ref.n_step_tree_backup):
        env = rlenv.maximization_bias()
        run = ref.run_control(learner, env, 400, n=2, epsilon=0.9, alpha=0.1, gamma=1, rng=0)
        assert run.estimates[1].all()
        assert not run.estimates[~env.legal].any()


def test_on_the_cliff_q_learning_finds_the_edge_and_sarsa_earns_more():
    q, sarsa = (
        ref.run_control(learner, rlenv.cliff(), 1000, alpha=0.5, gamma=1, rng=0)
        for learner in (ref.q_learning, ref.sarsa)
    )
    assert q.estimates[36].max() == pytest.approx(-13)
    assert q.total_rewards[200:].mean() == pytest.approx(-50.8, abs=8)
    assert sarsa.total_rewards[200:].mean() > -35


def test_maximization_bias_misleads_only_q_learning():
    def share_left(learner):
        env = rlenv.maximization_bias()
        runs = [ref.run_control(learner, env, 30, alpha=0.1, gamma=1, rng=k) for k in range(400)]
        return np.mean([run.lengths == 2 for run in runs], axis=0)

    assert share_left(ref.q_learning)[18:25].mean() > 0.9
    assert share_left(ref.double_q_learning).max() < 0.57


def test_the_19_state_sweep():
    env, alphas = rlenv.chain(19), np.array([0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1])
    truth = np.array([0, *np.arange(-9, 10) / 10, 0])
    lowest = {1: 0.345, 2: 0.278, 4: 0.265, 8: 0.280, 16: 0.321, 32: 0.364}
    for (n, error), alpha in zip(lowest.items(), [0.8, 0.6, 0.4, 0.2, 0.2, 0.1], strict=True):
        run = partial(ref.run_prediction, ref.n_step_td, env, 10, n=n, alpha=alphas, gamma=1)
        tables = np.concatenate([run(rng=seed).history for seed in range(60)])
        errors = ref.rms_error(tables.swapaxes(0, 1), truth, env.terminal).mean(axis=0)
        assert errors.min() == pytest.approx(error, abs=0.015)
        assert errors[alphas == alpha] <= errors.min() + 0.01


@pytest.mark.parametrize(("epsilon", "share"), [(0, 0.35), (0.01, 0.6), (0.1, 0.8)])
def test_the_testbed(epsilon, share):
    bandits = rlenv.gaussian_testbed(rng=0)
    run = ref.run_bandits("epsilon_greedy", bandits, 1000, epsilon=epsilon, rng=1)
    best = run.actions[:, -1] == bandits.means.argmax(axis=1)
    assert best.mean() == pytest.approx(share, abs=0.035)


def test_greedy_sticks_on_the_slippery_bandit_walk():
    run = ref.run_bandits("greedy", rlenv.Bandits([[0.2, 0.8]], bernoulli=True), 50, rng=0)
    assert_allclose(run.regret, [0.6 * np.arange(1, 51)])
    assert run.estimates[0, 0] == pytest.approx(run.rewards.mean())


@pytest.mark.parametrize(
    ("strategy", "settings"),
    [
        ("epsilon_greedy", {"epsilon": partial(ref.linear_decay, 1, 0.01, 80)}),
        ("optimistic", {"value": 1, "weight": 2}),
        ("softmax", {"temperature": 0.15}),
        ("ucb", {"c": 0.5}),
        ("thompson", {}),
    ],
)
def test_exploring_strategies_have_under_half_the_regret_of_random(strategy, settings):
    bandits = rlenv.bernoulli_testbed(100, 5, rng=0)
    random = ref.run_bandits("random", bandits, 300, rng=1).regret[:, -1].mean()
    gaps = bandits.means.max(axis=1) - bandits.means.mean(axis=1)
    assert random == pytest.approx(300 * gaps.mean(), rel=0.03)
    regret = ref.run_bandits(strategy, bandits, 300, rng=1, **settings).regret[:, -1].mean()
    assert regret < random / 2


@pytest.mark.parametrize(("slippery", "value"), [(True, 14 / 17), (False, 1)])
def test_policy_iteration_ends_where_free_loops_tie_with_the_best_action(slippery, value):
    env = rlenv.from_gymnasium(gymnasium.make("FrozenLake-v1", is_slippery=slippery))
    assert ref.exact_values(env, ref.policy_iteration(env, 1, 1e-10), 1)[0] == pytest.approx(value)


def test_a_very_long_episode():
    steps = 100_000
    episode = rlenv.Episode([1] * steps + [0], [0] * steps, [1.0] * steps)
    policy = [[1], [1]]
    assert ref.tree_backup_return([[0], [0]], episode, 0, math.inf, policy, 1) == steps
    assert ref.pdis_cv_return([0, 0], episode, 0, math.inf, policy, policy, 1) == steps
    assert ref.lambda_return([0, 0], episode, 0, 1, 1) == steps
    assert ref.forward_td_lambda([0, 0], episode, 1, 1, 1)[1] == steps * (steps + 1) / 2
    assert ref.mc_sample_mean([0, 0], [0, 0], episode, False, 1)[0][1] == (steps + 1) / 2
