"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import itertools
import math
from functools import partial

import numpy as np

from rlenv import Episode
from rlenv.reference import (
    control_variate_samples,
    importance_ratio,
    n_step_control,
    n_step_expected_sarsa_error,
    n_step_expected_sarsa_return,
    n_step_off_policy_sarsa_error,
    n_step_sarsa_return,
)


def importance_ratio__two_products(episode, first, last, pi, b):
    pairs = [(episode.states[k], episode.actions[k]) for k in range(first, last + 1)]
    return math.prod(pi[pair] for pair in pairs) / math.prod(b[pair] for pair in pairs)


def importance_ratio__vectorised(episode, first, last, pi, b):
    states = np.array(episode.states[first : last + 1], dtype=int)
    actions = np.array(episode.actions[first : last + 1], dtype=int)
    return np.prod(pi[states, actions] / b[states, actions])


def importance_ratio__logarithms(episode, first, last, pi, b):
    total = 0.0
    for k in range(first, last + 1):
        state, action = episode.states[k], episode.actions[k]
        if pi[state][action] == 0:
            return 0
        total += math.log(pi[state][action]) - math.log(b[state][action])
    return math.exp(total)


def n_step_sarsa_return__recursive(Q, episode, t, n, gamma):
    if t == len(episode) and episode.terminated:
        return 0
    if n == 0 or t == len(episode):
        return Q[episode.states[t]][episode.actions[t]]
    return episode.rewards[t] + gamma * n_step_sarsa_return__recursive(
        Q, episode, t + 1, n - 1, gamma
    )


def n_step_off_policy_sarsa_error__by_the_actions_on_record(Q, episode, t, n, pi, b, gamma):
    rho = 1
    for k, (state, action) in enumerate(zip(episode.states, episode.actions, strict=False)):
        if t < k <= t + n:
            rho = rho * pi[state, action] / b[state, action]
    G = n_step_sarsa_return(Q, episode, t, n, gamma)
    return rho * G - rho * Q[episode.states[t], episode.actions[t]]


def n_step_off_policy_sarsa_error__own_return(Q, episode, t, n, pi, b, gamma):
    rho = importance_ratio(episode, t + 1, min(t + n, len(episode.actions) - 1), pi, b)
    G = n_step_sarsa_return__recursive(Q, episode, t, n, gamma)
    return rho * (G - Q[episode.states[t], episode.actions[t]])


def n_step_expected_sarsa_return__backwards_with_an_explicit_end(Q, episode, t, n, pi, gamma):
    h = min(t + n, len(episode))
    last = episode.states[h]
    G = sum(p * q for p, q in zip(pi[last], Q[last], strict=True))
    if h == len(episode) and episode.terminated:
        G = 0
    for reward in reversed(episode.rewards[t:h]):
        G = reward + gamma * G
    return G


def n_step_expected_sarsa_error__stops_at_zero(Q, episode, t, n, pi, b, gamma):
    rho = importance_ratio(episode, t + 1, min(t + n - 1, len(episode) - 1), pi, b)
    if rho == 0:
        return 0
    G = n_step_expected_sarsa_return(Q, episode, t, n, pi, gamma)
    return rho * (G - Q[episode.states[t], episode.actions[t]])


def n_step_expected_sarsa_error__own_ratio(Q, episode, t, n, pi, b, gamma):
    rho = importance_ratio__two_products(episode, t + 1, min(t + n, len(episode)) - 1, pi, b)
    G = n_step_expected_sarsa_return(Q, episode, t, n, pi, gamma)
    return rho * (G - Q[episode.states[t], episode.actions[t]])


def n_step_control__textbook_clock(env, Q, choose_action, n, alpha, error):
    states = [env.reset()[0]]
    actions, rewards = [choose_action(Q[states[0], : env.n_legal[states[0]]])], []
    T = math.inf
    for now in itertools.count():
        if now < T:
            state, reward, terminated, truncated, _ = env.step(actions[now])
            states, rewards = [*states, state], [*rewards, reward]
            if not terminated:
                actions = [*actions, choose_action(Q[state, : env.n_legal[state]])]
            if terminated or truncated:
                T = now + 1
                n = min(n, T)
        tau = now - n + 1
        if tau >= 0:
            episode = Episode(states, actions, rewards, terminated)
            Q[states[tau], actions[tau]] += alpha * error(Q, episode, tau)
        if tau == T - 1:
            break
    return Q


def n_step_control__queue_and_a_spare_choice(env, Q, choose_action, n, alpha, error):
    Q = Q.copy()
    state, _ = env.reset()
    states, actions, rewards = [state], [choose_action(Q[state][: env.n_legal[state]])], []
    waiting, terminated, truncated = [], False, False
    while not (terminated or truncated):
        waiting.append(len(rewards))
        state, reward, terminated, truncated, _ = env.step(actions[-1])
        action = choose_action(Q[state][: env.n_legal[state]])
        states.append(state)
        rewards.append(reward)
        actions += [] if terminated else [action]
        episode = Episode(tuple(states), tuple(actions), tuple(rewards), terminated)
        while waiting and (len(waiting) == n or terminated or truncated):
            t = waiting.pop(0)
            Q[states[t]][actions[t]] += alpha * error(Q, episode, t)
    return Q.tolist()


