"""The public tests. Run them with `pytest`."""

import math
from dataclasses import replace

import numpy as np

from rlcheck.cases import Case, weight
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
from rlcheck.scripted import ScriptedChooser, ScriptedEnv, ScriptedErrorFunction
from rlenv import Episode

INF = math.inf
# The arguments that each kind of function takes.
RATIO = "episode first last pi b"
SARSA = "Q episode t n gamma"
EXPECTED = "Q episode t n pi gamma"
ERROR = "Q episode t n pi b gamma"
PDIS = "V episode t n pi b gamma"
LOOP = "env Q choose_action n alpha error"
LEARNER = "env Q choose_action n pi b alpha gamma"

EXAMPLE = {
    "episode": Episode([1, 2, 3, 4], [1, 1, 0], [2.0, 4.0, 8.0]),
    "pi": np.array([[0.5, 0.5], [0.2, 0.8], [0.25, 0.75], [0.25, 0.75], [0.5, 0.5]]),
    "b": np.array([[0.5, 0.5], [0.6, 0.4], [0.5, 0.5], [0.5, 0.5], [0.5, 0.5]]),
    "Q": np.array([[0.0, 0], [1, 1], [2, 6], [4, 8], [0, 0]]),
    "V": np.array([0.0, 1, 5, 7, 0]),
    "t": 0,
    "n": 2,
    "first": 1,
    "last": 2,
    "alpha": 0.5,
    "gamma": 0.5,
}


def example(names, expected):
    env = ScriptedEnv([1, 2, 3, 4], [2.0, 4.0, 8.0], True, 5, 2, [2] * 5)
    live = {"env": env, "choose_action": ScriptedChooser(env, [1, 1, 0, 0])}
    return case(names, EXAMPLE | live, "the handout's worked example", expected)


def primes(t, n, product):
    """Three steps whose ratios are primes, so that a result shows which of them it used."""
    episode = Episode([1, 2, 3, 0], [1] * 3, [float(k == t) for k in range(3)])
    pi = np.array([[0.5, 0.5], [0.8, 0.2], [0.7, 0.3], [0.5, 0.5], [0.5, 0.5]])
    b, Q = np.tile([0.9, 0.1], (5, 1)), np.zeros((5, 2))
    title = "here G - Q is 1 and ρ_0 to ρ_2 are 2, 3, 5, so the result shows which ratios were used"
    return Case(title, expected=product, Q=Q, episode=episode, t=t, n=n, pi=pi, b=b, gamma=0.5)


def never_taken(draw, steps, t, n, k):
    """π never takes the action of step k. No state is revisited, so no other ratio is 0."""
    arguments = recorded(draw, steps, t, n, n_legal=[2] * (steps + 2))
    states = [*draw.sample(range(1, steps + 1), steps), 0]
    episode = replace(arguments["episode"], states=states)
    arguments["pi"][states[k]] = np.eye(2)[1 - episode.actions[k]]
    return arguments | {"episode": episode}


def on_policy(arguments):
    return arguments | {"pi": arguments["b"].copy()}


def ratio_case(arguments, first, last):
    return case(RATIO, arguments | {"first": first, "last": last})


def ratios(draw, shapes, **options):
    """A case for each (steps, first, last)."""
    return [ratio_case(recorded(draw, T, 0, 1, **options), *ends) for T, *ends in shapes]


def extreme_policies(draw, steps, n):
    """A π that never takes action 0, and then π = b."""
    never = played(draw, steps, n, pi=np.tile([0.0, 1.0], (5, 1)))
    never["choose_action"].script[:3] = [1, 0, 1]
    return [never, on_policy(played(draw, steps, n))]


def samples(draw, count):
    return Case(x=draw.numbers(count), y=draw.numbers(count), mean_y=draw.number(1, 4))


@weight(4)
def test_importance_ratio__products(student, draw):
    """Products over one step or more."""
    student.check([example(RATIO, 0.75), *ratios(draw, [(1, 0, 0), (3, 0, 1), (6, 2, 5)])])


def test_importance_ratio__no_steps(student, draw):
    """Empty ranges, beside some that are not."""
    student.check(ratios(draw, [(1, 1, 0), (3, 2, 1), (3, 2, 2), (3, 1, 2)]))


