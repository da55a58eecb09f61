"""Many bandit problems, played side by side as one array."""

import numpy as np
from numpy.typing import ArrayLike

from rlenv.aliases import Seed, Table
from rlenv.arguments import finite_array, whole_number


class Bandits:
    """`means[problem, arm]` is an arm's true value.

    A pull pays the mean plus N(0, 1) noise or, with `bernoulli`, 1 with that probability and
    otherwise 0.
    """

    def __init__(self, means: ArrayLike, bernoulli: bool = False) -> None:
        self.means = finite_array("means", means).copy()
        if self.means.ndim != 2 or self.means.size == 0:
            raise ValueError(f"means must have shape (problems, arms), not {self.means.shape}")
        if bernoulli and ((self.means < 0) | (self.means > 1)).any():
            raise ValueError("the means of Bernoulli arms must lie in [0, 1]")
        self.bernoulli = bernoulli
        self.n_problems: int = self.means.shape[0]
        self.n_arms: int = self.means.shape[1]

    def pull(self, arms: ArrayLike, rng: "np.random.Generator") -> Table:
        """The reward for pulling `arms[problem]`, in each problem."""
        arms = np.asarray(arms)
        if arms.shape != (self.n_problems,) or arms.dtype.kind not in "iu":
            raise ValueError(f"arms must hold {self.n_problems} whole numbers, one per problem")
        if arms.min() < 0 or arms.max() >= self.n_arms:
            raise ValueError(f"arms must lie between 0 and {self.n_arms - 1}")
        means: Table = self.means[np.arange(self.n_problems), arms]
        if self.bernoulli:
            return (rng.random(self.n_problems) < means).astype(float)
        return means + rng.standard_normal(self.n_problems)


def gaussian_testbed(problems: int = 2000, arms: int = 10, rng: Seed = None) -> Bandits:
    """The ten-armed testbed: means from N(0, 1), and N(0, 1) noise."""
    shape = whole_number("problems", problems), whole_number("arms", arms)
    return Bandits(np.random.default_rng(rng).standard_normal(shape))


def bernoulli_testbed(problems: int = 2000, arms: int = 10, rng: Seed = None) -> Bandits:
    """Arms that pay 1 or 0, with chances drawn uniformly from [0, 1]."""
    shape = whole_number("problems", problems), whole_number("arms", arms)
    return Bandits(np.random.default_rng(rng).random(shape), bernoulli=True)
