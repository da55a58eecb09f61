"""The public tests. Run them with `pytest`."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rlcheck.cases import Case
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
# How many legal actions each state has.
TWO, THREE, FEWER = [2] * 6, [3] * 6, [3, 2, 2, 1, 2, 3]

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


def case(names, values, title="", expected=None):
    return Case(title, expected=expected, **{name: values[name] for name in names.split()})


def example(names, n, expected):
    env = ScriptedEnv([1, 2, 3, 4], [2.0, 4.0, 8.0], True, 5, 2, [2] * 5)
    more = {"env": env, "choose_action": ScriptedChooser(env, [1, 1, 0, 0]), "n": n}
    return case(names, EXAMPLE | more, "the handout's worked example", expected)


def primes(t, n, terminated, product):
    """Three greedy steps whose ratios are primes, so that a result shows which of them it used."""
    rewards = [float(k == t) for k in range(3)]
    if terminated:
        episode, ratios = Episode([1, 2, 3, 0], [0] * 3, rewards), "ρ_0 to ρ_2 are 2, 3, 5"
    else:
        episode = Episode([1, 2, 3, 4], [0] * 4, rewards, False)
        ratios = "ρ_0 to ρ_3 are 2, 3, 5, 7"
    Q = np.array([[0.0, 0], *[[0, -1]] * 4])
    b = np.array([[1 / prime, 1 - 1 / prime] for prime in (2, 2, 3, 5, 7)])
    values = {"Q": Q, "episode": episode, "t": t, "n": n, "n_legal": [2] * 5, "b": b, "gamma": 1.0}
    title = f"here G - Q is 1 and {ratios}, so the result shows which ratios were used"
    return case(ERROR, values, title, product)


def policy(draw, n_legal):
    """Each legal action gets at least 0.2, which keeps the ratios of a moderate size."""
    whole = 10 ** min(draw.decimals, 2)
    table = np.zeros((len(n_legal), max(n_legal)))
    for row, count in zip(table, n_legal, strict=True):
        spare = whole - count * whole // 5
        cuts = [0, *sorted(draw.randint(0, spare) for _ in range(count - 1)), spare]
        row[:count] = [(whole // 5 + high - low) / whole for low, high in pairwise(cuts)]
    return table


def tables(draw, n_legal, high=3):
    Q = draw.action_values(len(n_legal), max(n_legal), high - 6, high)
    for state in range(1, len(n_legal) - 1):
        Q[state, n_legal[state] :] = 9  # tempting, but not legal
    policies = {"pi": policy(draw, n_legal), "b": policy(draw, n_legal)}
    return {"Q": Q, "n_legal": n_legal, "gamma": draw.gamma(), **policies}


def recorded(draw, steps, t, n, terminated=True, n_legal=TWO, high=3):
    """Arguments for a function of a recorded episode, whose actions are any legal ones."""
    episode = draw.episode(len(n_legal), steps, terminated)
    actions = [draw.randrange(n_legal[state]) for state in episode.states[: len(episode.actions)]]
    values = {"episode": replace(episode, actions=actions), "t": t, "n": n}
    return values | tables(draw, n_legal, high)


def greedy(draw, steps, t, n, terminated=True, n_legal=TWO, explores_at=None):
    """The same, but each action is made its state's best, except that of the step explores_at."""
    values = recorded(draw, steps, t, n, terminated, n_legal)
    best = [draw.randrange(count) for count in n_legal]
    for state in range(1, len(n_legal) - 1):
        values["Q"][state, best[state]] = draw.number(3.5, 6)
    episode = values["episode"]
    for k, state in enumerate(episode.states[: len(episode.actions)]):
        episode.actions[k] = (best[state] + (k == explores_at)) % n_legal[state]
    return values | {"pi": np.eye(max(n_legal))[best]}


