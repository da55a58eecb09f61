"""Off-policy n-step learning with importance sampling and control variates (S&B 7.3 and 7.4)."""

from rlenv import Chooser, Env, Episode, Table
from rlenv.reference.on_policy_control import n_step_control, n_step_sarsa_return


def importance_ratio(episode: Episode, first: int, last: int, pi: Table, b: Table) -> float:
    """ρ_{first:last}, the product of π(A_k|S_k) / b(A_k|S_k) over k = first, ..., last.

    Both ends are included, and the product is 1 if last < first. S_k is episode.states[k] and A_k
    is episode.actions[k]. pi[s, a] is the target policy and b[s, a] the behaviour policy.

    Do not change episode, pi or b.
    """
    rho = 1.0
    for k in range(first, last + 1):
        state, action = episode.states[k], episode.actions[k]
        rho *= pi[state, action] / b[state, action]
    return rho


def n_step_off_policy_sarsa_error(
    Q: Table, episode: Episode, t: int, n: float, pi: Table, b: Table, gamma: float
) -> float:
    """ρ (G - Q(S_t, A_t)), the weighted error of n-step off-policy SARSA, for 0 <= t < T.

    G is the n-step SARSA return from step t, and T = len(episode). ρ is the importance ratio over
    the steps t + 1 to min(t + n, T - 1) or, in a cut-off episode, which holds A_T, t + 1 to
    min(t + n, T). n is a positive integer or math.inf.

    Do not change Q, episode, pi or b.
    """
    last_action = len(episode) - 1 if episode.terminated else len(episode)
    rho = importance_ratio(episode, t + 1, int(min(t + n, last_action)), pi, b)
    G = n_step_sarsa_return(Q, episode, t, n, gamma)
    estimate: float = Q[episode.states[t], episode.actions[t]]
    return rho * (G - estimate)


def n_step_off_policy_sarsa(
    env: Env,
    Q: Table,
    choose_action: Chooser,
    n: float,
    pi: Table,
    b: Table,
    alpha: float,
    gamma: float,
) -> Table:
    """Play one episode, learning the values of π by n-step off-policy SARSA. Return the table.

        Q(S_t, A_t) <- Q(S_t, A_t) + α ρ (G - Q(S_t, A_t))

    ρ and G are as in `n_step_off_policy_sarsa_error`. Act and time the updates as `n_step_control`
    does. choose_action follows b. Neither pi nor b changes during the episode, so b is as it stood
    when each action was chosen.

    You may change Q in place. Do not change pi or b.
    """

    def error(Q: Table, episode: Episode, t: int) -> float:
        return n_step_off_policy_sarsa_error(Q, episode, t, n, pi, b, gamma)

    return n_step_control(env, Q, choose_action, n, alpha, error)


def n_step_expected_sarsa_return(
    Q: Table, episode: Episode, t: int, n: float, pi: Table, gamma: float
) -> float:
    """The n-step Expected SARSA return from step t, for 0 <= t < T, where T = len(episode).

        G = R_{t+1} + γ R_{t+2} + ... + γ^(h-t-1) R_h + γ^(h-t) Σ_a π(a|S_h) Q(S_h, a)
        h = min(t + n, T)

    S_k is episode.states[k] and R_{k+1} is episode.rewards[k]. n is a positive integer or
    math.inf. A terminal state is worth 0, and Q holds 0 for it. A cut-off episode bootstraps from
    its last state, discounted by the steps actually taken.

    Do not change Q, episode or pi.
    """
    h = int(min(t + n, len(episode)))
    G = 0.0
    for k in range(t, h):
        G += gamma ** (k - t) * episode.rewards[k]
    expected: float = pi[episode.states[h]] @ Q[episode.states[h]]
    return G + gamma ** (h - t) * expected


