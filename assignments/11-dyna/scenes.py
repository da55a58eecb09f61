"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

import random

import numpy as np

import rlenv
from rlcheck.watch.scenes import Scene, acting, mostly_best
from rlenv.experiments import Lab

GAMMA, KAPPA = 0.95, 0.001


def scenes(lab: Lab) -> list[Scene]:
    def make(kind: str, *settings: float):
        draws = random.Random(0)
        choosers = [mostly_best(), lambda pairs, count: draws.choices(sorted(pairs), k=count)]
        choosers = choosers[:1] if kind == "PrioritizedSweeping" else choosers
        return getattr(lab.code, kind)(np.zeros((54, 4)), *choosers, *settings)

    def scene(exercise: str, title: str, env, steps: int, alpha: float, *more: float) -> Scene:
        return acting(
            exercise,
            title,
            env,
            episodes=1000 if isinstance(env, rlenv.ChangingMaze) else 30,
            make=lambda: make(exercise.partition(".")[0], steps, alpha, GAMMA, *more),
            look=lambda agent: {"Q": agent.Q},
            caption=f"{steps} planning steps, α = {alpha}, γ = {GAMMA}.",
        )

    maze = rlenv.dyna_maze()
    changing = {"Blocked": rlenv.blocking_maze(), "A shortcut": rlenv.shortcut_maze()}
    return [
        scene("DynaQ.play", "The maze", maze, 20, 0.5),
        scene("DynaQ.play", "Without planning", maze, 0, 0.5),
        *(scene("DynaQ.play", title, env, 10, 1.0) for title, env in changing.items()),
        *(scene("DynaQPlus.plan", title, env, 10, 1.0, KAPPA) for title, env in changing.items()),
        scene("PrioritizedSweeping.learn", "The maze", maze, 5, 1.0, 1e-4),
    ]
