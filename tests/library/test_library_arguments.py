"""A bad argument gets a message that names it."""

import inspect
import math
import pickle
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import rlenv
from rlenv import Episode, TabularEnv
from rlenv import reference as ref
from rlenv.reference.rules import POLICY_RULES

EPISODE = Episode([1, 2, 0], [0, 1], [1, 2])
CUT_OFF = Episode([1, 2, 1], [0, 1], [1, 2], terminated=False)
V, Q, HALF, LEFT = [0, 1, 2], [[0, 0], [1, 2], [3, 4]], [[0.5, 0.5]] * 3, [[1, 0]] * 3
WALK, UP = rlenv.bandit_walk(), [[1, 0, 0, 0]] * 48
RUN = {"alpha": 0.1, "gamma": 1}


def mdp(*rows, **options):
    return TabularEnv.from_transitions(rows, **{"terminal": [0], "start": 1, **options})


def loop(there, back, exit_from_two):
    return mdp(
        (1, 0, 1, 2, there), (2, 0, 1, 1, back), (1, 1, 1, 0, 0), (2, 1, 1, 0, exit_from_two)
    )


REFUSALS = [
    ("one more state", lambda: Episode([1, 0], [0, 0], [1, 2])),
    ("3 actions, 2 rewards and terminated=True", lambda: Episode([1, 1, 0], [0, 0, 0], [1, 2])),
    ("may have one more", lambda: Episode([1, 1, 1], [0], [1, 2], False)),
    ("five numbers", lambda: mdp()),
    ("five numbers", lambda: mdp((1, 0, 1, 0))),
    ("numbered from 0", lambda: mdp((1, 0.5, 1, 0, 0))),
    ("n must be", lambda: rlenv.chain(0)),
    ("n must be", lambda: ref.n_step_td(V, EPISODE, 0, 0.1, 1)),
    ("n must be", lambda: ref.n_step_td(V, EPISODE, 1.5, 0.1, 1)),
    ("alpha must be between", lambda: ref.n_step_td(V, EPISODE, 1, 1.5, 1)),
    ("alpha must be between", lambda: ref.td_zero(V, EPISODE, math.nan, 1)),
    ("alpha must be between", lambda: ref.td_zero(V, EPISODE, "0.1", 1)),
    ("alpha must be one number", lambda: ref.td_lambda(V, EPISODE, 1, [0.1, 0.2, 0.3], 1)),
    ("lam must be between", lambda: ref.td_lambda(V, EPISODE, -0.1, 0.1, 1)),
    ("t must be below", lambda: ref.n_step_return(V, EPISODE, 2, 1, 1)),
    ("t must be a whole", lambda: ref.n_step_return(V, EPISODE, -1, 1, 1)),
    ("t counts from 1", lambda: ref.ucb_scores([1], [1], 0, 1)),
    ("state 2 is out of range", lambda: ref.td_zero([0, 1], EPISODE, 0.1, 1)),
    ("state -1 is out of range", lambda: ref.td_zero(V, Episode([-1, 0], [0], [1]), 0.1, 1)),
    ("state 3 is out of range", lambda: ref.eligibility_update(V, 3, 1, 1, True)),
    ("action 1 is out of range", lambda: ref.n_step_sarsa_return([[0]] * 3, EPISODE, 0, 1, 1)),
    ("finite", lambda: ref.all_returns(Episode([1, 0], [0], [math.nan]), 1)),
    ("0 for terminal state 0", lambda: ref.td_zero([5, 1, 2], EPISODE, 0.1, 1)),
    ("0 for terminal states", lambda: ref.sarsa(WALK, Q, np.argmax, 0.1, 1)),
    ("shape (3, 2)", lambda: ref.sarsa(WALK, [[0, 0]], np.argmax, 0.1, 1)),
    ("terminated episode", lambda: ref.discounted_return(CUT_OFF, 0, 1)),
    ("must hold A_T", lambda: ref.n_step_sarsa_return(Q, CUT_OFF, 1, 1, 1)),
    ("no A_2", lambda: ref.importance_ratio(EPISODE, 0, 2, HALF, HALF)),
    ("pi[0] must sum to 1", lambda: ref.pdis_return(V, EPISODE, 0, 1, [[0.5, 0.4]] * 3, HALF, 1)),
    ("negative", lambda: ref.pdis_return(V, EPISODE, 0, 1, [[2, -1]] * 3, HALF, 1)),
    ("b[0, 1] is 0", lambda: ref.pdis_return(V, EPISODE, 0, 1, HALF, LEFT, 1)),
    ("b[0, 1] is 0", lambda: ref.n_step_q_learning_error(Q, EPISODE, 0, 1, [2] * 3, LEFT, 1)),
    ("probability 0", lambda: ref.pdis_return(V, EPISODE, 0, 2, LEFT, LEFT, 1)),
    ("must be a mask", lambda: ref.rms_error(V, V, [0, 1, 2])),
    ("temperature must be above 0", lambda: ref.softmax_probabilities(V, 0)),
    ("start and end must be above 0", lambda: ref.exponential_decay(1, 0, 5, 1)),
    ("never end", lambda: ref.policy_evaluation(rlenv.cliff(), UP, 1, 1e-9)),
    ("never end", lambda: ref.exact_values(rlenv.cliff(), UP, 1)),
    ("never end", lambda: ref.policy_iteration(loop(3, -1, 0), 1, 1e-9)),
    ("never end", lambda: ref.value_iteration(loop(3, -1, 0), 1, 1e-9)),
    ("never end", lambda: ref.value_iteration(loop(1, -1, -1), 1, 1e-9)),
    ("sure to end", lambda: ref.value_iteration(mdp((1, 0, 1, 1, -1)), 1, 1e-9)),
    ("theta must be above 0", lambda: ref.value_iteration(WALK, 1, 0)),
    ("from_gymnasium", lambda: ref.value_iteration(gymnasium.make("FrozenLake-v1"), 1, 1)),
    ("probabilities[1, 0] must sum to 1", lambda: mdp((1, 0, 0.9, 0, 1))),
    ("state 1 has no outcome for action 0", lambda: mdp((1, 1, 1, 0, 1))),
    ("state 2 has no outcome", lambda: mdp((1, 0, 1, 2, 1))),
    ("numbered from 0", lambda: mdp((1, 0, 1, -1, 1))),
    ("start holds 7", lambda: mdp((1, 0, 1, 0, 1), start=7)),
    ("cannot start in a terminal", lambda: mdp((1, 0, 1, 0, 1), start=0)),
    ("not legal", lambda: rlenv.record_episode(rlenv.maximization_bias(), [[0.1] * 10] * 3)),
    ("sum to 1", lambda: rlenv.sample_action([0.5, 0.4], np.random.default_rng(0))),
    ("must return its table", lambda: rlenv.train(WALK, lambda env, table: None, V, 1)),
    ("takes the settings", lambda: ref.run_control(ref.n_step_sarsa, WALK, 1, **RUN)),
    ("not a one-episode learner", lambda: ref.run_control(ref.td_zero, WALK, 1, **RUN)),
    ("takes no b", lambda: ref.run_prediction(ref.td_zero, WALK, 1, b=HALF, **RUN)),
    ("epsilon must be", lambda: ref.run_control(ref.sarsa, WALK, 3, epsilon=lambda k: k, **RUN)),
    ("episodes must be", lambda: ref.run_control(ref.sarsa, WALK, 0, **RUN)),
    ("strategy must be", lambda: ref.run_bandits("best", rlenv.gaussian_testbed(1), 1)),
    ("Bernoulli arms", lambda: ref.run_bandits("thompson", rlenv.gaussian_testbed(1), 1)),
    ("not a (row, column)", lambda: rlenv.gridworld(rlenv.Grid((2, 2)), (0, 0), (2, 0))),
    ("be walls", lambda: rlenv.gridworld(rlenv.Grid((1, 2), walls=((0, 1),)), (0, 0), (0, 1))),
    ("chances must sum to 1", lambda: rlenv.rank_chooser([0.1, 0.1], 0)),
    ("values of 2 actions", lambda: rlenv.rank_chooser([0, 1], 0)([1, 2, 3])),
    ("n must be", lambda: ref.NStepSarsaAgent(Q, np.argmax, 0, 0.1, 1)),
    ("kappa must be", lambda: ref.DynaQPlus(Q, np.argmax, print, 1, 0.1, 1, -1)),
    ("one row per action", lambda: ref.SemiGradientSarsa(V, print, np.argmax, 0.1, 1)),
    ("at least two", lambda: ref.mean_and_error([1])),
    ("all different", lambda: ref.parameter_study(print, [1], [0, 0])),
    ("at most n_states", lambda: ref.aggregation_features(2, 3)),
    ("(states, len(w))", lambda: ref.gradient_mc(V, EPISODE, Q, 0.1, 1)),
    ("terminated episode", lambda: ref.gradient_mc([0, 0], CUT_OFF, Q, 0.1, 1)),
    ("state 2 is out of range", lambda: ref.semi_gradient_td([0, 0], EPISODE, Q[:2], 0.1, 1)),
    ("between low and high", lambda: ref.active_tiles([2], [0], [1], 1, 1)),
    ("action 3 is out of range", lambda: ref.score([0, 0], Q, 3)),
    ("(states, actions, len(theta))", lambda: ref.reinforce_gradient([0, 0], EPISODE, Q, 1)),
    ("one entry per state", lambda: ref.baseline_gradient([0, 0], EPISODE, [Q] * 3, [1], 1)),
]


