"""The public tests. Run them with `pytest`."""

import math

import numpy as np

from rlcheck.cases import Case
from rlcheck.scripted import ScriptedChooser, ScriptedEnv, ScriptedErrorFunction
from rlenv import Episode

EXAMPLE = "the handout's worked example"


def table(A, B):
    return np.array([[0, 0], A, B, [0, 0]], dtype=float)


def worked_example(A, B, **settings):
    """A and B are the rows that those states end with."""
    env = ScriptedEnv([1, 1, 2, 3], [-10.0, 6.0, 12.0], True, 4, 2, [2] * 4)
    chooser, Q = ScriptedChooser(env, [None, None, 1]), table([3, 4], [8, 4])
    settings |= {"alpha": 0.25, "gamma": 0.5}
    return Case(EXAMPLE, expected=table(A, B), env=env, Q=Q, choose_action=chooser, **settings)


def fixed_actions(draw, steps, terminated=True, n_states=4, n_actions=2):
    """An episode whose actions are all set by the script."""
    env, Q = (
        draw.env(n_states, n_actions, steps, terminated),
        draw.action_values(n_states, n_actions),
    )
    return {"env": env, "Q": Q, "choose_action": draw.chooser(env, greedy=0)}


def few_actions(draw, steps, terminated=True):
    """The legal actions are all worth less than 0, and the columns of the others hold 9."""
    n_legal = [3, 2, 1, 3, 2, 3]
    env, Q = draw.env(6, 3, steps, terminated, n_legal), draw.action_values(6, 3, -5, -1)
    Q[np.arange(3) >= np.c_[n_legal]] = 9
    return {"env": env, "Q": Q, "choose_action": draw.chooser(env, greedy=0.8)}


def one_narrow_state(draw, narrow):
    """Greedy steps in the states 1 and 2. Only `narrow` has a spare column, which holds 9."""
    n_legal = [3 - (state == narrow) for state in range(4)]
    env = ScriptedEnv([1, 2, 3], draw.numbers(2).tolist(), True, 4, 3, n_legal)
    Q = draw.action_values(4, 3)
    Q[narrow, 2] = 9
    return {"env": env, "Q": Q, "choose_action": draw.chooser(env, greedy=1)}


def self_loop(draw, steps, n_actions=2):
    """Greedy steps that stay in one state, and cost so much that updates change its best action."""
    rewards = draw.numbers(steps, -30, -20).tolist()
    env = ScriptedEnv([1] * steps + [2], rewards, True, 3, n_actions, [n_actions] * 3)
    Q = draw.action_values(3, n_actions, -0.5, 0.5)
    return {"env": env, "Q": Q, "choose_action": draw.chooser(env, greedy=1)}


def along(draw, states, actions):
    """An episode through these of the states 1 to 3, with these actions, that then terminates."""
    env = ScriptedEnv([*states, 0], draw.numbers(len(states)).tolist(), True, 5, 2, [2] * 5)
    chooser = ScriptedChooser(env, [*actions, 0])
    return {"env": env, "Q": draw.action_values(5, 2), "choose_action": chooser}


def learner_case(draw, play, **settings):
    return Case(**play, alpha=draw.alpha(), gamma=draw.gamma(), **settings)


def loop_case(draw, play, n):
    return Case(**play, n=n, alpha=draw.alpha(), error=ScriptedErrorFunction())


def return_case(draw, steps, t, n, terminated=True):
    Q, episode = draw.action_values(5, 3), draw.episode(5, steps, terminated, n_actions=3)
    return Case(Q=Q, episode=episode, t=t, n=n, gamma=draw.gamma())


def schedule_cases(powers, floor=0.0):
    return [Case(power=float(power), floor=floor) for power in powers]


def ties_evened(probabilities, case):
    """With any allowed split among the tied best actions shown as an even one:"""
    q, chances = case.arguments["q"], np.array(probabilities, dtype=float)
    tied = q == max(q)
    if chances.shape == q.shape and min(chances[tied]) > case.arguments["epsilon"] / len(q) - 1e-9:
        chances[tied] = chances[tied].mean()
    return chances


