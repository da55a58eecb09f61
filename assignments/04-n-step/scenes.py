"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import math

import rlenv
from rlcheck.watch.scenes import Scene, replaying
from rlenv import Episode
from rlenv.experiments import Lab

STRAIGHT = Episode(list(range(10, 21)), [1] * 10, [0.0] * 9 + [1.0])


def scenes(lab: Lab) -> list[Scene]:
    chain = {"exercise": "n_step_td", "env": rlenv.chain(19), "gamma": 1.0}
    truth = lab.data["true_values"]
    return [
        replaying(title="A reward travels", episodes=[STRAIGHT] * 6, n=4, alpha=0.5, **chain),
        replaying(title="With n = 1", episodes=[STRAIGHT] * 12, n=1, alpha=0.5, **chain),
        replaying(title="With n = ∞", episodes=[STRAIGHT] * 3, n=math.inf, alpha=0.5, **chain),
        replaying(title="Random walks", episodes=12, n=4, alpha=0.2, truth=truth, **chain),
    ]