def test_importance_ratio__cut_off(student, draw):
    """A range that ends with A_T, in an episode that was cut off."""
    student.check(ratios(draw, [(1, 0, 1), (2, 1, 2)], terminated=False, n_legal=THREE))


def test_importance_ratio__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(ratio_case(never_taken(draw, 3, 0, 1, k), 1, 2) for k in (0, 1, 2))
    student.check([ratio_case(on_policy(recorded(draw, 2, 0, 1)), 0, 1)])


@weight(4)
def test_n_step_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check([example(SARSA, 5), *at_steps(draw, SARSA, [(2, 0, 1), (3, 0, 2), (4, 1, 2)])])
    student.check(at_steps(draw, SARSA, [(7, 2, 4)], n_legal=THREE))


def test_n_step_sarsa_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(at_steps(draw, SARSA, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (5, 2, 3)]))


def test_n_step_sarsa_return__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        at_steps(draw, SARSA, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (4, 1, 2)], terminated=False)
    )


def test_n_step_sarsa_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, SARSA, [(1, 0, INF), (4, 1, INF)]))
    student.check(at_steps(draw, SARSA, [(3, 1, INF)], terminated=False), unless_failed="cut_off")


def test_n_step_sarsa_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, SARSA, [(2, 0, 1), (5, 1, 2)], gamma=gamma))


@weight(2)
def test_n_step_off_policy_sarsa_error__ranges(student):
    """Which ratios count, and which do not."""
    student.check(primes(t, n, product) for t, n, product in [(0, 1, 3), (0, 2, 3 * 5), (1, 1, 5)])


@weight(3)
def test_n_step_off_policy_sarsa_error__weighting(student, draw):
    """The ratios weight the whole error."""
    student.check([example(ERROR, 3), *at_steps(draw, ERROR, [(2, 0, 1), (4, 0, 2), (7, 1, 3)])])


def test_n_step_off_policy_sarsa_error__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(primes(t, n, product) for t, n, product in [(0, 3, 3 * 5), (1, 2, 5), (2, 4, 1)])
    student.check(at_steps(draw, ERROR, [(1, 0, 1), (4, 1, 5)]))


def test_n_step_off_policy_sarsa_error__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        at_steps(draw, ERROR, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (4, 1, 2)], terminated=False)
    )


def test_n_step_off_policy_sarsa_error__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, ERROR, [(1, 0, INF), (4, 1, INF)]))
    student.check(at_steps(draw, ERROR, [(3, 1, INF)], terminated=False), unless_failed="cut_off")


def test_n_step_off_policy_sarsa_error__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, ERROR, [(2, 0, 1), (5, 1, 2)], gamma=gamma))


def test_n_step_off_policy_sarsa_error__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(case(ERROR, never_taken(draw, 3, 0, 2, k)) for k in (0, 1, 2))
    student.check([case(ERROR, on_policy(recorded(draw, 3, 0, 2)))])


@weight(4)
def test_n_step_expected_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(
        [example(EXPECTED, 5.75), *at_steps(draw, EXPECTED, [(2, 0, 1), (3, 0, 2), (4, 1, 2)])]
    )
    student.check(at_steps(draw, EXPECTED, [(7, 2, 4)], n_legal=THREE))


def test_n_step_expected_sarsa_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(at_steps(draw, EXPECTED, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (5, 2, 3)]))


def test_n_step_expected_sarsa_return__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        at_steps(draw, EXPECTED, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (4, 1, 2)], terminated=False)
    )


def test_n_step_expected_sarsa_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, EXPECTED, [(1, 0, INF), (4, 1, INF)]))
    student.check(
        at_steps(draw, EXPECTED, [(3, 1, INF)], terminated=False), unless_failed="cut_off"
    )


def test_n_step_expected_sarsa_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, EXPECTED, [(2, 0, 1), (5, 1, 2)], gamma=gamma))


@weight(2)
def test_n_step_expected_sarsa_error__ranges(student):
    """Which ratios count, and which do not."""
    student.check(primes(t, n, product) for t, n, product in [(0, 1, 1), (0, 2, 3), (1, 1, 1)])


