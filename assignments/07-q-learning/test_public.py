"""The public tests. Run them with `pytest`."""

from itertools import product

import numpy as np

from rlcheck.cases import Case
from rlcheck.judging.compare import first_difference
from rlcheck.scripted import AlternatingCoin, ScriptedChooser, ScriptedCoin, ScriptedEnv

EXAMPLE = "the handout's worked example"


def table(A, B):
    return np.array([[0, 0], A, B, [0, 0]], dtype=float)


def worked_example():
    env = ScriptedEnv([1, 1, 2, 3], [-17.0, 6.0, 12.0], True, 4, 2, [2] * 4)
    chooser = ScriptedChooser(env, [None, None, 1])
    return {"env": env, "choose_action": chooser, "alpha": 0.25, "gamma": 0.5}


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


def self_loop(draw, steps, n_actions=2):
    """Greedy steps that stay in one state, and cost so much that updates change its best action."""
    rewards = draw.numbers(steps, -30, -20).tolist()
    env = ScriptedEnv([1] * steps + [2], rewards, True, 3, n_actions, [n_actions] * 3)
    Q = draw.action_values(3, n_actions, -0.5, 0.5)
    return {"env": env, "Q": Q, "choose_action": draw.chooser(env, greedy=1)}


def learner_case(draw, play, **settings):
    return Case(**play, alpha=draw.alpha(), gamma=draw.gamma(), **settings)


def expected_case(draw, play):
    return learner_case(draw, play, epsilon=draw.alpha())


def double_case(draw, play, side=None):
    """The play's table is Q1, and Q2 is another in the same range. The coin keeps to one side."""
    env, Q1 = play["env"], play["Q"]
    learned = (Q1 != 0) & (Q1 != 9)
    Q2 = Q1.copy()
    Q2[learned] = draw.numbers(learned.sum(), Q1[learned].min() - 1, Q1[learned].max() + 1)
    flip = draw.coin(env) if side is None else ScriptedCoin(env, [side] * len(env.states))
    return learner_case(
        draw, {"env": env, "Q1": Q1, "Q2": Q2, "choose_action": play["choose_action"]}, flip=flip
    )


def turning_coin_case(draw, stretches, side):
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
    Q1[1:3], Q2[1:3] = draw.numbers(8).reshape(2, 2, 2)
    play = {"env": env, "Q1": Q1, "Q2": Q2, "choose_action": draw.chooser(env, greedy=0)}
    return learner_case(draw, play, flip=ScriptedCoin(env, [*sides, side]))


def tied_case(draw, tied, side):
    """One step, to a state where these actions tie for best in the table that learns."""
    env = ScriptedEnv([1, 2, 0], draw.numbers(2).tolist(), True, 4, 3, [3] * 4)
    learns, other = draw.action_values(4, 3), draw.action_values(4, 3)
    learns[2, tied] = draw.number(4, 5)
    other[2] = np.cumsum(draw.numbers(3, 1, 2))
    Q1, Q2 = (learns, other) if side else (other, learns)
    play = {"env": env, "Q1": Q1, "Q2": Q2, "choose_action": draw.chooser(env, greedy=0)}
    return learner_case(draw, play, flip=ScriptedCoin(env, [side] * 3))


def target_case(draw, **arguments):
    """Each list becomes an array."""
    rows = {name: np.array(row, float) for name, row in arguments.items() if name != "epsilon"}
    return Case(reward=draw.number(), gamma=draw.gamma(), **(arguments | rows))


def both_tables(tables, case):
    Q1, Q2 = tables
    return {"Q1": Q1, "Q2": Q2}


def check_one_flip(student, reference, draw, first):
    """Two steps with a coin that turns on every call. Any side may decide each step."""
    env = ScriptedEnv([1, 2, 0], draw.numbers(2).tolist(), True, 4, 3, [3] * 4)
    Q1, Q2 = draw.action_values(4, 3), draw.action_values(4, 3)
    Q1[2, 0], Q2[2, 1] = draw.number(4, 5), draw.number(6, 7)  # they disagree on a*
    play = {"env": env, "Q1": Q1, "Q2": Q2, "choose_action": draw.chooser(env, greedy=0)}
    case = learner_case(draw, play, flip=AlternatingCoin(first))
    # The solution flips after each step, so it never sees a script's first side.
    scripts = product([first], [first, not first], [not first, first])
    coins = [{"flip": ScriptedCoin(env, script)} for script in scripts]
    allowed = [reference.double_q_learning(**(case.arguments | coin)) for coin in coins]

    def any_sides(tables, case):
        """Yours fits no choice of one side for each step. With one flip a step:"""
        fits = any(first_difference(each, tables) is None for each in allowed)
        return both_tables(allowed[0] if fits else tables, case)

    student.check([case], view=any_sides)


