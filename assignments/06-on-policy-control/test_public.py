"""The public tests. Run them with `pytest`."""

import math

import numpy as np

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
from rlcheck.scripted import ScriptedChooser, ScriptedEnv, ScriptedErrorFunction
from rlenv import Episode

INF = math.inf
EXAMPLE = "the handout's worked example"
# The arguments that each kind of function takes.
LEARNER = "env Q choose_action alpha gamma"
RETURN = "Q episode t n gamma"
LOOP = "env Q choose_action n alpha error"
N_STEP = "env Q choose_action n alpha gamma"


def table(A, B):
    return np.array([[0, 0], A, B, [0, 0]], dtype=float)


def worked_example(A, B, **settings):
    """A and B are the rows that those states end with."""
    env = ScriptedEnv([1, 1, 2, 3], [-10.0, 6.0, 12.0], True, 4, 2, [2] * 4)
    chooser, Q = ScriptedChooser(env, [None, None, 1]), table([3, 4], [8, 4])
    settings |= {"alpha": 0.25, "gamma": 0.5}
    return Case(EXAMPLE, expected=table(A, B), env=env, Q=Q, choose_action=chooser, **settings)


def example_return():
    Q, episode = table([3, 4], [8, 4]), Episode([1, 1, 2, 3], [1, 1, 1], [-10.0, 6.0, 12.0])
    return Case(EXAMPLE, expected=-6, Q=Q, episode=episode, t=0, n=2, gamma=0.5)


def along(draw, states, actions, **changes):
    """An episode through these of the states 1 to 3, with these actions, that then terminates."""
    env = ScriptedEnv([*states, 0], draw.numbers(len(states)).tolist(), True, 5, 2, [2] * 5)
    chooser = ScriptedChooser(env, [*actions, 0])
    return case(LEARNER, played(draw, 1, env=env, choose_action=chooser, **changes))


def schedule_cases(powers, floor=0.0):
    return [Case(power=float(power), floor=floor) for power in powers]


@weight(3)
def test_epsilon_greedy_probabilities__one_best(student):
    """One action is best."""
    title = "the handout's example"
    student.check([Case(title, expected=[0.1, 0.8, 0.1], q=np.array([2.0, 5, -1]), epsilon=0.3)])
    rows = [([4.0], 0.2), ([1.0, 0], 0.2), ([1.0, 1.0002, 1.0001], 0.3)]
    student.check(Case(q=np.array(q), epsilon=epsilon) for q, epsilon in rows)


def test_epsilon_greedy_probabilities__negative_values(student):
    """Every action is worth less than 0."""
    student.check(Case(q=np.array(q), epsilon=0.4) for q in ([-2.0, -1], [-3.0, -2, -1, -4]))


def test_epsilon_greedy_probabilities__ties(student):
    """Several actions tie for best."""
    rows = [([0.0, 0], 0.2), ([1.0, 3, 3], 0.3), ([2.0, -5, 2, 2], 0.8)]
    student.check((Case(q=np.array(q), epsilon=epsilon) for q, epsilon in rows), view=ties_evened)


def test_epsilon_greedy_probabilities__extreme_epsilon(student):
    """ε = 0 and ε = 1."""
    student.check(Case(q=np.array([0.0, 2]), epsilon=epsilon) for epsilon in (0.0, 1.0))


@weight(3)
def test_exponential_decay__on_the_way(student):
    """Before the end value is reached."""
    student.check([Case(EXAMPLE, expected=0.2, start=0.8, end=0.1, decay_steps=3, t=2)])
    student.check(Case(start=0.5, end=0.02, decay_steps=4, t=t) for t in range(4))


def test_exponential_decay__at_the_end(student):
    """Around t = decay_steps, and long after."""
    student.check(Case(start=0.9, end=0.1, decay_steps=2, t=t) for t in (1, 2, 3, 5000))
    student.check(Case(start=1.0, end=0.3, decay_steps=1, t=t) for t in (0, 1, 2))


@weight(3)
def test_meets_robbins_monro__powers(student):
    """Step sizes with no floor."""
    student.check(schedule_cases([0.3, 0.6, 0.9, 1.1, 3]))


def test_meets_robbins_monro__boundaries(student):
    """Powers of exactly 0, 1/2 and 1."""
    student.check(schedule_cases([0, 0.5, 1]))


@weight(2)
def test_meets_robbins_monro__floors(student):
    """The same powers with a floor and without."""
    student.check(each for floor in (0.0, 0.001, 0.2) for each in schedule_cases([0.9, 3], floor))


@weight(3)
def test_is_glie__powers(student):
    """Exploration rates with no floor."""
    student.check(schedule_cases([0.3, 0.6, 0.9, 1.1, 3]))


