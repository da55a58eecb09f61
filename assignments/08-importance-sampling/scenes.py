"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import numpy as np

import rlenv
from rlcheck.watch.scenes import Scene, playing
from rlenv.experiments import Lab


def scenes(lab: Lab) -> list[Scene]:
    walk = rlenv.slippery_walk()
    pi, b = np.array(lab.data["pi"]), rlenv.uniform_policy(walk)
    settings = {"n": 3, "pi": pi, "b": b, "alpha": 0.05, "gamma": lab.data["gamma"]}
    return [
        playing(name, "The walk", walk, 200, follow=b, truth=lab.data["true_Q"], **settings)
        for name in ("n_step_off_policy_sarsa", "n_step_expected_sarsa")
    ]
