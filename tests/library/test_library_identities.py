"""Identities between the methods, on random tables, episodes and MDPs."""

import math
from itertools import product
from types import SimpleNamespace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import rlenv
from rlcheck.scripted import ScriptedChooser, ScriptedEnv
from rlenv import Episode, TabularEnv
from rlenv import reference as ref

STATES, ACTIONS, ALPHA = 5, 3, 0.3
quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)
seeds = st.integers(0, 2**32).map(np.random.default_rng)
ns = st.sampled_from([1, 2, 3, 5, math.inf])
unit = st.sampled_from([0, 0.3, 0.9, 1])


def same(actual, expected):
    assert_allclose(actual, expected, rtol=1e-9, atol=1e-9)


@st.composite
def cases(draw, terminated=(True, False)):
    """State 0 is terminal."""
    rng, steps, ends = draw(seeds), draw(st.integers(1, 9)), draw(st.sampled_from(terminated))
    states = rng.integers(1, STATES, steps + 1).tolist()
    states[-1] *= not ends
    actions = rng.integers(ACTIONS, size=steps + (not ends)).tolist()
    V, Q = rng.normal(size=STATES), rng.normal(size=(STATES, ACTIONS))
    V[0] = Q[0] = 0
    pi, b = rng.dirichlet([2] * ACTIONS, (2, STATES))
    episode = Episode(states, actions, rng.normal(size=steps).tolist(), ends)
    return SimpleNamespace(V=V, Q=Q, pi=pi, b=b, episode=episode, gamma=draw(unit), T=steps)


def replay(learner, Q, episode, *arguments, script=None):
    legal = [Q.shape[1]] * len(Q)
    env = ScriptedEnv(episode.states, episode.rewards, episode.terminated, *Q.shape, legal)
    chooser = ScriptedChooser(env, script or [*episode.actions, 0])
    return learner(env, Q.copy(), chooser, *arguments)


def greedy(Q):
    return np.eye(Q.shape[1])[Q.argmax(axis=1)]


@quick
@given(cases())
def test_one_step_and_lambda_zero_are_td_zero(c):
    expected = ref.td_zero(c.V.copy(), c.episode, ALPHA, c.gamma)
    same(ref.n_step_td(c.V.copy(), c.episode, 1, ALPHA, c.gamma), expected)
    same(ref.td_lambda(c.V.copy(), c.episode, 0, ALPHA, c.gamma), expected)
    same(ref.replacing_td_lambda(c.V.copy(), c.episode, 0, ALPHA, c.gamma), expected)


@quick
@given(cases(terminated=[True]))
def test_enough_steps_and_lambda_one_are_monte_carlo(c):
    expected = ref.mc_step_size(c.V.copy(), c.episode, False, ALPHA, c.gamma)
    for n in (c.T, math.inf):
        same(ref.n_step_td(c.V.copy(), c.episode, n, ALPHA, c.gamma), expected)
    for t, G in enumerate(ref.all_returns(c.episode, c.gamma)):
        same(ref.discounted_return(c.episode, t, c.gamma), G)
        same(ref.lambda_return(c.V, c.episode, t, 1, c.gamma), G)


@quick
@given(st.integers(1, 200), st.floats(0, 1))
def test_lambda_weights_sum_to_one(steps, lam):
    same(ref.lambda_weights(steps, lam).sum(), 1)


@quick
@given(cases(), unit)
def test_the_forward_view_is_the_offline_backward_view(c, lam):
    E, backward, forward = np.zeros(STATES), c.V.copy(), c.V.copy()
    for t, state in enumerate(c.episode.states[:-1]):
        E = ref.eligibility_update(E, state, lam, c.gamma, False)
        backward += ALPHA * (ref.td_target(c.V, c.episode, t, c.gamma) - c.V[state]) * E
        forward[state] += ALPHA * (ref.lambda_return(c.V, c.episode, t, lam, c.gamma) - c.V[state])
    same(backward, forward)
    same(ref.forward_td_lambda(c.V, c.episode, lam, ALPHA, c.gamma), forward)


