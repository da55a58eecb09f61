"""A live agent, the loop that trains it and a parameter study (S&B 7.2)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rlenv import Agent, Chooser, Env, Table


class NStepSarsaAgent:
    """n-step SARSA that is told of one step at a time, and never sees the environment.

    self.Q[s, a] is the table that the methods update. Every action is legal in every state.
    The action for state s is choose_action(self.Q[s]). n is a positive integer or math.inf.

    Three lists are the buffer. They hold the steps whose update is still to come, oldest first:
    actions[i] was chosen in states[i], and rewards[i] followed it. While the newest action waits
    for its reward, `rewards` is one shorter than the other two. A terminal state is never kept,
    so after the step that reaches one, all three are equally long.
    """

    def __init__(
        self, Q: Table, choose_action: Chooser, n: float, alpha: float, gamma: float
    ) -> None:
        self.Q = Q
        self.choose_action = choose_action
        self.n = n
        self.alpha = alpha
        self.gamma = gamma
        self.states: list[int] = []
        self.actions: list[int] = []
        self.rewards: list[float] = []

    def start(self, state: int) -> int:
        """Begin an episode in `state`. Choose its action, and return it.

        Any earlier episode is over, so no reward is in the buffer, but its last state and action
        may be. Afterwards the buffer holds this state and action alone.
        """
        self.states = [state]
        self.actions = [self.choose_action(self.Q[state])]
        self.rewards = []
        return self.actions[0]

    def record(self, reward: float, state: int, terminated: bool) -> None:
        """Put one step in the buffer: the newest action paid `reward`, and led to `state`.

        Unless that state is terminal, choose its action, and keep both. Q stays as it is.
        """
        self.rewards.append(reward)
        if not terminated:
            self.states.append(state)
            self.actions.append(self.choose_action(self.Q[state]))

    def update_oldest(self) -> None:
        """Move the oldest pair's value a share α of the way to its target, and drop that step.

        The target uses all that the buffer holds, which is at least one reward: every reward,
        discounted, and then the present value of the pair that still waits for its reward, if
        there is one. The oldest state, action and reward then leave the buffer.
        """
        waiting = len(self.states) > len(self.rewards)
        G = self.Q[self.states[-1], self.actions[-1]] if waiting else 0.0
        for reward in reversed(self.rewards):
            G = reward + self.gamma * G
        state, action = self.states.pop(0), self.actions.pop(0)
        self.rewards.pop(0)
        self.Q[state, action] += self.alpha * (G - self.Q[state, action])

    def flush(self) -> None:
        """The episode is over: update every step that has its reward, oldest first.

        Each update sees the table as the one before left it. No reward stays in the buffer, which
        may hold none to begin with.
        """
        while self.rewards:
            self.update_oldest()

    def step(self, reward: float, state: int, terminated: bool, truncated: bool) -> int | None:
        """Learn from what env.step reported. Return the next action, or None if there is none.

        Record the step, so that the next action is chosen before any update. A pair is updated as
        soon as n rewards have followed it. Once the episode is terminated or truncated, so are all
        the pairs that have a reward, and the result is None. An episode that is only truncated
        still chooses an action in its last state, and bootstraps from it.
        """
        self.record(reward, state, terminated)
        if terminated or truncated:
            self.flush()
            return None
        if len(self.rewards) == self.n:
            self.update_oldest()
        return self.actions[-1]


def train_agent(env: Env, agent: Agent, episodes: int) -> list[float]:
    """Let the agent play this many episodes. Return each one's total reward, not discounted.

    env.reset() returns (state, info), and env.step(action) returns (state, reward, terminated,
    truncated, info). Use only two methods of the agent: agent.start(state) when an episode begins,
    and agent.step(reward, state, terminated, truncated) once after every step, the last included.
    Each returns the action to take next.
    """
    totals = []
    for _ in range(episodes):
        state, _info = env.reset()
        action, total = agent.start(state), 0.0
        while True:
            state, reward, terminated, truncated, _info = env.step(action)
            total += reward
            following = agent.step(reward, state, terminated, truncated)
            if following is None:
                break
            action = following
        totals.append(total)
    return totals


def mean_and_error(scores: Table) -> tuple[float, float]:
    """The mean of two or more independent scores, and the standard error of that mean.

    The standard error is s / √m for m scores, where s² is the sample variance: the squared
    distances from the mean, summed and divided by m - 1. Do not change scores.
    """
    return float(np.mean(scores)), float(np.std(scores, ddof=1) / np.sqrt(len(scores)))


def parameter_study(
    run: Callable[[Any, int], Sequence[float]], settings: Sequence[Any], seeds: Sequence[int]
) -> tuple[list[float], list[float]]:
    """Compare settings. Return (means, errors), each with an entry for every setting, in order.

    run(setting, seed) trains a new agent, and returns the total reward of each of its episodes.
    Run every setting with every one of the seeds, of which there are at least two. A run's score
    is its mean over episodes, and runs may differ in length. A setting's entries are the mean of
    its runs' scores, and the standard error of that mean. Do not change settings or seeds.
    """
    means, errors = [], []
    for setting in settings:
        scores = np.array([np.mean(run(setting, seed)) for seed in seeds])
        mean, error = mean_and_error(scores)
        means.append(mean)
        errors.append(error)
    return means, errors
