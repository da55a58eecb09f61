"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import math
import statistics

import numpy as np


def NStepSarsaAgent_start__clears_the_lists(self, state):
    for kept in (self.states, self.actions, self.rewards):
        kept.clear()
    self.states.append(state)
    self.actions.append(np.int64(self.choose_action(list(self.Q[state, :]))))
    return self.actions[-1]


def NStepSarsaAgent_record__spare_choice(self, reward, state, terminated):
    action = self.choose_action(self.Q[state])
    self.rewards = [*self.rewards, reward]
    if terminated:
        return None
    self.states, self.actions = [*self.states, state], [*self.actions, action]
    return action


def NStepSarsaAgent_update_oldest__powers_of_gamma(self):
    k = len(self.rewards)
    G = np.dot(self.gamma ** np.arange(k), self.rewards)
    if len(self.actions) != k:
        G += self.gamma**k * self.Q[self.states[k]][self.actions[k]]
    pair = self.states[0], self.actions[0]
    self.Q[pair] = (1 - self.alpha) * self.Q[pair] + self.alpha * G
    self.states, self.actions, self.rewards = self.states[1:], self.actions[1:], self.rewards[1:]
    return self.Q


def NStepSarsaAgent_flush__counted(self):
    for _ in range(len(self.rewards)):
        self.update_oldest()


def NStepSarsaAgent_step__updates_and_then_flushes(self, reward, state, terminated, truncated):
    self.record(reward, state, terminated)
    action = self.actions[-1]
    while len(self.rewards) >= self.n:
        self.update_oldest()
    if not (terminated or truncated):
        return action
    self.flush()
    self.states, self.actions = [], []
    return None


def train_agent__resets_after_each_episode(env, agent, episodes):
    totals, state = np.zeros(episodes), env.reset()[0]
    for number in range(episodes):
        action, done = agent.start(state), False
        while not done:
            state, reward, terminated, truncated, _ = env.step(action)
            action = agent.step(
                state=state, reward=reward, terminated=terminated, truncated=truncated
            )
            totals[number] += reward
            done = terminated or truncated
        state = env.reset()[0]
    return totals


def mean_and_error__standard_library(scores):
    scores = list(scores)
    return [statistics.fmean(scores), math.sqrt(statistics.variance(scores) / len(scores))]


def parameter_study__seed_by_seed(run, settings, seeds):
    table = np.array([[np.mean(run(setting, seed)) for setting in settings] for seed in seeds])
    return np.array([table.mean(axis=0), table.std(axis=0) / math.sqrt(len(seeds) - 1)])
