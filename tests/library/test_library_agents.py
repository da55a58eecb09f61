"""The agents, linear methods and policy gradients, against evidence from outside themselves."""

import inspect
import math
import random
from functools import partial
from itertools import product

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.wrappers import TimeLimit
from numpy.testing import assert_allclose, assert_array_equal

import rlenv
from rlcheck.draw import Draw
from rlenv import Episode
from rlenv import reference as ref

EXPLORING = [0.025, 0.025, 0.025, 0.925]
ENDINGS = pytest.mark.parametrize("terminated", [True, False])
SEEDS = pytest.mark.parametrize("seed", range(4))


def scripted(seed, terminated, steps=30):
    """The same environment, table and chooser at every call."""
    draw = Draw(seed)
    draw.decimals = 6
    env = draw.env(6, 3, steps, terminated)
    return env, draw.action_values(6, 3), draw.chooser(env)


def random_pairs(seed):
    draws = random.Random(seed)
    return lambda pairs, count: draws.choices(pairs, k=count)


def shortest(maze):
    V = ref.value_iteration(maze, 0.5, 1e-12)
    return 1 - math.log2(V[maze.start_state])


def test_the_mazes_shortest_paths():
    blocking, shortcut = rlenv.blocking_maze(), rlenv.shortcut_maze()
    mazes = rlenv.dyna_maze(), blocking.before, blocking.after, shortcut.before, shortcut.after
    assert [shortest(maze) for maze in mazes] == [14, 10, 16, 16, 10]


def test_a_maze_changes_between_episodes_and_stops():
    env = rlenv.blocking_maze(change_at=5, stop_at=22)
    by_the_right = [1] * 5 + [0] * 5
    env.reset()
    assert [env.step(action) for action in by_the_right][-1][1:4] == (1, True, False)
    env.reset()
    steps = [env.step(action) for action in [*by_the_right, 0, 0]]
    assert steps[-1][:4] == (4 * 9 + 8, 0, False, True)
    assert not any(step[3] for step in steps[:-1])


def test_the_jumping_walks_values():
    env = rlenv.jumping_walk()
    V = ref.exact_values(env, rlenv.uniform_policy(env), 1)
    assert env.start_state == 500
    assert_allclose(V[[1, 500, 1000]], [-0.92196, -0.00094, 0.92196], atol=5e-6)


@pytest.mark.parametrize(("p", "value"), [(2 - 2**0.5, -11.657), (0.95, -44.21), (0.05, -82.11)])
def test_the_corridors_values(p, value):
    V = ref.exact_values(rlenv.short_corridor(), [[1 - p, p]] * 4, 1)
    assert V[0] == pytest.approx(value, abs=0.005)


def test_mountain_car_is_gymnasiums_step_for_step():
    ours, theirs = rlenv.MountainCar(400), gymnasium.make("MountainCar-v0").unwrapped
    draw, endings, wall_hits = random.Random(0), [], 0
    for seed, noise in enumerate([0, 0.1, 0.3, 0.5, 1] * 4):
        state, _ = ours.reset(seed=seed)
        assert -0.6 <= state[0] <= -0.4 and state[1] == 0
        theirs.reset()
        theirs.state, terminated, truncated = state, False, False
        while not (terminated or truncated):
            action = draw.randrange(3) if draw.random() < noise else 2 * (state[1] > 0)
            state, reward, terminated, truncated, _ = ours.step(action)
            assert (reward, terminated) == theirs.step(action)[1:3]
            assert state == pytest.approx(tuple(theirs.state), abs=1e-12)
            wall_hits += state == (-1.2, 0)
        endings.append(terminated)
    assert wall_hits and set(endings) == {True, False}
    with pytest.raises(RuntimeError, match="reset"):
        ours.step(0)


def test_a_time_limit_added_by_hand_is_kept():
    assert rlenv.from_gymnasium(TimeLimit(FrozenLakeEnv(), 20)).max_steps == 20
    for limit, kept in [(20, 20), (500, 100)]:
        wrapped = TimeLimit(gymnasium.make("FrozenLake-v1"), limit)
        assert rlenv.from_gymnasium(wrapped).max_steps == kept


def test_a_taxi_that_its_table_does_not_describe_is_refused():
    taxi = next(name for name in gymnasium.registry if name.startswith("Taxi"))
    with pytest.raises(ValueError, match="fickle"):
        rlenv.from_gymnasium(gymnasium.make(taxi, fickle_passenger=True))


def test_a_rank_chooser_keeps_its_chances_and_shares_ties():
    choose = rlenv.rank_chooser([0.1, 0.2, 0.7], seed=0)
    for q, shares in [([5, 1, 3], [0.7, 0.1, 0.2]), ([2, 2, 0], [0.45, 0.45, 0.1])]:
        assert_allclose(np.bincount([choose(q) for _ in range(5000)]) / 5000, shares, atol=0.03)


