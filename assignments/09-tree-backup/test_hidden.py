"""The hidden tests. `draw` is seeded from the course's secret seed."""

import numpy as np
from test_public import (
    ERROR,
    INF,
    LOOP,
    Q_LEARNER,
    RETURN,
    TREE,
    TREE_LEARNER,
    greedy,
    greedy_steps,
    level,
    level_play,
    tied,
    tied_play,
)

from rlcheck.cases import weight
from rlcheck.plays import (
    FEWER,
    NEGATIVE,
    THREE,
    at_steps,
    case,
    check_plays,
    fewer_actions,
    played,
    recorded,
    self_loop,
)
from rlcheck.scripted import ScriptedErrorFunction


def straying(draw, names):
    """With n = 4, one action that is not greedy, at each step from t to t + n."""
    for k in range(1, 6):
        yield case(names, greedy(draw, 7, 1, 4, explores_at=k, n_legal=THREE))


@weight(4)
def test_n_step_q_learning_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(
        at_steps(draw, RETURN, [(2, 0, 1), (5, 2, 2), (8, 4, 3), (14, 3, 9)], n_legal=THREE)
    )


def test_n_step_q_learning_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(
        at_steps(draw, RETURN, [(1, 0, 2), (5, 3, 2), (7, 4, 5), (16, 2, 20)], n_legal=THREE)
    )


def test_n_step_q_learning_return__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 0, 2), (5, 3, 2), (7, 4, 5), (8, 1, 3), (12, 2, 20)]
    student.check(at_steps(draw, RETURN, shapes, terminated=False, n_legal=THREE))


def test_n_step_q_learning_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, RETURN, [(2, 0, INF), (14, 3, INF)]))
    student.check(at_steps(draw, RETURN, [(6, 2, INF)], terminated=False), unless_failed="cut_off")


def test_n_step_q_learning_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, RETURN, [(3, 0, 2), (7, 1, 4)], gamma=gamma))


def test_n_step_q_learning_return__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(at_steps(draw, RETURN, [(3, 0, 2), (6, 1, 4)], n_legal=THREE, low=NEGATIVE))


def test_n_step_q_learning_return__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    shapes = [(2, 0, 1), (4, 1, 2), (4, 0, 3), (6, 2, 3), (9, 1, 6)]
    student.check(at_steps(draw, RETURN, shapes, n_legal=FEWER))
    negative = at_steps(draw, RETURN, shapes[:3], n_legal=FEWER, low=NEGATIVE)
    student.check(negative, unless_failed="negative_values")


@weight(2)
def test_n_step_q_learning_error__ranges(student, draw):
    """Which ratios count, and which do not."""
    student.check(greedy_steps(draw, ERROR, [(3, 0, 1), (6, 0, 2), (9, 2, 4)], n_legal=THREE))


@weight(3)
def test_n_step_q_learning_error__weighting(student, draw):
    """The ratios weight the whole error."""
    student.check(
        greedy_steps(draw, ERROR, [(2, 0, 1), (6, 2, 2), (9, 4, 3), (12, 3, 7)], n_legal=THREE)
    )


def test_n_step_q_learning_error__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(
        greedy_steps(draw, ERROR, [(1, 0, 1), (5, 3, 2), (7, 4, 5), (12, 2, 20)], n_legal=THREE)
    )


def test_n_step_q_learning_error__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 0, 2), (5, 3, 2), (7, 4, 5), (8, 1, 3), (12, 2, 20)]
    student.check(greedy_steps(draw, ERROR, shapes, terminated=False, n_legal=THREE))


def test_n_step_q_learning_error__infinite_n(student, draw):
    """n = ∞."""
    student.check(greedy_steps(draw, ERROR, [(2, 0, INF), (14, 3, INF)]))
    student.check(
        greedy_steps(draw, ERROR, [(6, 2, INF)], terminated=False), unless_failed="cut_off"
    )


def test_n_step_q_learning_error__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(greedy_steps(draw, ERROR, [(3, 0, 2), (7, 1, 4)], gamma=gamma))


@weight(3)
def test_n_step_q_learning_error__exploring(student, draw):
    """An action that is not greedy, inside the range and outside it; and π = b."""
    arguments = greedy(draw, 3, 0, 3, n_legal=THREE)
    student.check([case(ERROR, arguments | {"b": arguments["pi"]}), *straying(draw, ERROR)])


