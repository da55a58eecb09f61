"""Multi-armed bandits (S&B chapter 2).

Functions that work along axis -1 also take one row per problem, to play a whole testbed at once.
"""

import numpy as np

from rlenv import Chooser, Env, Integers, Table


def incremental_mean(mean: float, count: int, reward: float) -> float:
    """The mean of `count` rewards, given the mean of the first count - 1 and the newest reward.

    `count` >= 1 already includes the newest reward.

    It has nothing to change in place: its arguments are numbers.
    """
    return mean + (reward - mean) / count


def greedy_action(q: Table) -> int:
    """An action with the highest estimate q[a]. If several tie, any of them is right.

    Do not change q.
    """
    action: int = np.argmax(q, axis=-1)
    return action


def random_action(q: Table, rng: np.random.Generator) -> int:
    """One of the actions 0, ..., len(q) - 1, each equally likely whatever its estimate.

    Do not change q.
    """
    return int(rng.integers(len(q)))


def epsilon_greedy_action(q: Table, epsilon: float, rng: np.random.Generator) -> int:
    """With probability ε a uniformly random action, and otherwise one with the highest q[a].

    Exploration covers all k = len(q) actions, so a sole best action is returned with probability
    1 - ε + ε/k. Ties may be broken in any way. 0 <= ε <= 1.

    Do not change q.
    """
    if rng.random() < epsilon:
        return random_action(q, rng)
    return greedy_action(q)


def epsilon_greedy_probabilities(q: Table, epsilon: float) -> Table:
    """The probability of each of the k = len(q) actions under the ε-greedy policy for q.

    Exploration covers all actions, so each gets ε/k, and a sole best action gets 1 - ε more. If
    several tie for best, that 1 - ε may be divided among them in any way. 0 <= ε <= 1.

    Do not change q.
    """
    best = q == q.max(axis=-1, keepdims=True)
    greedy = best / best.sum(axis=-1, keepdims=True)
    probabilities: Table = epsilon / q.shape[-1] + (1 - epsilon) * greedy
    return probabilities


def linear_decay(start: float, end: float, decay_steps: int, t: int) -> float:
    """A decaying ε at step t = 0, 1, 2, ...

    It is `start` at t = 0, falls in a straight line to `end` at t = decay_steps >= 1, and stays
    there. You may assume that start >= end.

    It has nothing to change in place: its arguments are numbers.
    """
    progress = min(t / decay_steps, 1)
    return start + progress * (end - start)


def optimistic_start(n_arms: int, value: float, weight: int) -> tuple[Table, Table]:
    """The estimates and counts (q, counts) with which an optimistic learner starts.

    Both have one entry per arm. They are what a learner would hold if it had already pulled each
    arm `weight` >= 1 times and been paid `value` every time.

    It has nothing to change in place: its arguments are numbers.
    """
    return np.full(n_arms, float(value)), np.full(n_arms, float(weight))


def softmax_probabilities(q: Table, temperature: float) -> Table:
    """The probability of each action under the softmax policy with temperature τ > 0.

        π(a) = exp(q[a] / τ) / Σ_b exp(q[b] / τ)

    It must stay accurate when q[a] / τ is in the thousands, of either sign, where exp overflows
    or gives 0.

    Do not change q.
    """
    weights = np.exp((q - q.max(axis=-1, keepdims=True)) / temperature)
    probabilities: Table = weights / weights.sum(axis=-1, keepdims=True)
    return probabilities


def ucb_scores(q: Table, counts: Table, t: int, c: float) -> Table:
    """The upper confidence bound of each arm at step t >= 1. UCB pulls the arm with the highest.

        score(a) = q[a] + c sqrt(ln(t) / counts[a])

    counts[a] is how often arm a has been pulled. An arm that never has scores math.inf, whatever
    t and c >= 0 are.

    Do not change q or counts.
    """
    tried = counts > 0
    scores = np.full_like(q, np.inf)
    scores[tried] = q[tried] + c * np.sqrt(np.log(t) / counts[tried])
    return scores


def thompson_action(successes: Table, failures: Table, rng: np.random.Generator) -> int:
    """The arm that Thompson sampling pulls, for arms that pay 1 (a success) or 0 (a failure).

    From a uniform prior, the belief about arm a's mean is Beta(successes[a] + 1, failures[a] + 1).
    Draw once from each arm's belief, independently, and return the arm with the highest draw.

    Do not change successes or failures.
    """
    draws = rng.beta(successes + 1, failures + 1)
    return greedy_action(draws)


def cumulative_regret(true_values: Table, actions: Integers) -> Table:
    """The regret so far, after each pull: one entry for each of `actions`.

        regret[t] = Σ_{k=0..t} (max_a true_values[a] - true_values[actions[k]])

    It depends on the arms' true values, not on the rewards that happened to be paid.

    Do not change true_values or actions.
    """
    gaps = true_values.max(axis=-1, keepdims=True) - true_values
    return np.cumsum(np.take_along_axis(gaps, actions, axis=-1), axis=-1)


def bandit_learner(
    env: Env, q: Table, counts: Table, choose_action: Chooser
) -> tuple[Table, Table]:
    """Pull arms for one episode, keeping each arm's mean reward. Return (q, counts).

    Call env.reset() once. Then pull the arm choose_action(q) with env.step(arm), which returns
    (state, reward, terminated, truncated, info), until terminated or truncated. States play no
    part. q[a] is the mean of the counts[a] rewards that arm a has paid so far, and both are brought
    up to date after every pull. Neither need start at 0.

    You may change q and counts in place.
    """
    env.reset()
    done = False
    while not done:
        arm = choose_action(q)
        _, reward, terminated, truncated, _ = env.step(arm)
        counts[arm] += 1
        q[arm] = incremental_mean(q[arm], counts[arm], reward)
        done = terminated or truncated
    return q, counts
