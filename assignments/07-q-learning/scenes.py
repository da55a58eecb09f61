"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import rlenv
from rlcheck.watch.scenes import Scene, playing
from rlenv.experiments import Lab


def scenes(lab: Lab) -> list[Scene]:
    cliff = {"title": "The cliff", "env": rlenv.cliff(), "episodes": 300, "alpha": 0.5}
    bias = {
        "title": "Noisy rewards",
        "env": rlenv.maximization_bias(),
        "episodes": 300,
        "alpha": 0.1,
    }
    return [
        playing("q_learning", **cliff, gamma=1.0),
        playing("q_learning", **bias, gamma=1.0),
        playing("expected_sarsa", **cliff, epsilon=0.1, gamma=1.0),
        playing("double_q_learning", **bias, gamma=1.0),
        playing("double_q_learning", **cliff, gamma=1.0),
    ]
