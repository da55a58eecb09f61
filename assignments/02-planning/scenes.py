"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import rlenv
from rlcheck.watch.scenes import Scene
from rlcheck.watch.sweeps import planning
from rlenv import TabularEnv
from rlenv.experiments import Lab

SETTINGS = {"gamma": 0.9, "theta": 0.001}


def scenes(lab: Lab) -> list[Scene]:
    def in_world(title: str, env: TabularEnv) -> list[Scene]:
        def greedy(V):
            return {"pi": lab.code.policy_improvement(env, V, SETTINGS["gamma"])}

        def values(pi):
            return {"V": lab.code.policy_evaluation(env, pi, *SETTINGS.values())}

        uniform = rlenv.uniform_policy(env)
        return [
            planning("policy_evaluation", f"{title}, at random", env, pi=uniform, **SETTINGS),
            planning("policy_iteration", title, env, beside=values, **SETTINGS),
            planning("value_iteration", title, env, beside=greedy, **SETTINGS),
        ]

    return [*in_world("The cliff", rlenv.cliff()), *in_world("The walk", rlenv.slippery_walk())]
