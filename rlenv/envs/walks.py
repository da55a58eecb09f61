"""Walks: n inner states between the terminal states 0 and n + 1, starting in the middle."""

from string import ascii_uppercase

import numpy as np

from rlenv.arguments import whole_number
from rlenv.envs.tabular import TabularEnv
from rlenv.episode import Episode

LEFT, RIGHT = 0, 1


def bandit_walk() -> TabularEnv:
    """One step: left pays 0 and right pays 1."""
    return _walk(1, intended=1)


def slippery_bandit_walk() -> TabularEnv:
    """The bandit walk, but one step in five goes the opposite way."""
    return _walk(1, intended=0.8, opposite=0.2)


def random_walk(n: int = 5) -> TabularEnv:
    """Both actions move either way with probability 1/2. The right end pays 1."""
    return _walk(n, intended=0.5, opposite=0.5)


def slippery_walk(n: int = 7) -> TabularEnv:
    """A step goes as intended (1/2), nowhere (1/3) or the opposite way (1/6)."""
    return _walk(n, intended=1 / 2, stay=1 / 3, opposite=1 / 6)


def chain(n: int) -> TabularEnv:
    """The random walk, but the left end pays -1."""
    return _walk(n, intended=0.5, opposite=0.5, left_reward=-1)


def jumping_walk(n: int = 1000, reach: int = 100) -> TabularEnv:
    """The one action jumps to any of the `reach` states on either side, each as likely.

    A jump past the left end pays -1, and one past the right end pays 1.
    """
    n, reach = whole_number("n", n), whole_number("reach", reach)
    jumps = np.r_[-reach:0, 1 : reach + 1]
    landings = np.clip(np.arange(n + 2)[:, None, None] + jumps, 0, n + 1)
    return TabularEnv(
        np.full(landings.shape, 1 / len(jumps)),
        landings,
        1.0 * (landings == n + 1) - (landings == 0),
        terminal=[0, n + 1],
        start=(n + 1) // 2,
        max_steps=None,
        action_names=["jump"],
    )


def short_corridor() -> TabularEnv:
    """States 0 to 2, then the goal, at -1 a step. State 1 reverses the actions.

    It starts in state 0, where left stays put. The task is to act alike in all three states.
    """
    landings = {0: (0, 1), 1: (2, 0), 2: (1, 3)}
    return TabularEnv.from_transitions(
        [(s, a, 1, landings[s][a], -1) for s in landings for a in (LEFT, RIGHT)],
        terminal=[3],
        start=0,
        state_names=["start", "reversed", "last", "goal"],
        action_names=["left", "right"],
    )


def mini_chain_episodes() -> list[Episode]:
    """Three episodes on `chain(5)`: B C D E (+1), C B A (-1) and A B C D E (+1)."""
    return [
        Episode([2, 3, 4, 5, 6], [RIGHT] * 4, [0.0, 0.0, 0.0, 1.0]),
        Episode([3, 2, 1, 0], [LEFT] * 3, [0.0, 0.0, -1.0]),
        Episode([1, 2, 3, 4, 5, 6], [RIGHT] * 5, [0.0, 0.0, 0.0, 0.0, 1.0]),
    ]


def _walk(
    n: int, intended: float, stay: float = 0, opposite: float = 0, left_reward: float = 0
) -> TabularEnv:
    n = whole_number("n", n)
    rewards = {0: left_reward, n + 1: 1}
    transitions = [
        (state, action, probability, state + move, rewards.get(state + move, 0))
        for state in range(1, n + 1)
        for action, ahead in ((LEFT, -1), (RIGHT, 1))
        for move, probability in ((ahead, intended), (0, stay), (-ahead, opposite))
        if probability
    ]
    inner = ascii_uppercase[:n] if n <= len(ascii_uppercase) else map(str, range(1, n + 1))
    return TabularEnv.from_transitions(
        transitions,
        terminal=[0, n + 1],
        start=(n + 1) // 2,
        max_steps=None,  # every policy ends, and a cap would bias long walks
        state_names=["left end", *inner, "right end"],
        action_names=["left", "right"],
    )
