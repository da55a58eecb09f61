"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import rlenv
from rlcheck.watch.scenes import Scene, playing
from rlenv.experiments import Lab


def scenes(lab: Lab) -> list[Scene]:
    walk, wind = rlenv.slippery_walk(), rlenv.windy_gridworld()
    on_the_walk = {"title": "The walk", "env": walk, "episodes": 300, "alpha": 0.1, "gamma": 0.99}
    in_the_wind = {"title": "The wind", "env": wind, "episodes": 170, "alpha": 0.5, "gamma": 1.0}
    return [
        playing("mc_control", **on_the_walk),
        playing("sarsa", **in_the_wind),
        playing("sarsa", **on_the_walk),
        playing("n_step_sarsa", n=4, **in_the_wind | {"alpha": 0.3}),
        playing("n_step_sarsa", n=4, **on_the_walk),
    ]
