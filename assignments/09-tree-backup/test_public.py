"""The public tests. Run them with `pytest`."""

import math

import numpy as np

from rlcheck.cases import weight
from rlcheck.plays import (
    FEWER,
    NEGATIVE,
    THREE,
    at_steps,
    case,
    cases,
    check_plays,
    fewer_actions,
    played,
    recorded,
    self_loop,
)
from rlcheck.scripted import ScriptedChooser, ScriptedEnv, ScriptedErrorFunction
from rlenv import Episode

INF = math.inf
# The arguments that each function takes.
RETURN = "Q episode t n n_legal gamma"
ERROR = "Q episode t n n_legal b gamma"
TREE = "Q episode t n pi gamma"
LOOP = "env Q choose_action n alpha error"
Q_LEARNER = "env Q choose_action n b alpha gamma"
TREE_LEARNER = "env Q choose_action n pi alpha gamma"

EXAMPLE = {
    "episode": Episode([1, 2, 3, 4], [1, 1, 0], [2.0, 4.0, 8.0]),
    "Q": np.array([[0.0, 0], [1, 1], [2, 6], [4, 12], [0, 0]]),
    "pi": np.tile([0.25, 0.75], (5, 1)),
    "b": np.full((5, 2), 0.5),
    "n_legal": [2] * 5,
    "t": 0,
    "alpha": 0.25,
    "gamma": 0.5,
}


def example(names, n, expected):
    env = ScriptedEnv([1, 2, 3, 4], [2.0, 4.0, 8.0], True, 5, 2, [2] * 5)
    more = {"env": env, "choose_action": ScriptedChooser(env, [1, 1, 0, 0]), "n": n}
    return case(names, EXAMPLE | more, "the handout's worked example", expected)


def primes(t, n, product):
    """Three greedy steps whose ratios are primes, so that a result shows which of them it used."""
    episode = Episode([1, 2, 3, 0], [0] * 3, [float(k == t) for k in range(3)])
    Q = np.array([[0.0, 0], *[[0, -1]] * 3])
    b = np.array([[1 / prime, 1 - 1 / prime] for prime in (2, 2, 3, 5)])
    title = "here G - Q is 1 and ρ_0 to ρ_2 are 2, 3, 5, so the result shows which ratios were used"
    arguments = {"Q": Q, "episode": episode, "t": t, "n": n, "n_legal": [2] * 4, "b": b}
    return case(ERROR, arguments | {"gamma": 0.5}, title, product)


def greedy(draw, steps, t, n, explores_at=None, **options):
    """Each action is its state's best, except that of the step explores_at. π is greedy."""
    arguments = recorded(draw, steps, t, n, **options)
    Q, episode, n_legal = arguments["Q"], arguments["episode"], arguments["n_legal"]
    best = [row[:count].argmax() for row, count in zip(Q, n_legal, strict=True)]
    for k, state in enumerate(episode.states[: len(episode.actions)]):
        episode.actions[k] = int(best[state] + (k == explores_at)) % n_legal[state]
    return arguments | {"pi": np.eye(max(n_legal))[best]}


def greedy_steps(draw, names, shapes, **options):
    """A case for each (steps, t, n), and one more in which the last shape's A_{t+1} strays."""
    strays = greedy(draw, *shapes[-1], explores_at=shapes[-1][1] + 1, **options)
    return cases(names, [*(greedy(draw, *shape, **options) for shape in shapes), strays])


def tied(draw, action):
    """In S_1 the actions 1 and 2 share the best value, and the walker takes `action`."""
    arguments = recorded(draw, 3, 0, 2, n_legal=THREE)
    arguments["Q"][arguments["episode"].states[1], 1:] = draw.number(8.1, 9)
    arguments["episode"].actions[1] = action
    return case(ERROR, arguments)


def tied_play(draw, action):
    """The same for a learner."""
    play = played(draw, 2, 2, n_legal=THREE)
    play["Q"][1:-1, 1:] = draw.number(8.1, 9)
    play["choose_action"].script[1] = action
    return play


def level(arguments):
    """With the same value for all the actions of a state."""
    arguments["Q"][:] = arguments["Q"][:, :1]
    return arguments


def level_play(draw, steps, n, **options):
    """The same for a learner. Its actions are fixed, so that no tie has to be broken."""
    play = level(played(draw, steps, n, **options))
    script = play["choose_action"].script
    script[:] = [draw.randrange(2) for _ in script]
    return play


@weight(4)
def test_n_step_q_learning_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(
        [example(RETURN, 2, 7), *at_steps(draw, RETURN, [(2, 0, 1), (3, 0, 2), (4, 1, 2)])]
    )
    student.check(at_steps(draw, RETURN, [(7, 2, 4)], n_legal=THREE))