def tied(draw, action):
    """In S_1 the actions 1 and 2 share the best value, and the walker takes `action`."""
    values = recorded(draw, 3, 0, 2, n_legal=THREE)
    values["Q"][values["episode"].states[1], 1:] = draw.number(3.5, 6)
    values["episode"].actions[1] = action
    return case(ERROR, values)


def cases(draw, names, shapes, make=recorded, **options):
    """A case for each (steps, t, n)."""
    return [case(names, make(draw, *shape, **options)) for shape in shapes]


def live(draw, steps, n, terminated=True, n_legal=TWO[:5], greedy=0.5):
    """Arguments for a function that plays. With three inner states, four steps revisit one."""
    env = draw.env(len(n_legal), max(n_legal), steps, terminated, n_legal)
    values = {"env": env, "choose_action": draw.chooser(env, greedy), "n": n, "alpha": draw.alpha()}
    return values | tables(draw, n_legal) | {"error": ScriptedErrorFunction()}


def souring(draw, steps, n):
    """One state and only losses, so that the updates keep changing which action looks best."""
    values = live(draw, steps, n, n_legal=TWO[:3], greedy=1)
    values["env"].rewards = draw.numbers(steps, -3, -2).tolist()
    return values | {"Q": draw.action_values(3, 2, -0.4, -0.1), "alpha": draw.number(0.3, 0.4)}


def one_narrow_state(draw, narrow):
    """Greedy steps in the states 1 and 2, of which only `narrow` has a spare column."""
    values = live(draw, 2, 1, n_legal=[3 - (state == narrow) for state in range(4)], greedy=1)
    values["env"].states = [1, 2, 3]
    return values


def check_live(student, names, values):
    student.check((case(names, each) for each in values), stepwise=True)


def test_n_step_q_learning_return__inside(student, draw):
    """Returns that end before the episode does."""
    student.check([example(RETURN, 2, 7), *cases(draw, RETURN, [(2, 0, 1), (4, 1, 2), (8, 2, 5)])])


def test_n_step_q_learning_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check(cases(draw, RETURN, [(1, 0, 1), (3, 1, 4), (3, 0, INF)]))
    student.check(cases(draw, RETURN, [(1, 0, 1), (3, 1, 4), (3, 1, INF)], terminated=False))


def test_n_step_q_learning_return__maximum(student, draw):
    """Values that are all negative, and states with fewer legal actions."""
    student.check(cases(draw, RETURN, [(2, 0, 1), (3, 0, 2)], high=-1))
    student.check(cases(draw, RETURN, [(2, 0, 1), (3, 0, 2), (3, 1, 1)], n_legal=FEWER))


def test_n_step_q_learning_error__ranges(student, draw):
    """Which ratios count, when every action is greedy."""
    ended = [(0, 1, 1), (0, 2, 3), (1, 2, 5), (0, 3, 3 * 5), (2, 4, 1), (0, INF, 3 * 5)]
    student.check(primes(t, n, True, product) for t, n, product in ended)
    student.check([primes(2, 1, False, 1), primes(1, INF, False, 5), example(ERROR, 2, 12)])
    student.check(cases(draw, ERROR, [(1, 0, 1), (6, 1, 3)], greedy))


def test_n_step_q_learning_error__exploring(student, draw):
    """An action that is not greedy, inside the range and outside it; and π = b."""
    student.check([example(ERROR, 3, 0)])
    student.check(case(ERROR, greedy(draw, 3, 0, 2, explores_at=k)) for k in (0, 1, 2))
    values = greedy(draw, 4, 0, 3)
    student.check([case(ERROR, values | {"b": values["pi"]})])


def test_n_step_q_learning_error__greedy_action(student, draw):
    """Ties, and states with fewer legal actions."""
    student.check([tied(draw, 1), tied(draw, 2)])
    student.check(cases(draw, ERROR, [(2, 0, 2), (4, 0, 3), (5, 1, 3)], greedy, n_legal=FEWER))