@SEEDS
@ENDINGS
@pytest.mark.parametrize("n", [1, 3, 30, math.inf])
def test_the_live_agent_is_n_step_sarsa(seed, terminated, n):
    env, Q, choose = scripted(seed, terminated)
    totals = ref.train_agent(env, ref.NStepSarsaAgent(Q, choose, n, 0.3, 0.9), 1)
    assert_allclose(Q, ref.n_step_sarsa(*scripted(seed, terminated), n, 0.3, 0.9))
    assert totals == pytest.approx([sum(env.rewards)])


def test_a_standard_error_is_the_spread_of_the_mean():
    rng = np.random.default_rng(0)
    means, errors = ref.parameter_study(lambda *_: rng.normal(size=2), range(3000), range(3))
    assert np.mean(np.square(errors)) == pytest.approx(1 / 6, rel=0.06)
    assert np.var(means) == pytest.approx(1 / 6, rel=0.08)


@SEEDS
@ENDINGS
def test_dyna_without_planning_is_q_learning(seed, terminated):
    for agent in ref.DynaQ, partial(ref.DynaQPlus, kappa=0.5):
        env, Q, choose = scripted(seed, terminated)
        assert agent(Q, choose, random_pairs(0), 0, 0.3, 0.9).play(env) == 30
        assert_allclose(Q, ref.q_learning(*scripted(seed, terminated), 0.3, 0.9))


@pytest.mark.parametrize(
    ("planning_steps", "earliest", "latest"), [(0, 21, 31), (5, 4, 7), (50, 3, 3)]
)
def test_planning_shortens_the_mazes_episodes_when_the_book_says(planning_steps, earliest, latest):
    def run(seed):
        choose, maze = rlenv.rank_chooser(EXPLORING, seed), rlenv.dyna_maze()
        agent = ref.DynaQ(np.zeros((54, 4)), choose, random_pairs(seed), planning_steps, 0.1, 0.95)
        return [agent.play(maze) for _ in range(latest)]

    steps = np.mean([run(seed) for seed in range(8 if planning_steps == 50 else 20)], axis=0)
    assert earliest <= 1 + np.argmax(steps < 25) <= latest


def test_planning_on_a_whole_model_finds_the_optimal_values():
    maze = rlenv.dyna_maze()
    optimal = ref.q_from_v(maze, ref.value_iteration(maze, 0.95, 1e-12), 0.95)
    for agent in (
        ref.DynaQ(np.zeros((54, 4)), np.argmax, random_pairs(0), 60, 1, 0.95),
        ref.PrioritizedSweeping(np.zeros((54, 4)), np.argmax, 1000, 1, 0.95, 0),
    ):
        for s, a in product(np.flatnonzero(~maze.terminal), range(4)):
            agent.remember(s, a, maze.rewards[s, a, 0], maze.next_states[s, a, 0])
        for s, a in agent.model.pairs():
            agent.learn(s, a, maze.rewards[s, a, 0], maze.next_states[s, a, 0])
        assert_allclose(agent.Q, optimal)


def test_only_the_curious_agent_finds_the_shortcut():
    def best_late_episode(agent):
        env, choose = rlenv.shortcut_maze(2000, 4000), rlenv.rank_chooser(EXPLORING, 0)
        learner, lengths = agent(np.zeros((54, 4)), choose, random_pairs(0), 10, 1, 0.95), []
        while env.steps < env.stop_at:
            lengths.append(learner.play(env))
        return min(lengths[-20:-1])

    assert best_late_episode(partial(ref.DynaQPlus, kappa=1e-3)) == 10
    assert best_late_episode(ref.DynaQ) >= 16


@SEEDS
@ENDINGS
def test_one_hot_features_give_the_tabular_methods(seed, terminated):
    draw, one_hot = Draw(seed), ref.aggregation_features(6, 6)
    V, episode = draw.values(6), draw.walk(6, 20, terminated)
    linear = ref.semi_gradient_td(V.copy(), episode, one_hot, 0.3, 0.9)
    assert_allclose(linear, ref.td_zero(V.copy(), episode, 0.3, 0.9))
    if terminated:
        linear = ref.gradient_mc(V.copy(), episode, one_hot, 0.3, 0.9)
        assert_allclose(linear, ref.n_step_td(V.copy(), episode, math.inf, 0.3, 0.9))
    env, Q, choose = scripted(seed, terminated)
    ref.SemiGradientSarsa(Q.T, lambda state: [state], choose, 0.3, 0.9).play(env)
    assert_allclose(Q, ref.sarsa(*scripted(seed, terminated), 0.3, 0.9))


