"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import numpy as np

import rlenv
from rlcheck.watch.scenes import Scene, acting, mostly_best
from rlenv import TabularEnv
from rlenv.experiments import Lab


def scenes(lab: Lab) -> list[Scene]:
    def in_world(exercise: str, title: str, env: TabularEnv) -> Scene:
        Q = np.zeros((env.n_states, env.n_actions))
        return acting(
            exercise,
            title,
            env,
            episodes=170,
            make=lambda: lab.code.NStepSarsaAgent(Q, mostly_best(), 4, 0.2, 1.0),
            look=lambda agent: {"Q": agent.Q},
            play=lambda agent, env: lab.code.train_agent(env, agent, 1),
            caption="n = 4, α = 0.2, γ = 1. Your train_agent plays the episodes.",
        )

    worlds = {"The wind": rlenv.windy_gridworld(), "The cliff": rlenv.cliff()}
    return [
        in_world(exercise, title, env)
        for exercise in ("NStepSarsaAgent.step", "train_agent")
        for title, env in worlds.items()
    ]