def test_n_step_q_learning_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(at_steps(draw, RETURN, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (5, 2, 3)]))


def test_n_step_q_learning_return__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        at_steps(draw, RETURN, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (4, 1, 2)], terminated=False)
    )


def test_n_step_q_learning_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, RETURN, [(1, 0, INF), (4, 1, INF)]))
    student.check(at_steps(draw, RETURN, [(3, 1, INF)], terminated=False), unless_failed="cut_off")


def test_n_step_q_learning_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, RETURN, [(2, 0, 1), (5, 1, 2)], gamma=gamma))


def test_n_step_q_learning_return__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(at_steps(draw, RETURN, [(2, 0, 1), (4, 0, 3)], low=NEGATIVE))


def test_n_step_q_learning_return__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    shapes = [(2, 0, 1), (3, 0, 2), (3, 1, 1), (4, 0, 3), (5, 1, 3)]
    student.check(at_steps(draw, RETURN, shapes, n_legal=FEWER))
    negative = at_steps(draw, RETURN, shapes[:3], n_legal=FEWER, low=NEGATIVE)
    student.check(negative, unless_failed="negative_values")


@weight(2)
def test_n_step_q_learning_error__ranges(student):
    """Which ratios count, and which do not."""
    student.check(primes(t, n, product) for t, n, product in [(0, 1, 1), (0, 2, 3), (1, 1, 1)])


@weight(3)
def test_n_step_q_learning_error__weighting(student, draw):
    """The ratios weight the whole error."""
    student.check(
        [example(ERROR, 2, 12), *greedy_steps(draw, ERROR, [(2, 0, 1), (4, 0, 2), (7, 1, 3)])]
    )


def test_n_step_q_learning_error__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(primes(t, n, product) for t, n, product in [(0, 3, 3 * 5), (1, 2, 5), (2, 4, 1)])
    student.check(greedy_steps(draw, ERROR, [(1, 0, 1), (4, 1, 5)]))


def test_n_step_q_learning_error__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        greedy_steps(draw, ERROR, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (4, 1, 2)], terminated=False)
    )


def test_n_step_q_learning_error__infinite_n(student, draw):
    """n = ∞."""
    student.check(greedy_steps(draw, ERROR, [(1, 0, INF), (4, 1, INF)]))
    student.check(
        greedy_steps(draw, ERROR, [(3, 1, INF)], terminated=False), unless_failed="cut_off"
    )


def test_n_step_q_learning_error__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(greedy_steps(draw, ERROR, [(2, 0, 1), (5, 1, 2)], gamma=gamma))


@weight(3)
def test_n_step_q_learning_error__exploring(student, draw):
    """An action that is not greedy, inside the range and outside it; and π = b."""
    student.check([example(ERROR, 3, 0)])
    student.check(case(ERROR, greedy(draw, 3, 0, 2, explores_at=k)) for k in (0, 1, 2))
    arguments = greedy(draw, 4, 0, 3)
    student.check([case(ERROR, arguments | {"b": arguments["pi"]})])


def test_n_step_q_learning_error__ties(student, draw):
    """Several actions tie for best."""
    student.check(tied(draw, action) for action in range(3))


def test_n_step_q_learning_error__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(greedy_steps(draw, ERROR, [(2, 0, 1), (4, 0, 3)], low=NEGATIVE))


def test_n_step_q_learning_error__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    shapes = [(2, 0, 1), (3, 0, 2), (3, 1, 1), (4, 0, 3), (5, 1, 3)]
    student.check(greedy_steps(draw, ERROR, shapes, n_legal=FEWER))
    negative = greedy_steps(draw, ERROR, shapes[:3], n_legal=FEWER, low=NEGATIVE)
    student.check(negative, unless_failed="negative_values")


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
def test_n_step_q_learning__updates(student, draw):
    """The updates, with discounting and revisits."""
    student.check([example(Q_LEARNER, 2, [[0, 0], [1, 4], [2, 6], [5, 12], [0, 0]])], stepwise=True)
    shapes = [(1, 1), (4, 1), (3, 2), (6, 2), (12, 3)]
    check_plays(student, Q_LEARNER, [played(draw, T, n) for T, n in shapes])


def test_n_step_q_learning__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, Q_LEARNER, [self_loop(draw, T, n) for T, n in [(2, 1), (3, 2), (6, 2)]])


def test_n_step_q_learning__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(
        student, Q_LEARNER, [played(draw, T, n, False) for T, n in [(1, 1), (3, 2), (5, 3)]]
    )