def test_td_on_one_transition_grows_as_the_books_w_to_2w_example():
    step = Episode([0, 1], [0], [0.0], False)
    assert ref.semi_gradient_td([10.0], step, [[1], [2]], 0.1, 0.99) == pytest.approx([10.98])


def test_points_share_tiles_in_proportion_to_how_near_they_are():
    def tiles(*point):
        return set(ref.active_tiles(point, (0, -4), (4, 4), 8, 4))

    for eighths in range(10):
        assert len(tiles(1.01, 0.01) & tiles(1.01 + eighths / 8, 0.01)) == max(8 - eighths, 0)
        assert len(tiles(1.01, 0.01) & tiles(1.01, 0.01 + eighths / 4)) == max(8 - eighths, 0)
    assert min(tiles(0, -4)) == 0 and max(tiles(4, 4)) == 8 * 25 - 1


def test_tile_coded_sarsa_learns_mountain_car():
    car, unchecked = rlenv.MountainCar(), inspect.unwrap(ref.active_tiles)
    car.reset(seed=0)
    tiles = partial(unchecked, low=car.low, high=car.high, n_tilings=8, n_tiles=8)
    choose = rlenv.rank_chooser([0, 0, 1], 0)
    agent = ref.SemiGradientSarsa(np.zeros((3, 8 * 81)), tiles, choose, 0.5 / 8, 1)
    steps = [agent.play(car) for _ in range(60)]
    assert steps[0] > 500 and np.mean(steps[-10:]) < 220


def finite_difference(function, at, step=1e-6):
    return [(function(at + d) - function(at - d)) / (2 * step) for d in step * np.eye(len(at))]


@SEEDS
def test_scores_match_finite_differences(seed):
    rng = np.random.default_rng(seed)
    theta, x, action = rng.normal(size=4), rng.normal(size=(3, 4)), seed % 3

    def log_pi(preferences):
        return preferences[action] - np.logaddexp.reduce(preferences)

    slope = finite_difference(lambda theta: log_pi(x @ theta), theta)
    assert_allclose(ref.score(theta, x, action), slope, atol=1e-7)
    moved = ref.gradient_bandit_update(theta.copy(), action, 5, 1, 0.25) - theta
    assert_allclose(moved, finite_difference(log_pi, theta), atol=1e-7)


@SEEDS
def test_each_expected_update_over_all_paths_is_the_true_gradient(seed):
    rng, gamma = np.random.default_rng(seed), 0.8
    rows = [
        (s, a, p, min(s + jump, 3), rng.normal())
        for s, a in product(range(3), range(2))
        for jump, p in [(1, 0.3 + 0.4 * a), (2, 0.7 - 0.4 * a)]
    ]
    env = rlenv.TabularEnv.from_transitions(rows, terminal=[3], start=0)
    theta, X, baseline = rng.normal(size=3), rng.normal(size=(4, 2, 3)), rng.normal(size=4)

    def values(theta):
        return ref.exact_values(env, ref.softmax_probabilities(X @ theta, 1), gamma)

    def paths(states, actions, rewards, chance):
        if states[-1] == 3:
            yield chance, Episode(states, actions, rewards)
        for s, a, p, following, reward in (row for row in rows if row[0] == states[-1]):
            p *= chance * ref.softmax_probabilities(X[s] @ theta, 1)[a]
            yield from paths([*states, following], [*actions, a], [*rewards, reward], p)

    def actor_step(episode):
        """With the true values as its critic, and every step taken from the same θ."""
        total = 0
        for t, step in enumerate(
            zip(episode.states, episode.actions, episode.rewards, strict=False)
        ):
            agent = ref.ActorCritic(theta.copy(), values(theta), X, np.eye(4), print, 1, 0, gamma)
            agent.learn(t, *step, episode.states[t + 1], t + 1 == len(episode))
            total += agent.theta - theta
        return total

    true = finite_difference(lambda theta: values(theta)[0], theta)
    for estimate in (
        lambda episode: ref.reinforce_gradient(theta, episode, X, gamma),
        lambda episode: ref.baseline_gradient(theta, episode, X, baseline, gamma),
        actor_step,
    ):
        expected = sum(chance * estimate(episode) for chance, episode in paths([0], [], [], 1))
        assert_allclose(expected, true, atol=1e-7)


@ENDINGS
def test_the_critic_is_td_zero(terminated):
    env, Q, choose = scripted(0, terminated)
    V = Q[:, 0].copy()
    agent = ref.ActorCritic([0.0], V, np.zeros((6, 3, 1)), np.eye(6), choose, 0.1, 0.3, 0.9)
    assert agent.play(env) == pytest.approx(sum(env.rewards))
    episode = Episode(env.states, env.taken, env.rewards, terminated)
    assert_array_equal(V.round(9), ref.td_zero(Q[:, 0], episode, 0.3, 0.9).round(9))
