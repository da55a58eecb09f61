"""One conformance test over all environments, and each one's right answers."""

import pickle
import subprocess
import sys
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose, assert_array_equal

import rlenv
from rlenv import TabularEnv, reference

TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi"))
ENVS = {
    "bandit_walk": rlenv.bandit_walk,
    "slippery_bandit_walk": rlenv.slippery_bandit_walk,
    "random_walk": rlenv.random_walk,
    "slippery_walk": rlenv.slippery_walk,
    "chain": lambda: rlenv.chain(19),
    "cliff": rlenv.cliff,
    "windy_gridworld": rlenv.windy_gridworld,
    "maximization_bias": rlenv.maximization_bias,
    "dyna_maze": rlenv.dyna_maze,
    "jumping_walk": lambda: rlenv.jumping_walk(20, 3),
    "short_corridor": rlenv.short_corridor,
    "frozen_lake": lambda: rlenv.from_gymnasium(gymnasium.make("FrozenLake-v1")),
    "taxi": lambda: rlenv.from_gymnasium(gymnasium.make(TAXI)),
}


def optimal_q(env, gamma):
    return reference.q_from_v(env, reference.value_iteration(env, gamma, 1e-12), gamma)


def best_epsilon_greedy_q(env, epsilon, gamma):
    Q = np.zeros((env.n_states, env.n_actions))
    for _ in range(50):
        pi = reference.epsilon_greedy_probabilities(Q, epsilon)
        V = reference.exact_values(env, pi, gamma)
        Q = reference.q_from_v(env, V, gamma)
    return Q, V


@pytest.mark.parametrize("name", ENVS)
def test_conformance(name):
    env = ENVS[name]()
    assert_allclose(env.probabilities.sum(axis=2), env.legal)
    assert env.n_legal == tuple(env.legal.sum(axis=1))
    assert not env.rewards[env.terminal].any()
    assert (len(env.state_names), len(env.action_names)) == (env.n_states, env.n_actions)
    assert env.always_ends(rlenv.uniform_policy(env))
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)
    with pytest.raises(ValueError, match="read-only"):
        env.rewards[0] = 1

    episodes = rlenv.record_episodes(env, 5, rng=0)
    assert episodes == rlenv.record_episodes(pickle.loads(pickle.dumps(env)), 5, rng=0)
    for episode in episodes:
        assert env.start[episode.states[0]] > 0
        assert env.terminal[episode.states[-1]] == episode.terminated
        assert episode.terminated or len(episode) == env.max_steps
        for t in range(min(len(episode), 100)):
            pair = episode.states[t], episode.actions[t]
            fits = (env.probabilities[pair] > 0) & (env.next_states[pair] == episode.states[t + 1])
            assert fits.any()
            assert env.noise[pair] or episode.rewards[t] in env.rewards[pair][fits]
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)
    state, _ = env.reset(seed=0)
    for action in (-1, env.n_legal[state]):
        with pytest.raises(ValueError, match="not legal"):
            env.step(action)
    assert list(map(type, env.step(np.int64(0)))) == [int, float, bool, bool, dict]
    check_env(rlenv.to_gymnasium(env), skip_render_check=True)


@pytest.mark.parametrize("name", ENVS)
def test_there_is_a_step_limit_wherever_a_policy_might_never_end(name):
    env = ENVS[name]()
    stubborn = [np.eye(env.n_actions)[[a] * env.n_states] for a in range(env.n_legal[0])]
    assert (env.max_steps is None) == all(env.always_ends(pi) for pi in stubborn)


def test_steps_follow_the_table():
    env = rlenv.slippery_walk()
    env.reset(seed=0)
    seen = Counter()
    for _ in range(20_000):
        env.reset()
        seen[env.step(1)[0]] += 1 / 20_000
    assert seen == pytest.approx({5: 1 / 2, 4: 1 / 3, 3: 1 / 6}, abs=0.015)


def test_an_impossible_outcome_never_happens():
    rows = [(0, 0, 0.0, 1, 5), (0, 0, 1.0, 1, 6), (0, 0, 0.0, 1, 7)]
    env = TabularEnv.from_transitions(rows, terminal=[1], start=0)
    assert {episode.rewards[0] for episode in rlenv.record_episodes(env, 300, rng=0)} == {6}


def test_ending_on_the_last_allowed_step_is_not_truncation():
    rows = [(0, 0, 1, 1, 0), (0, 1, 1, 0, 0)]
    env = TabularEnv.from_transitions(rows, terminal=[1], start=0, max_steps=1)
    for action, flags in enumerate([(True, False), (False, True)]):
        env.reset()
        assert env.step(action)[2:4] == flags
    assert rlenv.record_episode(env, [[0, 1], [1, 0]]) == rlenv.Episode([0, 0], [1, 1], [0], False)


def test_bandit_walks():
    assert_allclose(optimal_q(rlenv.bandit_walk(), 1)[1], [0, 1])
    assert_allclose(optimal_q(rlenv.slippery_bandit_walk(), 1)[1], [0.2, 0.8])


