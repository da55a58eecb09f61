"""A sentence that interprets a learner's mistake is said only if nothing simpler fits."""

import pytest

from rlcheck.diagnosis.algebra import Formula, Symbol
from rlcheck.diagnosis.notation import Notation
from rlcheck.diagnosis.side_by_side import contrast

TD = """
def td_zero(V, episode, alpha, gamma):
    S, R = episode.states, episode.rewards
    for t in range(len(episode)):
        {}
    return V
"""
TOTALS = """
def bandit_learner(env, q, counts, choose_action):
    totals, over = q.copy(), False
    env.reset()
    while not over:
        arm = choose_action(q)
        _, reward, terminated, truncated, _ = env.step(arm)
        totals[arm] += reward
        counts[arm] += 1
        q[arm], over = totals[arm] / counts[arm], terminated or truncated
    return q, counts
"""
ERROR_FOR_EACH_STATE = """
def td_lambda(V, episode, lam, alpha, gamma):
    S, traces = episode.states, np.zeros(len(V))
    for t, reward in enumerate(episode.rewards):
        traces *= gamma * lam
        traces[S[t]] += 1
        for state in range(len(V)):
            V[state] += alpha * traces[state] * (reward + gamma * V[S[t + 1]] - V[S[t]])
    return V
"""
ERROR = "alpha * (R[t] + gamma * V[S[t + 1]] - V[S[t]])"


@pytest.mark.parametrize(
    ("number", "exercise", "code", "true", "false"),
    [
        ("03", "td_zero", TD.format(f"V[S[0]] += {ERROR}"), "the wrong entry", "skips"),
        ("03", "td_zero", TD.format(f"V[S[t + 1]] += {ERROR}"), "the wrong entry", "too early"),
        ("03", "td_zero", TD.format(f"V[S[t]] += {ERROR} * (t < 2)"), "at the end", "wrong entry"),
        ("03", "td_zero", TD.format(f"V[S[t]] += {ERROR} * (t != 1)"), "skips some", "at the end"),
        ("01", "bandit_learner", TOTALS, "It lacks q[0].", "too late"),
        ("05", "td_lambda", ERROR_FOR_EACH_STATE, "before this step's updates", "Some texts"),
    ],
    ids=["stuck", "next", "end", "middle", "totals", "within-a-step"],
)
def test_only_what_is_true_is_said(diagnose, number, exercise, code, true, false):
    said = " ".join(diagnose(number, exercise, code).diagnosis.text.split())
    assert true in said
    assert false not in said


def test_one_terms_weight_is_not_called_a_constant_factor():
    x, y = (Formula.of(Symbol("x", (at,))) for at in (0, 1))
    point = {Symbol("x", (0,)): 0.3, Symbol("x", (1,)): 0.7}
    [difference] = contrast(x + y + y, x + y, Notation({}), point).differences
    assert difference.particular == "It weights x[1] by 1 instead of 2."
