"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import rlenv
from rlcheck.watch.scenes import Scene, replaying
from rlenv import Episode
from rlenv.experiments import Lab

STRAIGHT = Episode(list(range(10, 21)), [1] * 10, [0.0] * 9 + [1.0])


def scenes(lab: Lab) -> list[Scene]:
    chain = {"env": rlenv.chain(19), "lam": 0.8, "gamma": 1.0}
    walks = [
        {"title": "A reward fades", "episodes": [STRAIGHT] * 5, "alpha": 0.5},
        {"title": "Random walks", "episodes": 10, "alpha": 0.1, "truth": lab.data["chain_values"]},
    ]
    learners = {"td_lambda": True, "replacing_td_lambda": True, "forward_td_lambda": False}
    return [
        replaying(name, cut_off=online, **chain, **walk)
        for name, online in learners.items()
        for walk in walks
    ]
