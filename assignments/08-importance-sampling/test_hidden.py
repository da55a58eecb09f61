"""The hidden tests. `draw` is seeded from the course's secret seed."""

from test_public import (
    ERROR,
    EXPECTED,
    INF,
    LEARNER,
    LOOP,
    PDIS,
    SARSA,
    extreme_policies,
    never_taken,
    on_policy,
    ratio_case,
    ratios,
    samples,
)

from rlcheck.cases import weight
from rlcheck.plays import (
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


@weight(4)
def test_importance_ratio__products(student, draw):
    """Products over one step or more."""
    student.check(ratios(draw, [(2, 1, 1), (6, 3, 4), (8, 2, 6), (17, 1, 15)], n_legal=THREE))


def test_importance_ratio__no_steps(student, draw):
    """Empty ranges, beside some that are not."""
    student.check(
        ratios(draw, [(2, 0, -1), (5, 5, 4), (5, 3, 1), (5, 3, 3), (5, 3, 4)], n_legal=THREE)
    )


def test_importance_ratio__cut_off(student, draw):
    """A range that ends with A_T, in an episode that was cut off."""
    student.check(ratios(draw, [(2, 2, 2), (4, 0, 4)], terminated=False, n_legal=THREE))


def test_importance_ratio__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(ratio_case(never_taken(draw, 5, 0, 1, k), 1, 3) for k in (2, 3, 4))
    student.check([ratio_case(on_policy(recorded(draw, 3, 0, 1)), 1, 2)])


@weight(4)
def test_n_step_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(
        at_steps(draw, SARSA, [(2, 0, 1), (5, 2, 2), (8, 4, 3), (14, 3, 9)], n_legal=THREE)
    )


def test_n_step_sarsa_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(
        at_steps(draw, SARSA, [(1, 0, 2), (5, 3, 2), (7, 4, 5), (16, 2, 20)], n_legal=THREE)
    )


def test_n_step_sarsa_return__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 0, 2), (5, 3, 2), (7, 4, 5), (8, 1, 3), (12, 2, 20)]
    student.check(at_steps(draw, SARSA, shapes, terminated=False, n_legal=THREE))


def test_n_step_sarsa_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, SARSA, [(2, 0, INF), (14, 3, INF)]))
    student.check(at_steps(draw, SARSA, [(6, 2, INF)], terminated=False), unless_failed="cut_off")


def test_n_step_sarsa_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, SARSA, [(3, 0, 2), (7, 1, 4)], gamma=gamma))


@weight(2)
def test_n_step_off_policy_sarsa_error__ranges(student, draw):
    """Which ratios count, and which do not."""
    student.check(at_steps(draw, ERROR, [(3, 0, 1), (6, 0, 2), (9, 2, 4)], n_legal=THREE))


@weight(3)
def test_n_step_off_policy_sarsa_error__weighting(student, draw):
    """The ratios weight the whole error."""
    student.check(
        at_steps(draw, ERROR, [(2, 0, 1), (6, 2, 2), (9, 4, 3), (12, 3, 7)], n_legal=THREE)
    )


def test_n_step_off_policy_sarsa_error__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(
        at_steps(draw, ERROR, [(1, 0, 1), (5, 3, 2), (7, 4, 5), (12, 2, 20)], n_legal=THREE)
    )


def test_n_step_off_policy_sarsa_error__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 0, 2), (5, 3, 2), (7, 4, 5), (8, 1, 3), (12, 2, 20)]
    student.check(at_steps(draw, ERROR, shapes, terminated=False, n_legal=THREE))


def test_n_step_off_policy_sarsa_error__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, ERROR, [(2, 0, INF), (14, 3, INF)]))
    student.check(at_steps(draw, ERROR, [(6, 2, INF)], terminated=False), unless_failed="cut_off")


def test_n_step_off_policy_sarsa_error__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, ERROR, [(3, 0, 2), (7, 1, 4)], gamma=gamma))


def test_n_step_off_policy_sarsa_error__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(case(ERROR, never_taken(draw, 6, 1, 3, k)) for k in (1, 2, 3, 4, 5))
    student.check([case(ERROR, on_policy(recorded(draw, 4, 0, 3)))])