def test_is_glie__boundaries(student):
    """Powers of exactly 0, 1/2 and 1."""
    student.check(schedule_cases([0, 0.5, 1]))


@weight(2)
def test_is_glie__floors(student):
    """The same powers with a floor and without."""
    student.check(each for floor in (0.0, 0.001, 0.2) for each in schedule_cases([0.9, 3], floor))


@weight(3)
def test_mc_control__returns(student, draw):
    """Discounted returns, when no state is visited twice."""
    paths = [([1], [1]), ([2, 1], [0, 1]), ([3, 1, 2], [1, 1, 0])]
    student.check(along(draw, *path) for path in paths)


@weight(3)
def test_mc_control__first_visits(student, draw):
    """States and pairs that come up more than once."""
    paths = [([1, 1], [0, 0]), ([1, 1], [0, 1]), ([1, 2, 1, 2], [1, 0, 1, 1])]
    student.check(along(draw, *path) for path in paths)
    student.check([worked_example([3, 2], [8, 6]), case(LEARNER, played(draw, 25))])


def test_mc_control__acting(student, draw):
    """Greedy steps on a table that does not change until the episode is over."""
    student.check(case(LEARNER, self_loop(draw, steps)) for steps in (2, 4))


def test_mc_control__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    student.check(cases(LEARNER, fewer_actions(draw, [3, 8], low=NEGATIVE)))


def test_mc_control__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(along(draw, [2, 1, 3], [0, 1, 1], gamma=gamma) for gamma in (0.0, 1.0))


@weight(5)
def test_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    check_plays(student, LEARNER, [played(draw, steps) for steps in (1, 2, 3, 5, 25)])


@weight(2)
def test_sarsa__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    student.check([worked_example([3, 2.75], [8, 6])], stepwise=True)
    check_plays(student, LEARNER, [self_loop(draw, steps) for steps in (2, 4)])


def test_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, LEARNER, [played(draw, steps, terminated=False) for steps in (1, 2, 5)])


def test_sarsa__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, LEARNER, [played(draw, 4, gamma=gamma) for gamma in (0.0, 1.0)])


def test_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, LEARNER, fewer_actions(draw, [3, 4, 6, 9], low=NEGATIVE))
    check_plays(
        student, LEARNER, fewer_actions(draw, [], terminated=False), unless_failed="cut_off"
    )


@weight(4)
def test_n_step_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check([example_return(), *at_steps(draw, RETURN, [(2, 0, 1), (3, 0, 2), (4, 1, 2)])])
    student.check(at_steps(draw, RETURN, [(7, 2, 4)], n_legal=THREE))


def test_n_step_sarsa_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(at_steps(draw, RETURN, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (5, 2, 3)]))


def test_n_step_sarsa_return__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        at_steps(draw, RETURN, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (4, 1, 2)], terminated=False)
    )


def test_n_step_sarsa_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, RETURN, [(1, 0, INF), (4, 1, INF)]))
    student.check(at_steps(draw, RETURN, [(3, 1, INF)], terminated=False), unless_failed="cut_off")


def test_n_step_sarsa_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, RETURN, [(2, 0, 1), (4, 1, 2)], gamma=gamma))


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
def test_n_step_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    student.check([worked_example([3, 4.125], [8, 6], n=2)], stepwise=True)
    shapes = [(1, 1), (4, 1), (3, 2), (6, 2), (12, 3)]
    check_plays(student, N_STEP, [played(draw, T, n) for T, n in shapes])


def test_n_step_sarsa__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, N_STEP, [self_loop(draw, T, n) for T, n in [(2, 1), (3, 2), (6, 2)]])


def test_n_step_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, N_STEP, [played(draw, T, n, False) for T, n in [(1, 1), (3, 2), (5, 3)]])


def test_n_step_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, N_STEP, fewer_actions(draw, [3, 6], n=2, low=NEGATIVE))
    check_plays(
        student, N_STEP, fewer_actions(draw, [], 2, False, low=NEGATIVE), unless_failed="cut_off"
    )


def test_n_step_sarsa__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(student, N_STEP, [played(draw, T, n) for T, n in [(1, INF), (2, 4), (4, INF)]])
    cut_off = [played(draw, 1, 2, False), played(draw, 3, INF, False)]
    check_plays(student, N_STEP, cut_off, unless_failed="cut_off")


def test_n_step_sarsa__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, N_STEP, [played(draw, 4, 2, gamma=gamma) for gamma in (0.0, 1.0)])


def test_which_schedules_meet_robbins_monro__form(student):
    """The answer is one or more letters."""
    student.check_form("ABCDEF", several=True)


def test_where_sarsa_settles__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_slowest_in_the_wind__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
