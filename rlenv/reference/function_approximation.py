"""Linear prediction and control, with state aggregation and tile coding (S&B 9 and 10)."""

import math
from collections.abc import Sequence

import numpy as np

from rlenv import Chooser, ContinuousEnv, Episode, Point, Table, Tiles


def aggregation_features(n_states: int, n_groups: int) -> Table:
    """The features that put neighbouring states in groups, as an array with a row for each state.

    The row of state s = 0, ..., n_states - 1 has n_groups entries: 1 for the group of s, which is
    s · n_groups / n_states rounded down, and 0 for the others. 1 <= n_groups <= n_states.
    """
    features: Table = np.eye(n_groups)[np.arange(n_states) * n_groups // n_states]
    return features


def gradient_mc(w: Table, episode: Episode, features: Table, alpha: float, gamma: float) -> Table:
    """Learn from one terminated episode by gradient Monte Carlo. Return the weights.

    The value of state s is features[s] · w. For t = 0, ..., T - 1 in that order, take one gradient
    step of size α on half the squared gap between the return G_t and the value of S_t, as w then
    stands. S_t is episode.states[t] and R_{t+1} is episode.rewards[t]. You may change w in place.
    Do not change any other argument.
    """
    returns, G = [], 0.0
    for reward in reversed(episode.rewards):
        G = reward + gamma * G
        returns.append(G)
    for state, G in zip(episode.states, reversed(returns), strict=False):
        w += alpha * (G - features[state] @ w) * features[state]
    return w


def semi_gradient_td(
    w: Table, episode: Episode, features: Table, alpha: float, gamma: float
) -> Table:
    """Learn from one episode by semi-gradient TD(0). Return the weights.

    As `gradient_mc`, but the target is R_{t+1} plus γ times the value of S_{t+1} as w then stands,
    and the gradient treats that target as a constant. A terminal state is worth 0, whatever its
    row of `features` holds. If the episode was cut off (not episode.terminated), its last state
    keeps its value. You may change w in place. Do not change any other argument.
    """
    for t, reward in enumerate(episode.rewards):
        x = features[episode.states[t]]
        ends = episode.terminated and t == len(episode) - 1
        ahead = 0.0 if ends else features[episode.states[t + 1]] @ w
        w += alpha * (reward + gamma * ahead - x @ w) * x
    return w


def active_tiles(
    point: Point, low: Sequence[float], high: Sequence[float], n_tilings: int, n_tiles: int
) -> list[int]:
    """The number of the tile that holds `point` in each tiling, as ints, in any order.

    The point has D >= 1 coordinates, with low[d] <= point[d] <= high[d]. Measure coordinate d in
    tile widths from low[d], so that high[d] is at n_tiles. Tiling k = 0, ..., n_tilings - 1 adds to
    it the fractional part of k(2d + 1) / n_tilings, and rounds down. That gives a cell in a grid
    with n_tiles + 1 cells a side. Cells are numbered from 0, tiling after tiling, and within a
    tiling the last coordinate runs fastest. Do not change any argument.
    """
    widths = [(x - a) / (b - a) * n_tiles for x, a, b in zip(point, low, high, strict=True)]
    tiles = []
    for tiling in range(n_tilings):
        tile = tiling
        for d, along in enumerate(widths):
            shift = tiling * (2 * d + 1) % n_tilings / n_tilings
            tile = tile * (n_tiles + 1) + math.floor(along + shift)
        tiles.append(tile)
    return tiles


class SemiGradientSarsa:
    """One-step SARSA for states that are points, with binary features such as tiles.

    tiles(state) lists the features that are 1 in a state, each once, and all others are 0. Every
    action has weights of its own: w[a, i] belongs to action a and feature i. The methods update
    self.w. The action for a state is choose_action(the values of all actions there). `alpha` is
    the step size of each weight, so it has already been divided by the number of tilings.
    """

    def __init__(
        self, w: Table, tiles: Tiles, choose_action: Chooser, alpha: float, gamma: float
    ) -> None:
        self.w = w
        self.tiles = tiles
        self.choose_action = choose_action
        self.alpha = alpha
        self.gamma = gamma

    def values(self, state: Point) -> Table:
        """The estimated value of each action in `state`, as an array. w stays as it is."""
        values: Table = self.w[:, self.tiles(state)].sum(axis=1)
        return values

    def update(self, state: Point, action: int, target: float) -> None:
        """Take one gradient step on half the squared gap between `target` and the pair's value."""
        active = self.tiles(state)
        self.w[action, active] += self.alpha * (target - self.w[action, active].sum())

    def play(self, env: ContinuousEnv) -> int:
        """Play one episode, with a SARSA update after every step. Return the number of steps.

        Call env.reset() once, which returns (state, info), and env.step(action), which returns
        (next_state, reward, terminated, truncated, info), until terminated or truncated. Choose
        A_{t+1} before the update, and then take that same action. Each update uses w as it then
        stands. A terminal state is worth 0, whatever its tiles' weights are. An episode that is
        truncated, and not terminated too, still chooses A_T and bootstraps from it.
        """
        state, _ = env.reset()
        action = self.choose_action(self.values(state))
        steps, done = 0, False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            q = self.values(next_state)
            next_action = self.choose_action(q)
            ahead = 0.0 if terminated else q[next_action]
            self.update(state, action, reward + self.gamma * ahead)
            state, action, done = next_state, next_action, terminated or truncated
            steps += 1
        return steps
