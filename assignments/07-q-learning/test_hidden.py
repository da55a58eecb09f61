"""The hidden tests. `draw` is seeded from the course's secret seed."""

import numpy as np
from test_public import (
    DOUBLE,
    EXPECTED,
    LEARNER,
    both_tables,
    check_double,
    check_one_flip,
    target_case,
    tied_play,
    turning_coin,
)

from rlcheck.cases import Case, weight
from rlcheck.plays import (
    NEGATIVE,
    THREE,
    check_plays,
    distinct,
    fewer_actions,
    played,
    self_loop,
    ties_evened,
)


def rows(draw, low=0.1):
    return [draw.numbers(k, low, low + 8) for k in (1, 2, 5, 10)]


def tied_rows(draw):
    for k, tied in [(2, 2), (4, 2), (6, 3), (5, 5)]:
        q = draw.numbers(k, -9, -3)
        q[draw.sample(range(k), tied)] = draw.number(0.1, 2)
        yield q


def two_opinions(draw, select_q, **changes):
    return target_case(
        draw, select_q=select_q, evaluate_q=draw.numbers(len(select_q), -9, 9), **changes
    )


@weight(3)
def test_q_learning_target__best_action(student, draw):
    """The best action is anywhere in the row."""
    student.check(target_case(draw, next_q=q) for q in rows(draw))
    student.check([target_case(draw, next_q=[draw.number(-9, -5), draw.number(0, 4)])])


def test_q_learning_target__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(target_case(draw, next_q=draw.numbers(k, -20, -1)) for k in (1, 2, 4, 10))


def test_q_learning_target__ties(student, draw):
    """Several actions tie for best."""
    student.check(target_case(draw, next_q=q) for q in tied_rows(draw))


def test_q_learning_target__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(target_case(draw, next_q=distinct(draw, 3, 2, 8), gamma=g) for g in (0.0, 1.0))


@weight(5)
def test_q_learning__updates(student, draw):
    """The updates, with discounting and revisits."""
    plays = [played(draw, steps, n_legal=THREE) for steps in (1, 2, 7)]
    check_plays(student, LEARNER, [*plays, played(draw, 80, n_legal=[4] * 12)])


def test_q_learning__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    check_plays(
        student, LEARNER, [self_loop(draw, T, n_actions=k) for T, k in [(2, 3), (3, 2), (8, 4)]]
    )


def test_q_learning__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(
        student, LEARNER, [played(draw, T, terminated=False, n_legal=THREE) for T in (1, 3, 9)]
    )


def test_q_learning__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, LEARNER, [played(draw, 4, gamma=gamma) for gamma in (0.0, 1.0)])


def test_q_learning__negative_values(student, draw):
    """Every action is worth less than 0."""
    check_plays(student, LEARNER, [played(draw, T, n_legal=THREE, low=NEGATIVE) for T in (2, 7)])


def test_q_learning__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, LEARNER, fewer_actions(draw, [4, 15]))
    negative = fewer_actions(draw, [7], low=NEGATIVE)
    check_plays(student, LEARNER, negative, unless_failed="negative_values")


@weight(3)
def test_epsilon_greedy_probabilities__one_best(student, draw):
    """One action is best."""
    rows = [draw.numbers(k, 0.1, 5) for k in (1, 2, 5, 10)]
    rows.append(draw.number(0.1, 1) + np.array([0, 2e-4, 1e-4]))
    student.check(Case(q=q, epsilon=draw.alpha()) for q in rows)


def test_epsilon_greedy_probabilities__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(Case(q=draw.numbers(k, -9, -1), epsilon=draw.alpha()) for k in (2, 5, 10))


def test_epsilon_greedy_probabilities__ties(student, draw):
    """Several actions tie for best."""
    student.check((Case(q=q, epsilon=draw.alpha()) for q in tied_rows(draw)), view=ties_evened)


def test_epsilon_greedy_probabilities__extreme_epsilon(student, draw):
    """ε = 0 and ε = 1."""
    student.check(Case(q=draw.numbers(3, 0.1, 5), epsilon=epsilon) for epsilon in (0.0, 1.0))


@weight(4)
def test_expected_sarsa_target__one_best(student, draw):
    """One action is best."""
    student.check(target_case(draw, draw.alpha(), next_q=q) for q in rows(draw))


def test_expected_sarsa_target__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(target_case(draw, draw.alpha(), next_q=q) for q in rows(draw, -9))


def test_expected_sarsa_target__ties(student, draw):
    """Several actions tie for best."""
    student.check(target_case(draw, draw.alpha(), next_q=q) for q in tied_rows(draw))


def test_expected_sarsa_target__extreme_epsilon(student, draw):
    """ε = 0 and ε = 1."""
    student.check(target_case(draw, edge, next_q=distinct(draw, 3, 2, 8)) for edge in (0.0, 1.0))