def ties_evened(probabilities, case):
    """With any allowed split among the tied best actions shown as an even one:"""
    q, chances = case.arguments["q"], np.array(probabilities, dtype=float)
    tied = q == max(q)
    if chances.shape == q.shape and min(chances[tied]) > case.arguments["epsilon"] / len(q) - 1e-9:
        chances[tied] = chances[tied].mean()
    return chances


def test_q_learning_target__best_action(student, draw):
    """The best action is anywhere in the row."""
    student.check([Case(EXAMPLE, expected=10, reward=6.0, next_q=np.array([8.0, 4]), gamma=0.5)])
    student.check(
        target_case(draw, next_q=row) for row in ([2], [1, 3], [-4, 2, 1], [5, 5], [0, 0])
    )


def test_q_learning_target__negative_values(student, draw):
    """Every action is worth less than 0."""
    student.check(target_case(draw, next_q=row) for row in ([-2], [-1, -3], [-4, -2, -5]))


def test_q_learning__updates(student, draw):
    """The updates, with discounting and revisits."""
    plays = [fixed_actions(draw, steps) for steps in (1, 2, 2, 3, 5, 25)]
    student.check((learner_case(draw, play) for play in plays), stepwise=True)


def test_q_learning__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    Q, expected = table([2, 6], [8, 4]), table([4, 1], [8, 6])
    student.check([Case(EXAMPLE, expected=expected, Q=Q, **worked_example())])
    student.check((learner_case(draw, self_loop(draw, steps)) for steps in (2, 4)), stepwise=True)


def test_q_learning__cut_off(student, draw):
    """Episodes that are cut off."""
    plays = [fixed_actions(draw, steps, False) for steps in (1, 2, 4)]
    student.check((learner_case(draw, play) for play in plays), stepwise=True)


def test_q_learning__legal_actions(student, draw):
    """Negative values, and states with fewer legal actions than the table has columns."""
    plays = [few_actions(draw, steps) for steps in (1, 2, 2, 3, 6)]
    student.check((learner_case(draw, play) for play in plays), stepwise=True)


def test_epsilon_greedy_probabilities__one_best(student):
    """One action is best."""
    example = Case(
        "the handout's example", expected=[0.1, 0.8, 0.1], q=np.array([2.0, 5, -1]), epsilon=0.3
    )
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


def test_expected_sarsa_target__one_best(student, draw):
    """One action is best."""
    next_q = np.array([8.0, 4])
    student.check([Case(EXAMPLE, expected=9.5, reward=6.0, next_q=next_q, epsilon=0.5, gamma=0.5)])
    rows = [([2], 0.2), ([1, 3], 0.2), ([-4, -1, -7], 0.3), ([1, 3], 0.0), ([5, 2, -1], 1.0)]
    student.check(target_case(draw, next_q=row, epsilon=epsilon) for row, epsilon in rows)


def test_expected_sarsa_target__ties(student, draw):
    """Several actions tie for best."""
    rows = [([2, 2], 0.2), ([3, -3, 3], 0.3), ([-5, -1, -1, -1], 0.8)]
    student.check(target_case(draw, next_q=row, epsilon=epsilon) for row, epsilon in rows)


def test_expected_sarsa__updates(student, draw):
    """The updates, with discounting and revisits."""
    plays = [fixed_actions(draw, steps) for steps in (1, 2, 2, 3, 5, 25)]
    student.check((expected_case(draw, play) for play in plays), stepwise=True)


