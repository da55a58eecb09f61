"""n-step Q-learning and tree backup (S&B 7.5)."""

from collections.abc import Sequence

import numpy as np

from rlenv import Chooser, Env, Episode, Table
from rlenv.reference.on_policy_control import n_step_control


def n_step_q_learning_return(
    Q: Table, episode: Episode, t: int, n: float, n_legal: Sequence[int], gamma: float
) -> float:
    """The n-step Q-learning return from step t, for 0 <= t < T, where T = len(episode).

        G = R_{t+1} + γ R_{t+2} + ... + γ^(h-t-1) R_h + γ^(h-t) max_a Q(S_h, a)
        h = min(t + n, T)

    The maximum is over the legal actions 0, ..., n_legal[S_h] - 1. S_k is episode.states[k] and
    R_{k+1} is episode.rewards[k]. n is a positive integer or math.inf. A terminal state is worth 0,
    and Q holds 0 for it. A cut-off episode bootstraps from its last state, discounted by the steps
    actually taken.

    Do not change Q, episode or n_legal.
    """
    h = int(min(t + n, len(episode)))
    G = 0.0
    for k in range(t, h):
        G += gamma ** (k - t) * episode.rewards[k]
    state = episode.states[h]
    best: float = max(Q[state, : n_legal[state]])
    return G + gamma ** (h - t) * best


def n_step_q_learning_error(
    Q: Table, episode: Episode, t: int, n: float, n_legal: Sequence[int], b: Table, gamma: float
) -> float:
    """ρ (G - Q(S_t, A_t)), the weighted error of n-step Q-learning, for 0 <= t < T = len(episode).

    G is the n-step Q-learning return from step t. ρ is the product of π(A_k|S_k) / b(A_k|S_k) over
    k = t + 1, ..., min(t + n - 1, T - 1), and 1 if there is no such k. π is greedy in Q: it gives
    probability 1 to the best of the legal actions 0, ..., n_legal[s] - 1, which on a tie is the one
    with the lowest index. b[s, a] is the behaviour policy.

    Do not change Q, episode, n_legal or b.
    """
    h = int(min(t + n, len(episode)))
    rho = 1.0
    for k in range(t + 1, h):
        state, action = episode.states[k], episode.actions[k]
        is_greedy = action == np.argmax(Q[state, : n_legal[state]])
        rho *= float(is_greedy) / b[state, action]
    G = n_step_q_learning_return(Q, episode, t, n, n_legal, gamma)
    estimate: float = Q[episode.states[t], episode.actions[t]]
    return rho * (G - estimate)


def n_step_q_learning(
    env: Env, Q: Table, choose_action: Chooser, n: float, b: Table, alpha: float, gamma: float
) -> Table:
    """Play one episode, learning by n-step Q-learning. Return the table.

        Q(S_t, A_t) <- Q(S_t, A_t) + α ρ (G - Q(S_t, A_t))

    ρ and G are as in `n_step_q_learning_error`, with env.n_legal, and π greedy in the table as it
    stands at the update. Act and time the updates as `n_step_control` does. choose_action follows
    b, which does not change during the episode.

    You may change Q in place. Do not change b.
    """

    def error(Q: Table, episode: Episode, t: int) -> float:
        return n_step_q_learning_error(Q, episode, t, n, env.n_legal, b, gamma)

    return n_step_control(env, Q, choose_action, n, alpha, error)


def tree_backup_return(
    Q: Table, episode: Episode, t: int, n: float, pi: Table, gamma: float
) -> float:
    """The n-step tree-backup return G_t, for 0 <= t < T = len(episode).

    With h = min(t + n, T), the last step is the Expected SARSA target:

        G_{h-1} = R_h + γ Σ_a π(a|S_h) Q(S_h, a)

    and for t <= k < h - 1:

        G_k = R_{k+1} + γ Σ_{a ≠ A_{k+1}} π(a|S_{k+1}) Q(S_{k+1}, a) + γ π(A_{k+1}|S_{k+1}) G_{k+1}

    S_k is episode.states[k], A_k is episode.actions[k] and R_{k+1} is episode.rewards[k]. n is a
    positive integer or math.inf. A terminal state is worth 0, and Q holds 0 for it. The last state
    of a cut-off episode keeps its values.

    Do not change Q, episode or pi, not even through a row such as Q[s].
    """
    h = int(min(t + n, len(episode)))
    state = episode.states[h]
    G: float = episode.rewards[h - 1] + gamma * (pi[state] @ Q[state])
    for k in reversed(range(t, h - 1)):
        state, action = episode.states[k + 1], episode.actions[k + 1]
        not_taken = pi[state] @ Q[state] - pi[state, action] * Q[state, action]
        G = episode.rewards[k] + gamma * (not_taken + pi[state, action] * G)
    return G


def n_step_tree_backup(
    env: Env, Q: Table, choose_action: Chooser, n: float, pi: Table, alpha: float, gamma: float
) -> Table:
    """Play one episode, learning the values of π by n-step tree backup. Return the table.

        Q(S_t, A_t) <- Q(S_t, A_t) + α (G_t - Q(S_t, A_t)),    G_t the tree-backup return

    Act and time the updates as `n_step_control` does. G_t comes from the table as it stands at the
    update, and pi[s, a] does not change during the episode. No importance ratio is needed, whatever
    policy choose_action follows.

    You may change Q in place. Do not change pi.
    """

    def error(Q: Table, episode: Episode, t: int) -> float:
        G = tree_backup_return(Q, episode, t, n, pi, gamma)
        estimate: float = Q[episode.states[t], episode.actions[t]]
        return G - estimate

    return n_step_control(env, Q, choose_action, n, alpha, error)