def test_n_step_control__timing(student, draw):
    """Each step is updated once, as soon as n more have been taken or the episode is over."""
    shapes = [(1, 1), (2, 1), (3, 2), (2, 4), (3, INF), (12, 3)]
    check_live(student, LOOP, [live(draw, *shape) for shape in shapes])


def test_n_step_control__cut_off(student, draw):
    """Episodes that are cut off."""
    check_live(student, LOOP, [live(draw, *shape, False) for shape in [(1, 1), (3, 2), (3, INF)]])


def test_n_step_control__choosing(student, draw):
    """Actions are chosen among the legal ones, and before the update."""
    limited = [live(draw, 5, 2, n_legal=legal, greedy=1) for legal in ([3, 2, 3], FEWER)]
    check_live(student, LOOP, [souring(draw, 3, 1), souring(draw, 6, 2), *limited])
    check_live(student, LOOP, [one_narrow_state(draw, state) for state in (1, 2)])


def test_n_step_q_learning__episodes(student, draw):
    """Whole episodes, terminated or cut off."""
    student.check([example(Q_LEARNER, 2, [[0, 0], [1, 4], [2, 6], [5, 12], [0, 0]])])
    shapes = [(1, 1), (4, 1), (4, 2, False), (4, INF), (12, 3)]
    check_live(student, Q_LEARNER, [live(draw, *shape) for shape in shapes])


def test_n_step_q_learning__greedy_action(student, draw):
    """A greedy action that changes during the episode, and states with fewer legal actions."""
    check_live(student, Q_LEARNER, [souring(draw, 6, 2), live(draw, 4, 2, n_legal=FEWER)])


def test_tree_backup_return__one_step(student, draw):
    """Returns of one step."""
    student.check(cases(draw, TREE, [(1, 0, 1), (2, 0, 1), (3, 1, 1), (3, 2, 4)]))


def test_tree_backup_return__inside(student, draw):
    """Longer returns that end before the episode does."""
    student.check([example(TREE, 2, 5.625), *cases(draw, TREE, [(3, 0, 2), (5, 1, 3)])])
    student.check(cases(draw, TREE, [(3, 0, 2), (9, 2, 5)], n_legal=THREE))
    student.check(cases(draw, TREE, [(4, 0, 3)], n_legal=FEWER, high=-1))


def test_tree_backup_return__to_the_end(student, draw):
    """Returns that reach the end of a terminated or cut-off episode."""
    student.check([example(TREE, 3, 5.8125), *cases(draw, TREE, [(2, 0, 2), (4, 1, INF)])])
    student.check(cases(draw, TREE, [(1, 0, 1), (2, 0, 4), (4, 1, INF)], terminated=False))


def test_tree_backup_return__greedy_pi(student, draw):
    """A π that is sure of its action, and a walker who follows it (π = b) or strays."""
    student.check(case(TREE, greedy(draw, 4, 0, 3, explores_at=k)) for k in (None, 0, 1, 2, 3))


def test_n_step_tree_backup__episodes(student, draw):
    """Whole episodes."""
    student.check([example(TREE_LEARNER, 2, [[0, 0], [1, 2.15625], [2, 6.875], [5, 12], [0, 0]])])
    values = [live(draw, *shape) for shape in [(1, 1), (4, 2), (4, INF), (12, 3)]]
    check_live(student, TREE_LEARNER, [*values, souring(draw, 5, 1)])


def test_n_step_tree_backup__cut_off(student, draw):
    """Episodes that are cut off, also with fewer legal actions or a π that is sure."""
    sure = live(draw, 5, 3, False) | {"pi": np.tile([0.0, 1.0], (5, 1))}
    check_live(
        student, TREE_LEARNER, [live(draw, 1, 2, False), live(draw, 4, 2, False, FEWER), sure]
    )


def test_slowest_off_the_mark__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_who_blows_up__form(student):
    """The answer is one letter or more."""
    student.check_form("ABCDE", several=True)


def test_weight_of_a_distant_reward__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