def test_expected_sarsa__when_to_choose(student, draw):
    """A step that stays in its state, so that it matters when the next action is chosen."""
    Q, expected = table([2, 6], [8, 4]), table([3.875, 0.875], [8, 6])
    student.check([Case(EXAMPLE, expected=expected, Q=Q, epsilon=0.5, **worked_example())])
    student.check((expected_case(draw, self_loop(draw, steps)) for steps in (2, 4)), stepwise=True)


def test_expected_sarsa__cut_off(student, draw):
    """Episodes that are cut off."""
    plays = [fixed_actions(draw, steps, False) for steps in (1, 2, 4)]
    student.check((expected_case(draw, play) for play in plays), stepwise=True)


def test_expected_sarsa__legal_actions(student, draw):
    """Negative values, and states with fewer legal actions than the table has columns."""
    plays = [few_actions(draw, steps) for steps in (1, 2, 2, 3, 6)]
    student.check((expected_case(draw, play) for play in plays), stepwise=True)


def test_double_q_target__two_opinions(student, draw):
    """The two arrays may disagree on the best action."""
    rows = {"select_q": np.array([8.0, 4]), "evaluate_q": np.array([-4.0, 2])}
    student.check([Case(EXAMPLE, expected=4, reward=6.0, gamma=0.5, **rows)])
    pairs = [([1], [3]), ([1, 2], [5, 3]), ([2, 1], [4, 3]), ([-3, -1, -2], [-4, -6, -5])]
    student.check(target_case(draw, select_q=first, evaluate_q=second) for first, second in pairs)


def test_double_q_target__ties(student, draw):
    """Several actions tie in select_q."""
    pairs = [([0, 0], [1, 2]), ([0, 0], [2, 1]), ([1, 4, 4, 4], [9, 2, -3, 5])]
    student.check(target_case(draw, select_q=first, evaluate_q=second) for first, second in pairs)


def test_double_q_learning__updates(student, draw):
    """The updates of either table, with discounting, revisits and ties."""
    shapes = [(steps, side) for steps in (1, 2, 4, 12) for side in (True, False)]
    cases = [double_case(draw, fixed_actions(draw, steps), side) for steps, side in shapes]
    cases += [tied_case(draw, [0, 1], True), tied_case(draw, [1, 2], False)]
    student.check(cases, view=both_tables, stepwise=True)


def test_double_q_learning__a_flip_for_each_step(student, draw):
    """The coin changes sides during the episode."""
    shapes = [([1, 1], True), ([1, 2], False), ([3, 4, 3], True)]
    cases = (turning_coin_case(draw, stretches, side) for stretches, side in shapes)
    student.check(cases, view=both_tables, stepwise=True)


def test_double_q_learning__one_flip_for_both_roles(student, reference, draw):
    """One flip decides both roles, with a coin that turns on every call."""
    for first in (True, False):
        check_one_flip(student, reference, draw, first)


def test_double_q_learning__acting(student, draw):
    """Greedy steps on the sum of the tables, each chosen after the last update."""
    play, Q1, Q2 = worked_example(), table([2, 6], [8, 4]), table([4, 2], [-4, 2])
    expected, flip = (table([2.5, 0.5], [8, 6]), Q2), ScriptedCoin(play["env"], [True] * 4)
    cases = [Case(EXAMPLE, expected=expected, Q1=Q1, Q2=Q2, flip=flip, **play)]
    for side in (True, False):
        cases += [double_case(draw, self_loop(draw, steps, 3), side) for steps in (1, 2, 5)]
    student.check(cases, view=both_tables, stepwise=True)


def test_double_q_learning__cut_off(student, draw):
    """Episodes that are cut off."""
    cases = (double_case(draw, fixed_actions(draw, steps, False)) for steps in (1, 1, 2, 4))
    student.check(cases, view=both_tables, stepwise=True)


def test_double_q_learning__legal_actions(student, draw):
    """Negative values, and states with fewer legal actions than the table has columns."""
    cases = (double_case(draw, few_actions(draw, steps)) for steps in (1, 2, 2, 3, 6))
    student.check(cases, view=both_tables, stepwise=True)


def test_who_is_near_q_star_early__form(student):
    """The answer is one or more letters."""
    student.check_form("ABCD", several=True)


def test_who_wins_on_the_cliff__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")


def test_how_often_left__form(student):
    """The answer is one letter."""
    student.check_form("ABCD")