@weight(4)
def test_n_step_expected_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(
        at_steps(draw, EXPECTED, [(2, 0, 1), (5, 2, 2), (8, 4, 3), (14, 3, 9)], n_legal=THREE)
    )


def test_n_step_expected_sarsa_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(
        at_steps(draw, EXPECTED, [(1, 0, 2), (5, 3, 2), (7, 4, 5), (16, 2, 20)], n_legal=THREE)
    )


def test_n_step_expected_sarsa_return__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 0, 2), (5, 3, 2), (7, 4, 5), (8, 1, 3), (12, 2, 20)]
    student.check(at_steps(draw, EXPECTED, shapes, terminated=False, n_legal=THREE))


def test_n_step_expected_sarsa_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, EXPECTED, [(2, 0, INF), (14, 3, INF)]))
    student.check(
        at_steps(draw, EXPECTED, [(6, 2, INF)], terminated=False), unless_failed="cut_off"
    )


def test_n_step_expected_sarsa_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, EXPECTED, [(3, 0, 2), (7, 1, 4)], gamma=gamma))


@weight(2)
def test_n_step_expected_sarsa_error__ranges(student, draw):
    """Which ratios count, and which do not."""
    student.check(at_steps(draw, ERROR, [(3, 0, 1), (6, 0, 2), (9, 2, 4)], n_legal=THREE))


@weight(3)
def test_n_step_expected_sarsa_error__weighting(student, draw):
    """The ratios weight the whole error."""
    student.check(
        at_steps(draw, ERROR, [(2, 0, 1), (6, 2, 2), (9, 4, 3), (12, 3, 7)], n_legal=THREE)
    )


def test_n_step_expected_sarsa_error__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(
        at_steps(draw, ERROR, [(1, 0, 1), (5, 3, 2), (7, 4, 5), (12, 2, 20)], n_legal=THREE)
    )


def test_n_step_expected_sarsa_error__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 0, 2), (5, 3, 2), (7, 4, 5), (8, 1, 3), (12, 2, 20)]
    student.check(at_steps(draw, ERROR, shapes, terminated=False, n_legal=THREE))


def test_n_step_expected_sarsa_error__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, ERROR, [(2, 0, INF), (14, 3, INF)]))
    student.check(at_steps(draw, ERROR, [(6, 2, INF)], terminated=False), unless_failed="cut_off")


def test_n_step_expected_sarsa_error__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, ERROR, [(3, 0, 2), (7, 1, 4)], gamma=gamma))


def test_n_step_expected_sarsa_error__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(case(ERROR, never_taken(draw, 6, 1, 3, k)) for k in (1, 2, 3, 4, 5))
    student.check([case(ERROR, on_policy(recorded(draw, 4, 0, 3)))])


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
def test_n_step_off_policy_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    shapes = [(2, 2), (6, 1), (9, 2), (6, 6), (25, 3)]
    check_plays(student, LEARNER, [played(draw, T, n, n_legal=THREE) for T, n in shapes])


def test_n_step_off_policy_sarsa__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, LEARNER, [self_loop(draw, T, n, 3) for T, n in [(2, 1), (7, 2), (9, 3)]])


def test_n_step_off_policy_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, LEARNER, [played(draw, T, n, False) for T, n in [(2, 2), (4, 1), (8, 3)]])


def test_n_step_off_policy_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, LEARNER, fewer_actions(draw, [5, 10], n=3, low=NEGATIVE))
    check_plays(
        student, LEARNER, fewer_actions(draw, [], 1, False, low=NEGATIVE), unless_failed="cut_off"
    )


def test_n_step_off_policy_sarsa__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(student, LEARNER, [played(draw, T, n) for T, n in [(2, INF), (3, 5), (7, INF)]])
    cut_off = [played(draw, 2, 3, False), played(draw, 5, INF, False)]
    check_plays(student, LEARNER, cut_off, unless_failed="cut_off")


def test_n_step_off_policy_sarsa__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, LEARNER, [played(draw, 4, 2, gamma=gamma) for gamma in (0.0, 1.0)])


def test_n_step_off_policy_sarsa__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    check_plays(student, LEARNER, extreme_policies(draw, 3, 1) + extreme_policies(draw, 8, 3))


@weight(5)
def test_n_step_expected_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    shapes = [(2, 2), (6, 1), (9, 2), (6, 6), (25, 3)]
    check_plays(student, LEARNER, [played(draw, T, n, n_legal=THREE) for T, n in shapes])