def test_expected_sarsa_target__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(target_case(draw, 0.3, g, next_q=distinct(draw, 3, 2, 8)) for g in (0.0, 1.0))


@weight(5)
def test_expected_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    plays = [played(draw, steps, n_legal=THREE) for steps in (1, 2, 7)]
    check_plays(student, EXPECTED, [*plays, played(draw, 80, n_legal=[4] * 12)])


def test_expected_sarsa__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    check_plays(
        student, EXPECTED, [self_loop(draw, T, n_actions=k) for T, k in [(2, 3), (3, 2), (8, 4)]]
    )


def test_expected_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(
        student, EXPECTED, [played(draw, T, terminated=False, n_legal=THREE) for T in (1, 3, 9)]
    )


def test_expected_sarsa__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, EXPECTED, [played(draw, 4, gamma=gamma) for gamma in (0.0, 1.0)])


def test_expected_sarsa__negative_values(student, draw):
    """Every action is worth less than 0."""
    check_plays(student, EXPECTED, [played(draw, T, n_legal=THREE, low=NEGATIVE) for T in (2, 7)])


def test_expected_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, EXPECTED, fewer_actions(draw, [4, 15]))
    negative = fewer_actions(draw, [7], low=NEGATIVE)
    check_plays(student, EXPECTED, negative, unless_failed="negative_values")


def test_expected_sarsa__ties(student, draw):
    """Several actions tie for best in the next state."""
    for tied in [1, 2], [0, 1, 2]:
        play = played(draw, 2, n_legal=THREE)
        play["Q"][1:-1, tied] = draw.number(8.1, 9)
        check_plays(student, EXPECTED, [play])


def test_expected_sarsa__extreme_epsilon(student, draw):
    """ε = 0 and ε = 1."""
    check_plays(student, EXPECTED, [played(draw, 3, epsilon=epsilon) for epsilon in (0.0, 1.0)])


@weight(3)
def test_double_q_target__two_opinions(student, draw):
    """The two arrays may disagree on the best action."""
    student.check(two_opinions(draw, q) for q in rows(draw))


def test_double_q_target__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(two_opinions(draw, q) for q in rows(draw, -9))


def test_double_q_target__ties(student, draw):
    """Several actions tie in select_q."""
    for q in tied_rows(draw):
        other = draw.numbers(len(q))
        student.check(target_case(draw, select_q=q, evaluate_q=each) for each in (other, -other))


def test_double_q_target__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(two_opinions(draw, q, gamma=gamma) for q in rows(draw) for gamma in (0.0, 1.0))


@weight(5)
def test_double_q_learning__updates(student, draw):
    """The updates of either table, with discounting and revisits."""
    plays = [played(draw, steps, n_legal=THREE) for steps in (1, 2, 7)]
    check_double(student, draw, [*plays, played(draw, 60, n_legal=[4] * 12)])


@weight(2)
def test_double_q_learning__a_flip_for_each_step(student, draw):
    """The coin changes sides during the episode."""
    shapes = [([1, 1], False), ([2, 4], True), ([5, 1, 3, 2, 4], False)]
    check_plays(student, DOUBLE, [turning_coin(draw, *each) for each in shapes], view=both_tables)


@weight(2)
def test_double_q_learning__one_flip_for_both_roles(student, reference, draw):
    """One flip decides both roles, with a coin that turns on every call."""
    for first in (True, False):
        check_one_flip(student, reference, draw, first)


def test_double_q_learning__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    check_double(student, draw, [self_loop(draw, T, n_actions=k) for T, k in [(2, 2), (8, 4)]])


def test_double_q_learning__cut_off(student, draw):
    """Episodes that are cut off."""
    check_double(student, draw, [played(draw, T, terminated=False, n_legal=THREE) for T in (1, 9)])


def test_double_q_learning__negative_values(student, draw):
    """Every action is worth less than 0."""
    check_double(student, draw, [played(draw, T, n_legal=THREE, low=NEGATIVE) for T in (2, 5)])


def test_double_q_learning__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_double(student, draw, fewer_actions(draw, [6]))
    negative = fewer_actions(draw, [], low=NEGATIVE)
    check_double(student, draw, negative, unless_failed="negative_values")


def test_double_q_learning__ties(student, draw):
    """Several actions tie for best in the table that learns."""
    plays = [tied_play(draw, draw.sample(range(3), 2), side) for side in (True, False)]
    check_plays(student, DOUBLE, plays, view=both_tables)


def test_double_q_learning__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_double(student, draw, [played(draw, 4, n_legal=THREE, gamma=g) for g in (0.0, 1.0)])


def test_who_is_near_q_star_early__answer(student):
    """Your choice."""
    student.check_answer()


def test_who_wins_on_the_cliff__answer(student):
    """Your choice."""
    student.check_answer()


def test_how_often_left__answer(student):
    """Your choice."""
    student.check_answer()
