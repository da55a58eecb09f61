"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import itertools
import math
import random
from collections import deque

import numpy as np

from rlenv import Episode
from rlenv.reference import n_step_control, n_step_sarsa_return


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


def exponential_decay__one_episode_at_a_time(start, end, decay_steps, t):
    factor = math.exp((math.log(end) - math.log(start)) / decay_steps)
    for _ in range(t):
        start = max(end, start * factor)
    return start


def exponential_decay__whole_schedule(start, end, decay_steps, t):
    return np.geomspace(start, end, decay_steps + 1)[min(t, decay_steps)]


def meets_robbins_monro__one_series_at_a_time(power, floor):
    def diverges(exponent):
        return floor > 0 or exponent <= 1

    return diverges(power) and not diverges(2 * power)


def is_glie__numpy_bool(power, floor):
    return np.all([power > 0, floor <= 0, power <= 1])


def mc_control__forwards_with_a_set(env, Q, choose_action, alpha, gamma):
    pairs, rewards, terminated = [], [], False
    state = env.reset()[0]
    while not terminated:
        pairs.append((state, choose_action(list(Q[state][: env.n_legal[state]]))))
        state, reward, terminated, _, _ = env.step(pairs[-1][1])
        rewards.append(reward)
    learned, seen = Q.copy(), set()
    for t, pair in enumerate(pairs):
        if pair not in seen:
            seen.add(pair)
            G = np.dot(gamma ** np.arange(len(rewards) - t), rewards[t:])
            learned[pair] = (1 - alpha) * Q[pair] + alpha * G
    return learned


def mc_control__recursive(env, Q, choose_action, alpha, gamma):
    def play(state, earlier):
        pair = state, choose_action(Q[state, : env.n_legal[state]])
        after, G, terminated, truncated, _ = env.step(pair[1])
        if not (terminated or truncated):
            G += gamma * play(after, earlier | {pair})
        if pair not in earlier:
            Q[pair] += alpha * (G - Q[pair])
        return G

    play(env.reset()[0], set())
    return Q


def sarsa__no_choice_in_a_terminal_state(env, Q, choose_action, alpha, gamma):
    Q = Q.tolist()
    s, _ = env.reset()
    a = choose_action(Q[s][: env.n_legal[s]])
    while True:
        s2, r, terminated, truncated, _ = env.step(a)
        if terminated:
            Q[s][a] = (1 - alpha) * Q[s][a] + alpha * r
            return Q
        a2 = choose_action(Q[s2][: env.n_legal[s2]])
        Q[s][a] = (1 - alpha) * Q[s][a] + alpha * (r + gamma * Q[s2][a2])
        if truncated:
            return Q
        s, a = s2, a2


def sarsa__asks_twice(env, Q, choose_action, alpha, gamma):
    def pair(state):
        choose_action(Q[state, : env.n_legal[state]])
        return state, np.int64(choose_action(Q[state, : env.n_legal[state]]))

    now, ended = pair(env.reset()[0]), [False]
    while not any(ended):
        state, reward, *ended, _ = env.step(now[1])
        following = pair(state)
        Q[now] += alpha * (reward + gamma * Q[following] * (not ended[0]) - Q[now])
        now = following
    return Q


def n_step_sarsa_return__recursive(Q, episode, t, n, gamma):
    if t == len(episode) and episode.terminated:
        return 0
    if t == len(episode) or n == 0:
        return Q[episode.states[t]][episode.actions[t]]
    later = n_step_sarsa_return__recursive(Q, episode, t + 1, n - 1, gamma)
    return episode.rewards[t] + gamma * later


def n_step_sarsa_return__vectorised(Q, episode, t, n, gamma):
    h = min(len(episode), t + n)
    last = Q[episode.states[h], [*episode.actions, 0][h]]
    return np.polyval([last, *episode.rewards[t:h][::-1]], gamma)


def n_step_control__textbook_clock(env, Q, choose_action, n, alpha, error):
    S, R, T, terminated = [env.reset()[0]], [], math.inf, False
    A = [choose_action(Q[S[0], : env.n_legal[S[0]]])]
    n = min(n, 1000)
    for now in itertools.count():
        if now < T:
            state, reward, terminated, truncated, _ = env.step(A[now])
            action = choose_action(Q[state, : env.n_legal[state]])  # also when it is not needed
            S, A, R = [*S, state], A + [action] * (not terminated), [*R, reward]
            if terminated or truncated:
                T = now + 1
        tau = now - n + 1
        if tau >= 0:
            Q[S[tau], A[tau]] += alpha * error(Q.copy(), Episode(S, A, R, terminated), tau)
        if tau == T - 1:
            break
    return Q


def n_step_sarsa__own_sliding_window(env, Q, choose_action, n, alpha, gamma):
    def pair(state):
        return state, choose_action(Q[state, : env.n_legal[state]])

    window, newest, over = deque(), pair(env.reset()[0]), False
    while not over:
        state, reward, terminated, truncated, _ = env.step(newest[1])
        window.append((newest, reward))
        newest, over = pair(state), terminated or truncated
        while window and (over or len(window) == n):
            G = Q[newest]
            for _, later in reversed(window):
                G = later + gamma * G
            oldest, _ = window.popleft()
            Q[oldest] += alpha * (G - Q[oldest])
    return Q


def n_step_sarsa__own_loop(env, Q, choose_action, n, alpha, gamma):
    def error(Q, episode, t):
        G = n_step_sarsa_return(Q, episode, t, n, gamma)
        return G - Q[episode.states[t], episode.actions[t]]

    return n_step_control__textbook_clock(env, Q, choose_action, n, alpha, error)


def n_step_sarsa__own_return(env, Q, choose_action, n, alpha, gamma):
    def error(Q, episode, t):
        G = n_step_sarsa_return__recursive(Q, episode, t, n, gamma)
        return G - Q[episode.states[t], episode.actions[t]]

    return n_step_control(env, Q, choose_action, n, alpha, error)
