"""Other correct answers, each named <exercise>__<style>. All must earn full marks."""

import numpy as np


def aggregation_features__lists(n_states, n_groups):
    groups = [int(state * n_groups / n_states) for state in range(n_states)]
    return [[int(group == each) for each in range(n_groups)] for group in groups]


def gradient_mc__a_sum_for_each_return(w, episode, features, alpha, gamma):
    for t in range(len(episode)):
        G = sum(gamma**k * reward for k, reward in enumerate(episode.rewards[t:]))
        x = features[episode.states[t]]
        w = w - alpha * (np.dot(w, x) - G) * x
    return w


def semi_gradient_td__blank_terminal_row(w, episode, features, alpha, gamma):
    rows = features[list(episode.states)]
    rows[-1] *= not episode.terminated
    for x, reward, following in zip(rows, episode.rewards, rows[1:], strict=False):
        w = w + alpha * x * (reward + (gamma * following - x) @ w)
    return list(w)


def active_tiles__arrays(point, low, high, n_tilings, n_tiles):
    along = np.subtract(point, low) / (np.subtract(high, low) / n_tiles)
    k, d = np.arange(n_tilings), np.arange(len(point))
    cells = (along + (np.outer(k, 2 * d + 1) / n_tilings) % 1).astype(int)
    shape = (n_tilings, *[n_tiles + 1] * len(point))
    return np.ravel_multi_index((k, *cells.T), shape)[::-1]


def SemiGradientSarsa_values__dot_product(self, state):
    x = np.zeros(self.w.shape[1])
    x[self.tiles(np.array(state))] = 1
    return self.w @ x


def SemiGradientSarsa_update__weight_by_weight(self, state, action, target):
    error = target - self.values(state)[action]
    for tile in self.tiles(state):
        self.w[action][tile] += self.alpha * error
    return error


def SemiGradientSarsa_play__ends_early(self, env):
    state, steps = env.reset()[0], 0
    action = self.choose_action(self.values(state))
    while True:
        following, reward, terminated, truncated, _ = env.step(action)
        steps += 1
        if terminated:
            self.update(state, action, reward)
            return steps
        chosen = self.choose_action(self.values(following))
        self.update(state, action, reward + self.gamma * self.values(following)[chosen])
        if truncated:
            return steps
        state, action = following, chosen
