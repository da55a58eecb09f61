"""The λ-return and TD(λ) (S&B 12.1 and 12.2)."""

import numpy as np

from rlenv import Episode, Table


def lambda_weights(steps: int, lam: float) -> Table:
    """The weights that the λ-return gives the 1-step, 2-step, ..., `steps`-step returns.

    `steps` >= 1 is the number of steps left in the episode, and the length of the result.

        the n-step return, 1 <= n < steps:    (1 - λ) λ^(n-1)
        the last one, n = steps:              λ^(steps-1)

    0 <= λ <= 1, and 0^0 is 1. The weights sum to 1.

    It has nothing to change in place: its arguments are numbers.
    """
    weights = [(1 - lam) * lam ** (n - 1) for n in range(1, steps)]
    return np.array([*weights, lam ** (steps - 1)])


def lambda_return(V: Table, episode: Episode, t: int, lam: float, gamma: float) -> float:
    """The λ-return from step t, for 0 <= t < T, where T = len(episode).

    It is the sum of the n-step returns for n = 1, ..., T - t, each times its λ weight:

        G_{t:t+n} = R_{t+1} + γ R_{t+2} + ... + γ^(n-1) R_{t+n} + γ^n V(S_{t+n})

    S_k is episode.states[k] and R_{k+1} is episode.rewards[k]. A terminal state is worth 0, and V
    holds 0 for it. In a cut-off episode (not episode.terminated) the longest return bootstraps from
    the last state S_T, and still takes all the remaining weight.

    Do not change V or episode.
    """
    weights = lambda_weights(len(episode) - t, lam)
    G = 0.0
    rewards_so_far = 0.0
    for n, weight in enumerate(weights, start=1):
        rewards_so_far += gamma ** (n - 1) * episode.rewards[t + n - 1]
        G += weight * (rewards_so_far + gamma**n * V[episode.states[t + n]])
    return G


def forward_td_lambda(V: Table, episode: Episode, lam: float, alpha: float, gamma: float) -> Table:
    """Learn from one episode by the forward view, and return the updated table.

        the increment for S_t is α (G_t^λ - V(S_t)),    for t = 0, 1, ..., T - 1

    The λ-return G_t^λ and V(S_t) both come from the table as it stood at the episode's start. The
    increments are added at the end, so a state visited twice gets the sum of two. A cut-off
    episode bootstraps from its last state.

    You may change V in place. Do not change episode.
    """
    increments = np.zeros_like(V)
    # Each λ-return follows from the next, so one backward pass finds them all.
    G = V[episode.states[-1]]
    for t in reversed(range(len(episode))):
        state, next_state = episode.states[t], episode.states[t + 1]
        G = episode.rewards[t] + gamma * ((1 - lam) * V[next_state] + lam * G)
        increments[state] += alpha * (G - V[state])
    V += increments
    return V


def eligibility_update(E: Table, state: int, lam: float, gamma: float, replacing: bool) -> Table:
    """The traces E_t on visiting S_t = `state`, given the previous step's traces E = E_{t-1}.

        every other state:      E_t(s) = γλ E_{t-1}(s)
        S_t, accumulating:      E_t(S_t) = γλ E_{t-1}(S_t) + 1
        S_t, if `replacing`:    E_t(S_t) = 1

    E has one entry per state. The result is what step t's TD error is multiplied by, so the new
    visit has not decayed yet.

    You may change E in place.
    """
    E = gamma * lam * E
    if replacing:
        E[state] = 1
    else:
        E[state] += 1
    return E


def td_lambda(V: Table, episode: Episode, lam: float, alpha: float, gamma: float) -> Table:
    """Learn from one episode by backward TD(λ) with accumulating traces. Return the table.

    The traces start at 0. For t = 0, 1, ..., T - 1 in that order, with E_t the traces once S_t
    has been visited:

        δ_t = R_{t+1} + γ V(S_{t+1}) - V(S_t)
        V(s) <- V(s) + α δ_t E_t(s),    for every state s

    It is online: δ_t comes from the table as it then stands. A terminal state is worth 0, and V
    holds 0 for it; the last state of a cut-off episode keeps its value.

    You may change V in place. Do not change episode.
    """
    E = np.zeros_like(V)
    for t in range(len(episode)):
        state, next_state = episode.states[t], episode.states[t + 1]
        E = eligibility_update(E, state, lam, gamma, False)
        delta = episode.rewards[t] + gamma * V[next_state] - V[state]
        V += alpha * delta * E
    return V


def replacing_td_lambda(
    V: Table, episode: Episode, lam: float, alpha: float, gamma: float
) -> Table:
    """Learn from one episode by backward TD(λ) with replacing traces. Return the table.

    Everything is as in `td_lambda`, except that a visit sets the state's trace to 1 instead of
    adding 1 to it.

    You may change V in place. Do not change episode.
    """
    E = np.zeros_like(V)
    for t in range(len(episode)):
        state, next_state = episode.states[t], episode.states[t + 1]
        E = eligibility_update(E, state, lam, gamma, True)
        delta = episode.rewards[t] + gamma * V[next_state] - V[state]
        V += alpha * delta * E
    return V
