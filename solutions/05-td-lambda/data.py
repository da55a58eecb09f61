"""What experiment.py needs of other assignments' answers."""

from dataclasses import asdict
from typing import Any

import numpy as np

import rlenv
from rlenv.experiments import SEED, history
from rlenv.reference.n_step import n_step_td
from rlenv.reference.on_policy_control import exponential_decay
from rlenv.reference.planning import policy_evaluation


def data() -> dict[str, Any]:
    env = rlenv.random_walk()
    # The episodes ship too, so that both methods learn from the same ones under any NumPy.
    episodes = rlenv.record_episodes(env, 500, rng=SEED)
    alphas = [exponential_decay(0.5, 0.01, 250, count) for count in range(500)]
    estimates = history(
        lambda V, count: n_step_td(V, episodes[count], 3, alphas[count], 1.0),
        np.zeros(env.n_states),
        range(500),
    )
    return {
        "chain_values": _true_values(rlenv.chain(19)),
        "walk_values": _true_values(env),
        "episodes": [asdict(episode) for episode in episodes],
        "alphas": np.round(alphas, 8).tolist(),
        "three_step_estimates": estimates.round(4).tolist(),
    }


def _true_values(env: rlenv.TabularEnv) -> Any:
    return policy_evaluation(env, rlenv.uniform_policy(env), 1.0, 1e-12).round(8).tolist()
