"""Monte Carlo control, SARSA and n-step SARSA (S&B 5.4, 6.4 and 7.2)."""

from rlenv import Chooser, Env, Episode, ErrorFunction, Table


def exponential_decay(start: float, end: float, decay_steps: int, t: int) -> float:
    """A decaying α or ε for episode t = 0, 1, 2, ...

    It is `start` at t = 0, is multiplied by the same factor each episode until it reaches `end` at
    t = decay_steps >= 1, and stays there. 0 < end <= start.

    It has nothing to change in place: its arguments are numbers.
    """
    progress = min(t / decay_steps, 1)
    factor: float = (end / start) ** progress
    return start * factor


def meets_robbins_monro(power: float, floor: float) -> bool:
    """Whether the step sizes α_k = max(1 / k^power, floor) meet the Robbins-Monro conditions.

    The conditions are Σ α_k = ∞ and Σ α_k² < ∞, over k = 1, 2, ... Both arguments are at least 0.
    Decide by reasoning about the series: no partial sum can tell.

    It has nothing to change in place: its arguments are numbers.
    """
    return floor == 0 and 0.5 < power <= 1


def is_glie(power: float, floor: float) -> bool:
    """Whether ε-greedy is greedy in the limit with infinite exploration (GLIE).

    On the k-th visit to a state, k = 1, 2, ..., it uses ε_k = max(1 / k^power, floor). It is GLIE
    when ε_k tends to 0 and Σ ε_k = ∞. Both arguments are at least 0.

    It has nothing to change in place: its arguments are numbers.
    """
    return floor == 0 and 0 < power <= 1


def mc_control(env: Env, Q: Table, choose_action: Chooser, alpha: float, gamma: float) -> Table:
    """Play one episode, then learn from it by first-visit Monte Carlo. Return the table.

    Call env.reset() once, which returns (state, info). In state s, take the action
    choose_action(Q[s, :env.n_legal[s]]) with env.step(action), which returns (next_state, reward,
    terminated, truncated, info), until the episode is over. Only then, for the first time t at
    which each pair (state, action) was taken:

        Q(S_t, A_t) <- Q(S_t, A_t) + α (G_t - Q(S_t, A_t))
        G_t = R_{t+1} + γ R_{t+2} + ... + γ^(T-t-1) R_T

    Monte Carlo needs whole episodes, so every tested one terminates, and what you do after a
    truncation is not graded.

    You may change Q in place.
    """
    steps = []
    state, _ = env.reset()
    done = False
    while not done:
        action = choose_action(Q[state, : env.n_legal[state]])
        next_state, reward, terminated, truncated, _ = env.step(action)
        steps.append((state, action, reward))
        state, done = next_state, terminated or truncated
    first_returns = {}
    G = 0.0
    for state, action, reward in reversed(steps):
        G = reward + gamma * G
        first_returns[state, action] = G  # an earlier visit overwrites a later one
    for (state, action), G in first_returns.items():
        Q[state, action] += alpha * (G - Q[state, action])
    return Q


def sarsa(env: Env, Q: Table, choose_action: Chooser, alpha: float, gamma: float) -> Table:
    """Play one episode, learning by SARSA after every step. Return the table.

        Q(S_t, A_t) <- Q(S_t, A_t) + α (R_{t+1} + γ Q(S_{t+1}, A_{t+1}) - Q(S_t, A_t))

    Call env.reset() once, which returns (state, info), and env.step(action), which returns
    (next_state, reward, terminated, truncated, info), until terminated or truncated. The action in
    state s is choose_action(Q[s, :env.n_legal[s]]). Choose A_{t+1} before the update, and then take
    that same action. A terminal state is worth 0, and Q holds 0 for it. A truncated episode still
    chooses A_T and bootstraps from it.

    You may change Q in place.
    """
    state, _ = env.reset()
    action = choose_action(Q[state, : env.n_legal[state]])
    done = False
    while not done:
        next_state, reward, terminated, truncated, _ = env.step(action)
        next_action = choose_action(Q[next_state, : env.n_legal[next_state]])
        target = reward + gamma * Q[next_state, next_action]
        Q[state, action] += alpha * (target - Q[state, action])
        state, action, done = next_state, next_action, terminated or truncated
    return Q


def n_step_sarsa_return(Q: Table, episode: Episode, t: int, n: float, gamma: float) -> float:
    """The n-step SARSA return from step t, for 0 <= t < T, where T = len(episode).

        G = R_{t+1} + γ R_{t+2} + ... + γ^(h-t-1) R_h + γ^(h-t) Q(S_h, A_h),    h = min(t + n, T)

    S_k is episode.states[k], A_k is episode.actions[k] and R_{k+1} is episode.rewards[k]. n is a
    positive integer or math.inf. A terminated episode has no A_T, and its last state is worth 0. A
    cut-off one (not episode.terminated) holds A_T and bootstraps from Q(S_T, A_T).

    Do not change Q or episode.
    """
    h = int(min(t + n, len(episode)))
    G = 0.0
    for k in range(t, h):
        G += gamma ** (k - t) * episode.rewards[k]
    if h < len(episode) or not episode.terminated:
        G += gamma ** (h - t) * Q[episode.states[h], episode.actions[h]]
    return G


def n_step_control(
    env: Env, Q: Table, choose_action: Chooser, n: float, alpha: float, error: ErrorFunction
) -> Table:
    """Play one episode with the loop that all n-step action-value methods share. Return the table.

        Q(S_t, A_t) <- Q(S_t, A_t) + α error(Q, episode, t),    for t = 0, ..., T - 1 in that order

    Call env.reset() once, which returns (state, info), and env.step(action), which returns
    (next_state, reward, terminated, truncated, info), until terminated or truncated. On arriving in
    a state s that is not terminal, even by truncation, choose its action before any update:
    choose_action(Q[s, :env.n_legal[s]]).

    Update step t as soon as t + n steps have been taken, and the remaining steps once the episode
    is over. n is a positive integer or math.inf. `error` gets the table as it then stands, and
    Episode(states, actions, rewards, terminated) with everything so far, including the action just
    chosen. A terminal state has no action.

    You may change Q in place.
    """
    state, _ = env.reset()
    states = [state]
    actions = [choose_action(Q[state, : env.n_legal[state]])]
    rewards = []
    t = 0
    done = False
    while not done:
        state, reward, terminated, truncated, _ = env.step(actions[-1])
        states.append(state)
        rewards.append(reward)
        if not terminated:
            actions.append(choose_action(Q[state, : env.n_legal[state]]))
        episode = Episode(states, actions, rewards, terminated)
        done = terminated or truncated
        while t + n <= len(episode) or (done and t < len(episode)):
            Q[states[t], actions[t]] += alpha * error(Q, episode, t)
            t += 1
    return Q


def n_step_sarsa(
    env: Env, Q: Table, choose_action: Chooser, n: float, alpha: float, gamma: float
) -> Table:
    """Play one episode, learning by n-step SARSA. Return the table.

        Q(S_t, A_t) <- Q(S_t, A_t) + α (G - Q(S_t, A_t)),    G the n-step SARSA return from step t

    Act and time the updates as `n_step_control` does. G comes from the table as it stands at the
    update.

    You may change Q in place.
    """

    def error(Q: Table, episode: Episode, t: int) -> float:
        estimate: float = Q[episode.states[t], episode.actions[t]]
        return n_step_sarsa_return(Q, episode, t, n, gamma) - estimate

    return n_step_control(env, Q, choose_action, n, alpha, error)
