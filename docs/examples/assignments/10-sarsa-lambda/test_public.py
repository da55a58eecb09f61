"""The public tests. Run them with `pytest`."""

import numpy as np

from rlcheck.cases import Case
from rlcheck.scripted import ScriptedChooser, ScriptedEnv


def episode_case(draw, steps, terminated=True):
    env = draw.env(n_states=5, n_actions=2, steps=steps, terminated=terminated)
    rates = {"lam": draw.number(0.2, 0.9), "alpha": draw.alpha(), "gamma": draw.gamma()}
    return Case(env=env, Q=draw.action_values(5, 2), choose_action=draw.chooser(env), **rates)


def test_sarsa_lambda__example(student):
    """The handout's example."""
    env = ScriptedEnv([1, 2, 3], [0, 4], True, n_states=4, n_actions=2, n_legal=[2] * 4)
    given = {"env": env, "Q": np.zeros((4, 2)), "choose_action": ScriptedChooser(env, [1, 1, 1])}
    after = [[0, 0], [0, 0.4], [0, 1], [0, 0]]
    student.check([Case("the example", expected=after, lam=0.8, alpha=0.25, gamma=0.5, **given)])


def test_sarsa_lambda__to_the_end(student, draw):
    """Episodes that terminate."""
    student.check((episode_case(draw, steps) for steps in (1, 2, 4, 12)), stepwise=True)


def test_sarsa_lambda__cut_off(student, draw):
    """Episodes that are truncated."""
    student.check((episode_case(draw, steps, False) for steps in (1, 3, 8)), stepwise=True)