@weight(3)
def test_n_step_expected_sarsa_error__weighting(student, draw):
    """The ratios weight the whole error."""
    student.check(
        [example(ERROR, 7.125), *at_steps(draw, ERROR, [(2, 0, 1), (4, 0, 2), (7, 1, 3)])]
    )


def test_n_step_expected_sarsa_error__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(primes(t, n, product) for t, n, product in [(0, 3, 3 * 5), (1, 2, 5), (2, 4, 1)])
    student.check(at_steps(draw, ERROR, [(1, 0, 1), (4, 1, 5)]))


def test_n_step_expected_sarsa_error__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        at_steps(draw, ERROR, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (4, 1, 2)], terminated=False)
    )


def test_n_step_expected_sarsa_error__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, ERROR, [(1, 0, INF), (4, 1, INF)]))
    student.check(at_steps(draw, ERROR, [(3, 1, INF)], terminated=False), unless_failed="cut_off")


def test_n_step_expected_sarsa_error__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, ERROR, [(2, 0, 1), (5, 1, 2)], gamma=gamma))


def test_n_step_expected_sarsa_error__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(case(ERROR, never_taken(draw, 3, 0, 2, k)) for k in (0, 1, 2))
    student.check([case(ERROR, on_policy(recorded(draw, 3, 0, 2)))])


@weight(5)
def test_n_step_control__when_to_update(student, draw):
    """Each step is updated once, n steps later or at the end."""
    shapes = [(1, 1), (2, 1), (2, 2), (3, 2), (5, 3), (12, 4)]
    check_plays(student, LOOP, [played(draw, T, n) for T, n in shapes])


def test_n_step_control__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, LOOP, [self_loop(draw, T, n) for T, n in [(2, 1), (3, 2), (6, 2)]])


def test_n_step_control__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, LOOP, [played(draw, T, n, False) for T, n in [(1, 1), (3, 2), (5, 3)]])


def test_n_step_control__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, LOOP, fewer_actions(draw, [3, 6], n=2, low=NEGATIVE))
    check_plays(
        student, LOOP, fewer_actions(draw, [], 2, False, low=NEGATIVE), unless_failed="cut_off"
    )


def test_n_step_control__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(student, LOOP, [played(draw, T, n) for T, n in [(1, INF), (2, 4), (4, INF)]])
    cut_off = [played(draw, 1, 2, False), played(draw, 3, INF, False)]
    check_plays(student, LOOP, cut_off, unless_failed="cut_off")


def test_n_step_control__whole_episode(student, draw):
    """`error` is given the episode from its start, and t counts from there."""
    counting = ScriptedErrorFunction(per_step=100.0)
    check_plays(student, LOOP, [played(draw, T, n, error=counting) for T, n in [(2, 1), (4, 2)]])


@weight(5)
def test_n_step_off_policy_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    student.check([example(LEARNER, [[0, 0], [1, 2.5], [2, 6.5], [6, 8], [0, 0]])], stepwise=True)
    shapes = [(1, 1), (4, 1), (3, 2), (6, 2), (12, 3)]
    check_plays(student, LEARNER, [played(draw, T, n) for T, n in shapes])


def test_n_step_off_policy_sarsa__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, LEARNER, [self_loop(draw, T, n) for T, n in [(2, 1), (3, 2), (6, 2)]])


def test_n_step_off_policy_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, LEARNER, [played(draw, T, n, False) for T, n in [(1, 1), (3, 2), (5, 3)]])


def test_n_step_off_policy_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, LEARNER, fewer_actions(draw, [3, 6], n=2, low=NEGATIVE))
    check_plays(
        student, LEARNER, fewer_actions(draw, [], 2, False, low=NEGATIVE), unless_failed="cut_off"
    )


def test_n_step_off_policy_sarsa__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(student, LEARNER, [played(draw, T, n) for T, n in [(1, INF), (2, 4), (4, INF)]])
    cut_off = [played(draw, 1, 2, False), played(draw, 3, INF, False)]
    check_plays(student, LEARNER, cut_off, unless_failed="cut_off")


def test_n_step_off_policy_sarsa__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, LEARNER, [played(draw, 4, 2, gamma=gamma) for gamma in (0.0, 1.0)])


def test_n_step_off_policy_sarsa__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    check_plays(student, LEARNER, extreme_policies(draw, 4, 2))


