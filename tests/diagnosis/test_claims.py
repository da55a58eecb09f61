"""A diagnosis claims no more than its cases show."""

import math

import pytest

from rlcheck.diagnosis.conditions import shared_by

NEIGHBOURS = """
def greedy_action(q):
    return max([0] + [i for i in range(1, len(q)) if q[i] > q[i - 1]])
"""
NORMALISED = """
def lambda_weights(steps, lam):
    if lam == 1:
        return [0.0] * (steps - 1) + [1.0]
    weights = (1 - lam) * lam ** np.arange(steps)
    return weights / weights.sum()
"""
SKIPS_A_STATE = """
def value_iteration(env, gamma, theta):
    V = np.zeros(env.n_states)
    while True:
        new = np.where(env.legal, q_from_v(env, V, gamma), -np.inf).max(axis=1)
        new[0] = 0
        if np.abs(new - V).max() < theta:
            return new
        V = new
"""
NEVER = "def meets_robbins_monro(power, floor):\n    return False"
INTEGER_TRACES = """
def replacing_td_lambda(V, episode, lam, alpha, gamma):
    E = np.array([0] * len(V))
    for t, reward in enumerate(episode.rewards):
        s = episode.states[t]
        for i in range(len(E)):
            E[i] = 1 if i == s else gamma * lam * E[i]
        V += alpha * (reward + gamma * V[episode.states[t + 1]] - V[s]) * E
    return V
"""


def said(explanation):
    return " ".join(explanation.diagnosis.text.split())


@pytest.mark.parametrize(
    ("number", "exercise", "code", "words"),
    [
        ("01", "greedy_action", NEIGHBOURS, "the last index, in the case below."),
        ("02", "value_iteration", SKIPS_A_STATE, "exactly 0 to a state"),
        ("05", "lambda_weights", NORMALISED, "division by an expression in λ"),
        ("06", "meets_robbins_monro", NEVER, "returns False for every case"),
    ],
    ids=["one case", "never swept", "a sum", "one verdict"],
)
def test_the_words_go_no_further_than_the_cases(diagnose, number, exercise, code, words):
    assert words in said(diagnose(number, exercise, code))


def test_what_is_seen_comes_before_a_known_mistake_with_the_same_numbers(diagnose):
    text = said(diagnose("05", "replacing_td_lambda", INTEGER_TRACES, catalogue=True))
    assert text.startswith("Yours stores fractions in an array of integers.")
    assert "Another mistake could give the same numbers" in text


def test_a_condition_needs_an_edge_and_several_cases():
    usual, edge = [{"gamma": 0.9}] * 30, [{"gamma": 1.0}] * 4
    assert shared_by(edge, usual, alone=False) == "γ is 1"
    assert shared_by(usual, edge, alone=False) is None
    assert shared_by(edge[:1], usual, alone=False) is None
    assert shared_by([{"n": math.inf}], [{"n": 2}] * 3, alone=False) == "n is ∞"


def test_a_question_has_no_case_to_paste(diagnose):
    text = diagnose("04", "which_n_wins", "def which_n_wins():\n    return 'Z'").text
    assert "print(" not in text
