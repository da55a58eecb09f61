"""The hidden tests. `draw` is seeded from the course's secret seed."""

import math

import numpy as np
from test_public import (
    STATES,
    error_case,
    mini_chain_cases,
    return_case,
    return_tour,
    td_case,
    td_tour,
)

from rlcheck.cases import Case
from rlenv import mini_chain_episodes

NS = [1, 2, 3, 5, 8, math.inf]


def test_n_step_return__inside(student, draw):
    """Returns that end before the episode does."""
    starts = [(t, n) for n in (1, 2, 3, 7, 20) for t in (0, draw.randint(1, 9))]
    student.check(return_case(draw, t + n + draw.randint(1, 4), t, n) for t, n in starts)
    student.check(return_tour(draw, 1, n) for n in (1, 2))


def test_n_step_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(returns_to_the_end(draw, terminated=True))


def test_n_step_return__cut_off(student, draw):
    """Returns in an episode that was cut off."""
    student.check(returns_to_the_end(draw, terminated=False))
    student.check([return_case(draw, 9, 2, 3, terminated=False)])
    student.check(return_tour(draw, last, 3) for last in (0, 2))


def returns_to_the_end(draw, terminated):
    for left in (1, 2, 6, 40):
        for n in (left, left + 1, left + 5, math.inf):
            t = draw.randint(0, 6)
            yield return_case(draw, t + left, t, n, terminated)


def test_n_step_td__mini_chain(student, draw):
    """The tables of the mini 5-chain, also with other α, γ and starting values."""
    variants = [
        Case(V=draw.values(7), episode=episode, n=n, alpha=draw.alpha(), gamma=draw.gamma())
        for n in (1, 3, math.inf)
        for episode in mini_chain_episodes()
    ]
    student.check([*mini_chain_cases(), *variants], labels=STATES)


def test_n_step_td__discounting(student, draw):
    """Discounting, rewards on the way and a table that does not start at 0."""
    cases = (td_case(draw, steps, n, n_states=20) for n in NS for steps in (1, draw.randint(2, 6)))
    student.check(cases, stepwise=True)


def test_n_step_td__revisits(student, draw):
    """States that are visited more than once."""
    student.check((td_case(draw, draw.randint(5, 12), n) for n in NS), stepwise=True)
    student.check([td_case(draw, 150, 4, n_states=21)], stepwise=True)
    student.check([td_tour(draw, 1)], stepwise=True)


def test_n_step_td__cut_off(student, draw):
    """Episodes that were cut off."""
    cases = (td_case(draw, steps, n, False) for n in NS for steps in (1, draw.randint(3, 10)))
    student.check(cases, stepwise=True)
    student.check((td_tour(draw, last) for last in (0, 2)), stepwise=True)


def test_rms_error__chains(student, draw):
    """Chains, whose two ends are terminal."""
    student.check(error_case(draw, [True, *[False] * n, True]) for n in (1, 4, 19))
    exact = draw.values(7)
    student.check([Case(V=exact, true_values=exact.copy(), terminal=np.arange(7) % 6 == 0)])


def test_rms_error__any_terminal_states(student, draw):
    """Terminal states elsewhere, or none."""
    for terminals in (0, 1, 3):
        inner = [True] * terminals + [False] * draw.randint(1, 6)
        student.check([error_case(draw, [False, *draw.sample(inner, len(inner)), False])])


def test_which_n_wins__answer(student):
    """Your choice."""
    student.check_answer()


def test_best_alpha_as_n_grows__answer(student):
    """Your choice."""
    student.check_answer()


def test_how_far_a_reward_travels__answer(student):
    """Your choice."""
    student.check_answer()