@weight(5)
def test_n_step_expected_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    student.check(
        [example(LEARNER, [[0, 0], [1, 4.5625], [2, 6.5], [6, 8], [0, 0]])], stepwise=True
    )
    shapes = [(1, 1), (4, 1), (3, 2), (6, 2), (12, 3)]
    check_plays(student, LEARNER, [played(draw, T, n) for T, n in shapes])


def test_n_step_expected_sarsa__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, LEARNER, [self_loop(draw, T, n) for T, n in [(2, 1), (3, 2), (6, 2)]])


def test_n_step_expected_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, LEARNER, [played(draw, T, n, False) for T, n in [(1, 1), (3, 2), (5, 3)]])


def test_n_step_expected_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, LEARNER, fewer_actions(draw, [3, 6], n=2, low=NEGATIVE))
    check_plays(
        student, LEARNER, fewer_actions(draw, [], 2, False, low=NEGATIVE), unless_failed="cut_off"
    )


def test_n_step_expected_sarsa__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(student, LEARNER, [played(draw, T, n) for T, n in [(1, INF), (2, 4), (4, INF)]])
    cut_off = [played(draw, 1, 2, False), played(draw, 3, INF, False)]
    check_plays(student, LEARNER, cut_off, unless_failed="cut_off")


def test_n_step_expected_sarsa__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, LEARNER, [played(draw, 4, 2, gamma=gamma) for gamma in (0.0, 1.0)])


def test_n_step_expected_sarsa__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    check_plays(student, LEARNER, extreme_policies(draw, 4, 2))


def test_control_variate_samples__pairs(student, draw):
    """One corrected sample for each pair."""
    x, y = np.array([3.0, 7.0]), np.array([1.0, 4.0])
    student.check([Case("the handout's example", expected=[4, 5], x=x, y=y, mean_y=2.0)])
    student.check(samples(draw, count) for count in (1, 4))


@weight(4)
def test_pdis_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check([example(PDIS, 15.25), *at_steps(draw, PDIS, [(2, 0, 1), (3, 0, 2), (4, 1, 2)])])
    student.check(at_steps(draw, PDIS, [(7, 2, 4)], n_legal=THREE))


def test_pdis_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(at_steps(draw, PDIS, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (5, 2, 3)]))


def test_pdis_return__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        at_steps(draw, PDIS, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (4, 1, 2)], terminated=False)
    )


def test_pdis_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, PDIS, [(1, 0, INF), (4, 1, INF)]))
    student.check(at_steps(draw, PDIS, [(3, 1, INF)], terminated=False), unless_failed="cut_off")


def test_pdis_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, PDIS, [(2, 0, 1), (5, 1, 2)], gamma=gamma))


def test_pdis_return__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(case(PDIS, never_taken(draw, 3, 0, 2, k)) for k in (0, 1, 2))
    student.check([case(PDIS, on_policy(recorded(draw, 3, 0, 2)))])


@weight(4)
def test_pdis_cv_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check([example(PDIS, 11.75), *at_steps(draw, PDIS, [(2, 0, 1), (3, 0, 2), (4, 1, 2)])])
    student.check(at_steps(draw, PDIS, [(7, 2, 4)], n_legal=THREE))


def test_pdis_cv_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(at_steps(draw, PDIS, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (5, 2, 3)]))


def test_pdis_cv_return__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        at_steps(draw, PDIS, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (4, 1, 2)], terminated=False)
    )


def test_pdis_cv_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, PDIS, [(1, 0, INF), (4, 1, INF)]))
    student.check(at_steps(draw, PDIS, [(3, 1, INF)], terminated=False), unless_failed="cut_off")


def test_pdis_cv_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, PDIS, [(2, 0, 1), (5, 1, 2)], gamma=gamma))


def test_pdis_cv_return__extreme_policies(student, draw):
    """An action that π never takes, and π = b."""
    student.check(case(PDIS, never_taken(draw, 3, 0, 2, k)) for k in (0, 1, 2))
    student.check([case(PDIS, on_policy(recorded(draw, 3, 0, 2)))])


def test_variance_as_n_grows__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_who_sits_out_a_zero_ratio__form(student):
    """The answer is one letter or more."""
    student.check_form("ABCD", several=True)


def test_when_a_control_variate_helps__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
