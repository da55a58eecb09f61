"""The hidden tests. `draw` is seeded from the course's secret seed."""

import math

import numpy as np
from test_public import (
    along,
    few_actions,
    fixed_actions,
    learner_case,
    loop_case,
    one_narrow_state,
    return_case,
    schedule_cases,
    self_loop,
    ties_evened,
)

from rlcheck.cases import Case

NS = [1, 2, 3, 6, math.inf]


def test_epsilon_greedy_probabilities__one_best(student, draw):
    """One action is best."""
    rows = [draw.numbers(k, low, low + 8) for k in (1, 2, 5, 10) for low in (-9, -3)]
    student.check(Case(q=q, epsilon=draw.alpha()) for q in rows)
    student.check(Case(q=draw.numbers(3), epsilon=epsilon) for epsilon in (0.0, 1.0))
    close = draw.number(-1, 1) + np.array([0, 2e-4, 1e-4])
    student.check([Case(q=close, epsilon=draw.alpha())])


def test_epsilon_greedy_probabilities__ties(student, draw):
    """Several actions tie for best."""
    for k, tied in [(2, 2), (4, 2), (6, 3), (5, 5)]:
        q = draw.numbers(k, -9, -3)
        q[draw.sample(range(k), tied)] = draw.number(-2, 2)
        student.check([Case(q=q, epsilon=draw.alpha())], view=ties_evened)


def decay_case(draw, decay_steps, t):
    start, end = draw.number(0.4, 1), draw.number(0.01, 0.2)
    return Case(start=start, end=end, decay_steps=decay_steps, t=t)


def test_exponential_decay__on_the_way(student, draw):
    """Before the end value is reached."""
    student.check(decay_case(draw, n, t) for n in (2, 9, 1500) for t in (0, draw.randint(1, n - 1)))


def test_exponential_decay__at_the_end(student, draw):
    """Around t = decay_steps, and long after."""
    for n in (1, draw.randint(3, 90)):
        student.check(decay_case(draw, n, n + later) for later in (-1, 0, 1, 4000))


def powers(draw):
    """The boundaries, and powers close to them on either side."""
    near = [edge + side * draw.number(0.001, 0.02) for edge in (0.5, 1) for side in (-1, 1)]
    return [0, 0.5, 1, *near, draw.number(0.001, 0.3), draw.number(0.6, 0.9), draw.number(1.2, 4)]


def floor_cases(draw):
    shared = [draw.number(0.6, 0.9), 1, draw.number(1.2, 4)]
    floors = (0.0, draw.number(0.00001, 0.0001), draw.number(0.01, 0.9))
    return [case for floor in floors for case in schedule_cases(shared, floor)]


def test_meets_robbins_monro__powers(student, draw):
    """Step sizes with no floor."""
    student.check(schedule_cases(powers(draw)))


def test_meets_robbins_monro__floors(student, draw):
    """The same step sizes with a floor and without."""
    student.check(floor_cases(draw))


def test_is_glie__powers(student, draw):
    """Exploration with no floor."""
    student.check(schedule_cases(powers(draw)))


def test_is_glie__floors(student, draw):
    """The same exploration with a floor and without."""
    student.check(floor_cases(draw))


def test_mc_control__returns(student, draw):
    """Discounted returns, when no state is visited twice."""
    for steps in (1, 2, 3, 3):
        play = along(draw, draw.sample([1, 2, 3], steps), draw.choices([0, 1], k=steps))
        student.check([learner_case(draw, play)])


def test_mc_control__first_visits(student, draw):
    """States and pairs that come up more than once."""
    plays = [along(draw, [3, 2, 3, 3], [1, 0, 0, 1]), fixed_actions(draw, draw.randint(5, 9))]
    plays.append(fixed_actions(draw, 120, n_states=12, n_actions=3))
    student.check(learner_case(draw, play) for play in plays)


def test_mc_control__acting(student, draw):
    """Greedy steps, among the legal actions only."""
    plays = [self_loop(draw, 4, 3), *(few_actions(draw, steps) for steps in (1, 3, 6, 15))]
    student.check(learner_case(draw, play) for play in plays)


