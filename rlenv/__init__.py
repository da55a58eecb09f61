"""Environments and tools for reinforcement learning."""

from rlenv.acting import (
    Recorder,
    follow,
    rank_chooser,
    record_episode,
    record_episodes,
    sample_action,
    uniform_policy,
)
from rlenv.aliases import (
    Agent,
    Chooser,
    Coin,
    ContinuousEnv,
    Env,
    ErrorFunction,
    Integers,
    Mask,
    Pair,
    PairChooser,
    Point,
    Table,
    Tiles,
)
from rlenv.envs.bias import maximization_bias
from rlenv.envs.bridge import as_env, from_gymnasium, to_gymnasium
from rlenv.envs.grids import cliff, gridworld, windy_gridworld
from rlenv.envs.mazes import ChangingMaze, blocking_maze, dyna_maze, shortcut_maze
from rlenv.envs.mountain_car import MountainCar
from rlenv.envs.tabular import Grid, TabularEnv
from rlenv.envs.testbed import Bandits, bernoulli_testbed, gaussian_testbed
from rlenv.envs.walks import (
    bandit_walk,
    chain,
    jumping_walk,
    mini_chain_episodes,
    random_walk,
    short_corridor,
    slippery_bandit_walk,
    slippery_walk,
)
from rlenv.episode import Episode
from rlenv.training import Run, train

__all__ = [
    "Agent",
    "Bandits",
    "ChangingMaze",
    "Chooser",
    "Coin",
    "ContinuousEnv",
    "Env",
    "Episode",
    "ErrorFunction",
    "Grid",
    "Integers",
    "Mask",
    "MountainCar",
    "Pair",
    "PairChooser",
    "Point",
    "Recorder",
    "Run",
    "Table",
    "TabularEnv",
    "Tiles",
    "as_env",
    "bandit_walk",
    "bernoulli_testbed",
    "blocking_maze",
    "chain",
    "cliff",
    "dyna_maze",
    "follow",
    "from_gymnasium",
    "gaussian_testbed",
    "gridworld",
    "jumping_walk",
    "maximization_bias",
    "mini_chain_episodes",
    "random_walk",
    "rank_chooser",
    "record_episode",
    "record_episodes",
    "sample_action",
    "short_corridor",
    "shortcut_maze",
    "slippery_bandit_walk",
    "slippery_walk",
    "to_gymnasium",
    "train",
    "uniform_policy",
    "windy_gridworld",
]
