"""Seeded random inputs for tests: the `draw` fixture."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlcheck.scripted import ScriptedChooser, ScriptedCoin, ScriptedEnv
from rlenv import Episode

SEED_SHARE = 1e-4  # of a hidden number's range


class Draw(random.Random):
    """A `random.Random`, because its stream is the same on every student's NumPy.

    Tables and episodes have `n_states` states, of which the first and the last are terminal.
    """

    # Public cases are short enough to redo by hand. Hidden ones are too long to tie by chance.
    decimals = 1
    _secret: random.Random | None = None

    @classmethod
    def hidden(cls, test: str, course_seed: str) -> "Draw":
        """The course's seed moves each number slightly, and decides nothing else.

        That is enough to make the answers secret. Every case keeps its shape and the order of its
        values, so a wrong program fails the same tests under any seed.
        """
        draw = cls(f"hidden/{test}")
        draw.decimals, draw._secret = 8, random.Random(f"{course_seed}/{test}")
        return draw

    def number(self, low: float = -3, high: float = 3) -> float:
        number = self.uniform(low, high)
        if self._secret:
            number += SEED_SHARE * (self._secret.uniform(low, high) - number)
        return round(number, self.decimals) + 0.0  # never -0.0

    def numbers(self, count: int, low: float = -3, high: float = 3) -> NDArray[np.float64]:
        return np.array([self.number(low, high) for _ in range(count)])

    def alpha(self) -> float:
        """Well away from 1/2, where α and 1 − α are the same."""
        return self.number(0.1, 0.4) if self.random() < 0.5 else self.number(0.6, 0.9)

    def gamma(self) -> float:
        return self.number(0.5, 0.94)

    def values(self, n_states: int, low: float = -3, high: float = 3) -> NDArray[np.float64]:
        return np.array([0.0, *self.numbers(n_states - 2, low, high), 0.0])

    def action_values(
        self, n_states: int, n_actions: int, low: float = -3, high: float = 3
    ) -> NDArray[np.float64]:
        return np.column_stack([self.values(n_states, low, high) for _ in range(n_actions)])

    def probabilities(self, count: int) -> NDArray[np.float64]:
        """All positive, and with few decimals."""
        whole = max(10, 5 * count) if self.decimals == 1 else 100
        cuts = sorted(self.sample(range(1, whole), count - 1))
        return np.array([(high - low) / whole for low, high in pairwise([0, *cuts, whole])])

    def policy(self, n_states: int, n_actions: int) -> NDArray[np.float64]:
        return np.array([self.probabilities(n_actions) for _ in range(n_states)])

    def episode(
        self, n_states: int, steps: int, terminated: bool = True, n_actions: int = 2
    ) -> Episode:
        """With a reward on every step. A cut-off episode has A_T."""
        states = [self.randint(1, n_states - 2) for _ in range(steps + 1)]
        if terminated:
            states[-1] = self.choice([0, n_states - 1])
        actions = [self.randrange(n_actions) for _ in range(steps + (not terminated))]
        return Episode(states, actions, self.numbers(steps).tolist(), terminated)

    def walk(self, n_states: int, steps: int, terminated: bool = True) -> Episode:
        """An episode with no A_T, for exercises on state values, which have no use for it."""
        episode = self.episode(n_states, steps, terminated)
        return replace(episode, actions=episode.actions[:steps])

    def tour(self, last: int = 1) -> dict[str, Any]:
        """`V` and `episode` for three states, of which only the middle one is terminal.

        The episode visits 0 and 2 twice each, and stops in `last`. Unless that is 1, it is cut off.
        """
        V = np.array([self.number(0.5, 3), 0.0, self.number(-3, -0.5)])
        states = [*self.choice([(0, 2, 0, 2), (2, 0, 2, 0)]), last]
        return {"V": V, "episode": Episode(states, [0] * 4, self.numbers(4).tolist(), last == 1)}

    def env(
        self,
        n_states: int,
        n_actions: int,
        steps: int,
        terminated: bool = True,
        n_legal: Sequence[int] | None = None,
    ) -> ScriptedEnv:
        episode = self.episode(n_states, steps, terminated)
        n_legal = n_legal or [n_actions] * n_states
        return ScriptedEnv(
            episode.states, episode.rewards, terminated, n_states, n_actions, n_legal
        )

    def chooser(self, env: ScriptedEnv, greedy: float = 0.5) -> ScriptedChooser:
        """It is greedy on about this share of steps, which shows when the learner chooses."""
        script = [
            None if self.random() < greedy else self.randrange(env.n_legal[state] or 1)
            for state in env.states
        ]
        return ScriptedChooser(env, script)

    def coin(self, env: ScriptedEnv) -> ScriptedCoin:
        """One side for the whole episode, so that it may be flipped before a step or after."""
        return ScriptedCoin(env, [self.random() < 0.5] * len(env.states))

    def rng(self) -> np.random.Generator:
        """For an exercise that draws. Do not make cases with it."""
        return np.random.default_rng(self.getrandbits(64))