@quick
@given(cases(terminated=[True]))
def test_a_column_for_each_step_size(c):
    alphas = np.linspace(0.1, 0.9, STATES)  # square, so that a wrong axis would still broadcast
    learners = [
        lambda V, alpha: ref.td_zero(V, c.episode, alpha, c.gamma),
        lambda V, alpha: ref.mc_step_size(V, c.episode, True, alpha, c.gamma),
        lambda V, alpha: ref.n_step_td(V, c.episode, 2, alpha, c.gamma),
        lambda V, alpha: ref.td_lambda(V, c.episode, 0.6, alpha, c.gamma),
        lambda V, alpha: ref.replacing_td_lambda(V, c.episode, 0.6, alpha, c.gamma),
        lambda V, alpha: ref.forward_td_lambda(V, c.episode, 0.6, alpha, c.gamma),
        lambda V, alpha: ref.per_decision_td(V, c.episode, 2, c.pi, c.b, True, alpha, c.gamma),
    ]
    for learn in learners:
        together = learn(np.tile(c.V[:, None], STATES), alphas)
        apart = [learn(c.V.copy(), alpha) for alpha in alphas]
        same(together.T, apart)
    errors = [ref.rms_error(V, c.V, c.V == 0) for V in apart]
    same(ref.rms_error(together, c.V, c.V == 0), errors)


@quick
@given(seeds)
def test_a_row_for_each_bandit_problem(rng):
    q, counts = rng.integers(3, size=(2, 4, 4))
    for function in (
        lambda q, counts: ref.greedy_action(q),
        lambda q, counts: ref.epsilon_greedy_probabilities(q, 0.2),
        lambda q, counts: ref.softmax_probabilities(q, 0.5),
        lambda q, counts: ref.ucb_scores(q, counts, 5, 2),
        ref.cumulative_regret,
    ):
        same(function(q, counts), list(map(function, q, counts)))


@quick
@given(cases())
def test_one_step_sarsa_acts_and_learns_as_sarsa(c):
    script = [action or None for action in [*c.episode.actions, 0]]  # greedy on some steps
    expected = replay(ref.sarsa, c.Q, c.episode, ALPHA, c.gamma, script=script)
    same(replay(ref.n_step_sarsa, c.Q, c.episode, 1, ALPHA, c.gamma, script=script), expected)


@quick
@given(cases(), unit)
def test_one_step_expected_sarsa_and_tree_backup_are_expected_sarsa(c, epsilon):
    step, pi = c.episode.prefix(1), ref.epsilon_greedy_probabilities(c.Q, epsilon)
    expected = replay(ref.expected_sarsa, c.Q, step, epsilon, ALPHA, c.gamma)
    same(replay(ref.n_step_expected_sarsa, c.Q, step, 1, pi, c.b, ALPHA, c.gamma), expected)
    same(replay(ref.n_step_tree_backup, c.Q, step, 1, pi, ALPHA, c.gamma), expected)


@quick
@given(cases(), ns)
def test_a_greedy_target_policy_gives_q_learning(c, n):
    expected = replay(ref.q_learning, c.Q, c.episode, ALPHA, c.gamma)
    same(replay(ref.n_step_q_learning, c.Q, c.episode, 1, c.b, ALPHA, c.gamma), expected)
    pi, legal = greedy(c.Q), [ACTIONS] * STATES
    for t, reward in enumerate(c.episode.rewards):
        target = ref.q_learning_target(reward, c.Q[c.episode.states[t + 1]], c.gamma)
        same(ref.tree_backup_return(c.Q, c.episode, t, 1, pi, c.gamma), target)
        error = ref.n_step_expected_sarsa_error(c.Q, c.episode, t, n, pi, c.b, c.gamma)
        same(ref.n_step_q_learning_error(c.Q, c.episode, t, n, legal, c.b, c.gamma), error)


@quick
@given(cases(), ns)
def test_with_pi_equal_to_b_ratio_methods_are_on_policy(c, n):
    sarsa = replay(ref.n_step_sarsa, c.Q, c.episode, n, ALPHA, c.gamma)
    same(replay(ref.n_step_off_policy_sarsa, c.Q, c.episode, n, c.b, c.b, ALPHA, c.gamma), sarsa)
    td = ref.n_step_td(c.V.copy(), c.episode, n, ALPHA, c.gamma)
    for variate in (False, True):
        same(ref.per_decision_td(c.V.copy(), c.episode, n, c.b, c.b, variate, ALPHA, c.gamma), td)
    G = ref.n_step_expected_sarsa_return(c.Q, c.episode, 0, n, c.b, c.gamma)
    error = ref.n_step_expected_sarsa_error(c.Q, c.episode, 0, n, c.b, c.b, c.gamma)
    same(error, G - c.Q[c.episode.states[0], c.episode.actions[0]])