def test_epsilon_greedy_probabilities__one_best(student):
    """One action is best."""
    example = Case(EXAMPLE, expected=[0.1, 0.8, 0.1], q=np.array([2.0, 5, -1]), epsilon=0.3)
    rows = [
        ([4.0], 0.2),
        ([1.0, 0], 0.2),
        ([-3.0, -2, -1, -4], 0.4),
        ([0.0, 2], 0.0),
        ([7.0, 2], 1.0),
        ([1.0, 1.0002, 1.0001], 0.3),
    ]
    student.check([example, *(Case(q=np.array(q), epsilon=epsilon) for q, epsilon in rows)])


def test_epsilon_greedy_probabilities__ties(student):
    """Several actions tie for best."""
    rows = [([0.0, 0], 0.2), ([1.0, 3, 3], 0.3), ([-2.0, -5, -2, -2], 0.8)]
    student.check((Case(q=np.array(q), epsilon=epsilon) for q, epsilon in rows), view=ties_evened)


def test_exponential_decay__on_the_way(student):
    """Before the end value is reached."""
    student.check([Case(EXAMPLE, expected=0.2, start=0.8, end=0.1, decay_steps=3, t=2)])
    student.check(Case(start=0.5, end=0.02, decay_steps=4, t=t) for t in range(4))


def test_exponential_decay__at_the_end(student):
    """Around t = decay_steps, and long after."""
    student.check(Case(start=0.9, end=0.1, decay_steps=2, t=t) for t in (1, 2, 3, 5000))
    student.check(Case(start=1.0, end=0.3, decay_steps=1, t=t) for t in (0, 1, 2))


def test_meets_robbins_monro__powers(student):
    """Step sizes with no floor."""
    student.check(schedule_cases([0, 0.3, 0.5, 0.6, 1, 1.1, 3]))


def test_meets_robbins_monro__floors(student):
    """The same step sizes with a floor and without."""
    student.check(case for floor in (0.0, 0.001, 0.2) for case in schedule_cases([0.9, 3], floor))


def test_is_glie__powers(student):
    """Exploration with no floor."""
    student.check(schedule_cases([0, 0.3, 0.5, 0.6, 1, 1.1, 3]))


def test_is_glie__floors(student):
    """The same exploration with a floor and without."""
    student.check(case for floor in (0.0, 0.001, 0.2) for case in schedule_cases([0.9, 3], floor))


def test_mc_control__returns(student, draw):
    """Discounted returns, when no state is visited twice."""
    paths = [([1], [1]), ([2, 1], [0, 1]), ([3, 1, 2], [1, 1, 0])]
    student.check(learner_case(draw, along(draw, *path)) for path in paths)


def test_mc_control__first_visits(student, draw):
    """States and pairs that come up more than once."""
    paths = [([1, 1], [0, 0]), ([1, 1], [0, 1]), ([1, 2, 1, 2], [1, 0, 1, 1])]
    student.check(learner_case(draw, along(draw, *path)) for path in paths)
    student.check([worked_example([3, 2], [8, 6]), learner_case(draw, fixed_actions(draw, 25))])


def test_mc_control__acting(student, draw):
    """Greedy steps, among the legal actions only."""
    plays = [self_loop(draw, 2), *(few_actions(draw, steps) for steps in (1, 2, 3, 6))]
    student.check(learner_case(draw, play) for play in plays)


def test_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    plays = [fixed_actions(draw, steps) for steps in (1, 2, 2, 3, 5, 25)]
    student.check((learner_case(draw, play) for play in plays), stepwise=True)


def test_sarsa__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    student.check([worked_example([3, 2.75], [8, 6])])
    student.check((learner_case(draw, self_loop(draw, steps)) for steps in (2, 4)), stepwise=True)


def test_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    plays = [fixed_actions(draw, steps, False) for steps in (1, 2, 4)]
    student.check((learner_case(draw, play) for play in plays), stepwise=True)


