"""The public tests. Run them with `pytest`."""

from itertools import product

import numpy as np

from rlcheck.cases import Case, weight
from rlcheck.judging.compare import first_difference
from rlcheck.plays import (
    NEGATIVE,
    THREE,
    case,
    check_plays,
    distinct,
    fewer_actions,
    played,
    self_loop,
    ties_evened,
)
from rlcheck.scripted import AlternatingCoin, ScriptedChooser, ScriptedCoin, ScriptedEnv

EXAMPLE = "the handout's worked example"
# The arguments that each learner takes.
LEARNER = "env Q choose_action alpha gamma"
EXPECTED = "env Q choose_action epsilon alpha gamma"
DOUBLE = "env Q1 Q2 choose_action flip alpha gamma"


def table(A, B):
    return np.array([[0, 0], A, B, [0, 0]], dtype=float)


def example_play():
    env = ScriptedEnv([1, 1, 2, 3], [-17.0, 6.0, 12.0], True, 4, 2, [2] * 4)
    chooser, Q = ScriptedChooser(env, [None, None, 1]), table([2, 6], [8, 4])
    return {
        "env": env,
        "Q": Q,
        "choose_action": chooser,
        "epsilon": 0.5,
        "alpha": 0.25,
        "gamma": 0.5,
    }


def worked_example(names, A):
    """A is the row that state A ends with."""
    return case(names, example_play(), EXAMPLE, table(A, [8, 6]))


def target_case(draw, epsilon=None, gamma=None, **rows):
    arguments = {name: np.array(row, float) for name, row in rows.items()}
    arguments |= {} if epsilon is None else {"epsilon": epsilon}
    return Case(reward=draw.number(), gamma=draw.gamma() if gamma is None else gamma, **arguments)


def doubled(draw, play, side):
    """The play's table is Q1, and Q2 is another in the same range. The coin keeps to one side."""
    env, Q1 = play["env"], play["Q"]
    Q2 = Q1.copy()
    for row, count in zip(Q2[1:-1], env.n_legal[1:-1], strict=True):
        row[:count] = distinct(draw, count, min(row[:count]) - 1, max(row[:count]) + 1)
    return play | {"Q1": Q1, "Q2": Q2, "flip": ScriptedCoin(env, [side] * len(env.states))}


def check_double(student, draw, plays, **options):
    """Each play, with the coin on either side."""
    both = [doubled(draw, play, side) for play in plays for side in (True, False)]
    check_plays(student, DOUBLE, both, view=both_tables, **options)


def turning_coin(draw, stretches, side):
    """Stretches of steps among the states 1 and 2, with the coin on the other side for each.

    The coin turns during a step that changes neither table: from a new state worth 0 to itself,
    for no reward. So it does not matter whether you flip before a step or after it.
    """
    states, rewards, sides = [], [], []
    for turns, steps in enumerate(stretches):
        if turns:
            states += [2 + turns] * 2
            rewards += [0.0, draw.number()]
            sides += [side, not side]
            side = not side
        states += draw.choices([1, 2], k=steps)
        rewards += draw.numbers(steps).tolist()
        sides += [side] * steps
    n_states = 2 + len(stretches)
    env = ScriptedEnv([*states, 0], rewards, True, n_states, 2, [2] * n_states)
    Q1, Q2 = np.zeros((2, n_states, 2))
    Q1[1:3], Q2[1:3] = distinct(draw, 8, 2, 8).reshape(2, 2, 2)
    return two_tables(draw, env, Q1, Q2, ScriptedCoin(env, [*sides, side]))


def two_tables(draw, env, Q1, Q2, flip):
    """A play whose actions are all set by the script."""
    play = {"env": env, "Q1": Q1, "Q2": Q2, "choose_action": draw.chooser(env, greedy=0)}
    return play | {"flip": flip, "alpha": draw.alpha(), "gamma": draw.gamma()}


def tied_play(draw, tied, side):
    """One step, to a state where these actions tie for best in the table that learns."""
    env = ScriptedEnv([1, 2, 0], draw.numbers(2).tolist(), True, 4, 3, [3] * 4)
    learns, other = draw.action_values(4, 3), draw.action_values(4, 3)
    learns[2, tied] = draw.number(4, 5)
    other[2] = np.cumsum(draw.numbers(3, 1, 2))
    Q1, Q2 = (learns, other) if side else (other, learns)
    return two_tables(draw, env, Q1, Q2, ScriptedCoin(env, [side] * 3))


def both_tables(tables, case):
    Q1, Q2 = tables
    return {"Q1": Q1, "Q2": Q2}