def n_step_expected_sarsa_error(
    Q: Table, episode: Episode, t: int, n: float, pi: Table, b: Table, gamma: float
) -> float:
    """ρ (G - Q(S_t, A_t)), the weighted error of n-step Expected SARSA, for 0 <= t < T.

    G is the n-step Expected SARSA return from step t, and T = len(episode). ρ is the importance
    ratio over the steps t + 1 to min(t + n - 1, T - 1), whether or not the episode was cut off, so
    there is none at n = 1. n is a positive integer or math.inf.

    Do not change Q, episode, pi or b.
    """
    h = int(min(t + n, len(episode)))
    rho = importance_ratio(episode, t + 1, h - 1, pi, b)
    G = n_step_expected_sarsa_return(Q, episode, t, n, pi, gamma)
    estimate: float = Q[episode.states[t], episode.actions[t]]
    return rho * (G - estimate)


def n_step_expected_sarsa(
    env: Env,
    Q: Table,
    choose_action: Chooser,
    n: float,
    pi: Table,
    b: Table,
    alpha: float,
    gamma: float,
) -> Table:
    """Play one episode, learning the values of π by n-step Expected SARSA. Return the table.

    Everything is as in `n_step_off_policy_sarsa`, except that ρ and G are those of
    `n_step_expected_sarsa_error`.

    You may change Q in place. Do not change pi or b.
    """

    def error(Q: Table, episode: Episode, t: int) -> float:
        return n_step_expected_sarsa_error(Q, episode, t, n, pi, b, gamma)

    return n_step_control(env, Q, choose_action, n, alpha, error)


def control_variate_samples(x: Table, y: Table, mean_y: float) -> Table:
    """The estimator X + (μ_Y - Y), for each pair of samples x[i] and y[i].

    mean_y is μ_Y, the true mean of Y, which need not be the mean of these samples.

    Do not change x or y.
    """
    return x + (mean_y - y)


def pdis_return(
    V: Table, episode: Episode, t: int, n: float, pi: Table, b: Table, gamma: float
) -> float:
    """The n-step return G_t with per-decision importance sampling, for 0 <= t < T = len(episode).

        G_k = ρ_k (R_{k+1} + γ G_{k+1}),    for t <= k < h = min(t + n, T)
        G_h = V(S_h)
        ρ_k = π(A_k|S_k) / b(A_k|S_k)

    S_k is episode.states[k], A_k is episode.actions[k] and R_{k+1} is episode.rewards[k]. n is a
    positive integer or math.inf. A terminal state is worth 0, and V holds 0 for it. The last state
    of a cut-off episode keeps its value.

    Do not change V, episode, pi or b.
    """
    h = int(min(t + n, len(episode)))
    G: float = V[episode.states[h]]
    for k in reversed(range(t, h)):
        state, action = episode.states[k], episode.actions[k]
        rho = pi[state, action] / b[state, action]
        G = rho * (episode.rewards[k] + gamma * G)
    return G


def pdis_cv_return(
    V: Table, episode: Episode, t: int, n: float, pi: Table, b: Table, gamma: float
) -> float:
    """The per-decision return G_t with a control variate, for 0 <= t < T = len(episode).

        G_k = ρ_k (R_{k+1} + γ G_{k+1}) + (1 - ρ_k) V(S_k),    for t <= k < h = min(t + n, T)
        G_h = V(S_h)

    Everything else is as in `pdis_return`.

    Do not change V, episode, pi or b.
    """
    h = int(min(t + n, len(episode)))
    G: float = V[episode.states[h]]
    for k in reversed(range(t, h)):
        state, action = episode.states[k], episode.actions[k]
        rho = pi[state, action] / b[state, action]
        G = rho * (episode.rewards[k] + gamma * G) + (1 - rho) * V[state]
    return G


def per_decision_td(
    V: Table,
    episode: Episode,
    n: float,
    pi: Table,
    b: Table,
    control_variate: bool,
    alpha: float,
    gamma: float,
) -> Table:
    """Learn the values of π from one episode that followed b. Return the table.

        V(S_t) <- V(S_t) + α (G_t - V(S_t)),    for t = 0, 1, ..., T - 1 in that order

    G_t is `pdis_cv_return` if `control_variate` and otherwise `pdis_return`, from the table as it
    then stands. You may change V in place.
    """
    target = pdis_cv_return if control_variate else pdis_return
    for t in range(len(episode)):
        state = episode.states[t]
        V[state] += alpha * (target(V, episode, t, n, pi, b, gamma) - V[state])
    return V
