"""Dynamic programming (S&B chapter 4)."""

import numpy as np

from rlenv import Table, TabularEnv, uniform_policy


def q_from_v(env: TabularEnv, V: Table, gamma: float) -> Table:
    """The table Q[s, a], of shape (env.n_states, env.n_actions), one step ahead of V.

        Q(s, a) = Σ_k p_k (r_k + γ V(s'_k))

    Outcome k of action a in state s has probability p_k = env.probabilities[s, a, k], reward
    r_k = env.rewards[s, a, k] and next state s'_k = env.next_states[s, a, k]. Several outcomes may
    share a next state. V holds 0 for terminal states. Q is 0 for terminal states and for illegal
    actions, which the sum gives by itself.

    Do not change env or V.
    """
    Q: Table = (env.probabilities * (env.rewards + gamma * V[env.next_states])).sum(axis=2)
    return Q


def policy_evaluation(env: TabularEnv, pi: Table, gamma: float, theta: float) -> Table:
    """The value V[s] of the policy that takes action a in state s with probability pi[s, a].

        V(s) <- Σ_a π(a|s) Q(s, a),    with Q one step ahead of V

    Start from zeros and sweep over the states until a sweep changes no value by θ or more, which
    may take thousands of sweeps. In-place and two-array sweeps are both right: only the result is
    graded, and in the tests it may be up to 1000 θ from the true values. Terminal states are
    worth 0.

    If γ = 1 and not env.always_ends(pi), raise ValueError before sweeping: from some state the
    policy might never end. Do so even if it would collect no reward on its way. With γ < 1 every
    policy has a value, whether or not it ends.

    Do not change env or pi.
    """
    if gamma == 1 and not env.always_ends(pi):
        raise ValueError("at gamma = 1, a policy that might never end has no value")
    V = np.zeros(env.n_states)
    while True:
        new_V: Table = (pi * q_from_v(env, V, gamma)).sum(axis=1)
        if np.abs(new_V - V).max() < theta:
            return new_V
        V = new_V


def policy_improvement(env: TabularEnv, V: Table, gamma: float) -> Table:
    """A policy pi[s, a] that is greedy in the action values one step ahead of V.

    It has shape (env.n_states, env.n_actions). Each row sums to 1, a terminal state's too, and puts
    all its probability on the best of the state's legal actions: those that the mask
    env.legal[s, a] marks. If several tie, the probability may be divided among them in any way.

    Do not change env or V.
    """
    Q = np.where(env.legal, q_from_v(env, V, gamma), -np.inf)
    best = Q.max(axis=1, keepdims=True) == Q
    pi: Table = best / best.sum(axis=1, keepdims=True)
    return pi


def policy_iteration(env: TabularEnv, gamma: float, theta: float) -> Table:
    """An optimal policy pi[s, a], by evaluating (to tolerance θ) and improving in turn.

    Start from uniform_policy(env), which ends if any policy does, and stop when improvement no
    longer helps. Beware of switching for ever between equally good policies. The result is judged
    by its value, so any optimal policy is right. It has shape (env.n_states, env.n_actions), and
    each row sums to 1 over the legal actions, a terminal state's too.

    At γ = 1 you may assume that some policy is sure to end, and that a policy which goes on for
    ever loses without limit.

    Do not change env.
    """
    V = policy_evaluation(env, uniform_policy(env), gamma, theta)
    while True:
        pi = policy_improvement(env, V, gamma)
        new_V = policy_evaluation(env, pi, gamma, theta)
        if new_V.sum() <= V.sum():
            return pi
        V = new_V


def value_iteration(env: TabularEnv, gamma: float, theta: float) -> Table:
    """The optimal values V[s].

        V(s) <- max_a Q(s, a),    with Q one step ahead of V, over the a with env.legal[s, a]

    Start from zeros and sweep over the states until a sweep changes no value by θ or more, which
    may take thousands of sweeps. In-place and two-array sweeps are both right: only the result is
    graded, and in the tests it may be up to 1000 θ from the true values. Terminal states are
    worth 0. At γ = 1 you may assume that the sweeps converge.

    Do not change env.
    """
    V = np.zeros(env.n_states)
    while True:
        new_V: Table = q_from_v(env, V, gamma).max(axis=1, where=env.legal, initial=-np.inf)
        if np.abs(new_V - V).max() < theta:
            return new_V
        V = new_V
