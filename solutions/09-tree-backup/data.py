"""What experiment.py needs of other assignments' answers: true values and the SARSA curves."""

from typing import Any

import numpy as np

import rlenv
from rlenv import Episode, Table
from rlenv.reference.exact import exact_values
from rlenv.reference.importance_sampling import (
    n_step_expected_sarsa_error,
    n_step_off_policy_sarsa_error,
)
from rlenv.reference.planning import q_from_v

SETTINGS = {"n": 3, "gamma": 0.99, "alpha": 0.1, "runs": 12, "episodes": 80, "seed": 0}
ALPHAS = np.linspace(0, 1, 21).round(2)
OFF_THE_CHART = 100


def data() -> dict[str, Any]:
    env, n, gamma = rlenv.slippery_walk(), SETTINGS["n"], SETTINGS["gamma"]
    pi, b = np.tile([0.0, 1.0], (env.n_states, 1)), rlenv.uniform_policy(env)
    true_Q = q_from_v(env, exact_values(env, pi, gamma), gamma)
    rng = np.random.default_rng(SETTINGS["seed"])
    runs = [
        rlenv.record_episodes(env, SETTINGS["episodes"], b, rng) for _ in range(SETTINGS["runs"])
    ]

    def distances(error: Any, target: Table, run: list[Episode]) -> Table:
        """A row an episode and a column an α. b ignores Q, so a recording is as good as play."""
        Q, tables = np.zeros((*b.shape, len(ALPHAS))), []
        for episode in run:
            for t, pair in enumerate(zip(episode.states, episode.actions, strict=False)):
                Q[pair] += ALPHAS * error(Q, episode, t, n, target, b, gamma)
            tables.append(Q.copy())
        return np.abs(tables - true_Q[..., None])[:, 1:-1].mean(axis=(1, 2))

    by_episode, by_alpha = {}, {}
    for name, error, target in (
        ("Off-policy SARSA (ratios)", n_step_off_policy_sarsa_error, pi),
        ("Expected SARSA (ratios)", n_step_expected_sarsa_error, pi),
        ("SARSA, uncorrected (no ratios)", n_step_off_policy_sarsa_error, b),
    ):
        mean = np.mean([distances(error, target, run) for run in runs], axis=0)
        by_episode[name] = mean[:, ALPHAS.tolist().index(SETTINGS["alpha"])].round(4).tolist()
        by_alpha[name] = mean.mean(axis=0).clip(max=OFF_THE_CHART).round(4).tolist()
    return {
        **SETTINGS,
        "pi": pi.tolist(),
        "true_Q": true_Q.round(8).tolist(),
        "alphas": ALPHAS.tolist(),
        "by_episode": by_episode,
        "by_alpha": by_alpha,
    }
