"""The hidden tests. `draw` is seeded from the course's secret seed."""

import numpy as np
from test_public import INF, LEARNER, LOOP, N_STEP, RETURN, along, schedule_cases

from rlcheck.cases import Case, weight
from rlcheck.plays import (
    NEGATIVE,
    THREE,
    at_steps,
    case,
    cases,
    check_plays,
    fewer_actions,
    played,
    self_loop,
    ties_evened,
)
from rlcheck.scripted import ScriptedErrorFunction


def tied_rows(draw):
    for k, tied in [(2, 2), (4, 2), (6, 3), (5, 5)]:
        q = draw.numbers(k, -9, -3)
        q[draw.sample(range(k), tied)] = draw.number(0.1, 2)
        yield q


def decay_case(draw, decay_steps, t):
    start, end = draw.number(0.4, 1), draw.number(0.01, 0.2)
    return Case(start=start, end=end, decay_steps=decay_steps, t=t)


def powers(draw):
    """Close to the boundaries on either side, and far from them."""
    near = [edge + side * draw.number(0.001, 0.02) for edge in (0.5, 1) for side in (-1, 1)]
    return [*near, draw.number(0.001, 0.3), draw.number(0.6, 0.9), draw.number(1.2, 4)]


def floor_cases(draw):
    shared = [draw.number(0.6, 0.9), draw.number(1.2, 4)]
    floors = (0.0, draw.number(0.00001, 0.0001), draw.number(0.01, 0.9))
    return [each for floor in floors for each in schedule_cases(shared, floor)]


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


@weight(3)
def test_exponential_decay__on_the_way(student, draw):
    """Before the end value is reached."""
    student.check(decay_case(draw, n, t) for n in (2, 9, 1500) for t in (0, draw.randint(1, n - 1)))


def test_exponential_decay__at_the_end(student, draw):
    """Around t = decay_steps, and long after."""
    for n in (1, draw.randint(3, 90)):
        student.check(decay_case(draw, n, n + later) for later in (-1, 0, 1, 4000))


@weight(3)
def test_meets_robbins_monro__powers(student, draw):
    """Step sizes with no floor."""
    student.check(schedule_cases(powers(draw)))


def test_meets_robbins_monro__boundaries(student, draw):
    """Powers of exactly 0, 1/2 and 1."""
    student.check(schedule_cases([0, 0.5, 1, draw.number(0.6, 0.9), draw.number(1.2, 4)]))


@weight(2)
def test_meets_robbins_monro__floors(student, draw):
    """The same powers with a floor and without."""
    student.check(floor_cases(draw))


@weight(3)
def test_is_glie__powers(student, draw):
    """Exploration rates with no floor."""
    student.check(schedule_cases(powers(draw)))


def test_is_glie__boundaries(student, draw):
    """Powers of exactly 0, 1/2 and 1."""
    student.check(schedule_cases([0, 0.5, 1, draw.number(0.6, 0.9), draw.number(1.2, 4)]))


@weight(2)
def test_is_glie__floors(student, draw):
    """The same powers with a floor and without."""
    student.check(floor_cases(draw))


@weight(3)
def test_mc_control__returns(student, draw):
    """Discounted returns, when no state is visited twice."""
    for steps in (1, 2, 3, 3):
        student.check([along(draw, draw.sample([1, 2, 3], steps), draw.choices([0, 1], k=steps))])


@weight(3)
def test_mc_control__first_visits(student, draw):
    """States and pairs that come up more than once."""
    student.check([along(draw, [2, 2], [1, 1]), along(draw, [3, 2, 3, 3], [1, 0, 0, 1])])
    student.check(cases(LEARNER, [played(draw, 8), played(draw, 120, n_legal=[3] * 12)]))


def test_mc_control__acting(student, draw):
    """Greedy steps on a table that does not change until the episode is over."""
    student.check(case(LEARNER, self_loop(draw, steps, n_actions=3)) for steps in (2, 6))


def test_mc_control__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    student.check(cases(LEARNER, fewer_actions(draw, [6, 15], low=NEGATIVE)))


def test_mc_control__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(along(draw, [2, 1, 3], [0, 1, 1], gamma=gamma) for gamma in (0.0, 1.0))


@weight(5)
def test_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    plays = [played(draw, steps, n_legal=THREE) for steps in (1, 2, 7)]
    check_plays(student, LEARNER, [*plays, played(draw, 80, n_legal=[4] * 12)])


@weight(2)
def test_sarsa__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    check_plays(
        student, LEARNER, [self_loop(draw, T, n_actions=k) for T, k in [(2, 3), (3, 2), (8, 4)]]
    )


def test_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(
        student, LEARNER, [played(draw, T, terminated=False, n_legal=THREE) for T in (1, 3, 9)]
    )


def test_sarsa__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, LEARNER, [played(draw, 4, gamma=gamma) for gamma in (0.0, 1.0)])


def test_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, LEARNER, fewer_actions(draw, [4, 7, 15], low=NEGATIVE))


@weight(4)
def test_n_step_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(
        at_steps(draw, RETURN, [(2, 0, 1), (5, 2, 2), (8, 4, 3), (14, 3, 9)], n_legal=THREE)
    )


def test_n_step_sarsa_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(
        at_steps(draw, RETURN, [(1, 0, 2), (5, 3, 2), (7, 4, 5), (16, 2, 20)], n_legal=THREE)
    )


def test_n_step_sarsa_return__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 0, 2), (5, 3, 2), (7, 4, 5), (8, 1, 3), (12, 2, 20)]
    student.check(at_steps(draw, RETURN, shapes, terminated=False, n_legal=THREE))


def test_n_step_sarsa_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, RETURN, [(2, 0, INF), (14, 3, INF)]))
    student.check(at_steps(draw, RETURN, [(6, 2, INF)], terminated=False), unless_failed="cut_off")


def test_n_step_sarsa_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, RETURN, [(3, 0, 2), (6, 1, 4)], gamma=gamma))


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
def test_n_step_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    shapes = [(2, 2), (6, 1), (9, 2), (6, 6), (25, 3)]
    check_plays(student, N_STEP, [played(draw, T, n, n_legal=THREE) for T, n in shapes])


def test_n_step_sarsa__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, N_STEP, [self_loop(draw, T, n, 3) for T, n in [(2, 1), (7, 2), (9, 3)]])


def test_n_step_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, N_STEP, [played(draw, T, n, False) for T, n in [(2, 2), (4, 1), (8, 3)]])


def test_n_step_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, N_STEP, fewer_actions(draw, [5, 10], n=3, low=NEGATIVE))
    check_plays(
        student, N_STEP, fewer_actions(draw, [], 1, False, low=NEGATIVE), unless_failed="cut_off"
    )


def test_n_step_sarsa__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(student, N_STEP, [played(draw, T, n) for T, n in [(2, INF), (3, 5), (7, INF)]])
    cut_off = [played(draw, 2, 3, False), played(draw, 5, INF, False)]
    check_plays(student, N_STEP, cut_off, unless_failed="cut_off")


def test_n_step_sarsa__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, N_STEP, [played(draw, 4, 2, gamma=gamma) for gamma in (0.0, 1.0)])


def test_which_schedules_meet_robbins_monro__answer(student):
    """Your choice."""
    student.check_answer()


def test_where_sarsa_settles__answer(student):
    """Your choice."""
    student.check_answer()


def test_slowest_in_the_wind__answer(student):
    """Your choice."""
    student.check_answer()
