"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import numpy as np

import rlenv
from rlcheck.watch.scenes import Scene, playing
from rlenv.experiments import Lab


def scenes(lab: Lab) -> list[Scene]:
    walk = rlenv.slippery_walk()
    pi, b = np.array(lab.data["pi"]), rlenv.uniform_policy(walk)
    shared = {"title": "The walk", "env": walk, "episodes": 200, "follow": b}
    shared |= {"truth": lab.data["true_Q"], "n": 3, "alpha": 0.05, "gamma": lab.data["gamma"]}
    return [
        playing("n_step_q_learning", b=b, **shared),
        playing("n_step_tree_backup", pi=pi, **shared),
    ]
