"""Whole bandit learners, playing every problem of a testbed as one array."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlenv import Bandits, Integers, Table
from rlenv.aliases import Seed
from rlenv.arguments import whole_number
from rlenv.reference.bandits import (
    cumulative_regret,
    epsilon_greedy_probabilities,
    greedy_action,
    incremental_mean,
    optimistic_start,
    softmax_probabilities,
    thompson_action,
    ucb_scores,
)
from rlenv.reference.rules import RULES

SETTINGS = {
    "greedy": [],
    "random": [],
    "epsilon_greedy": ["epsilon"],
    "optimistic": ["value", "weight"],
    "softmax": ["temperature"],
    "ucb": ["c"],
    "thompson": [],
}


@dataclass(frozen=True)
class BanditRun:
    """Each array has one row per problem, and one column per arm (`estimates`) or per pull."""

    estimates: Table
    actions: Integers
    rewards: Table
    regret: Table  # cumulative


def run_bandits(
    strategy: str, bandits: Bandits, pulls: int, *, rng: Seed = None, **settings: Any
) -> BanditRun:
    """Play each problem `pulls` times with sample means. SETTINGS lists the strategies.

    `epsilon`, `temperature` and `c` may be functions of the pull's number 0, 1, 2, ... "greedy"
    takes the lowest index on a tie, and "epsilon_greedy" a random one.
    """
    if strategy not in SETTINGS:
        raise ValueError(f"strategy must be one of {list(SETTINGS)}, not {strategy!r}")
    if sorted(settings) != SETTINGS[strategy]:
        raise ValueError(
            f"{strategy} takes the settings {SETTINGS[strategy]}, not {list(settings)}"
        )
    if strategy == "thompson" and not bandits.bernoulli:
        raise ValueError("Thompson sampling with Beta beliefs needs Bernoulli arms")
    rng, pulls = np.random.default_rng(rng), whole_number("pulls", pulls)

    def setting(name: str, t: int) -> Any:
        return RULES[name](name, settings[name](t) if callable(settings[name]) else settings[name])

    # Column-major order makes sums and maxima over a few arms several times faster.
    q, counts = (np.zeros(bandits.means.shape, order="F") for _ in range(2))
    if strategy == "optimistic":
        q[:], counts[:] = optimistic_start(
            bandits.n_arms, setting("value", 0), setting("weight", 0)
        )
    choosers: dict[str, Callable[[int], Any]] = {
        "greedy": lambda t: greedy_action(q),
        "random": lambda t: _draw(epsilon_greedy_probabilities(q, 1), rng),
        "epsilon_greedy": lambda t: _draw(
            epsilon_greedy_probabilities(q, setting("epsilon", t)), rng
        ),
        "optimistic": lambda t: greedy_action(q),
        "softmax": lambda t: _draw(softmax_probabilities(q, setting("temperature", t)), rng),
        "ucb": lambda t: greedy_action(ucb_scores(q, counts, t + 1, setting("c", t))),
        "thompson": lambda t: thompson_action(q * counts, (1 - q) * counts, rng),
    }
    problems = np.arange(bandits.n_problems)
    actions, rewards = [], []
    for t in range(pulls):
        arms = choosers[strategy](t)
        pulled: Any = problems, arms
        reward: Any = bandits.pull(arms, rng)
        counts[pulled] += 1
        q[pulled] = incremental_mean(q[pulled], counts[pulled], reward)
        actions.append(arms)
        rewards.append(reward)
    taken = np.array(actions).T
    return BanditRun(q, taken, np.array(rewards).T, cumulative_regret(bandits.means, taken))


def _draw(probabilities: Table, rng: np.random.Generator) -> Integers:
    """One action for each row of probabilities."""
    left = rng.random(len(probabilities))
    actions = np.zeros(len(probabilities), dtype=np.int64)
    for column in probabilities.T[:-1]:
        left -= column
        actions += left >= 0
    return actions