@pytest.mark.parametrize(("message", "call"), REFUSALS, ids=[message for message, _ in REFUSALS])
def test_refusal(message, call):
    with pytest.raises((TypeError, ValueError), match=re.escape(message)):
        call()


def test_a_loop_that_pays_less_than_it_costs_is_planned():
    assert ref.value_iteration(loop(1, -3, 2), 1, 1e-9).tolist() == [0, 3, 2]


def test_a_table_of_integers_is_not_truncated():
    assert ref.td_zero(np.zeros(3, dtype=int), EPISODE, 0.25, 1).tolist() == [0, 0.25, 0.5]


def test_every_topic_function_is_exported_checked_and_documented():
    plumbing = {"__init__", "checks", "exact", "rules", "learner_runs", "bandit_runs"}
    topics = [path for path in Path(ref.__file__).parent.glob("*.py") if path.stem not in plumbing]
    assert len(topics) == 13
    for path in topics:
        for name in re.findall(r"^def (\w+)", path.read_text(encoding="utf-8"), re.MULTILINE):
            function = getattr(ref, name)
            assert function.__wrapped__.__module__ == f"rlenv.reference.{path.stem}"
            assert function.__doc__
            assert inspect.signature(function).parameters.keys() <= POLICY_RULES.keys()
            assert pickle.loads(pickle.dumps(function)) is function
