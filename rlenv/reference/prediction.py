"""Monte Carlo and TD(0) prediction (S&B 5.1 and 6.1)."""

from rlenv import Episode, Table


def discounted_return(episode: Episode, t: int, gamma: float) -> float:
    """The return from step t of a terminated episode, for 0 <= t < T, where T = len(episode).

        G_t = R_{t+1} + γ R_{t+2} + ... + γ^(T-t-1) R_T

    R_{k+1} is episode.rewards[k].

    Do not change episode.
    """
    G = 0.0
    for k in range(t, len(episode)):
        G += gamma ** (k - t) * episode.rewards[k]
    return G


def all_returns(episode: Episode, gamma: float) -> list[float]:
    """The returns [G_0, G_1, ..., G_{T-1}] of a terminated episode, in that order.

    G_t = R_{t+1} + γ G_{t+1} and G_T = 0, so one pass over the episode is enough.

    Do not change episode.
    """
    returns = []
    G = 0.0
    for reward in reversed(episode.rewards):
        G = reward + gamma * G
        returns.append(G)
    return returns[::-1]


def visit_times(episode: Episode, first_visit: bool) -> list[int]:
    """The steps t, in increasing order, at which Monte Carlo updates the state S_t.

    They are all of t = 0, ..., T - 1 or, if `first_visit`, only those at which S_t appears for the
    first time in this episode. S_t is episode.states[t]. The last state S_T is never updated.

    Do not change episode.
    """
    times = []
    seen = set()
    for t in range(len(episode)):
        if not first_visit or episode.states[t] not in seen:
            times.append(t)
        seen.add(episode.states[t])
    return times


def mc_sample_mean(
    V: Table, counts: Table, episode: Episode, first_visit: bool, gamma: float
) -> tuple[Table, Table]:
    """Learn from one terminated episode by averaging returns. Return (V, counts).

    V[s] is the mean of the counts[s] returns seen from s so far; where counts[s] is 0, the first
    return replaces V[s]. Bring both up to date with the return G_t of every step t = 0, ..., T - 1
    or, if `first_visit`, of each state's first visit in this episode.

    You may change V and counts in place. Do not change episode.
    """
    returns = all_returns(episode, gamma)
    for t in visit_times(episode, first_visit):
        state = episode.states[t]
        counts[state] += 1
        V[state] += (returns[t] - V[state]) / counts[state]
    return V, counts


def mc_step_size(
    V: Table, episode: Episode, first_visit: bool, alpha: float, gamma: float
) -> Table:
    """Learn from one terminated episode by Monte Carlo with step size α. Return the table.

        V(S_t) <- V(S_t) + α (G_t - V(S_t)),    for t = 0, 1, ..., T - 1 in that order

    Each update is made on the table as it then stands. If `first_visit`, only each state's first
    visit in this episode is updated.

    You may change V in place. Do not change episode.
    """
    returns = all_returns(episode, gamma)
    for t in visit_times(episode, first_visit):
        state = episode.states[t]
        V[state] += alpha * (returns[t] - V[state])
    return V


def td_target(V: Table, episode: Episode, t: int, gamma: float) -> float:
    """The TD(0) target for step t, for 0 <= t < T:  R_{t+1} + γ V(S_{t+1}).

    S_k is episode.states[k] and R_{k+1} is episode.rewards[k]. A terminal state is worth 0, and V
    holds 0 for it. The last state of a cut-off episode (not episode.terminated) keeps its value.

    Do not change V or episode.
    """
    bootstrap: float = V[episode.states[t + 1]]
    return episode.rewards[t] + gamma * bootstrap


def td_zero(V: Table, episode: Episode, alpha: float, gamma: float) -> Table:
    """Learn from one episode, terminated or cut off, by TD(0). Return the table.

        V(S_t) <- V(S_t) + α (target - V(S_t)),    for t = 0, 1, ..., T - 1 in that order

    Each TD target comes from the table as it then stands.

    You may change V in place. Do not change episode.
    """
    for t in range(len(episode)):
        state = episode.states[t]
        V[state] += alpha * (td_target(V, episode, t, gamma) - V[state])
    return V