def test_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    plays = [fixed_actions(draw, steps, n_actions=3) for steps in (1, 2, draw.randint(4, 9))]
    plays.append(fixed_actions(draw, 120, n_states=12, n_actions=4))
    student.check((learner_case(draw, play) for play in plays), stepwise=True)


def test_sarsa__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    plays = [self_loop(draw, steps, k) for steps, k in [(2, 3), (3, 2), (8, 4)]]
    student.check((learner_case(draw, play) for play in plays), stepwise=True)


def test_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    plays = [fixed_actions(draw, steps, False, 6, 3) for steps in (1, 1, 2, 3, 9)]
    student.check((learner_case(draw, play) for play in plays), stepwise=True)


def test_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    plays = [few_actions(draw, steps) for steps in (1, 2, 3, 4, 7, 15)]
    plays += [one_narrow_state(draw, state) for state in (1, 2)]
    student.check((learner_case(draw, play) for play in plays), stepwise=True)


def test_n_step_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    for n in (1, 2, 3, 12):
        for t in (0, draw.randint(1, 7)):
            student.check([return_case(draw, t + n + draw.randint(1, 3), t, n)])


def last_returns(draw, terminated):
    for left, n in [(1, 1), (1, 4), (3, 3), (3, 4), (5, math.inf), (30, 35), (30, math.inf)]:
        t = draw.randint(0, 5)
        yield return_case(draw, t + left, t, n, terminated)


def test_n_step_sarsa_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(last_returns(draw, terminated=True))


def test_n_step_sarsa_return__cut_off(student, draw):
    """Returns in an episode that was cut off."""
    student.check(last_returns(draw, terminated=False))


def test_n_step_control__one_step(student, draw):
    """With n = 1, each step is updated at once."""
    cases = (loop_case(draw, fixed_actions(draw, T, n_states=6), 1) for T in (1, 3, 10))
    student.check(cases, stepwise=True)


def test_n_step_control__whole_episodes(student, draw):
    """With n at least T, every update waits for the end."""
    shapes = [(1, 2), (4, 4), (draw.randint(7, 11), math.inf)]
    student.check(loop_case(draw, fixed_actions(draw, T, n_states=6), n) for T, n in shapes)


def test_n_step_control__when_to_update(student, draw):
    """Each step is updated once, n steps later or at the end."""
    shapes = [(60, 5), *((draw.randint(7, 11), n) for n in (2, 3, 6))]
    cases = (loop_case(draw, fixed_actions(draw, T, n_states=6), n) for T, n in shapes)
    student.check(cases, stepwise=True)


def test_n_step_control__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    cases = (loop_case(draw, self_loop(draw, n + draw.randint(1, 5), 3), n) for n in (1, 2, 4))
    student.check(cases, stepwise=True)


def test_n_step_control__cut_off(student, draw):
    """Episodes that are cut off."""
    shapes = [(1, 3), *((draw.randint(3, 8), n) for n in NS)]
    cases = (loop_case(draw, fixed_actions(draw, T, False, 5, 3), n) for T, n in shapes)
    student.check(cases, stepwise=True)


def test_n_step_control__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    cases = (loop_case(draw, few_actions(draw, draw.randint(2, 9)), n) for n in NS)
    student.check(cases, stepwise=True)
    student.check(loop_case(draw, one_narrow_state(draw, state), 2) for state in (1, 2))


def test_n_step_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    shapes = [(1, 3), (60, 4), *((draw.randint(7, 11), n) for n in NS)]
    student.check(
        (learner_case(draw, fixed_actions(draw, T), n=n) for T, n in shapes), stepwise=True
    )


def test_n_step_sarsa__acting(student, draw):
    """Greedy steps, legal actions and episodes that are cut off."""
    plays = [(self_loop(draw, n + 3, 3), n) for n in (1, 3)]
    plays += [(few_actions(draw, draw.randint(2, 9), False), n) for n in NS]
    student.check((learner_case(draw, play, n=n) for play, n in plays), stepwise=True)


def test_which_schedules_meet_robbins_monro__answer(student):
    """Your choice."""
    student.check_answer()


def test_where_sarsa_settles__answer(student):
    """Your choice."""
    student.check_answer()


def test_slowest_in_the_wind__answer(student):
    """Your choice."""
    student.check_answer()