def check_one_flip(student, reference, draw, first):
    """Two steps with a coin that turns on every call. Any side may decide each step."""
    env = ScriptedEnv([1, 2, 0], draw.numbers(2).tolist(), True, 4, 3, [3] * 4)
    Q1, Q2 = draw.action_values(4, 3), draw.action_values(4, 3)
    Q1[2, 0], Q2[2, 1] = draw.number(4, 5), draw.number(6, 7)  # they disagree on a*
    play = two_tables(draw, env, Q1, Q2, AlternatingCoin(first))
    # The solution flips after each step, so it never sees a script's first side.
    scripts = product([first], [first, not first], [not first, first])
    coins = [{"flip": ScriptedCoin(env, script)} for script in scripts]
    allowed = [reference.double_q_learning(**play | coin) for coin in coins]

    def any_sides(tables, case):
        """Yours fits no choice of one side for each step. With one flip a step:"""
        fits = any(first_difference(each, tables) is None for each in allowed)
        return both_tables(allowed[0] if fits else tables, case)

    student.check([case(DOUBLE, play)], view=any_sides)


@weight(3)
def test_q_learning_target__best_action(student, draw):
    """The best action is anywhere in the row."""
    student.check([Case(EXAMPLE, expected=10, reward=6.0, next_q=np.array([8.0, 4]), gamma=0.5)])
    student.check(target_case(draw, next_q=row) for row in ([2], [1, 3], [-4, 2, 1]))


def test_q_learning_target__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(target_case(draw, next_q=row) for row in ([-2], [-1, -3], [-4, -2, -5]))


def test_q_learning_target__ties(student, draw):
    """Several actions tie for best."""
    student.check(target_case(draw, next_q=row) for row in ([5, 5], [0, 0], [3, -1, 3]))


def test_q_learning_target__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(target_case(draw, next_q=distinct(draw, 3, 2, 8), gamma=g) for g in (0.0, 1.0))


@weight(5)
def test_q_learning__updates(student, draw):
    """The updates, with discounting and revisits."""
    check_plays(student, LEARNER, [played(draw, steps) for steps in (1, 2, 3, 5, 25)])


def test_q_learning__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    student.check([worked_example(LEARNER, [4, 1])], stepwise=True)
    check_plays(student, LEARNER, [self_loop(draw, steps) for steps in (2, 4)])


def test_q_learning__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, LEARNER, [played(draw, steps, terminated=False) for steps in (1, 2, 5)])


def test_q_learning__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, LEARNER, [played(draw, 4, gamma=gamma) for gamma in (0.0, 1.0)])


def test_q_learning__negative_values(student, draw):
    """Every action is worth less than 0."""
    check_plays(student, LEARNER, [played(draw, steps, low=NEGATIVE) for steps in (2, 4)])


def test_q_learning__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, LEARNER, fewer_actions(draw, [3, 6]))
    negative = fewer_actions(draw, [4], low=NEGATIVE)
    check_plays(student, LEARNER, negative, unless_failed="negative_values")
    check_plays(
        student, LEARNER, fewer_actions(draw, [], terminated=False), unless_failed="cut_off"
    )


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


@weight(4)
def test_expected_sarsa_target__one_best(student, draw):
    """One action is best."""
    next_q = np.array([8.0, 4])
    student.check([Case(EXAMPLE, expected=9.5, reward=6.0, next_q=next_q, epsilon=0.5, gamma=0.5)])
    student.check(target_case(draw, draw.alpha(), next_q=row) for row in ([2], [1, 3], [-4, 6, 1]))


def test_expected_sarsa_target__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(target_case(draw, 0.3, next_q=row) for row in ([-3, -1], [-4, -1, -7]))


def test_expected_sarsa_target__ties(student, draw):
    """Several actions tie for best."""
    student.check(target_case(draw, 0.3, next_q=row) for row in ([2, 2], [3, -3, 3], [-5, 1, 1, 1]))


def test_expected_sarsa_target__extreme_epsilon(student, draw):
    """ε = 0 and ε = 1."""
    student.check(target_case(draw, edge, next_q=distinct(draw, 3, 2, 8)) for edge in (0.0, 1.0))


def test_expected_sarsa_target__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(target_case(draw, 0.3, g, next_q=distinct(draw, 3, 2, 8)) for g in (0.0, 1.0))


@weight(5)
def test_expected_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    check_plays(student, EXPECTED, [played(draw, steps) for steps in (1, 2, 3, 5, 25)])


def test_expected_sarsa__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    student.check([worked_example(EXPECTED, [3.875, 0.875])], stepwise=True)
    check_plays(student, EXPECTED, [self_loop(draw, steps) for steps in (2, 4)])


def test_expected_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    check_plays(student, EXPECTED, [played(draw, steps, terminated=False) for steps in (1, 2, 5)])


def test_expected_sarsa__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_plays(student, EXPECTED, [played(draw, 4, gamma=gamma) for gamma in (0.0, 1.0)])


def test_expected_sarsa__negative_values(student, draw):
    """Every action is worth less than 0."""
    check_plays(student, EXPECTED, [played(draw, steps, low=NEGATIVE) for steps in (2, 4)])