def n_step_off_policy_sarsa__from_the_parts(env, Q, choose_action, n, pi, b, alpha, gamma):
    def error(table, episode, t):
        rho = importance_ratio(episode, t + 1, min(t + n, len(episode.actions) - 1), pi, b)
        G = n_step_sarsa_return(table, episode, t, n, gamma)
        return (G - table[episode.states[t], episode.actions[t]]) * rho

    return n_step_control(env, Q.copy(), choose_action, n, alpha, error)


def n_step_expected_sarsa__partial(env, Q, choose_action, n, pi, b, alpha, gamma):
    error = partial(n_step_expected_sarsa_error, n=n, pi=pi, b=b, gamma=gamma)
    return n_step_control(env, Q, choose_action, n, alpha, error)


def n_step_off_policy_sarsa__own_loop(env, Q, choose_action, n, pi, b, alpha, gamma):
    error = partial(n_step_off_policy_sarsa_error, n=n, pi=pi, b=b, gamma=gamma)
    return n_step_control__textbook_clock(env, Q, choose_action, n, alpha, error)


def n_step_expected_sarsa__own_loop(env, Q, choose_action, n, pi, b, alpha, gamma):
    error = partial(n_step_expected_sarsa_error, n=n, pi=pi, b=b, gamma=gamma)
    return n_step_control__textbook_clock(env, Q, choose_action, n, alpha, error)


def n_step_expected_sarsa__from_the_parts(env, Q, choose_action, n, pi, b, alpha, gamma):
    def error(table, episode, t):
        rho = importance_ratio(episode, t + 1, min(t + n, len(episode)) - 1, pi, b)
        G = n_step_expected_sarsa_return(table, episode, t, n, pi, gamma)
        return rho * (G - table[episode.states[t], episode.actions[t]])

    return n_step_control(env, Q, choose_action, n, alpha, error)


def control_variate_samples__list(x, y, mean_y):
    return [x[i] - y[i] + mean_y for i in range(len(x))]


def pdis_return__recursive(V, episode, t, n, pi, b, gamma):
    if n == 0 or t == len(episode):
        return V[episode.states[t]]
    rest = pdis_return__recursive(V, episode, t + 1, n - 1, pi, b, gamma)
    return importance_ratio(episode, t, t, pi, b) * (episode.rewards[t] + gamma * rest)


def pdis_return__running_product(V, episode, t, n, pi, b, gamma):
    h = min(t + n, len(episode))
    pairs = episode.states[t:h], episode.actions[t:h]
    weights = np.cumprod(pi[pairs] / b[pairs]) * gamma ** np.arange(h - t)
    return weights @ episode.rewards[t:h] + weights[-1] * gamma * V[episode.states[h]]


def pdis_return__a_product_for_each_reward(V, episode, t, n, pi, b, gamma):
    G, h = 0.0, min(t + n, len(episode))
    for k in range(t, h):
        rho = importance_ratio(episode, t, k, pi, b)
        G += gamma ** (k - t) * rho * episode.rewards[k]
    return G + gamma ** (h - t) * rho * V[episode.states[h]]


def pdis_cv_return__one_ratio_at_a_time(V, episode, t, n, pi, b, gamma):
    if n == 0 or t == len(episode):
        return V[episode.states[t]]
    rho = importance_ratio(episode, t, t, pi, b)
    rest = pdis_cv_return__one_ratio_at_a_time(V, episode, t + 1, n - 1, pi, b, gamma)
    return rho * (episode.rewards[t] + gamma * rest) + (1 - rho) * V[episode.states[t]]


def pdis_cv_return__as_a_control_variate(V, episode, t, n, pi, b, gamma):
    h = min(t + n, len(episode))
    G = V[episode.states[h]]
    for k in reversed(range(t, h)):
        rho, value = importance_ratio(episode, k, k, pi, b), V[episode.states[k]]
        x, y = np.array([rho * (episode.rewards[k] + gamma * G)]), np.array([rho * value])
        G = control_variate_samples(x, y, value)[0]
    return G


def pdis_cv_return__sum_of_td_errors(V, episode, t, n, pi, b, gamma):
    G = V[episode.states[t]]
    for k in range(t, min(t + n, len(episode))):
        delta = episode.rewards[k] + gamma * V[episode.states[k + 1]] - V[episode.states[k]]
        G += gamma ** (k - t) * importance_ratio(episode, t, k, pi, b) * delta
    return G


def importance_ratio__a_table_of_ratios(episode, first, last, pi, b):
    ratios = pi / b  # 0 / 0 for an action that is not legal, which is never looked up
    return math.prod(ratios[episode.states[k], episode.actions[k]] for k in range(first, last + 1))