def test_n_step_q_learning_error__ties(student, draw):
    """Several actions tie for best."""
    student.check(tied(draw, action) for action in range(3))


def test_n_step_q_learning_error__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(greedy_steps(draw, ERROR, [(3, 0, 2), (6, 1, 4)], n_legal=THREE, low=NEGATIVE))


def test_n_step_q_learning_error__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    shapes = [(2, 0, 1), (4, 1, 2), (4, 0, 3), (6, 2, 3), (9, 1, 6)]
    student.check(greedy_steps(draw, ERROR, shapes, n_legal=FEWER))
    negative = greedy_steps(draw, ERROR, shapes[:3], n_legal=FEWER, low=NEGATIVE)
    student.check(negative, unless_failed="negative_values")


@weight(5)
def test_n_step_control__when_to_update(student, draw):
    """Each step is updated once, n steps later or at the end."""
    shapes = [(2, 1), (5, 1), (4, 4), (7, 2), (9, 6), (40, 5)]
    check_plays(student, LOOP, [played(draw, T, n, n_legal=THREE) for T, n in shapes])


def test_n_step_control__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, LOOP, [self_loop(draw, T, n, 3) for T, n in [(2, 1), (7, 2), (9, 3)]])


def test_n_step_control__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, LOOP, [played(draw, T, n, False) for T, n in [(2, 2), (4, 1), (8, 3)]])


def test_n_step_control__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, LOOP, fewer_actions(draw, [5, 10], n=3, low=NEGATIVE))
    check_plays(
        student, LOOP, fewer_actions(draw, [], 1, False, low=NEGATIVE), unless_failed="cut_off"
    )


def test_n_step_control__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(student, LOOP, [played(draw, T, n) for T, n in [(2, INF), (3, 5), (7, INF)]])
    cut_off = [played(draw, 2, 3, False), played(draw, 5, INF, False)]
    check_plays(student, LOOP, cut_off, unless_failed="cut_off")


def test_n_step_control__whole_episode(student, draw):
    """`error` is given the episode from its start, and t counts from there."""
    counting = ScriptedErrorFunction(per_step=draw.number(5, 9))
    check_plays(student, LOOP, [played(draw, T, n, error=counting) for T, n in [(2, 1), (9, 3)]])


@weight(5)
def test_n_step_q_learning__updates(student, draw):
    """The updates, with discounting and revisits."""
    shapes = [(2, 2), (6, 1), (9, 2), (6, 6), (25, 3)]
    check_plays(student, Q_LEARNER, [played(draw, T, n, n_legal=THREE) for T, n in shapes])


def test_n_step_q_learning__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, Q_LEARNER, [self_loop(draw, T, n, 3) for T, n in [(2, 1), (7, 2), (9, 3)]])


def test_n_step_q_learning__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(
        student, Q_LEARNER, [played(draw, T, n, False) for T, n in [(2, 2), (4, 1), (8, 3)]]
    )


def test_n_step_q_learning__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(
        student,
        Q_LEARNER,
        fewer_actions(
            draw,
            [5, 10],
            n=3,
        ),
    )
    check_plays(
        student,
        Q_LEARNER,
        fewer_actions(
            draw,
            [],
            1,
            False,
        ),
        unless_failed="cut_off",
    )


def test_n_step_q_learning__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(student, Q_LEARNER, [played(draw, T, n) for T, n in [(2, INF), (3, 5), (7, INF)]])
    cut_off = [played(draw, 2, 3, False), played(draw, 5, INF, False)]
    check_plays(student, Q_LEARNER, cut_off, unless_failed="cut_off")


def test_n_step_q_learning__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, Q_LEARNER, [played(draw, 4, 2, gamma=gamma) for gamma in (0.0, 1.0)])


def test_n_step_q_learning__negative_values(student, draw):
    """Every action is worth less than 0."""
    check_plays(student, Q_LEARNER, [played(draw, steps, 2, low=NEGATIVE) for steps in (3, 6)])
    masked = fewer_actions(draw, [4], low=NEGATIVE)
    check_plays(student, Q_LEARNER, masked, unless_failed="legal_actions")


def test_n_step_q_learning__ties(student, draw):
    """Several actions tie for best."""
    check_plays(student, Q_LEARNER, [tied_play(draw, action) for action in (1, 2)])


def test_tree_backup_return__one_step(student, draw):
    """Returns of one step."""
    student.check(at_steps(draw, TREE, [(2, 0, 1), (4, 3, 1), (6, 3, 1)], n_legal=THREE))


