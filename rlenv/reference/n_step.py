"""n-step TD prediction (S&B 7.1)."""

from rlenv import Episode, Mask, Table


def n_step_return(V: Table, episode: Episode, t: int, n: float, gamma: float) -> float:
    """The n-step return from step t, for 0 <= t < T, where T = len(episode).

        G = R_{t+1} + γ R_{t+2} + ... + γ^(h-t-1) R_h + γ^(h-t) V(S_h),    h = min(t + n, T)

    S_k is episode.states[k] and R_{k+1} is episode.rewards[k]. n is a positive integer or math.inf.
    A terminal state is worth 0, and V holds 0 for it. A cut-off episode (not episode.terminated)
    bootstraps from its last state S_T, discounted by the steps actually taken.

    Do not change V or episode.
    """
    h = int(min(t + n, len(episode)))
    G = 0.0
    for k in range(t, h):
        G += gamma ** (k - t) * episode.rewards[k]
    bootstrap: float = V[episode.states[h]]
    return G + gamma ** (h - t) * bootstrap


def n_step_td(V: Table, episode: Episode, n: float, alpha: float, gamma: float) -> Table:
    """Learn from one episode by n-step TD, and return the updated table.

        V(S_t) <- V(S_t) + α (G - V(S_t)),    for t = 0, 1, ..., T - 1 in that order

    G is the n-step return from step t, computed from the table as it then stands: with the
    updates for all earlier steps already made. Every visit to a state is updated, in a cut-off
    episode too. n is a positive integer or math.inf.

    You may change V in place. Do not change episode.
    """
    for t in range(len(episode)):
        state = episode.states[t]
        G = n_step_return(V, episode, t, n, gamma)
        V[state] += alpha * (G - V[state])
    return V


def rms_error(V: Table, true_values: Table, terminal: Mask) -> float:
    """The root of the mean of (V(s) - true_values(s))² over the states that are not terminal.

    All three arrays have one entry per state, and terminal[s] says whether state s is terminal. At
    least one state is not terminal, and each such state counts equally.

    Do not change V, true_values or terminal.
    """
    squares = [(V[s] - true_values[s]) ** 2 for s in range(len(V)) if not terminal[s]]
    error: float = (sum(squares) / len(squares)) ** 0.5
    return error
