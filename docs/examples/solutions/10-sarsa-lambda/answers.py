import numpy as np

from rlenv import Chooser, Env, Table


def sarsa_lambda(
    env: Env, Q: Table, choose_action: Chooser, lam: float, alpha: float, gamma: float
) -> Table:
    """Play one episode, learning by SARSA(λ) with accumulating traces. Return the table.

    The traces E have the shape of Q, and start at 0. At each step, in this order:

        E(S_t, A_t) += 1
        δ = R_{t+1} + γ Q(S_{t+1}, A_{t+1}) - Q(S_t, A_t)
        Q += α δ E
        E *= γλ

    Call env.reset() once, which returns (state, info), and env.step(action), which returns
    (next_state, reward, terminated, truncated, info), until terminated or truncated. The action in
    state s is choose_action(Q[s]). Choose A_{t+1} before the update, and then take that same
    action. A terminal state is worth 0, and Q holds 0 for it. A truncated episode still chooses
    A_T and bootstraps from it. You may change Q in place.
    """
    E = np.zeros_like(Q)
    state, _ = env.reset()
    action = choose_action(Q[state])
    done = False
    while not done:
        next_state, reward, terminated, truncated, _ = env.step(action)
        next_action = choose_action(Q[next_state])
        E[state, action] += 1
        delta = reward + gamma * Q[next_state, next_action] - Q[state, action]
        Q += alpha * delta * E
        E *= gamma * lam
        state, action, done = next_state, next_action, terminated or truncated
    return Q
