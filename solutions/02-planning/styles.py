"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import itertools
import random

import numpy as np

from rlenv import uniform_policy
from rlenv.reference import policy_evaluation, policy_improvement, q_from_v


def one_action(env, V, gamma, s, a):
    outcomes = zip(env.probabilities[s, a], env.next_states[s, a], env.rewards[s, a], strict=True)
    return sum(p * (reward + gamma * V[target]) for p, target, reward in outcomes)


def q_from_v__loops(env, V, gamma):
    Q = np.zeros((env.n_states, env.n_actions))
    for s in np.flatnonzero(~env.terminal):
        for a in range(env.n_legal[s]):
            Q[s, a] = one_action(env, V, gamma, s, a)
    return Q


def q_from_v__transition_matrix(env, V, gamma):
    P = np.einsum("sak,sakt->sat", env.probabilities, np.eye(env.n_states)[env.next_states])
    return np.einsum("sak,sak->sa", env.probabilities, env.rewards) + gamma * P @ V


def policy_evaluation__in_place(env, pi, gamma, theta):
    if gamma >= 1 and not env.always_ends(pi):
        raise ValueError
    V, change = np.zeros(env.n_states), theta
    while change >= theta:
        change = 0
        for s in range(env.n_states):
            old = V[s]
            V[s] = sum(pi[s, a] * one_action(env, V, gamma, s, a) for a in range(env.n_legal[s]))
            change = max(change, abs(V[s] - old))
    return V


def policy_evaluation__returns_the_older_array(env, pi, gamma, theta):
    if not (gamma < 1 or env.always_ends(pi)):
        raise ValueError("no end")
    V = np.zeros(env.n_states)
    for _ in itertools.count():
        swept = np.array([row @ q for row, q in zip(pi, q_from_v(env, V, gamma), strict=True)])
        if all(abs(swept - V) < theta):
            break
        V = swept
    return V


def policy_evaluation__linear_system(env, pi, gamma, theta):
    if gamma == 1 and not env.always_ends(pi):
        raise ValueError("singular")
    onward = np.diag(~env.terminal)[env.next_states]
    P = np.einsum("sa,sak,sakt->st", pi, env.probabilities, onward)
    rewards = np.einsum("sa,sak,sak->s", pi, env.probabilities, env.rewards)
    return np.linalg.solve(np.eye(env.n_states) - gamma * P, rewards)


def policy_improvement__first_best(env, V, gamma):
    rows = zip(q_from_v(env, V, gamma), env.n_legal, strict=True)
    return np.eye(env.n_actions, dtype=int)[[np.argmax(q[:count]) for q, count in rows]]


def policy_improvement__last_best(env, V, gamma):
    pi = np.zeros((env.n_states, env.n_actions))
    for s, count in enumerate(env.n_legal):
        pi[s, max((one_action(env, V, gamma, s, a), a) for a in range(count))[1]] = 1
    return pi


def policy_improvement__random_among_the_close(env, V, gamma):
    pi = np.zeros((env.n_states, env.n_actions))
    for s, row in enumerate(q_from_v(env, V, gamma)):
        q = row[env.legal[s]]
        pi[s, random.choice(np.flatnonzero(np.isclose(q, q.max())))] = 1
    return pi


def policy_iteration__until_the_policy_repeats(env, gamma, theta):
    pi, old = uniform_policy(env), None
    while not np.array_equal(pi, old):
        old, pi = pi, policy_improvement(env, policy_evaluation(env, pi, gamma, theta), gamma)
    return pi.tolist()


def policy_iteration__in_place_with_random_ties(env, gamma, theta):
    pi, old = uniform_policy(env), None
    while not np.array_equal(pi, old):
        V = policy_evaluation__in_place(env, pi, gamma, theta)
        old, pi = pi, policy_improvement__random_among_the_close(env, V, gamma)
    return pi


def policy_iteration__recursive_on_values(env, gamma, theta):
    def improve(V):
        pi = policy_improvement__last_best(env, V, gamma)
        better = policy_evaluation(env, pi, gamma, theta)
        return pi if np.max(np.abs(better - V)) < theta else improve(better)

    return improve(policy_evaluation(env, uniform_policy(env), gamma, theta))


def policy_iteration__own_greedy_step(env, gamma, theta):
    pi, old = uniform_policy(env), None
    while not np.array_equal(pi, old):
        V = policy_evaluation(env, pi, gamma, theta)
        old, pi = pi, policy_improvement__first_best(env, V, gamma)
    return pi


def value_iteration__in_place_backwards_on_a_list(env, gamma, theta):
    V = [0] * env.n_states
    while True:
        before = list(V)
        for s in reversed(range(env.n_states)):
            V[s] = max(one_action(env, V, gamma, s, a) for a in range(env.n_legal[s]))
        if max(abs(new - old) for new, old in zip(V, before, strict=True)) < theta:
            return V


def value_iteration__through_the_greedy_policy(env, gamma, theta):
    V, old = np.zeros(env.n_states), np.inf
    while np.abs(V - old).max() >= theta:
        old, V = V, np.sum(policy_improvement(env, V, gamma) * q_from_v(env, V, gamma), axis=1)
    return V
