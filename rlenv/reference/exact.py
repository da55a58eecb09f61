"""What can be known about values without sweeping until they settle."""

import numpy as np

from rlenv import Mask, Table, TabularEnv, uniform_policy
from rlenv.reference.planning import policy_evaluation, policy_iteration, q_from_v

MOST_STATES = 5_000  # the linear system takes memory in states squared


def exact_values(env: TabularEnv, pi: Table, gamma: float) -> Table:
    """The true values of pi[s, a], by solving the Bellman equations as a linear system.

    On a long chain at γ = 1 this is instant, where `policy_evaluation` needs millions of sweeps.
    """
    if env.n_states > MOST_STATES:
        raise ValueError(f"above {MOST_STATES} states, use policy_evaluation instead")
    if gamma == 1 and not env.always_ends(pi):
        raise ValueError("at gamma = 1, a policy that might never end has no value")
    chances = pi[:, :, None] * env.probabilities
    system = np.eye(env.n_states)
    sources = np.arange(env.n_states)[:, None, None]
    continuing = chances * ~env.terminal[env.next_states]
    np.subtract.at(system, (sources, env.next_states), gamma * continuing)
    return np.linalg.solve(system, (chances * env.rewards).sum(axis=(1, 2))).astype(float)


def require_convergence(env: TabularEnv, gamma: float, theta: float) -> None:
    """Raise ValueError where value iteration might sweep for ever."""
    if gamma < 1:
        return
    if not env.always_ends(uniform_policy(env)):
        raise ValueError("at gamma = 1, a state from which no policy is sure to end has no value")
    paying = (q_from_v(env, np.zeros(env.n_states), gamma) > 0) & ~env.terminal[:, None]
    if not _can_repeat(env, env.legal, paying):
        return
    # A loop that pays on the way is harmless if going round it is never among the best choices.
    # If it is strictly best, policy iteration reaches a policy that never ends, and raises.
    V = policy_evaluation(env, policy_iteration(env, gamma, theta), gamma, theta)
    best = env.legal & (q_from_v(env, V, gamma) >= V[:, None] - max(1e-6, theta))
    if _can_repeat(env, best, paying):
        raise ValueError("at gamma = 1, a best policy that might never end has no value")


def _can_repeat(env: TabularEnv, allowed: Mask, wanted: Mask) -> bool:
    """Whether a wanted (state, action) is among those that can keep an episode going for ever."""
    impossible = env.probabilities == 0
    staying = allowed & ~env.terminal[:, None]
    while (staying & wanted).any():
        safe_states = np.count_nonzero(staying, axis=1) > 0
        still_staying = staying & (safe_states[env.next_states] | impossible).all(axis=2)
        if np.array_equal(still_staying, staying):
            return True
        staying = still_staying
    return False
