"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import math
from functools import partial

import numpy as np

from rlenv import Episode
from rlenv.reference import (
    n_step_control,
    n_step_q_learning_error,
    n_step_q_learning_return,
    tree_backup_return,
)


def n_step_q_learning_return__recursive(Q, episode, t, n, n_legal, gamma):
    state = episode.states[t]
    if t == len(episode) and episode.terminated:
        return 0
    if n == 0 or t == len(episode):
        return max(Q[state][action] for action in range(n_legal[state]))
    rest = n_step_q_learning_return__recursive(Q, episode, t + 1, n - 1, n_legal, gamma)
    return episode.rewards[t] + gamma * rest


def n_step_q_learning_return__vectorised(Q, episode, t, n, n_legal, gamma):
    rewards = episode.rewards[t : min(t + n, len(episode))]
    legal = np.arange(Q.shape[1]) < np.array(n_legal)[:, None]
    best = np.where(legal, Q, -np.inf).max(axis=1)[episode.states[t + len(rewards)]]
    return np.polyval([best, *rewards[::-1]], gamma)


def n_step_q_learning_error__a_table_for_pi(Q, episode, t, n, n_legal, b, gamma):
    pi = np.zeros_like(Q)
    for state, count in enumerate(n_legal):
        pi[state, Q[state, :count].argmax()] = 1
    pairs = [(episode.states[k], episode.actions[k]) for k in range(t, min(t + n, len(episode)))]
    rho = math.prod(pi[pair] / b[pair] for pair in pairs[1:])
    return rho * n_step_q_learning_return(Q, episode, t, n, n_legal, gamma) - rho * Q[pairs[0]]


def n_step_q_learning_error__stops_at_an_exploring_action(Q, episode, t, n, n_legal, b, gamma):
    error = n_step_q_learning_return(Q, episode, t, n, n_legal, gamma)
    error -= Q[episode.states[t]][episode.actions[t]]
    for k in range(t + 1, min(t + n - 1, len(episode) - 1) + 1):
        row = list(Q[episode.states[k]])[: n_legal[episode.states[k]]]
        if row.index(max(row)) != episode.actions[k]:
            return 0
        error /= b[episode.states[k]][episode.actions[k]]
    return error


def n_step_control__tail_after_the_loop(env, Q, choose_action, n, alpha, error):
    def choose(state):
        return choose_action(Q[state, : env.n_legal[state]])

    def update(t):
        episode = Episode(states, actions[: len(states) - terminated], rewards, terminated)
        Q[states[t], actions[t]] += alpha * error(Q, episode, t)

    states, rewards = [env.reset()[0]], []
    actions = [choose(states[0])]
    terminated = truncated = False
    while not terminated and not truncated:
        state, reward, terminated, truncated, _ = env.step(actions[-1])
        states.append(state)
        rewards.append(reward)
        actions.append(choose(state))  # a spare one in the terminal state
        if len(rewards) >= n:
            update(len(rewards) - n)
    for t in range(max(0, len(rewards) - n + 1), len(rewards)):
        update(t)
    return Q


def n_step_q_learning__partial(env, Q, choose_action, n, b, alpha, gamma):
    error = partial(n_step_q_learning_error, n=n, n_legal=env.n_legal, b=b, gamma=gamma)
    return n_step_control(env, Q.copy(), choose_action, n, alpha, error).tolist()


def n_step_q_learning__own_loop(env, Q, choose_action, n, b, alpha, gamma):
    error = partial(n_step_q_learning_error, n=n, n_legal=env.n_legal, b=b, gamma=gamma)
    return n_step_control__tail_after_the_loop(env, Q, choose_action, n, alpha, error)


def n_step_q_learning__own_ratio(env, Q, choose_action, n, b, alpha, gamma):
    error = partial(n_step_q_learning_error__a_table_for_pi, n_legal=env.n_legal, b=b, gamma=gamma)
    return n_step_control(env, Q, choose_action, n, alpha, partial(error, n=n))


def tree_backup_return__recursive(Q, episode, t, n, pi, gamma):
    if t + 1 == len(episode) and episode.terminated:
        return episode.rewards[t]
    state = episode.states[t + 1]
    values = list(Q[state])
    if n > 1 and t + 1 < len(episode):
        branch = tree_backup_return__recursive(Q, episode, t + 1, n - 1, pi, gamma)
        values[episode.actions[t + 1]] = branch
    return episode.rewards[t] + gamma * np.dot(pi[state], values)


def tree_backup_return__sum_of_td_errors(Q, episode, t, n, pi, gamma):
    states, actions = episode.states, episode.actions
    expected = (pi * Q).sum(axis=1)
    G, weight = Q[states[t], actions[t]], 1.0
    for k in range(t, min(t + n, len(episode))):
        if k > t:
            weight *= gamma * pi[states[k], actions[k]]
        G += weight * (episode.rewards[k] + gamma * expected[states[k + 1]])
        G -= weight * Q[states[k], actions[k]]
    return G


def tree_backup_return__from_the_last_action(Q, episode, t, n, pi, gamma):
    h = min(t + n, len(episode))
    actions = [*episode.actions, 0]
    G = Q[episode.states[h], actions[h]]
    for k in range(h, t, -1):
        state = episode.states[k]
        leaves = sum(pi[state, a] * Q[state, a] for a in range(Q.shape[1]) if a != actions[k])
        G = episode.rewards[k - 1] + gamma * leaves + gamma * pi[state, actions[k]] * G
    return G


def n_step_tree_backup__its_own_loop(env, Q, choose_action, n, pi, alpha, gamma):
    state, _ = env.reset()
    states, actions, rewards = [state], [choose_action(Q[state, : env.n_legal[state]])], []
    waiting, over = [], False
    while not over:
        waiting.append(len(rewards))
        state, reward, terminated, truncated, _ = env.step(actions[-1])
        states, rewards, over = [*states, state], [*rewards, reward], terminated or truncated
        if not over:  # the return never uses A_T
            actions.append(choose_action(Q[state, : env.n_legal[state]]))
        while waiting and (over or len(waiting) == n):
            t = waiting.pop(0)
            G = tree_backup_return(
                Q, Episode(states, actions, rewards, terminated), t, n, pi, gamma
            )
            Q[states[t], actions[t]] = (1 - alpha) * Q[states[t], actions[t]] + alpha * G
    return Q
