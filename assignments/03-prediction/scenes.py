"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import rlenv
from rlcheck.watch.scenes import Scene, replaying
from rlenv.experiments import Lab


def scenes(lab: Lab) -> list[Scene]:
    walk = {"env": rlenv.random_walk(), "episodes": 100, "truth": lab.data["true_values"]}
    visits = {"First visit": True, "Every visit": False}
    return [
        replaying(name, title, **walk, cut_off=False, first_visit=first, **step, gamma=1.0)
        for name, step in [("mc_sample_mean", {}), ("mc_step_size", {"alpha": 0.05})]
        for title, first in visits.items()
    ] + [replaying("td_zero", "The random walk", **walk, alpha=0.1, gamma=1.0)]
