"""The hidden tests. `draw` is seeded from the course's secret seed."""

from test_public import (
    ERROR,
    EXPECTED,
    INF,
    LEARNER,
    LOOP,
    PDIS,
    SARSA,
    case,
    cases,
    extreme_policies,
    live,
    one_narrow_state,
    ratio_case,
    recorded,
    samples,
    souring,
)

FEWER_ACTIONS = (3, 2, 1, 2, 3, 3)


def inside(draw, names):
    starts = [(0, 1), (draw.randint(1, 5), 2), (draw.randint(1, 5), 3), (draw.randint(1, 5), 9)]
    shapes = [(t + n + draw.randint(1, 3), t, n) for t, n in starts]
    return cases(draw, names, shapes, n_actions=3)


def to_the_end(draw, names, terminated):
    t = draw.randint(1, 5)
    shapes = [(1, 0, 1), (t + 2, t, 2), (t + 3, t, 5), (t + 14, t, INF)]
    return cases(draw, names, shapes, terminated=terminated, n_actions=3)


def zeros_and_ones(draw, names, places):
    """With n = 3, a zero ratio this many steps after t; and then π = b."""
    t = draw.randint(1, 2)
    zeros = [case(names, recorded(draw, t + 5, t, 3, zero_at=t + k)) for k in places]
    return [*zeros, *cases(draw, names, [(t + 5, t, 3)], on_policy=True)]


def check_live(student, names, values):
    student.check((case(names, each) for each in values), stepwise=True)


def whole_episodes(draw):
    plain = [live(draw, 1, 2), live(draw, 5, INF), live(draw, 7, 3, terminated=False)]
    return [*plain, live(draw, 20, 2, n_legal=FEWER_ACTIONS), souring(draw, 6, 1)]


def test_importance_ratio__products(student, draw):
    """Products over one step or more."""
    for count in (1, 2, 5, 15):
        first = draw.randint(1, 4)
        student.check([ratio_case(draw, first + count + 1, first, first + count - 1, n_actions=3)])
    student.check([ratio_case(draw, 4, 0, 4, terminated=False)])


def test_importance_ratio__special(student, draw):
    """No steps at all, π = b, and an action that π never takes."""
    student.check(ratio_case(draw, 5, first, last) for first, last in [(5, 4), (3, 1), (0, -1)])
    student.check([ratio_case(draw, 6, 1, 4, on_policy=True)])
    student.check(ratio_case(draw, 5, 1, 3, zero_at=k) for k in (draw.randint(1, 3), 4))


def test_n_step_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(inside(draw, SARSA))


def test_n_step_sarsa_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(to_the_end(draw, SARSA, True) + to_the_end(draw, SARSA, False))


def test_n_step_off_policy_sarsa_error__ranges(student, draw):
    """Episodes that terminate."""
    student.check(inside(draw, ERROR) + to_the_end(draw, ERROR, True))


def test_n_step_off_policy_sarsa_error__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(to_the_end(draw, ERROR, False))


def test_n_step_off_policy_sarsa_error__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(zeros_and_ones(draw, ERROR, (0, 1, 3, 4)))


def test_n_step_expected_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(inside(draw, EXPECTED))


def test_n_step_expected_sarsa_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(to_the_end(draw, EXPECTED, True) + to_the_end(draw, EXPECTED, False))


def test_n_step_expected_sarsa_error__ranges(student, draw):
    """Episodes that terminate."""
    student.check(inside(draw, ERROR) + to_the_end(draw, ERROR, True))


def test_n_step_expected_sarsa_error__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(to_the_end(draw, ERROR, False))


def test_n_step_expected_sarsa_error__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(zeros_and_ones(draw, ERROR, (0, 2, 3)))


def test_n_step_control__timing(student, draw):
    """Each step is updated once, as soon as n more have been taken or the episode is over."""
    shapes = [(1, 3), (5, 1), (4, 4), (draw.randint(4, 7), INF), (30, draw.randint(2, 5))]
    check_live(student, LOOP, [live(draw, *shape, greedy=0) for shape in shapes])


def test_n_step_control__cut_off(student, draw):
    """Episodes that are cut off."""
    shapes = [(1, 2), (4, 1), (draw.randint(5, 8), 3), (4, INF)]
    check_live(student, LOOP, [live(draw, *shape, False, greedy=0) for shape in shapes])


def test_n_step_control__choosing(student, draw):
    """Actions are chosen among the legal ones, and before the update."""
    limited = [live(draw, 8, 3, False, legal, 1) for legal in (FEWER_ACTIONS, (3, 2, 3))]
    check_live(student, LOOP, [souring(draw, 7, 1), souring(draw, 9, 3), *limited])
    check_live(student, LOOP, [one_narrow_state(draw, state) for state in (1, 2)])


def test_n_step_off_policy_sarsa__episodes(student, draw):
    """Whole episodes, terminated or cut off."""
    check_live(student, LEARNER, whole_episodes(draw))


def test_n_step_off_policy_sarsa__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    check_live(student, LEARNER, extreme_policies(draw, 8, 2))


def test_n_step_expected_sarsa__episodes(student, draw):
    """Whole episodes, terminated or cut off."""
    check_live(student, LEARNER, whole_episodes(draw))


def test_n_step_expected_sarsa__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    check_live(student, LEARNER, extreme_policies(draw, 8, 3))


def test_control_variate_samples__pairs(student, draw):
    """One corrected sample for each pair."""
    student.check(samples(draw, count) for count in (1, 2, draw.randint(5, 20)))


def test_pdis_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(inside(draw, PDIS))


def test_pdis_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(to_the_end(draw, PDIS, True)[1:] + to_the_end(draw, PDIS, False)[:3])


def test_pdis_return__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(zeros_and_ones(draw, PDIS, (0, 2, 3)))


def test_pdis_cv_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(inside(draw, PDIS))


def test_pdis_cv_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(to_the_end(draw, PDIS, True)[1:] + to_the_end(draw, PDIS, False)[:3])


def test_pdis_cv_return__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(zeros_and_ones(draw, PDIS, (0, 2, 3)))


def test_variance_as_n_grows__answer(student):
    """Your choice."""
    student.check_answer()


def test_who_sits_out_a_zero_ratio__answer(student):
    """Your choice."""
    student.check_answer()


def test_when_a_control_variate_helps__answer(student):
    """Your choice."""
    student.check_answer()
