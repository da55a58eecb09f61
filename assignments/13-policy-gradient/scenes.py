"""What `python -m rlcheck watch EXERCISE` plays, with your own code."""

from functools import partial
from types import SimpleNamespace

import corridor
import numpy as np

import rlenv
from rlcheck.watch.scenes import Scene, acting
from rlenv.experiments import Lab

MEANS = [0.2, -0.8, 1.5, 0.4, 1.2, -1.5, -0.2, -1.0, 0.8, -0.5]
FEATURES = corridor.ACTION_FEATURES


def scenes(lab: Lab) -> list[Scene]:
    code, draw = lab.code, partial(rlenv.sample_action, rng=lab.rng)
    arms = [(0, arm, 1, 0, mean) for arm, mean in enumerate(MEANS)]
    bandit = rlenv.TabularEnv.from_transitions(arms, terminal=[], start=0, noise=1, max_steps=600)
    hall = rlenv.short_corridor()
    hall.max_steps = 1000

    def pull_arms(agent, env) -> None:
        env.reset()
        while env.steps < bandit.max_steps:
            arm = draw(code.softmax(agent.H))
            reward = env.step(arm)[1]
            baseline = env.total_reward / env.steps
            agent.H = np.array(code.gradient_bandit_update(agent.H, arm, reward, baseline, 0.1))

    def policy(agent) -> dict:
        return {"pi": [code.softmax(agent.theta)] * hall.n_states, "theta": agent.theta}

    def reinforce(exercise: str, *baseline) -> Scene:
        def play(agent, env) -> None:
            pi, states, actions, rewards = code.softmax(agent.theta), [env.reset()[0]], [], []
            ends = cut = False
            while not (ends or cut):
                actions.append(draw(pi))
                state, reward, ends, cut, _ = env.step(actions[-1])
                states.append(state)
                rewards.append(reward)
            if ends:
                episode = rlenv.Episode(states, actions, rewards)
                gradient = getattr(code, exercise)(agent.theta, episode, FEATURES, *baseline, 1.0)
                agent.theta = agent.theta + 2**-11 * np.asarray(gradient)

        make = partial(SimpleNamespace, theta=corridor.theta_for(0.2))
        caption = "α = 1 / 2048, γ = 1. It learns when an episode has ended."
        return acting(exercise, "The corridor", hall, 600, make, policy, play=play, caption=caption)

    def actor_critic():
        weights = corridor.theta_for(0.2), np.zeros(4)
        return code.ActorCritic(*weights, FEATURES, np.eye(4), draw, 0.005, 0.05, 1.0)

    return [
        acting(
            "gradient_bandit_update",
            "Ten arms",
            bandit,
            episodes=1,
            make=lambda: SimpleNamespace(H=np.zeros(10)),
            look=lambda agent: {"preference": agent.H, "pi": code.softmax(agent.H)},
            play=pull_arms,
            caption="α = 0.1. The baseline is the mean reward so far.",
        ),
        reinforce("reinforce_gradient"),
        reinforce("baseline_gradient", np.full(4, -8.0)),
        acting(
            "ActorCritic.play",
            "The corridor",
            hall,
            episodes=400,
            make=actor_critic,
            look=lambda agent: {"w": agent.w} | policy(agent),
            caption="Step sizes 0.005 and 0.05, γ = 1. The critic has a weight for each state.",
        ),
    ]
