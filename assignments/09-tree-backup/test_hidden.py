"""The hidden tests. `draw` is seeded from the course's secret seed."""

import numpy as np
from test_public import (
    ERROR,
    FEWER,
    INF,
    LOOP,
    Q_LEARNER,
    RETURN,
    THREE,
    TREE,
    TREE_LEARNER,
    case,
    cases,
    check_live,
    greedy,
    live,
    one_narrow_state,
    recorded,
    souring,
    tied,
)


def inside(draw, names, ns, make=recorded, n_legal=THREE, **options):
    starts = [(draw.randint(1, 5), n) for n in ns]
    shapes = [(t + n + draw.randint(1, 3), t, n) for t, n in [(0, ns[0]), *starts]]
    return cases(draw, names, shapes, make, n_legal=n_legal, **options)


def to_the_end(draw, names, make=recorded):
    for terminated in (True, False):
        t = draw.randint(1, 5)
        shapes = [(1, 0, 1), (t + 2, t, 2), (t + 3, t, 5), (t + 14, t, INF)]
        yield from cases(draw, names, shapes, make, terminated=terminated, n_legal=THREE)


def straying(draw, names):
    """With n = 4, one action that is not greedy, at each step from t to t + n."""
    t = draw.randint(1, 3)
    for k in range(5):
        yield case(names, greedy(draw, t + 6, t, 4, n_legal=THREE, explores_at=t + k))


def test_n_step_q_learning_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(inside(draw, RETURN, (1, 2, 3, 12)))


def test_n_step_q_learning_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(to_the_end(draw, RETURN))


def test_n_step_q_learning_return__maximum(student, draw):
    """Values that are all negative, and states with fewer legal actions."""
    student.check(inside(draw, RETURN, (1, 3), high=-1))
    student.check(inside(draw, RETURN, (1, 2, 4), n_legal=FEWER))


def test_n_step_q_learning_error__ranges(student, draw):
    """Which ratios count, when every action is greedy."""
    student.check([*inside(draw, ERROR, (1, 2, 5), greedy), *to_the_end(draw, ERROR, greedy)])


def test_n_step_q_learning_error__exploring(student, draw):
    """An action that is not greedy, inside the range and outside it; and π = b."""
    values = greedy(draw, 7, 2, 4, n_legal=THREE)
    student.check([*straying(draw, ERROR), case(ERROR, values | {"b": values["pi"]})])


def test_n_step_q_learning_error__greedy_action(student, draw):
    """Ties, and states with fewer legal actions."""
    student.check(tied(draw, action) for action in range(3))
    student.check(inside(draw, ERROR, (2, 3, 6), greedy, FEWER))
    values = greedy(draw, 6, 1, 4, n_legal=THREE)
    values["Q"][1:-1] -= 10
    student.check([case(ERROR, values)])


def test_n_step_control__timing(student, draw):
    """Each step is updated once, as soon as n more have been taken or the episode is over."""
    shapes = [(1, 3), (5, 1), (4, 4), (draw.randint(4, 7), INF), (40, draw.randint(2, 5))]
    check_live(student, LOOP, [live(draw, *shape, greedy=0) for shape in shapes])


def test_n_step_control__cut_off(student, draw):
    """Episodes that are cut off."""
    shapes = [(1, 2), (4, 1), (draw.randint(5, 8), 3), (4, INF)]
    check_live(student, LOOP, [live(draw, *shape, False, greedy=0) for shape in shapes])


def test_n_step_control__choosing(student, draw):
    """Actions are chosen among the legal ones, and before the update."""
    limited = [live(draw, 8, 3, False, legal, 1) for legal in (FEWER, [3, 2, 3])]
    check_live(student, LOOP, [souring(draw, 7, 1), souring(draw, 9, 3), *limited])
    check_live(student, LOOP, [one_narrow_state(draw, state) for state in (1, 2)])


def test_n_step_q_learning__episodes(student, draw):
    """Whole episodes, terminated or cut off."""
    shapes = [(1, 2), (6, 1), (5, INF), (7, 3, False), (25, 2)]
    check_live(student, Q_LEARNER, [live(draw, *shape, greedy=0.7) for shape in shapes])


def test_n_step_q_learning__greedy_action(student, draw):
    """A greedy action that changes during the episode, and states with fewer legal actions."""
    limited = live(draw, 10, 2, False, FEWER, greedy=0.8)
    check_live(student, Q_LEARNER, [souring(draw, 9, 2), souring(draw, 9, 3), limited])


def test_tree_backup_return__one_step(student, draw):
    """Returns of one step."""
    student.check(inside(draw, TREE, (1, 1)))
    student.check(case(TREE, recorded(draw, 4, 3, 2, ended)) for ended in (True, False))


def test_tree_backup_return__inside(student, draw):
    """Longer returns that end before the episode does."""
    student.check(inside(draw, TREE, (2, 3, 4, 8)))
    student.check(inside(draw, TREE, (3,), n_legal=FEWER, high=-1))


def test_tree_backup_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(to_the_end(draw, TREE))


def test_tree_backup_return__greedy_pi(student, draw):
    """A π that is sure of its action, and a walker who follows it (π = b) or strays."""
    student.check([*straying(draw, TREE), case(TREE, greedy(draw, 30, 2, INF))])


def test_n_step_tree_backup__episodes(student, draw):
    """Whole episodes."""
    values = [live(draw, *shape) for shape in [(1, 2), (6, 1), (6, INF), (25, 3)]]
    check_live(student, TREE_LEARNER, [*values, souring(draw, 7, 2)])


def test_n_step_tree_backup__cut_off(student, draw):
    """Episodes that are cut off, also with fewer legal actions or a π that is sure."""
    sure = live(draw, 9, 4, False) | {"pi": np.eye(2)[draw.choices([0, 1], k=5)]}
    values = [live(draw, 1, 1, False), live(draw, 8, 3, False, FEWER), sure]
    check_live(student, TREE_LEARNER, values)


def test_slowest_off_the_mark__answer(student):
    """Your choice."""
    student.check_answer()


def test_who_blows_up__answer(student):
    """Your choice."""
    student.check_answer()


def test_weight_of_a_distant_reward__answer(student):
    """Your choice."""
    student.check_answer()