def test_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    plays = [few_actions(draw, steps) for steps in (1, 2, 3, 6)]
    plays += [one_narrow_state(draw, state) for state in (1, 2)]
    student.check((learner_case(draw, play) for play in plays), stepwise=True)


def test_n_step_sarsa_return__inside(student, draw):
    """Returns that end before the episode does."""
    Q, episode = table([3, 4], [8, 4]), Episode([1, 1, 2, 3], [1, 1, 1], [-10.0, 6.0, 12.0])
    student.check([Case(EXAMPLE, expected=-6, Q=Q, episode=episode, t=0, n=2, gamma=0.5)])
    shapes = [(2, 0, 1), (3, 1, 1), (3, 0, 2), (4, 1, 2), (7, 2, 4)]
    student.check(return_case(draw, *shape) for shape in shapes)


def test_n_step_sarsa_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    shapes = [(1, 0, 1), (2, 0, 2), (2, 1, 3), (4, 2, 2), (4, 1, math.inf)]
    student.check(return_case(draw, *shape) for shape in shapes)


def test_n_step_sarsa_return__cut_off(student, draw):
    """Returns in an episode that was cut off."""
    shapes = [(1, 0, 1), (2, 0, 2), (2, 1, 3), (4, 2, 4), (3, 1, math.inf)]
    student.check(return_case(draw, *shape, terminated=False) for shape in shapes)


def test_n_step_control__one_step(student, draw):
    """With n = 1, each step is updated at once."""
    student.check((loop_case(draw, fixed_actions(draw, T), 1) for T in (1, 2, 4)), stepwise=True)


def test_n_step_control__whole_episodes(student, draw):
    """With n at least T, every update waits for the end."""
    shapes = [(1, 3), (2, 2), (3, math.inf)]
    student.check(loop_case(draw, fixed_actions(draw, T), n) for T, n in shapes)


def test_n_step_control__when_to_update(student, draw):
    """Each step is updated once, n steps later or at the end."""
    shapes = [(3, 2), (4, 2), (5, 3), (20, 4)]
    student.check((loop_case(draw, fixed_actions(draw, T), n) for T, n in shapes), stepwise=True)


def test_n_step_control__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    shapes = [(2, 1), (3, 2), (6, 2)]
    student.check((loop_case(draw, self_loop(draw, T), n) for T, n in shapes), stepwise=True)


def test_n_step_control__cut_off(student, draw):
    """Episodes that are cut off."""
    shapes = [(1, 1), (1, 2), (3, 2), (3, math.inf)]
    cases = (loop_case(draw, fixed_actions(draw, T, False), n) for T, n in shapes)
    student.check(cases, stepwise=True)


def test_n_step_control__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    shapes = [(1, 1), (2, 1), (3, 2), (6, 3)]
    student.check((loop_case(draw, few_actions(draw, T), n) for T, n in shapes), stepwise=True)
    student.check(loop_case(draw, one_narrow_state(draw, state), 1) for state in (1, 2))


def test_n_step_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    student.check([worked_example([3, 4.125], [8, 6], n=2)])
    shapes = [(1, 1), (2, 1), (3, 2), (6, 2), (4, math.inf), (20, 3)]
    cases = (learner_case(draw, fixed_actions(draw, T), n=n) for T, n in shapes)
    student.check(cases, stepwise=True)


def test_n_step_sarsa__acting(student, draw):
    """Greedy steps, legal actions and episodes that are cut off."""
    plays = [(self_loop(draw, 2), 1), (self_loop(draw, 5), 2)]
    plays += [(few_actions(draw, T, False), n) for T, n in [(1, 2), (3, 2), (5, 3)]]
    student.check((learner_case(draw, play, n=n) for play, n in plays), stepwise=True)


def test_which_schedules_meet_robbins_monro__form(student):
    """The answer is one or more letters."""
    student.check_form("ABCDEF", several=True)


def test_where_sarsa_settles__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_slowest_in_the_wind__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