def test_n_step_expected_sarsa__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, LEARNER, [self_loop(draw, T, n, 3) for T, n in [(2, 1), (7, 2), (9, 3)]])


def test_n_step_expected_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, LEARNER, [played(draw, T, n, False) for T, n in [(2, 2), (4, 1), (8, 3)]])


def test_n_step_expected_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, LEARNER, fewer_actions(draw, [5, 10], n=3, low=NEGATIVE))
    check_plays(
        student, LEARNER, fewer_actions(draw, [], 1, False, low=NEGATIVE), unless_failed="cut_off"
    )


def test_n_step_expected_sarsa__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(student, LEARNER, [played(draw, T, n) for T, n in [(2, INF), (3, 5), (7, INF)]])
    cut_off = [played(draw, 2, 3, False), played(draw, 5, INF, False)]
    check_plays(student, LEARNER, cut_off, unless_failed="cut_off")


def test_n_step_expected_sarsa__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, LEARNER, [played(draw, 4, 2, gamma=gamma) for gamma in (0.0, 1.0)])


def test_n_step_expected_sarsa__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    check_plays(student, LEARNER, extreme_policies(draw, 3, 1) + extreme_policies(draw, 8, 3))


def test_control_variate_samples__pairs(student, draw):
    """One corrected sample for each pair."""
    student.check(samples(draw, count) for count in (1, 2, draw.randint(5, 20)))


@weight(4)
def test_pdis_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(
        at_steps(draw, PDIS, [(2, 0, 1), (5, 2, 2), (8, 4, 3), (14, 3, 9)], n_legal=THREE)
    )


def test_pdis_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(
        at_steps(draw, PDIS, [(1, 0, 2), (5, 3, 2), (7, 4, 5), (16, 2, 20)], n_legal=THREE)
    )


def test_pdis_return__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 0, 2), (5, 3, 2), (7, 4, 5), (8, 1, 3), (12, 2, 20)]
    student.check(at_steps(draw, PDIS, shapes, terminated=False, n_legal=THREE))


def test_pdis_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, PDIS, [(2, 0, INF), (14, 3, INF)]))
    student.check(at_steps(draw, PDIS, [(6, 2, INF)], terminated=False), unless_failed="cut_off")


def test_pdis_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, PDIS, [(3, 0, 2), (7, 1, 4)], gamma=gamma))


def test_pdis_return__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(case(PDIS, never_taken(draw, 6, 1, 3, k)) for k in (1, 2, 3, 4, 5))
    student.check([case(PDIS, on_policy(recorded(draw, 4, 0, 3)))])


@weight(4)
def test_pdis_cv_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(
        at_steps(draw, PDIS, [(2, 0, 1), (5, 2, 2), (8, 4, 3), (14, 3, 9)], n_legal=THREE)
    )


def test_pdis_cv_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(
        at_steps(draw, PDIS, [(1, 0, 2), (5, 3, 2), (7, 4, 5), (16, 2, 20)], n_legal=THREE)
    )


def test_pdis_cv_return__cut_off(student, draw):
    """Episodes that were cut off."""
    shapes = [(1, 0, 2), (5, 3, 2), (7, 4, 5), (8, 1, 3), (12, 2, 20)]
    student.check(at_steps(draw, PDIS, shapes, terminated=False, n_legal=THREE))


def test_pdis_cv_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, PDIS, [(2, 0, INF), (14, 3, INF)]))
    student.check(at_steps(draw, PDIS, [(6, 2, INF)], terminated=False), unless_failed="cut_off")


def test_pdis_cv_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, PDIS, [(3, 0, 2), (7, 1, 4)], gamma=gamma))


def test_pdis_cv_return__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(case(PDIS, never_taken(draw, 6, 1, 3, k)) for k in (1, 2, 3, 4, 5))
    student.check([case(PDIS, on_policy(recorded(draw, 4, 0, 3)))])


def test_variance_as_n_grows__answer(student):
    """Your choice."""
    student.check_answer()


def test_who_sits_out_a_zero_ratio__answer(student):
    """Your choice."""
    student.check_answer()


def test_when_a_control_variate_helps__answer(student):
    """Your choice."""
    student.check_answer()