def test_tree_backup_does_not_become_n_step_sarsa():
    Q, episode = [[0, 0], [0, 0], [2, 6]], Episode([1, 2, 0], [0, 0], [0, 1])
    assert ref.n_step_sarsa_return(Q, episode, 0, 2, 1) == 1
    assert ref.tree_backup_return(Q, episode, 0, 2, [[0.5, 0.5]] * 3, 1) == 3.5


@quick
@given(cases(), ns)
def test_the_online_loop_updates_as_a_pass_over_the_recorded_episode(c, n):
    Q = c.Q.copy()
    for t in range(c.T):
        error = ref.n_step_off_policy_sarsa_error(Q, c.episode, t, n, c.pi, c.b, c.gamma)
        Q[c.episode.states[t], c.episode.actions[t]] += ALPHA * error
    same(replay(ref.n_step_off_policy_sarsa, c.Q, c.episode, n, c.pi, c.b, ALPHA, c.gamma), Q)


def tiny_mdp(rng):
    """States 1 and 2 lead anywhere, and 0 is terminal."""
    rows = [
        (state, action, probability, successor, rng.normal())
        for state, action in product((1, 2), (0, 1))
        for successor, probability in enumerate(rng.dirichlet([3, 3, 3]))
    ]
    return TabularEnv.from_transitions(rows, terminal=[0], start=1)


def paths(env, b, states, actions, rewards, steps):
    """Every way to go on from the last state and action, with its probability."""
    pair = states[-1], actions[-1]
    for state, chance in enumerate(env.probabilities[pair]):
        so_far, paid = [*states, state], [*rewards, env.rewards[pair][state]]
        if state == 0:
            yield chance, Episode(so_far, actions, paid)
            continue
        for action, choice in enumerate(b[state]):
            if steps == 1:
                yield chance * choice, Episode(so_far, [*actions, action], paid, False)
                continue
            for rest, episode in paths(env, b, so_far, [*actions, action], paid, steps - 1):
                yield chance * choice * rest, episode


@settings(quick, max_examples=12)
@given(seeds, ns, st.integers(1, 3), st.sampled_from([0.8, 1]))
def test_true_values_have_no_expected_off_policy_change(rng, n, steps, gamma):
    env, (pi, b) = tiny_mdp(rng), rng.dirichlet([3, 3], (2, 3))
    V = ref.exact_values(env, pi, gamma)
    Q = ref.q_from_v(env, V, gamma)
    best = ref.q_from_v(env, ref.value_iteration(env, gamma, 1e-13), gamma)
    by_action = [list(paths(env, b, [1], [action], [], steps)) for action in (0, 1)]

    def mean(function, *arguments):
        return [sum(p * function(arguments[0], e, 0, n, *arguments[1:]) for p, e in each)
                for each in by_action]  # fmt: skip

    same(mean(ref.n_step_off_policy_sarsa_error, Q, pi, b, gamma), 0)
    same(mean(ref.n_step_expected_sarsa_error, Q, pi, b, gamma), 0)
    same(mean(ref.n_step_q_learning_error, best, env.n_legal, b, gamma), 0)
    same(mean(ref.tree_backup_return, Q, pi, gamma), Q[1])
    same(b[1] @ mean(ref.pdis_return, V, pi, b, gamma), V[1])
    same(b[1] @ mean(ref.pdis_cv_return, V, pi, b, gamma), V[1])
    assert not np.allclose(mean(ref.n_step_sarsa_return, Q, gamma), Q[1])  # it lacks the ratio


@quick
@given(seeds, unit)
def test_planners_find_the_best_of_all_deterministic_policies(rng, gamma):
    env = tiny_mdp(rng)
    policies = [np.eye(2)[[0, *actions]] for actions in product((0, 1), repeat=2)]
    values = [ref.exact_values(env, pi, gamma) for pi in policies]
    same([ref.policy_evaluation(env, pi, gamma, 1e-12) for pi in policies], values)
    best = np.max(values, axis=0)
    same(ref.value_iteration(env, gamma, 1e-12), best)
    same(ref.exact_values(env, ref.policy_iteration(env, gamma, 1e-12), gamma), best)


def test_planners_use_only_legal_actions():
    env = rlenv.maximization_bias()
    same(ref.value_iteration(env, 1, 1e-9), [0, -0.1, 0])
    costly = TabularEnv.from_transitions(
        [(1, 0, 1, 2, -1), (2, 0, 1, 0, -5), (2, 1, 1, 0, -3)], terminal=[0], start=1
    )
    same(ref.value_iteration(costly, 1, 1e-9), [0, -4, -3])
    same(ref.policy_iteration(costly, 1, 1e-9)[1:], [[1, 0], [0, 1]])
