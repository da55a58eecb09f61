"""A diagnosis claims no more than its cases show."""

import math

import numpy as np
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
RETURNS_THE_ERROR = """
right = policy_evaluation
def policy_evaluation(env, pi, gamma, theta):
    if gamma == 1 and not env.always_ends(pi):
        return ValueError("endless")
    return right(env, pi, gamma, theta)
"""
BOUND = """
def exponential_decay(start, end, decay_steps, t):
    return max(end, start * (end / start / decay_steps) ** t)
"""
RARELY_EXPLORES = """
def epsilon_greedy_action(q, epsilon, rng):
    return random_action(q, rng) if rng.random() < epsilon / 1e4 else greedy_action(q)
"""
INDEX = """
def n_step_q_learning_return(Q, episode, t, n, n_legal, gamma):
    if n == 0 or t == len(episode):
        return np.argmax(Q[episode.states[t], : n_legal[episode.states[t]]])
    rest = n_step_q_learning_return(Q, episode, t + 1, n - 1, n_legal, gamma)
    return episode.rewards[t] + gamma * rest
"""
BASELINE = """
def n_step_tree_backup(env, Q, choose_action, n, pi, alpha, gamma):
    def error(Q, episode, t):
        s = episode.states[t]
        return tree_backup_return(Q, episode, t, n, pi, gamma) - pi[s] @ Q[s]
    return n_step_control(env, Q, choose_action, n, alpha, error)
"""
FALSY_ACTION = """
def sarsa(env, Q, choose_action, alpha, gamma):
    s, _ = env.reset()
    a = choose_action(Q[s, : env.n_legal[s]])
    while True:
        s2, r, terminated, truncated, _ = env.step(a)
        a2 = None if terminated else choose_action(Q[s2, : env.n_legal[s2]])
        Q[s, a] += alpha * (r + gamma * (Q[s2, a2] if a2 else 0) - Q[s, a])
        s, a = s2, a2
        if terminated or truncated:
            return Q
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
        ("02", "policy_evaluation", RETURNS_THE_ERROR, "It returns the error"),
        ("06", "exponential_decay", BOUND, "such as max or min, chose end"),
        ("01", "epsilon_greedy_action", RARELY_EXPLORES, "in a sample of calls"),
        ("09", "n_step_q_learning_return", INDEX, "the best action's index"),
        ("09", "n_step_tree_backup", BASELINE, "α ("),
        ("06", "sarsa", FALSY_ACTION, "only when the action is 0"),
    ],
    ids=[
        "one case",
        "never swept",
        "a sum",
        "one verdict",
        "returned",
        "bound",
        "rare",
        "index",
        "α",
        "action 0",
    ],
)
def test_the_words_go_no_further_than_the_cases(diagnose, number, exercise, code, words):
    assert words in said(diagnose(number, exercise, code))


def test_what_is_seen_replaces_a_known_mistake_with_the_same_numbers(diagnose):
    text = said(diagnose("05", "replacing_td_lambda", INTEGER_TRACES, catalogue=True))
    assert text.startswith("Yours stores fractions in an array of integers.")
    assert "match a solution" not in text


def test_a_0_for_an_illegal_action_is_no_condition():
    usual = [{"b": np.full((1, 2), 0.5), "n_legal": [2]}] * 30
    assert shared_by([{"b": np.eye(1, 2), "n_legal": [1]}] * 4, usual, alone=False) is None
    assert shared_by([{"b": np.eye(1, 2), "n_legal": [2]}] * 4, usual, alone=False) == "b holds a 0"


def test_a_condition_needs_an_edge_and_several_cases():
    usual, edge = [{"gamma": 0.9}] * 30, [{"gamma": 1.0}] * 4
    assert shared_by(edge, usual, alone=False) == "γ is 1"
    assert shared_by(usual, edge, alone=False) is None
    assert shared_by(edge[:1], usual, alone=False) is None
    assert shared_by([{"n": math.inf}], [{"n": 2}] * 3, alone=False) == "n is ∞"


def test_a_question_has_no_case_to_paste(diagnose):
    text = diagnose("04", "which_n_wins", "def which_n_wins():\n    return 'Z'").text
    assert "print(" not in text
