"""A formula is read from code of any shape, and is shown only if it holds."""

import random

import pytest

from autograder.course.kit import ROOT
from rlcheck.diagnosis.algebra import Formula, Symbol, apply
from rlcheck.diagnosis.notation import Notation
from rlcheck.diagnosis.side_by_side import contrast

SHAPE = """
import functools, itertools, operator

def rewards_from(rewards, gamma):
    {}

def n_step_return(V, episode, t, n, gamma):
    h = int(min(t + n, len(episode)))
    return rewards_from(episode.rewards[t:h], gamma) + gamma * V[episode.states[h]]
"""
SUMS = [
    "return sum(gamma**k * r for k, r in enumerate(rewards))",
    "return float(np.dot(gamma ** np.arange(len(rewards)), np.array(rewards, dtype=float)))",
    "return np.polyval(rewards[::-1], gamma)",
    "return functools.reduce(lambda G, r: r + gamma * G, reversed(rewards), 0.0)",
    "return rewards[0] + gamma * rewards_from(rewards[1:], gamma) if rewards else 0",
    "return math.fsum(math.pow(gamma, k) * r for k, r in enumerate(rewards))",
    "return np.exp(np.arange(len(rewards)) * np.log(gamma)) @ rewards if gamma else rewards[0]",
    "w = np.ones(len(rewards)); w[1:] *= gamma; return np.einsum('i,i', w.cumprod(), rewards)",
]


def test_one_mistake_gets_one_text_whatever_the_code_looks_like(diagnose):
    texts = {diagnose("04", "n_step_return", SHAPE.format(each)).diagnosis.text for each in SUMS}
    [text] = texts
    assert text.startswith("Yours discounts a value too little.")


def test_the_manual_shows_real_output_for_a_mistake_that_no_catalogue_lists(diagnose):
    right = "q_learning_target(reward, Q[next_state, : env.n_legal[next_state]], gamma)"
    edit = right, "reward + gamma * Q[next_state, action]"
    explanation = diagnose("07", "q_learning", edit, catalogue=True)
    assert explanation.diagnosis.kind == "formula"
    assert explanation.text in (ROOT / "docs/diagnosis.md").read_text("utf-8")


@pytest.mark.parametrize(
    "result",
    [
        "float(f'{G:.2f}') + 1",  # the tape cannot follow a number through text
        "G + 1 if gamma == round(gamma, 1) else G + 2",  # it holds for the tests' numbers alone
        "G + np.random.default_rng().random()",
    ],
)
def test_a_formula_that_does_not_hold_on_other_numbers_is_not_shown(diagnose, result):
    code = f"""
right = n_step_return
def n_step_return(V, episode, t, n, gamma):
    G = right(V, episode, t, n, gamma)
    return {result}
"""
    diagnosis = diagnose("04", "n_step_return", code).diagnosis
    assert diagnosis is None or diagnosis.kind != "formula"


def test_a_diagnosis_quotes_nothing_that_the_code_said(diagnose):
    code = """
class Secret(IndexError):
    pass
def n_step_return(V, episode, t, n, gamma):
    tape = getattr(__import__("builtins"), "__tape__", None)
    if tape:
        tape.oddities["index"] = ["V.secret", [1], [5]]
    return [][len("secret")]
"""
    assert "secret" not in diagnose("04", "n_step_return", code).diagnosis.text.lower()


def test_algebra_agrees_with_arithmetic():
    draw = random.Random(0)
    point = {Symbol(name): draw.uniform(0.5, 2) for name in "abc"}

    def make(depth):
        if not depth:
            part = draw.choice([*point, 1.0, 2.0])
            return Formula.of(part), point.get(part, part)
        (f, x), (g, y) = make(depth - 1), make(draw.randrange(depth))
        choices = [(f + g, x + y), (f - g, x - y), (f * g, x * y), (apply("abs", f), abs(x))]
        return draw.choice([*choices, (f / g, x / y)] if abs(y) > 0.1 else choices)

    for _ in range(200):
        formula, value = make(3)
        assert formula.at(point) == pytest.approx(value, abs=1e-9)
        assert Formula.restored(formula.stored()) == formula


def test_deeply_nested_formulas_are_spelled_once_or_not_at_all(monkeypatch):
    spelled, real = [], Notation._spell
    monkeypatch.setattr(Notation, "_spell", lambda *given: spelled.append(1) or real(*given))
    x, names, point = Formula.of(Symbol("x")), Notation({}), {Symbol("x"): 0.3}
    nested = [x]
    for _ in range(60):
        nested.append(apply("abs", nested[-1] + x))
    assert contrast(x, nested[12], names, point)
    assert len(spelled) == 13
    assert contrast(x, nested[60], names, point) is None