@pytest.mark.parametrize(
    ("env", "values"),
    [
        (rlenv.random_walk(), np.arange(1, 6) / 6),
        (rlenv.chain(5), np.arange(-2, 3) / 3),
        (rlenv.chain(19), np.arange(-9, 10) / 10),
    ],
)
def test_walk_values(env, values):
    pi = rlenv.uniform_policy(env)
    assert_allclose(reference.policy_evaluation(env, pi, 1, 1e-12), [0, *values, 0], atol=1e-9)
    assert_allclose(reference.exact_values(env, pi, 1), [0, *values, 0], atol=1e-12)
    assert env.start_state == env.n_states // 2


def test_a_long_chain():
    env = rlenv.chain(1001)
    values = reference.exact_values(env, rlenv.uniform_policy(env), 1)
    assert_allclose(values[1:-1], np.arange(-500, 501) / 501, atol=1e-9)


def test_random_walk_targets():
    episodes = rlenv.record_episodes(rlenv.random_walk(), 500, rng=0)
    assert {reference.discounted_return(episode, 0, 1) for episode in episodes} == {0, 1}
    assert sum(episode.states.count(3) for episode in episodes) == pytest.approx(1500, abs=170)


def test_slippery_walk():
    env = rlenv.slippery_walk()
    best = [0.5637, 0.7630, 0.8449, 0.8892, 0.9220, 0.9515, 0.9806]
    on_policy = [0.5307, 0.7313, 0.8227, 0.8746, 0.9125, 0.9460, 0.9784]
    assert_allclose(optimal_q(env, 0.99)[1:-1].max(axis=1), best, atol=5e-5)
    assert_allclose(best_epsilon_greedy_q(env, 0.1, 0.99)[0][1:-1, 1], on_policy, atol=5e-5)


def test_cliff_values():
    env = rlenv.cliff()
    Q = optimal_q(env, 1)
    assert Q[env.start_state].max() == -13
    around_best = reference.exact_values(env, reference.epsilon_greedy_probabilities(Q, 0.1), 1)
    assert around_best[env.start_state] == pytest.approx(-50.80, abs=0.005)
    assert best_epsilon_greedy_q(env, 0.1, 1)[1][env.start_state] == pytest.approx(-20.71, abs=5e-3)


def test_cliff_is_gymnasiums():
    ours, theirs = rlenv.cliff(), gymnasium.make("CliffWalking-v1").unwrapped
    assert_array_equal(ours.start, theirs.initial_state_distrib)
    for state, action in np.ndindex(47, 4):
        successor = ours.next_states[state, action, 0]
        outcome = (1, successor, ours.rewards[state, action, 0], ours.terminal[successor])
        assert theirs.P[state][action] == [outcome]
    assert_array_equal(rlenv.from_gymnasium(theirs).next_states, ours.next_states)


def test_windy_gridworld():
    env = rlenv.windy_gridworld()
    assert optimal_q(env, 1)[env.start_state].max() == -15
    assert env.next_states[38, 3, 0] == 27  # left from (3, 8), in the wind of column 8


def test_maximization_bias():
    env = rlenv.maximization_bias()
    assert env.n_legal[:2] == (2, 10)
    assert_allclose(optimal_q(env, 1)[0, :2], [-0.1, 0])
    episodes = rlenv.record_episodes(env, 8000, rng=0)
    from_b = [episode.rewards[1] for episode in episodes if len(episode) == 2]
    assert (np.mean(from_b), np.std(from_b)) == pytest.approx((-0.1, 1), abs=0.05)
    assert {episode.rewards[0] for episode in episodes} == {0}


@pytest.mark.parametrize("name", ["FrozenLake-v1", TAXI, "CliffWalking-v1"])
@pytest.mark.parametrize("convert", [lambda env: env, rlenv.from_gymnasium])
def test_learners_run_on_gymnasium(name, convert):
    def run():
        env = convert(gymnasium.make(name))
        return reference.run_control(reference.q_learning, env, 20, alpha=0.5, gamma=0.9, rng=0)

    first, table = run(), rlenv.from_gymnasium(gymnasium.make(name))
    assert first.episodes == run().episodes
    assert first.estimates.shape == (table.n_states, table.n_actions)
    assert not first.estimates[table.terminal].any()
    assert first.lengths.max() <= table.max_steps


def test_gymnasium_environments_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="no transition table"):
        rlenv.from_gymnasium(gymnasium.make("Blackjack-v1"))
    with pytest.raises(ValueError, match="Discrete"):
        rlenv.record_episode(gymnasium.make("CartPole-v1"))
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    lake.unwrapped.P[0][2] = [(1.0, 4, 0, True)]
    with pytest.raises(ValueError, match="state 4 sometimes ends"):
        rlenv.from_gymnasium(lake)
    with pytest.raises(ValueError, match="state 4 sometimes ends"):
        rlenv.record_episodes(lake, 50, rng=0)


def test_importing_rlenv_loads_only_numpy_and_no_answer():
    code = """
import sys, numpy
before = set(sys.modules)
import rlenv
new = set(sys.modules) - before
print(*{name.split(".")[0] for name in new} - sys.stdlib_module_names - {"numpy"})
print("rlenv.reference" in new)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "rlenv\nFalse\n"
