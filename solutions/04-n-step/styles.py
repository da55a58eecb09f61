"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import math
from collections import deque

import numpy as np

from rlenv.reference import n_step_return


def n_step_return__recursive(V, episode, t, n, gamma):
    if n == 0 or t == len(episode):
        return V[episode.states[t]]
    return episode.rewards[t] + gamma * n_step_return__recursive(V, episode, t + 1, n - 1, gamma)


def n_step_return__vectorised(V, episode, t, n, gamma):
    steps = min(n, len(episode) - t)
    terms = np.append(episode.rewards[t : t + steps], V[episode.states[t + steps]])
    return np.dot(gamma ** np.arange(steps + 1), terms)


def n_step_return__backwards_with_an_explicit_end(V, episode, t, n, gamma):
    T = len(episode.states) - 1
    h = T if n == math.inf else min(t + n, T)
    G = 0 if h == T and episode.terminated else float(V[episode.states[h]])
    for reward in reversed(episode.rewards[t:h]):
        G = reward + gamma * G
    return G


def n_step_td__copy_as_a_list(V, episode, n, alpha, gamma):
    values = list(V)
    for t in range(len(episode.actions)):
        state = episode.states[t]
        target = n_step_return(np.array(values), episode, t, n, gamma)
        values[state] = (1 - alpha) * values[state] + alpha * target
    return values


def n_step_td__textbook_clock(V, episode, n, alpha, gamma):
    T = len(episode)
    n = min(n, T)
    for now in range(T + n - 1):
        tau = now - n + 1
        if tau >= 0:
            end = min(tau + n, T)
            G = sum(gamma ** (i - tau) * episode.rewards[i] for i in range(tau, end))
            G += gamma ** (end - tau) * V[episode.states[end]]
            V[episode.states[tau]] += alpha * (G - V[episode.states[tau]])
    return V


def n_step_td__sliding_window(V, episode, n, alpha, gamma):
    window = deque()
    for t, reward in enumerate(episode.rewards):
        window.append((episode.states[t], reward))
        while window and (len(window) == n or t + 1 == len(episode)):
            G = V[episode.states[t + 1]]
            for _, later in reversed(window):
                G = later + gamma * G
            state, _ = window.popleft()
            V[state] += alpha * (G - V[state])
    return V


def rms_error__masked(V, true_values, terminal):
    return np.sqrt(np.mean((V - true_values)[~terminal] ** 2))


def rms_error__distance(V, true_values, terminal):
    inner = np.flatnonzero(np.logical_not(terminal))
    return math.dist(V[inner], true_values[inner]) / math.sqrt(len(inner))
