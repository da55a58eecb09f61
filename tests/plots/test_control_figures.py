"""The chooser of the control experiments, and the numbers that their questions rest on."""

import importlib
import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rlenv
from rlenv.experiments import Code, Lab, NotDrawn
from rlenv.exploring import explore
from rlenv.reference.bandits import epsilon_greedy_probabilities

ROOT = Path(__file__).parents[2]
q_learning = importlib.import_module("rlenv.reference.q_learning")
MODEL = vars(q_learning) | {"epsilon_greedy_probabilities": epsilon_greedy_probabilities}


def first_best(q, epsilon):
    return epsilon / len(q) + (1 - epsilon) * np.eye(len(q))[q.argmax()]


def choices(probabilities, row, count):
    chosen = []

    def learn(env, Q, choose_action):
        env.reset()
        chosen.extend(choose_action(row) for _ in range(count))
        return Q

    lab = Lab(Code({"epsilon_greedy_probabilities": probabilities}), {})
    explore(lab, learn, rlenv.bandit_walk(), [0.0], 1, epsilon=0.4)
    return chosen


def test_ties_are_shared_however_the_student_breaks_them():
    row = [-1, -3, -1, -2]
    chosen = choices(first_best, row, 10_000)
    assert_allclose(np.bincount(chosen) / 10_000, [0.4, 0.1, 0.4, 0.1], atol=0.03)
    assert chosen == choices(epsilon_greedy_probabilities, row, 10_000)


@pytest.mark.parametrize("wrong", [[0.2, 0.6], [1.0], [-1, 2], [np.nan, 1], 1])
def test_wrong_probabilities_are_named(wrong):
    with pytest.raises(NotDrawn, match="epsilon_greedy_probabilities must return 2 probabilities"):
        choices(lambda q, epsilon: wrong, [0, 1], 1)


def data(assignment):
    return runpy.run_path(str(ROOT / "solutions" / assignment / "data.py"))["data"]()


def test_the_true_values_of_the_slippery_walk():
    values = {name: np.array(Q)[1:-1, 1] for name, Q in data("06-on-policy-control").items()}
    optimal = [0.5637, 0.7630, 0.8449, 0.8892, 0.9220, 0.9515, 0.9806]
    exploring = [0.5307, 0.7313, 0.8227, 0.8746, 0.9125, 0.9460, 0.9784]
    assert_allclose([values["q_star"], values["q_exploring"]], [optimal, exploring], atol=6e-5)


def test_only_the_q_learners_are_near_the_optimal_values_early():
    experiments = runpy.run_path(str(ROOT / "assignments" / "07-q-learning" / "experiment.py"))
    figure = experiments["four_learners"](Lab(Code(MODEL), data("07-q-learning")))
    shares = {
        ax.get_title(): np.mean(line.get_ydata()[250:750] > 0.8)
        for ax in figure.axes
        for line in ax.lines
        if line.get_label() == "Q(D, right)"
    }
    assert max(shares["Monte Carlo"], shares["SARSA"]) < 0.25
    assert min(shares["Q-learning"], shares["Double Q-learning"]) > 0.9


def test_repeated_runs_are_the_same_on_one_core_and_on_all():
    def draws(full):
        return Lab(Code({}), {}, full).repeat(lambda lab: lab.rng.random(), 50)

    assert draws(full=True) == draws(full=False)
    assert len(set(draws(full=True))) == 50
