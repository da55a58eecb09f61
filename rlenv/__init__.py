"""Environments and tools for tabular reinforcement learning."""

from rlenv.acting import (
    Recorder,
    follow,
    record_episode,
    record_episodes,
    sample_action,
    uniform_policy,
)
from rlenv.aliases import Chooser, Coin, Env, ErrorFunction, Integers, Mask, Table
from rlenv.envs.bias import maximization_bias
from rlenv.envs.bridge import as_env, from_gymnasium, to_gymnasium
from rlenv.envs.grids import cliff, windy_gridworld
from rlenv.envs.tabular import Grid, TabularEnv
from rlenv.envs.testbed import Bandits, bernoulli_testbed, gaussian_testbed
from rlenv.envs.walks import (
    bandit_walk,
    chain,
    mini_chain_episodes,
    random_walk,
    slippery_bandit_walk,
    slippery_walk,
)
from rlenv.episode import Episode
from rlenv.training import Run, train

__all__ = [
    "Bandits",
    "Chooser",
    "Coin",
    "Env",
    "Episode",
    "ErrorFunction",
    "Grid",
    "Integers",
    "Mask",
    "Recorder",
    "Run",
    "Table",
    "TabularEnv",
    "as_env",
    "bandit_walk",
    "bernoulli_testbed",
    "chain",
    "cliff",
    "follow",
    "from_gymnasium",
    "gaussian_testbed",
    "maximization_bias",
    "mini_chain_episodes",
    "random_walk",
    "record_episode",
    "record_episodes",
    "sample_action",
    "slippery_bandit_walk",
    "slippery_walk",
    "to_gymnasium",
    "train",
    "uniform_policy",
    "windy_gridworld",
]
