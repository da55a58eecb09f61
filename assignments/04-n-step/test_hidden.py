"""The hidden tests. `draw` is seeded from the course's secret seed."""

import numpy as np
from test_public import (
    INF,
    STATES,
    cut_off,
    cut_off_returns,
    error_case,
    mini_chain_cases,
    no_revisits,
    return_tour,
    returns,
    revisits,
    td_case,
    td_tour,
)

from rlcheck.cases import Case, weight
from rlenv import mini_chain_episodes


def mini_chain_variants(draw, *ns):
    for n in ns:
        yield from mini_chain_cases(n)
        yield from (td_case(draw, 7, episode, n, gamma=1.0) for episode in mini_chain_episodes())


@weight(4)
def test_n_step_return__inside(student, draw):
    """Returns that end before the episode does."""
    starts = [(t, n) for n in (1, 2, 3, 7, 20) for t in (0, draw.randint(1, 9))]
    student.check(returns(draw, [(t + n + draw.randint(1, 4), t, n) for t, n in starts]))


def test_n_step_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(returns(draw, [(1, 0, 2), (3, 2, 1), (5, 3, 3), (8, 2, 6), (43, 3, 45)]))


def test_n_step_return__cut_off(student, draw):
    """Returns in an episode that was cut off."""
    student.check(cut_off_returns(draw, [(1, 0, 2), (5, 3, 3), (8, 2, 6), (9, 2, 3), (43, 3, 45)]))


def test_n_step_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(returns(draw, [(2, 1, INF), (6, 0, INF), (44, 4, INF)]))
    student.check(cut_off_returns(draw, [(7, 2, INF)]), unless_failed="cut_off")


def test_n_step_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(returns(draw, [(3, 0, 2), (9, 2, 5)], gamma=gamma))


def test_n_step_return__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check(return_tour(draw, 1, n) for n in (1, 2))
    student.check((return_tour(draw, last, 3) for last in (0, 2)), unless_failed="cut_off")


@weight(2)
def test_n_step_td__mini_chain(student, draw):
    """The tables of the mini 5-chain."""
    student.check(mini_chain_variants(draw, 1, 3), labels=STATES)


@weight(3)
def test_n_step_td__discounting(student, draw):
    """Discounting, rewards on the way and a table that does not start at 0."""
    student.check(
        no_revisits(draw, [(1, 1), (3, 1), (4, 2), (6, 3), (9, 5), (8, 8)]), stepwise=True
    )


@weight(3)
def test_n_step_td__revisits(student, draw):
    """States that are visited more than once."""
    student.check(revisits(draw, [(2, 1), (6, 1), (7, 2), (9, 3), (12, 8)]), stepwise=True)
    student.check([td_case(draw, 21, draw.walk(21, 150), 4)], stepwise=True)


def test_n_step_td__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(cut_off(draw, [(1, 1), (5, 1), (6, 2), (9, 5)]), stepwise=True)


def test_n_step_td__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    student.check(no_revisits(draw, [(1, INF), (2, 5), (6, INF)]), stepwise=True)
    student.check(mini_chain_variants(draw, INF), labels=STATES, unless_failed="mini_chain")
    student.check(revisits(draw, [(5, 8), (11, INF)]), unless_failed="revisits")
    student.check(cut_off(draw, [(2, 5), (7, INF)]), unless_failed="cut_off")


def test_n_step_td__zero_gamma(student, draw):
    """γ = 0."""
    student.check(no_revisits(draw, [(2, 1), (6, 3)], gamma=0.0), stepwise=True)


def test_n_step_td__any_terminal_state(student, draw):
    """The terminal state is not the first or the last."""
    student.check((td_tour(draw, 1) for _ in range(2)), stepwise=True)
    student.check((td_tour(draw, last) for last in (0, 2)), unless_failed="cut_off")


@weight(2)
def test_rms_error__chains(student, draw):
    """Chains, whose two ends are terminal."""
    student.check(error_case(draw, [True, *[False] * n, True]) for n in (1, 4, 19))
    exact = draw.values(7)
    student.check([Case(V=exact, true_values=exact.copy(), terminal=np.arange(7) % 6 == 0)])


def test_rms_error__any_terminal_states(student, draw):
    """Terminal states elsewhere, or none."""
    student.check([error_case(draw, [False, True, False])])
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