def test_n_step_q_learning__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(
        student,
        Q_LEARNER,
        fewer_actions(
            draw,
            [3, 6],
            n=2,
        ),
    )
    check_plays(
        student,
        Q_LEARNER,
        fewer_actions(
            draw,
            [],
            2,
            False,
        ),
        unless_failed="cut_off",
    )


def test_n_step_q_learning__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(student, Q_LEARNER, [played(draw, T, n) for T, n in [(1, INF), (2, 4), (4, INF)]])
    cut_off = [played(draw, 1, 2, False), played(draw, 3, INF, False)]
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
    student.check(at_steps(draw, TREE, [(1, 0, 1), (2, 0, 1), (3, 1, 1)]))


@weight(4)
def test_tree_backup_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check(
        [example(TREE, 2, 5.625), *at_steps(draw, TREE, [(2, 0, 1), (3, 0, 2), (4, 1, 2)])]
    )
    student.check(at_steps(draw, TREE, [(7, 2, 4)], n_legal=THREE))


def test_tree_backup_return__to_the_end(student, draw):
    """Returns that reach the terminal state."""
    student.check(at_steps(draw, TREE, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (5, 2, 3)]))


def test_tree_backup_return__cut_off(student, draw):
    """Episodes that were cut off."""
    student.check(
        at_steps(draw, TREE, [(1, 0, 1), (2, 0, 2), (3, 1, 4), (4, 1, 2)], terminated=False)
    )


def test_tree_backup_return__infinite_n(student, draw):
    """n = ∞."""
    student.check(at_steps(draw, TREE, [(1, 0, INF), (4, 1, INF)]))
    student.check(at_steps(draw, TREE, [(3, 1, INF)], terminated=False), unless_failed="cut_off")


def test_tree_backup_return__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    for gamma in 0.0, 1.0:
        student.check(at_steps(draw, TREE, [(2, 0, 1), (5, 1, 2)], gamma=gamma))


def test_tree_backup_return__revisits(student, draw):
    """A state that comes up more than once within the return."""
    student.check(at_steps(draw, TREE, [(3, 0, 2), (6, 1, 4)], n_legal=[2] * 3))


def test_tree_backup_return__legal_actions(student, draw):
    """States with fewer legal actions, to which π gives no probability."""
    student.check(at_steps(draw, TREE, [(3, 0, 2), (5, 1, 3)], n_legal=FEWER, low=NEGATIVE))


def test_tree_backup_return__greedy_pi(student, draw):
    """A π that is sure of its action, and a walker who follows it (π = b) or strays."""
    student.check(case(TREE, greedy(draw, 4, 0, 3, explores_at=k)) for k in (None, 0, 1, 2, 3))


def test_tree_backup_return__ties(student, draw):
    """The action taken has the same value as another."""
    student.check(case(TREE, level(recorded(draw, *shape))) for shape in [(2, 0, 2), (4, 0, 3)])


@weight(5)
def test_n_step_tree_backup__updates(student, draw):
    """The updates, with discounting and revisits."""
    student.check(
        [example(TREE_LEARNER, 2, [[0, 0], [1, 2.15625], [2, 6.875], [5, 12], [0, 0]])],
        stepwise=True,
    )
    shapes = [(1, 1), (4, 1), (3, 2), (6, 2), (12, 3)]
    check_plays(student, TREE_LEARNER, [played(draw, T, n) for T, n in shapes])


def test_n_step_tree_backup__when_to_choose(student, draw):
    """Steps that stay in their state, so that it matters when each action is chosen."""
    check_plays(student, TREE_LEARNER, [self_loop(draw, T, n) for T, n in [(2, 1), (3, 2), (6, 2)]])


def test_n_step_tree_backup__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(
        student, TREE_LEARNER, [played(draw, T, n, False) for T, n in [(1, 1), (3, 2), (5, 3)]]
    )


def test_n_step_tree_backup__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, TREE_LEARNER, fewer_actions(draw, [3, 6], n=2, low=NEGATIVE))
    check_plays(
        student,
        TREE_LEARNER,
        fewer_actions(draw, [], 2, False, low=NEGATIVE),
        unless_failed="cut_off",
    )


def test_n_step_tree_backup__infinite_n(student, draw):
    """n = ∞, or more than the episode's length."""
    check_plays(
        student, TREE_LEARNER, [played(draw, T, n) for T, n in [(1, INF), (2, 4), (4, INF)]]
    )
    cut_off = [played(draw, 1, 2, False), played(draw, 3, INF, False)]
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
    check_plays(student, TREE_LEARNER, [level_play(draw, 2, 2), level_play(draw, 4, 3)])


def test_slowest_off_the_mark__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_who_blows_up__form(student):
    """The answer is one letter or more."""
    student.check_form("ABCDE", several=True)


def test_weight_of_a_distant_reward__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
