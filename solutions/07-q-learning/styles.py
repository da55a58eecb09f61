"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import math
import random

import numpy as np

from rlenv.reference import epsilon_greedy_probabilities, q_learning_target


def q_learning_target__running_maximum(reward, next_q, gamma):
    best = -math.inf
    for value in next_q:
        best = value if value >= best else best
    return reward + gamma * best


def q_learning__lists_with_an_explicit_end(env, Q, choose_action, alpha, gamma):
    rows, (s, _) = Q.tolist(), env.reset()
    while True:
        a = choose_action(rows[s][: env.n_legal[s]])
        s2, r, terminated, truncated, _ = env.step(a)
        future = 0 if terminated else max(rows[s2][: env.n_legal[s2]])
        rows[s][a] = (1 - alpha) * rows[s][a] + alpha * (r + gamma * future)
        if terminated or truncated:
            return rows
        s = s2


def q_learning__spare_choices(env, Q, choose_action, alpha, gamma):
    def row(state):
        return Q[state, : env.n_legal[state]]

    state, ended = env.reset()[0], [False]
    action = choose_action(row(state))
    while not any(ended):
        following, reward, *ended, _ = env.step(action)
        choose_action(row(following))
        Q[state, action] += alpha * (reward + gamma * row(following).max() - Q[state, action])
        state, action = following, choose_action(row(following))  # also in a terminal state
    return Q


def epsilon_greedy_probabilities__first_best(q, epsilon):
    chances = np.full(len(q), epsilon / len(q))
    chances[np.argmax(q)] += 1 - epsilon
    return chances


def epsilon_greedy_probabilities__last_best_gets_the_rest(q, epsilon):
    best = max(range(len(q)), key=lambda action: (q[action], action))
    rest = 1 - epsilon * (len(q) - 1) / len(q)
    return [rest if action == best else epsilon / len(q) for action in range(len(q))]


def epsilon_greedy_probabilities__random_best(q, epsilon):
    best = random.choice(np.flatnonzero(q == max(q)).tolist())
    return epsilon / len(q) + (1 - epsilon) * np.eye(len(q))[best]


def expected_sarsa_target__closed_form(reward, next_q, epsilon, gamma):
    return reward + gamma * ((1 - epsilon) * np.max(next_q) + epsilon * np.mean(next_q))


def expected_sarsa_target__from_q_learning(reward, next_q, epsilon, gamma):
    exploring = reward + gamma * np.mean(next_q)
    return (1 - epsilon) * q_learning_target(reward, next_q, gamma) + epsilon * exploring


def expected_sarsa__from_the_probabilities(env, Q, choose_action, epsilon, alpha, gamma):
    s, ended = env.reset()[0], [False]
    while not any(ended):
        a = choose_action(Q[s, : env.n_legal[s]])
        after, reward, *ended, _ = env.step(a)
        row = Q[after, : env.n_legal[after]]
        expected = np.dot(epsilon_greedy_probabilities(row, epsilon), row)
        Q[s, a] += alpha * (reward + gamma * expected - Q[s, a])
        s = after
    return Q


def expected_sarsa__recursive_on_a_copy(env, Q, choose_action, epsilon, alpha, gamma):
    def play(Q, state):
        action = choose_action(Q[state][: env.n_legal[state]])
        after, reward, terminated, truncated, _ = env.step(action)
        ahead = sorted(Q[after][: env.n_legal[after]])
        value = epsilon * sum(ahead) / len(ahead) + (1 - epsilon) * ahead[-1]
        Q = Q.copy()
        Q[state, action] += alpha * (reward + gamma * value - Q[state, action])
        return Q if terminated or truncated else play(Q, after)

    return play(Q, env.reset()[0])


def double_q_target__list_index(reward, select_q, evaluate_q, gamma):
    return reward + gamma * evaluate_q[list(select_q).index(max(select_q))]


def double_q_learning__flips_before_the_step(env, Q1, Q2, choose_action, flip, alpha, gamma):
    tables, state, ended = np.array([Q1, Q2]), env.reset()[0], [False]
    while not any(ended):
        k = 0 if flip() else 1
        action = choose_action(tables[:, state, : env.n_legal[state]].mean(axis=0))
        after, reward, *ended, _ = env.step(action)
        best = np.argmax(tables[k, after, : env.n_legal[after]])
        target = reward + gamma * tables[1 - k, after, best]
        tables[k, state, action] = (1 - alpha) * tables[k, state, action] + alpha * target
        state = after
    return tables


def double_q_learning__spare_flips_and_choices(env, Q1, Q2, choose_action, flip, alpha, gamma):
    def choose(state):
        return choose_action([Q1[state, a] + Q2[state, a] for a in range(env.n_legal[state])])

    def update(learns, other):
        best = max(range(env.n_legal[after]), key=lambda a: learns[after, a])
        target = reward if terminated else reward + gamma * other[after, best]
        learns[state, action] += alpha * (target - learns[state, action])

    flip()
    state, terminated, truncated = env.reset()[0], False, False
    while not (terminated or truncated):
        flip()
        action = choose(state)
        after, reward, terminated, truncated, _ = env.step(action)
        if flip():
            update(Q1, Q2)
        else:
            update(Q2, Q1)
        state = after
        choose(state)
    return [Q1.tolist(), Q2.tolist()]