def test_expected_sarsa__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_plays(student, EXPECTED, fewer_actions(draw, [3, 6]))
    negative = fewer_actions(draw, [4], low=NEGATIVE)
    check_plays(student, EXPECTED, negative, unless_failed="negative_values")
    check_plays(
        student, EXPECTED, fewer_actions(draw, [], terminated=False), unless_failed="cut_off"
    )


def test_expected_sarsa__ties(student, draw):
    """Several actions tie for best in the next state."""
    for tied in [1, 2], [0, 1, 2]:
        play = played(draw, 2, n_legal=THREE)
        play["Q"][1:-1, tied] = draw.number(8.1, 9)
        check_plays(student, EXPECTED, [play])


def test_expected_sarsa__extreme_epsilon(student, draw):
    """ε = 0 and ε = 1."""
    check_plays(student, EXPECTED, [played(draw, 3, epsilon=epsilon) for epsilon in (0.0, 1.0)])


@weight(3)
def test_double_q_target__two_opinions(student, draw):
    """The two arrays may disagree on the best action."""
    rows = {"select_q": np.array([8.0, 4]), "evaluate_q": np.array([-4.0, 2])}
    student.check([Case(EXAMPLE, expected=4, reward=6.0, gamma=0.5, **rows)])
    pairs = [([1], [3]), ([1, 2], [5, 3]), ([2, 1], [4, 3]), ([-3, 1, -2], [4, 6, 9])]
    student.check(target_case(draw, select_q=first, evaluate_q=second) for first, second in pairs)


def test_double_q_target__negative_values(student, draw):
    """Every action is worth less than 0."""
    pairs = [([-2, -1], [-3, -5]), ([-3, -1, -2], [-4, -6, -5])]
    student.check(target_case(draw, select_q=first, evaluate_q=second) for first, second in pairs)


def test_double_q_target__ties(student, draw):
    """Several actions tie in select_q."""
    pairs = [([0, 0], [1, 2]), ([0, 0], [2, 1]), ([1, 4, 4, 4], [9, 2, -3, 5])]
    student.check(target_case(draw, select_q=first, evaluate_q=second) for first, second in pairs)


def test_double_q_target__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    student.check(
        target_case(draw, gamma=g, select_q=[1, 2], evaluate_q=[5, 3]) for g in (0.0, 1.0)
    )


@weight(5)
def test_double_q_learning__updates(student, draw):
    """The updates of either table, with discounting and revisits."""
    check_double(student, draw, [played(draw, steps) for steps in (1, 2, 4, 12)])


@weight(2)
def test_double_q_learning__a_flip_for_each_step(student, draw):
    """The coin changes sides during the episode."""
    shapes = [([1, 1], True), ([1, 2], False), ([3, 4, 3], True)]
    check_plays(student, DOUBLE, [turning_coin(draw, *each) for each in shapes], view=both_tables)


@weight(2)
def test_double_q_learning__one_flip_for_both_roles(student, reference, draw):
    """One flip decides both roles, with a coin that turns on every call."""
    for first in (True, False):
        check_one_flip(student, reference, draw, first)


def test_double_q_learning__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    play, Q2 = example_play(), table([4, 2], [-4, 2])
    play |= {"Q1": play["Q"], "Q2": Q2, "flip": ScriptedCoin(play["env"], [True] * 4)}
    student.check([case(DOUBLE, play, EXAMPLE, (table([2.5, 0.5], [8, 6]), Q2))], view=both_tables)
    check_double(student, draw, [self_loop(draw, steps, n_actions=3) for steps in (2, 5)])


def test_double_q_learning__cut_off(student, draw):
    """Episodes that are cut off."""
    check_double(student, draw, [played(draw, steps, terminated=False) for steps in (1, 4)])


def test_double_q_learning__negative_values(student, draw):
    """Every action is worth less than 0."""
    check_double(student, draw, [played(draw, T, n_legal=THREE, low=NEGATIVE) for T in (2, 5)])


def test_double_q_learning__legal_actions(student, draw):
    """States with fewer legal actions than the table has columns."""
    check_double(student, draw, fewer_actions(draw, [6]))
    negative = fewer_actions(draw, [], low=NEGATIVE)
    check_double(student, draw, negative, unless_failed="negative_values")


def test_double_q_learning__ties(student, draw):
    """Several actions tie for best in the table that learns."""
    plays = [tied_play(draw, [0, 1], True), tied_play(draw, [1, 2], False)]
    check_plays(student, DOUBLE, plays, view=both_tables)


def test_double_q_learning__extreme_gamma(student, draw):
    """γ = 0 and γ = 1."""
    check_double(student, draw, [played(draw, 4, n_legal=THREE, gamma=g) for g in (0.0, 1.0)])


def test_who_is_near_q_star_early__form(student):
    """The answer is one or more letters."""
    student.check_form("ABCD", several=True)


def test_who_wins_on_the_cliff__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_how_often_left__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