@weight(4)
def test_tree_backup_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(
        at_steps(draw, TREE, [(2, 0, 1), (5, 2, 2), (8, 4, 3), (14, 3, 9)], n_legal=THREE)
    )


def test_tree_backup_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(
        at_steps(draw, TREE, [(1, 0, 2), (5, 3, 2), (7, 4, 5), (16, 2, 20)], n_legal=THREE)
    )


def test_tree_backup_return__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 0, 2), (5, 3, 2), (7, 4, 5), (8, 1, 3), (12, 2, 20)]
    student.check(at_steps(draw, TREE, shapes, terminated=False, n_legal=THREE))


def test_tree_backup_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, TREE, [(2, 0, INF), (14, 3, INF)]))
    student.check(at_steps(draw, TREE, [(6, 2, INF)], terminated=False), unless_failed="cut_off")


def test_tree_backup_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, TREE, [(3, 0, 2), (7, 1, 4)], gamma=gamma))


def test_tree_backup_return__revisits(student, draw):
    """A state that comes up more than once within the return."""
    student.check(at_steps(draw, TREE, [(3, 0, 2), (6, 1, 4)], n_legal=[2] * 3))


def test_tree_backup_return__legal_actions(student, draw):
    """States with fewer legal actions, to which π gives no probability."""
    student.check(at_steps(draw, TREE, [(3, 0, 2), (5, 1, 3)], n_legal=FEWER, low=NEGATIVE))


def test_tree_backup_return__greedy_pi(student, draw):
    """A π that is sure of its action, and a walker who follows it (π = b) or strays."""
    student.check([*greedy_steps(draw, TREE, [(3, 0, 2), (30, 2, 40)]), *straying(draw, TREE)])


def test_tree_backup_return__ties(student, draw):
    """The action taken has the same value as another."""
    shapes = [(3, 0, 2), (7, 1, 4)]
    student.check(case(TREE, level(recorded(draw, *shape, n_legal=THREE))) for shape in shapes)


@weight(5)
def test_n_step_tree_backup__updates(student, draw):
    """The updates, with discounting and revisits."""
    shapes = [(2, 2), (6, 1), (9, 2), (6, 6), (25, 3)]
    check_plays(student, TREE_LEARNER, [played(draw, T, n, n_legal=THREE) for T, n in shapes])


def test_n_step_tree_backup__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(
        student, TREE_LEARNER, [self_loop(draw, T, n, 3) for T, n in [(2, 1), (7, 2), (9, 3)]]
    )


def test_n_step_tree_backup__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(
        student, TREE_LEARNER, [played(draw, T, n, False) for T, n in [(2, 2), (4, 1), (8, 3)]]
    )


def test_n_step_tree_backup__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, TREE_LEARNER, fewer_actions(draw, [5, 10], n=3, low=NEGATIVE))
    check_plays(
        student,
        TREE_LEARNER,
        fewer_actions(draw, [], 1, False, low=NEGATIVE),
        unless_failed="cut_off",
    )


def test_n_step_tree_backup__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(
        student, TREE_LEARNER, [played(draw, T, n) for T, n in [(2, INF), (3, 5), (7, INF)]]
    )
    cut_off = [played(draw, 2, 3, False), played(draw, 5, INF, False)]
    check_plays(student, TREE_LEARNER, cut_off, unless_failed="cut_off")


def test_n_step_tree_backup__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, TREE_LEARNER, [played(draw, 4, 2, gamma=gamma) for gamma in (0.0, 1.0)])


def test_n_step_tree_backup__greedy_pi(student, draw):
    """A π that is sure of its action."""
    sure = np.eye(2)[[0, 1, 0, 1, 0]]
    check_plays(student, TREE_LEARNER, [played(draw, T, n, pi=sure) for T, n in [(2, 2), (7, 3)]])


def test_n_step_tree_backup__ties(student, draw):
    """The action taken has the same value as another."""
    plays = [level_play(draw, T, n, n_legal=THREE) for T, n in [(3, 2), (7, 3)]]
    check_plays(student, TREE_LEARNER, plays)


def test_slowest_off_the_mark__answer(student):
    """Your choice."""
    student.check_answer()


def test_who_blows_up__answer(student):
    """Your choice."""
    student.check_answer()


def test_weight_of_a_distant_reward__answer(student):
    """Your choice."""
    student.check_answer()
