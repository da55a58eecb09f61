"""The hidden tests. `draw` is seeded from the course's secret seed."""

import numpy as np
from test_public import (
    both_tables,
    check_one_flip,
    double_case,
    expected_case,
    few_actions,
    fixed_actions,
    learner_case,
    self_loop,
    target_case,
    tied_case,
    ties_evened,
    turning_coin_case,
)

from rlcheck.cases import Case

SIDES = (True, False)


def short_and_long(draw):
    for steps in (1, 2, draw.randint(4, 9)):
        yield fixed_actions(draw, steps, n_actions=3)
    yield fixed_actions(draw, 80, n_states=12, n_actions=4)


def self_loops(draw):
    return [self_loop(draw, steps, k) for steps, k in [(2, 3), (3, 2), (8, 4)]]


def cut_off(draw):
    return [fixed_actions(draw, steps, False, 6, 3) for steps in (1, 2, 3, 9)]


def restricted(draw):
    return [few_actions(draw, steps) for steps in (1, 2, 3, 4, 7, 15)]


def rows(draw):
    return [draw.numbers(k, low, low + 8) for k in (1, 2, 5, 10) for low in (-9, -3)]


def tied_rows(draw):
    for k, tied in [(2, 2), (4, 2), (6, 3), (5, 5)]:
        q = draw.numbers(k, -9, -3)
        q[draw.sample(range(k), tied)] = draw.number(-2, 2)
        yield q


def test_q_learning_target__best_action(student, draw):
    """The best action is anywhere in the row."""
    student.check(target_case(draw, next_q=draw.numbers(k, 0, 9)) for k in (1, 2, 3, 4, 10))
    student.check([target_case(draw, next_q=[draw.number(-9, -5), draw.number(0, 4)])])


def test_q_learning_target__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(target_case(draw, next_q=draw.numbers(k, -20, -1)) for k in (1, 2, 4, 10))


def test_q_learning__updates(student, draw):
    """The updates, with discounting and revisits."""
    student.check((learner_case(draw, play) for play in short_and_long(draw)), stepwise=True)


def test_q_learning__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    student.check((learner_case(draw, play) for play in self_loops(draw)), stepwise=True)


def test_q_learning__cut_off(student, draw):
    """Episodes that are cut off."""
    student.check((learner_case(draw, play) for play in cut_off(draw)), stepwise=True)


def test_q_learning__legal_actions(student, draw):
    """Negative values, and states with fewer legal actions than the table has columns."""
    student.check((learner_case(draw, play) for play in restricted(draw)), stepwise=True)


def test_epsilon_greedy_probabilities__one_best(student, draw):
    """One action is best."""
    student.check(Case(q=q, epsilon=draw.alpha()) for q in rows(draw))
    student.check(Case(q=draw.numbers(3), epsilon=epsilon) for epsilon in (0.0, 1.0))
    close = draw.number(-1, 1) + np.array([0, 2e-4, 1e-4])
    student.check([Case(q=close, epsilon=draw.alpha())])


def test_epsilon_greedy_probabilities__ties(student, draw):
    """Several actions tie for best."""
    student.check((Case(q=q, epsilon=draw.alpha()) for q in tied_rows(draw)), view=ties_evened)


def test_expected_sarsa_target__one_best(student, draw):
    """One action is best."""
    student.check(target_case(draw, next_q=q, epsilon=draw.alpha()) for q in rows(draw))
    student.check(target_case(draw, next_q=draw.numbers(3), epsilon=edge) for edge in (0.0, 1.0))


def test_expected_sarsa_target__ties(student, draw):
    """Several actions tie for best."""
    student.check(target_case(draw, next_q=q, epsilon=draw.alpha()) for q in tied_rows(draw))


def test_expected_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    student.check((expected_case(draw, play) for play in short_and_long(draw)), stepwise=True)


def test_expected_sarsa__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    student.check((expected_case(draw, play) for play in self_loops(draw)), stepwise=True)


def test_expected_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    student.check((expected_case(draw, play) for play in cut_off(draw)), stepwise=True)


def test_expected_sarsa__legal_actions(student, draw):
    """Negative values, and states with fewer legal actions than the table has columns."""
    student.check((expected_case(draw, play) for play in restricted(draw)), stepwise=True)


def test_double_q_target__two_opinions(student, draw):
    """The two arrays may disagree on the best action."""
    for q in rows(draw):
        student.check([target_case(draw, select_q=q, evaluate_q=draw.numbers(len(q), -9, 9))])


def test_double_q_target__ties(student, draw):
    """Several actions tie in select_q."""
    for q in tied_rows(draw):
        other = draw.numbers(len(q))
        student.check(target_case(draw, select_q=q, evaluate_q=each) for each in (other, -other))


def test_double_q_learning__updates(student, draw):
    """The updates of either table, with discounting, revisits and ties."""
    cases = [double_case(draw, play, side) for side in SIDES for play in short_and_long(draw)]
    cases += [tied_case(draw, draw.sample(range(3), 2), side) for side in SIDES]
    student.check(cases, view=both_tables, stepwise=True)


def test_double_q_learning__a_flip_for_each_step(student, draw):
    """The coin changes sides during the episode."""
    shapes = [(draw.choices(range(1, 6), k=count), side) for count in (2, 5) for side in SIDES]
    cases = (turning_coin_case(draw, stretches, side) for stretches, side in shapes)
    student.check(cases, view=both_tables, stepwise=True)


def test_double_q_learning__one_flip_for_both_roles(student, reference, draw):
    """One flip decides both roles, with a coin that turns on every call."""
    for first in SIDES:
        check_one_flip(student, reference, draw, first)


def test_double_q_learning__acting(student, draw):
    """Greedy steps on the sum of the tables, each chosen after the last update."""
    cases = (double_case(draw, play, side) for side in SIDES for play in self_loops(draw))
    student.check(cases, view=both_tables, stepwise=True)


def test_double_q_learning__cut_off(student, draw):
    """Episodes that are cut off."""
    student.check((double_case(draw, p) for p in cut_off(draw)), view=both_tables, stepwise=True)


def test_double_q_learning__legal_actions(student, draw):
    """Negative values, and states with fewer legal actions than the table has columns."""
    student.check((double_case(draw, p) for p in restricted(draw)), view=both_tables, stepwise=True)


def test_who_is_near_q_star_early__answer(student):
    """Your choice."""
    student.check_answer()


def test_who_wins_on_the_cliff__answer(student):
    """Your choice."""
    student.check_answer()


def test_how_often_left__answer(student):
    """Your choice."""
    student.check_answer()
