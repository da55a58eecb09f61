"""What experiment.py needs of other assignments' answers."""

from functools import partial
from typing import Any

import numpy as np

import rlenv
from rlenv.experiments import SEED
from rlenv.reference import exact_values, mc_control, q_from_v, run_control, sarsa
from rlenv.reference.on_policy_control import exponential_decay

EPISODES, EVERY, CLIFF_RUNS = 3000, 5, 20
SHOWN, RIGHT = [1, 2, 4, 7], 1


def data() -> dict[str, Any]:
    rng, walk = np.random.default_rng(SEED), rlenv.slippery_walk()
    schedules = {
        "alpha": partial(exponential_decay, 0.5, 0.01, EPISODES // 2),
        "epsilon": partial(exponential_decay, 1.0, 0.1, EPISODES * 9 // 10),
    }

    def estimates(learner: Any) -> Any:
        run = run_control(
            learner, walk, EPISODES, rng=rng, keep_every=EVERY, gamma=0.99, **schedules
        )
        return run.history[:, SHOWN, RIGHT].round(3).tolist()

    always_right = np.eye(2)[[RIGHT] * walk.n_states]
    q_star = q_from_v(walk, exact_values(walk, always_right, 0.99), 0.99)
    cliff = rlenv.cliff()
    runs = [
        run_control(sarsa, cliff, 500, rng=rng, alpha=0.5, gamma=1.0) for _ in range(CLIFF_RUNS)
    ]
    return {
        "schedules": {
            name: [round(schedule(t), 4) for t in range(EPISODES)]
            for name, schedule in schedules.items()
        },
        "shown_states": SHOWN,
        "keep_every": EVERY,
        "q_star": q_star[SHOWN, RIGHT].round(6).tolist(),
        "walk_estimates": {"Monte Carlo": estimates(mc_control), "SARSA": estimates(sarsa)},
        "sarsa_runs": CLIFF_RUNS,
        "sarsa_rewards": np.mean([run.total_rewards for run in runs], axis=0).round(2).tolist(),
        "sarsa_table": np.mean([run.estimates for run in runs], axis=0).round(3).tolist(),
    }
